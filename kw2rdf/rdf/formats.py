"""The output formats and their names."""

from pathlib import PurePath

from kw2rdf.errors import UsageError

_FORMATS = {  # the media type, then the extensions, the usual one first
    "turtle": ("text/turtle", ".ttl", ".turtle", ".n3"),
    "nt": ("application/n-triples", ".nt"),
    "nquads": ("application/n-quads", ".nq", ".nquads"),
    "jsonld": ("application/ld+json", ".jsonld", ".json"),
    "rdfxml": ("application/rdf+xml", ".rdf", ".rdfxml", ".xml", ".owl"),
    "jsonl": ("application/jsonl", ".jsonl", ".ndjson"),
    "csv": ("text/csv", ".csv"),
    "table": ("text/plain", ".txt", ".table"),
}
FORMATS = tuple(_FORMATS)
RDF_FORMATS = ("turtle", "nt", "nquads", "jsonld", "rdfxml")
MEDIA_TYPES = {name: media_type for name, (media_type, *_) in _FORMATS.items()}
EXTENSIONS = {name: extension for name, (_, extension, *_) in _FORMATS.items()}
_BY_EXTENSION = {extension: name for name, (_, *extensions) in _FORMATS.items() for extension in extensions}


def format_of(path: PurePath | str) -> str | None:
    """The format that a file's name implies, apart from compression."""
    return _BY_EXTENSION.get(PurePath(str(path).lower().removesuffix(".gz").removesuffix(".xz")).suffix)


def check_format(name: str, known: tuple[str, ...] = FORMATS) -> None:
    if name not in known:
        raise UsageError(f"{name!r} is not a format that can be written here; choose from {', '.join(known)}")
