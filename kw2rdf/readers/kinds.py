"""The kinds of input. A `Kind` says how its files are recognised, read and split; nothing else names one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import Any, cast

from kw2rdf.errors import UsageError
from kw2rdf.readers.source import Reader, ReadResult, Source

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
    xml_roots: tuple[str, ...] = ()  # "name" in any namespace, "{namespace}name", or "{}name" in none
    opening: str = ""  # a pattern that tells it where the name does not: standard input, or an export saved as .txt
    mistaken_for: Mapping[str, str] = field(default_factory=dict)  # other kinds, with the pattern that tells this one
    splitting: Splitting | None = None
    # Its records' elements, as "{namespace}name" or "{*}name", and the function (element, place) that reads one.
    # With both, the format is also read within OAI-PMH, SRU or any other wrapper, and `XML_RECORDS` can be its reader.
    xml_records: tuple[str, ...] = ()
    from_element: Callable[[Any, str], ReadResult] | str = ""
    address: str = ""  # a pattern for the URLs of a service. Its reader is given the URL as `data`, and asks it.
    folder_marker: str = ""  # a folder with a file of this name is one item, and is read through that file
    only_if_named: bool = False  # it is passed over in a folder
    one_paper: bool = False
    has_types: bool = False  # whether `Selection.types` can choose among its records
    may_be_empty: bool = False
    is_slow: bool = False  # a file takes far longer to read than its size suggests
    is_safe: bool = False  # a server may read it from a stranger: it is no program, and refers to no other file

    def load(self) -> Reader:
        return cast(Reader, _imported(self.reader))

    def load_converter(self) -> Callable[[Any, str], ReadResult]:
        return cast(Callable[[Any, str], ReadResult], _imported(self.from_element))


@cache
def _imported(function: object) -> object:
    return resolve_name(function) if isinstance(function, str) else function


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
XML_RECORDS = _RECORDS + "elements:read_xml_records"
_DIM = "{http://www.dspace.org/xmlns/dspace/dim}dim"
_XOAI = "{http://www.lyncode.com/xoai}metadata"
_DUBLIN_CORE = (
    "{http://www.openarchives.org/OAI/2.0/oai_dc/}dc",
    "{info:srw/schema/1/dc-schema}dc",
    "{http://dspace.org/qualifieddc/}qualifieddc",
)
_DATACITE = (
    *(f"{{http://datacite.org/schema/kernel-{version}}}resource" for version in ("2.1", "2.2", "3", "4")),
    "{http://namespace.openaire.eu/schema/oaire/}resource",
)
_MARC_RECORDS = (
    "{http://www.loc.gov/MARC21/slim}record",
    *(f"{{info:lc/xmlns/marcxchange-v{version}}}record" for version in (1, 2)),
    "record",
)
_SCOPUS_TEXT = r"\s*Scopus\s*\nEXPORT DATE|(?:.*\n){2,5}?\(\d{4}\) (?s:.*?)\nSOURCE: Scopus"
_OVID_NUMBER = r"(?:\s*Database:(?s:.*?)\n|(?:.*\n){0,12}?)<\d+\.? ?>\s*\n(?!TY  -)[A-Z]"
_ANNIF_LINE = r'[\r\n]*+[^\t\n]*\t"?<\w+:[^\s>]+>'
_TITLE_CELL = (
    r'"?(?i:(?:document |item |article |thesis |paper |dc\.)?title(?: primary|\[[\w-]*\])?|abstract|display_name)"?'
    r"(?:[,;\t](?! )|\n)"
)
_HEADER_LINE = (
    rf"(?=.*[,;\t])(?:.*[,;\t])?{_TITLE_CELL}|(?:.*\n){{1,5}}?"
    rf"(?:(?=.*\t)|(?=(?:[^,;\n]{{0,60}}+[,;](?! )){{2,}}+[^,;\n]{{0,60}}\n))(?:.*[,;\t])?{_TITLE_CELL}"
)


def _xml_kind(converter: str, *records: str, roots: tuple[str, ...] = ()) -> Kind:
    return Kind(XML_RECORDS, xml_roots=roots, xml_records=records, from_element=_RECORDS + converter, is_safe=True)


# Where two patterns match, the earlier kind wins.
KINDS = {
    "pdf": Kind(_PAPERS + "pdf:read_pdf", (".pdf",), opening="%PDF-", one_paper=True, is_slow=True, is_safe=True),
    "postscript": Kind(_PAPERS + "postscript:read_postscript", (".ps",), opening="%!PS", one_paper=True, is_slow=True),
    "tei": Kind(_PAPERS + "tei:read_tei", (".tei",), ("TEI",), one_paper=True, is_safe=True),
    "jats": Kind(
        _PAPERS + "jats:read_jats", (".nxml", ".jats"), ("article", "pmc-articleset"), one_paper=True, is_safe=True
    ),
    "word": Kind(_PAPERS + "word:read_word", (".docx",), one_paper=True, is_safe=True),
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
        opening=r"(?i)(?:.*\n){0,8}?TY  ?- |FN .*\nVR |\s*(?:PMID- |%0 |RT [a-z, /]+\n\s*\w\w |Refworks Export)",
        is_safe=True,
    ),
    "ovid": Kind(_RECORDS + "indexes.ovid:read_ovid", (".ovd",), opening=_OVID_NUMBER, is_safe=True),
    "scopus": Kind(_RECORDS + "indexes.scopus:read_scopus", opening=_SCOPUS_TEXT, is_safe=True),
    "endnote": _xml_kind("citations.endnote:from_endnote", "record", roots=("xml",)),
    "annif": Kind(_RECORDS + "annif:read_annif", opening=_ANNIF_LINE, mistaken_for={"csv": _ANNIF_LINE}),
    "csv": Kind(
        _RECORDS + "sheets.delimited:read_sheet",
        (".csv", ".tsv", ".tab"),
        opening=rf"PT\t[A-Z]{{2}}\t|{_HEADER_LINE}",
        mistaken_for={"excel": rf"(?=[^\0]*+$)(?:{_HEADER_LINE})"},  # many systems name their text export .xls
        is_safe=True,
    ),
    "excel": Kind(_RECORDS + "sheets.workbook:read_workbook", (".xlsx", ".xlsm", ".xls", ".ods"), is_safe=True),
    "oai": Kind(
        _RECORDS + "repositories.oai:read_oai",
        xml_roots=("OAI-PMH",),
        xml_records=("{http://www.openarchives.org/OAI/2.0/}record",),
        may_be_empty=True,
        is_safe=True,
    ),
    "sru": Kind(_RECORDS + "elements:read_sru", xml_roots=("searchRetrieveResponse",), is_safe=True),
    "dc": _xml_kind("repositories.dublin_core:from_dublin_core", *_DUBLIN_CORE),
    "dim": _xml_kind("repositories.dspace:from_dim", _DIM),
    "xoai": _xml_kind("repositories.dspace:from_xoai", _XOAI),
    "saf": Kind(
        _RECORDS + "repositories.dspace:read_archive_item", xml_roots=("dublin_core",), folder_marker="dublin_core.xml"
    ),
    "marc": Kind(
        _RECORDS + "catalogues.marc.reading:read_marc",
        (".mrc", ".marc", ".mrk", ".mrk8", ".marcxml", ".marcjson"),
        opening=r"\s*(?:\d{5}[a-z]{2}.{3}[2 ]{2}\d{5}.{3}45..\S|=LDR )",
        is_safe=True,
    ),
    "marcxml": _xml_kind("catalogues.marc.marcxml:from_marcxml", *_MARC_RECORDS, roots=("{}collection", "{}record")),
    "mods": _xml_kind(
        "catalogues.mods:from_mods", "{http://www.loc.gov/mods/v3}mods", "mods", roots=("mods", "modsCollection")
    ),
    "eprints": _xml_kind("repositories.eprints:from_eprint", "{*}eprint", roots=("eprints",)),
    "datacite": _xml_kind("indexes.datacite:from_resource", *_DATACITE),
    "crossref": Kind(
        _RECORDS + "indexes.crossref:read_crossref",
        xml_roots=("doi_batch", "doi_records", "crossref_result", "crossref"),
        is_safe=True,
    ),
    "pubmed": _xml_kind(
        "indexes.pubmed:from_pubmed",
        "PubmedArticle",
        "PubmedBookArticle",
        "DeleteCitation",
        roots=("PubmedArticleSet", "PubmedArticle"),
    ),
    "dblp": Kind(
        _RECORDS + "indexes.dblp:read_dblp", xml_roots=("dblp", "dblpperson"), splitting=DBLP_SPLITTING, has_types=True
    ),
    "dblp-rdf": Kind(
        _RECORDS + "indexes.dblp_rdf:read_dblp_rdf",
        mistaken_for={"rdf": r"(?s).*?://dblp\.org/rdf/schema"},
        has_types=True,
    ),
    "rdf": Kind(
        "kw2rdf.readers.graph.as_input:read_rdf",
        (".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld"),
        xml_roots=("RDF",),
        opening=r"(?:\s|#.*\n)*+(?:@prefix|@base|PREFIX |<\w+:[^\s>]+>\s+<\w+:)",
        only_if_named=True,  # beside papers it is a vocabulary, or our own output
    ),
    "sparql": Kind("kw2rdf.readers.graph.as_input:read_endpoint", address=r"[^?]*/(?:sparql|query)/?$"),
}
_ALIASES = {
    "ps": "postscript",
    "txt": "text",
    "bib": "bibtex",
    "tsv": "csv",
    "csl-json": "csl",
    "oai-pmh": "oai",
    "docx": "word",
    "xlsx": "excel",
    "refworks": "ris",
}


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
