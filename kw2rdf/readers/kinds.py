"""The kinds of input, and how the kind of a source is told."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from pkgutil import resolve_name
from typing import cast

from kw2rdf.errors import ReadError, UsageError
from kw2rdf.readers.source import Reader, ReadOptions, Source, explaining

ENTRY_POINT_GROUP = "kw2rdf.readers"
_HEAD_BYTES = 1 << 15


class UnknownKindError(ReadError):
    """No reader is meant for an input. In a folder that is no failure."""


@dataclass(frozen=True, slots=True)
class Kind:
    reader: str  # module:function, imported at first use
    extensions: tuple[str, ...] = ()
    one_paper: bool = False
    has_types: bool = False  # whether `Selection.types` can choose among its records

    def load(self) -> Reader:
        return cast(Reader, resolve_name(self.reader))


KINDS = {
    "pdf": Kind("kw2rdf.readers.papers.pdf:read_pdf", (".pdf",), one_paper=True),
    "postscript": Kind("kw2rdf.readers.papers.postscript:read_postscript", (".ps",), one_paper=True),
    "tei": Kind("kw2rdf.readers.papers.tei:read_tei", (".tei",), one_paper=True),
    "jats": Kind("kw2rdf.readers.papers.jats:read_jats", (".nxml", ".jats"), one_paper=True),
    "text": Kind("kw2rdf.readers.papers.text:read_text", (".txt", ".text", ".md"), one_paper=True),
    "jsonl": Kind("kw2rdf.readers.records.json_files:read_json_lines", (".jsonl", ".ndjson")),
    "json": Kind("kw2rdf.readers.records.json_files:read_json", (".json",)),
    "csl": Kind("kw2rdf.readers.records.json_files:read_csl"),
    "openalex": Kind("kw2rdf.readers.records.json_files:read_openalex"),
    "bibtex": Kind("kw2rdf.readers.records.bibtex:read_bibtex", (".bib", ".bibtex"), has_types=True),
    "ris": Kind("kw2rdf.readers.records.tagged:read_ris", (".ris", ".nbib", ".ciw", ".enw")),
    "csv": Kind("kw2rdf.readers.records.spreadsheet:read_sheet", (".csv", ".tsv", ".tab")),
    "annif": Kind("kw2rdf.readers.records.annif:read_annif"),
    "oai": Kind("kw2rdf.readers.records.oai:read_oai"),
    "dblp": Kind("kw2rdf.readers.records.dblp:read_dblp", has_types=True),
    "dblp-rdf": Kind("kw2rdf.readers.records.dblp_rdf:read_dblp_rdf", has_types=True),
}
_ALIASES = {"ps": "postscript", "txt": "text", "bib": "bibtex", "tsv": "csv", "csl-json": "csl", "oai-pmh": "oai"}
_KIND_OF_EXTENSION = {extension: name for name, kind in KINDS.items() for extension in kind.extensions}
_KIND_OF_ROOT = {
    "TEI": "tei",
    "article": "jats",
    "pmc-articleset": "jats",
    "OAI-PMH": "oai",
    "dblp": "dblp",
    "dblpperson": "dblp",
}
_RDF_EXTENSIONS = (".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld")
_SPREADSHEET_EXTENSIONS = (".xlsx", ".xls", ".ods")

_TITLE_CELL = r'"?(?i:(?:document |item |article )?title)"?(?:[,;\t](?! )|\r?\n)'
# How each kind begins. Exports often come as .txt, and standard input has no name at all.
_RECORD_OPENINGS = {
    "ris": r"(?i)(?:.*\n){0,8}?TY  ?- |FN .*\nVR |\s*(?:PMID- |%0 )",
    "bibtex": r"(?:%.*\n|Scopus\s*\n|EXPORT DATE.*\n|\s)*+@[A-Za-z]+\s*\{",
    "annif": r'[\r\n]*+[^\t\n]*\t"?<\w+:[^\s>]+>',
    "csv": rf"PT\t[A-Z]{{2}}\t|(?=.*[,;\t])(?:.*[,;\t])?{_TITLE_CELL}|(?:.*\n){{1,5}}?(?=.*\t)(?:.*\t)?{_TITLE_CELL}",
    "jsonl": r'\s*(?:\[\s*)?\{\s*"',
}
_OPENINGS = {"pdf": "%PDF-", "postscript": "%!PS", **_RECORD_OPENINGS}
_SPREAD_JSON = r"\s*+(?:\[\s*[{\]]|.*[{\[,][ \t\r]*\n(?!\{))"
_JSON_LINES = r"\s*\{.*\}\s*\n\{"
_RDF_OPENING = r"(?:\s|#.*\n)*+(?:@prefix|@base|PREFIX |<\w+:[^\s>]+>\s+<\w+:)"


def kind_name(name: str) -> str:
    """The proper name of a kind that the user named."""
    name = _ALIASES.get(name.lower(), name.lower())
    if name not in KINDS and name not in _installed_kinds():
        raise UsageError(f"there is no input kind {name!r}; choose from {', '.join([*KINDS, *_installed_kinds()])}")
    return name


def kind_of(source: Source) -> Kind:
    return KINDS.get(source.kind) or _installed_kinds()[source.kind]


def holds_one_paper(source: Source) -> bool:
    return kind_of(source).one_paper


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def plain_name(name: str) -> PurePath:
    """A file's or URL's name without its folder and without `.gz` or `.xz`."""
    path = PurePath(PurePath(name.partition("?")[0] if is_url(name) else name).name)
    return PurePath(path.stem) if path.suffix.lower() in (".gz", ".xz") else path


def identify(source: Source, options: ReadOptions) -> Source:
    """The source with its kind, which comes from the options, the extension or the first bytes."""
    if source.kind:
        return source
    if options.kind:
        return replace(source, kind=kind_name(options.kind))
    with explaining(source.name):
        return replace(source, kind=_detect(source))


def _detect(source: Source) -> str:
    extension = plain_name(source.name).suffix.lower()
    if extension not in ("", ".xml", *_KIND_OF_EXTENSION, *_RDF_EXTENSIONS):
        if extension[1:] in _installed_kinds():
            return extension[1:]
        if not is_url(source.name):
            remedy = "save it as CSV" if extension in _SPREADSHEET_EXTENSIONS else "name its kind with `kind`"
            raise UnknownKindError(f"{source.name} is of an unknown kind ({extension}); {remedy}")
    return _kind_of_content(source, extension)


def _kind_of_content(source: Source, extension: str) -> str:
    kind = _KIND_OF_EXTENSION.get(extension)
    head = source.head(_HEAD_BYTES)
    start = head.decode(json.detect_encoding(head), "replace")
    if not start.strip() and len(head) < _HEAD_BYTES and (extension or source.path is None):
        raise ReadError(f"{source.name} is empty; fetch or export it again")
    if re.match(r"\s*<(?:!doctype\s+)?html", start, re.IGNORECASE):
        error = ReadError if extension else UnknownKindError
        raise error(f"{source.name} is a web page, perhaps a login or a browser check; save the file with a browser")
    if extension in _RDF_EXTENSIONS or (kind is None and re.match(_RDF_OPENING, start)):
        return _rdf_kind(source.name, start)
    if kind is None and (extension == ".xml" or start.lstrip().startswith("<")):
        return _xml_kind(source.name, head, start)
    kind = kind or _opening(start, _OPENINGS)
    if kind is None and ("\0" in start or (source.path and source.name != "-")):
        raise UnknownKindError(f"{source.name} is of an unknown kind; name its kind with `kind`")
    return _refined(kind or "text", start)


def _refined(kind: str, start: str) -> str:
    """Some extensions stand for several kinds."""
    match kind:
        case "text" if records := _opening(start, _RECORD_OPENINGS):
            return _refined(records, start)
        case "csv" if re.match(_RECORD_OPENINGS["annif"], start):
            return "annif"
        case "jsonl" if re.match(_SPREAD_JSON, start):
            return "json"
        case "json" if re.match(_JSON_LINES, start):
            return "jsonl"
    return kind


def _opening(start: str, openings: dict[str, str]) -> str | None:
    return next((kind for kind, pattern in openings.items() if re.match(pattern, start)), None)


def _xml_kind(name: str, head: bytes, start: str) -> str:
    from kw2rdf.readers.xml import root_name

    root = root_name(head)
    if root == "RDF":
        return _rdf_kind(name, start)
    if not root:
        raise ReadError(f"{name} is not XML, as it has no root element; name its kind with `kind`")
    if root not in _KIND_OF_ROOT:
        raise UnknownKindError(f"{name} is XML of an unknown kind (<{root}>); give TEI, JATS, OAI-PMH or dblp's XML")
    return _KIND_OF_ROOT[root]


def _rdf_kind(name: str, start: str) -> str:
    if "://dblp.org/rdf/schema" not in start:
        raise UnknownKindError(f"{name} is RDF, but not dblp's; annotate its resources with `kw2rdf enrich`")
    return "dblp-rdf"


@cache
def _installed_kinds() -> dict[str, Kind]:
    """The readers of other packages. An entry point's name is the kind and its extension."""
    from importlib.metadata import entry_points

    return {entry.name.lower(): Kind(entry.value) for entry in entry_points(group=ENTRY_POINT_GROUP)}
