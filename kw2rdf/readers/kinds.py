"""The kinds of input. A `Kind` says how its files are recognised, read and split; nothing else names one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import cast

from kw2rdf.errors import UsageError
from kw2rdf.readers.source import Reader, Source

ENTRY_POINT_GROUP = "kw2rdf.readers"


@dataclass(frozen=True, slots=True)
class Splitting:
    """How a large file is cut into runs of whole records without being parsed."""

    boundary: re.Pattern[bytes]  # a match ends where one record ends and the next begins
    head: re.Pattern[bytes] = re.compile(b"")  # the start of the file, which each run needs before it
    tail: bytes = b""  # what closes that head


@dataclass(frozen=True, slots=True)
class Kind:
    """A format. The patterns are matched at the start of a file's text."""

    reader: Reader | str  # or "module:function", which is imported at first use
    extensions: tuple[str, ...] = ()
    xml_roots: tuple[str, ...] = ()  # "name" in any namespace, or "{namespace}name"
    opening: str = ""  # a pattern that tells it where the name does not: standard input, or an export saved as .txt
    mistaken_for: Mapping[str, str] = field(default_factory=dict)  # other kinds, with the pattern that tells this one
    splitting: Splitting | None = None
    one_paper: bool = False
    has_types: bool = False  # whether `Selection.types` can choose among its records
    may_be_empty: bool = False
    is_slow: bool = False  # a file takes far longer to read than its size suggests
    is_safe: bool = False  # a server may read it from a stranger: it is no program, and refers to no other file

    def load(self) -> Reader:
        return cast(Reader, resolve_name(self.reader)) if isinstance(self.reader, str) else self.reader


DBLP_TYPES = (
    "article", "inproceedings", "proceedings", "book", "incollection", "phdthesis", "mastersthesis", "www", "data",
)  # fmt: skip
DBLP_TAG = "(?:" + "|".join(DBLP_TYPES) + ")"
DBLP_SPLITTING = Splitting(
    re.compile(rf"</{DBLP_TAG}>(?=\s*<{DBLP_TAG}\s)".encode()),
    head=re.compile(rb".*?<dblp(?:\s[^>]*)?>", re.DOTALL),
    tail=b"</dblp>",
)
_PAPERS, _RECORDS = "kw2rdf.readers.papers.", "kw2rdf.readers.records."
_ANNIF_LINE = r'[\r\n]*+[^\t\n]*\t"?<\w+:[^\s>]+>'
_TITLE_CELL = r'"?(?i:(?:document |item |article )?title)"?(?:[,;\t](?! )|\r?\n)'
_HEADER_LINE = rf"(?=.*[,;\t])(?:.*[,;\t])?{_TITLE_CELL}|(?:.*\n){{1,5}}?(?=.*\t)(?:.*\t)?{_TITLE_CELL}"

# Where two patterns match, the earlier kind wins.
KINDS = {
    "pdf": Kind(_PAPERS + "pdf:read_pdf", (".pdf",), opening="%PDF-", one_paper=True, is_slow=True, is_safe=True),
    "postscript": Kind(_PAPERS + "postscript:read_postscript", (".ps",), opening="%!PS", one_paper=True, is_slow=True),
    "tei": Kind(_PAPERS + "tei:read_tei", (".tei",), ("TEI",), one_paper=True, is_safe=True),
    "jats": Kind(
        _PAPERS + "jats:read_jats", (".nxml", ".jats"), ("article", "pmc-articleset"), one_paper=True, is_safe=True
    ),
    "text": Kind(_PAPERS + "text:read_text", (".txt", ".text", ".md"), one_paper=True, is_safe=True),
    "jsonl": Kind(
        _RECORDS + "json_files:read_json_lines",
        (".jsonl", ".ndjson"),
        opening=r'\s*(?:\[\s*)?\{\s*"',
        mistaken_for={"json": r"\s*\{.*\}\s*\n\{"},
        splitting=Splitting(re.compile(rb"\n")),
        is_safe=True,
    ),
    "json": Kind(
        _RECORDS + "json_files:read_json",
        (".json",),
        mistaken_for={"jsonl": r"\s*+(?:\[\s*[{\]]|.*[{\[,][ \t\r]*\n(?!\{))"},  # a list, or an object over lines
        is_safe=True,
    ),
    "csl": Kind(_RECORDS + "json_files:read_csl", is_safe=True),
    "openalex": Kind(_RECORDS + "json_files:read_openalex", is_safe=True),
    "bibtex": Kind(
        _RECORDS + "citations.bibtex:read_bibtex",
        (".bib", ".bibtex"),
        opening=r"(?:%.*\n|Scopus\s*\n|EXPORT DATE.*\n|\s)*+@[A-Za-z]+\s*\{",
        has_types=True,
        is_safe=True,
    ),
    "ris": Kind(
        _RECORDS + "citations.tagged:read_ris",
        (".ris", ".nbib", ".ciw", ".enw"),
        opening=r"(?i)(?:.*\n){0,8}?TY  ?- |FN .*\nVR |\s*(?:PMID- |%0 )",
        is_safe=True,
    ),
    "annif": Kind(_RECORDS + "annif:read_annif", opening=_ANNIF_LINE, mistaken_for={"csv": _ANNIF_LINE}),
    "csv": Kind(
        _RECORDS + "spreadsheet:read_sheet",
        (".csv", ".tsv", ".tab"),
        opening=rf"PT\t[A-Z]{{2}}\t|{_HEADER_LINE}",
        is_safe=True,
    ),
    "oai": Kind(_RECORDS + "repositories.oai:read_oai", xml_roots=("OAI-PMH",), may_be_empty=True),
    "dblp": Kind(
        _RECORDS + "indexes.dblp:read_dblp", xml_roots=("dblp", "dblpperson"), splitting=DBLP_SPLITTING, has_types=True
    ),
    "dblp-rdf": Kind(
        _RECORDS + "indexes.dblp_rdf:read_dblp_rdf",
        mistaken_for={"rdf": r"(?s).*?://dblp\.org/rdf/schema"},
        has_types=True,
    ),
}
_ALIASES = {"ps": "postscript", "txt": "text", "bib": "bibtex", "tsv": "csv", "csl-json": "csl", "oai-pmh": "oai"}


def kind_name(name: str) -> str:
    """The proper name of a kind that the user named."""
    name = _ALIASES.get(name.lower(), name.lower())
    if name not in KINDS and name not in installed_kinds():
        raise UsageError(f"there is no input kind {name!r}; choose from {', '.join(KINDS | installed_kinds())}")
    return name


def kind_of(source: Source) -> Kind:
    return KINDS.get(source.kind) or installed_kinds()[source.kind]


def holds_one_paper(source: Source) -> bool:
    return kind_of(source).one_paper


@cache
def installed_kinds() -> dict[str, Kind]:
    """Other packages' kinds. An entry point is a `Kind`, or a reader whose extension is the entry point's name."""
    from importlib.metadata import entry_points

    kinds = {}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found = entry.load()
        except (ImportError, AttributeError):
            found = entry.value  # a broken package fails only for its own files
        name = entry.name.lower()
        kinds[name] = found if isinstance(found, Kind) else Kind(found, (f".{name}",))
    return kinds
