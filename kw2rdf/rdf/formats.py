"""The output formats and their names."""

from pathlib import PurePath

from kw2rdf.errors import UsageError

MEDIA_TYPES = {
    "turtle": "text/turtle",
    "nt": "application/n-triples",
    "nquads": "application/n-quads",
    "jsonld": "application/ld+json",
    "rdfxml": "application/rdf+xml",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "table": "text/plain",
}
FORMATS = tuple(MEDIA_TYPES)
RDF_FORMATS = ("turtle", "nt", "nquads", "jsonld", "rdfxml")

EXTENSIONS = {
    "turtle": ".ttl",
    "nt": ".nt",
    "nquads": ".nq",
    "jsonld": ".jsonld",
    "rdfxml": ".rdf",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "table": ".txt",
}
_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS},
    **{extension: name for name, extension in EXTENSIONS.items()},
    ".n3": "turtle",
    ".json": "jsonld",
    ".xml": "rdfxml",
    ".owl": "rdfxml",
    ".ndjson": "jsonl",
}


def format_of(path: PurePath | str) -> str | None:
    """The format that a file's name implies, apart from compression."""
    return _BY_EXTENSION.get(PurePath(str(path).lower().removesuffix(".gz").removesuffix(".xz")).suffix)


def check_format(name: str, known: tuple[str, ...] = FORMATS) -> None:
    if name not in known:
        raise UsageError(f"{name!r} is not a format that can be written here; choose from {', '.join(known)}")
