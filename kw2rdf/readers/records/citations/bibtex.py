"""BibTeX and BibLaTeX, from publishers' exports, dblp and hand-kept files."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from bibtexparser.model import Block, Entry, ImplicitComment, ParsingFailedBlock, String
from bibtexparser.splitter import Splitter

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.citations.latex import from_latex
from kw2rdf.readers.records.record import record_document
from kw2rdf.readers.records.tidying import find_identifiers, keywords_of
from kw2rdf.readers.source import FILTERED_OUT, Limits, PassedOver, ReadOptions, ReadResult, Source
from kw2rdf.readers.subjects.headings import heading

# It logs each faulty entry, which we report ourselves.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_RUN_CHARACTERS = 1 << 18
_ENTRY_START = re.compile(r"\s*@[A-Za-z]+\s*[{(]")
_JOINT = re.compile(r'\\.|[{}"#=]')
_NEXT_NAME = re.compile(r'[\s}"]\w')
_BRACE_OR_AND = re.compile(r"[{}]|\sand\s", re.IGNORECASE)
_FIELDS = frozenset(
    {"title", "subtitle", "abstract", "author", "year", "date", "journal", "journaltitle", "booktitle", "school"}
    | {"keywords", "keyword", "author_keywords", "source", "language", "langid", "crossref"}
    | {"volume", "number", "issue", "pages", "pmid"}
    | {"doi", "url", "ee", "biburl", "eprint", "archiveprefix", "eprinttype"}
)
_COMMENTED_OUT = r"%[ \t%]*(?:@\w+\s*\{|[\w-]+\s*=|\}[ \t]*(?=\n)).*"
_UNUSED_FIELD = (
    rf"(?!(?i:{'|'.join(sorted(_FIELDS))})\b(?!-))[\w-]++ *= *\{{(?:[^{{}}@]++|\{{[^{{}}@]*+\}})*+\}}, *(?=\n)"
)
# The parser would take commented lines for real ones, and spends most of its time on fields such as cited references.
_NOT_FOR_THE_PARSER = re.compile(rf"\n[ \t]*+(?:{_COMMENTED_OUT}|{_UNUSED_FIELD})")
_SPACED_TYPE = re.compile(r"@(?<=\n@)[ \t]*([A-Za-z]+)(\s*)\{")  # BibTeX allows the spaces, and the parser does not
# Scopus makes a key from the author's name, commas included.
_KEY_WITH_COMMA = re.compile(r"@(?<=\n@)[A-Za-z]+\{[^\n={},%]*,[^\n={},%]*[^\s={},%][^\n={}%]*(?=,[ \t]*\n)")
_COMMA_IN_KEY = "\x1f"
_BRACE_OR_COMMA = re.compile(r"[{},]")
_STRAY_FIELD = re.compile(r"(?:^|,)[ \t]*(?:title|abstract|author|keywords|doi|year)[ \t]*=", re.I | re.MULTILINE)
_WITHOUT_AT_SIGN = re.compile(r"^[ \t]*[A-Za-z]+ ?\{", re.MULTILINE)
_INHERITED = ("year", "date", "journal", "journaltitle", "booktitle")


class _Entry(NamedTuple):
    type: str
    key: str
    fields: dict[str, str]
    place: str


def read_bibtex(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    volumes = cache(partial(_volumes, source, options))  # a second pass, which few files need
    for entry in _entries(source, options):
        if not isinstance(entry, _Entry):
            yield entry
        elif not options.selection.admits_type(entry.type):
            yield FILTERED_OUT
        else:
            inherited = volumes().get(entry.fields["crossref"].lower(), {}) if "crossref" in entry.fields else {}
            yield _document(entry.key, inherited | entry.fields, entry.place)


def _volumes(source: Source, options: ReadOptions) -> dict[str, dict[str, str]]:
    """What each entry that `crossref` may name hands down: its year and venue, but never its DOI or keywords."""
    return {
        entry.key.lower(): {"booktitle": entry.fields.get("title", "")}
        | {name: entry.fields[name] for name in _INHERITED if name in entry.fields}
        for entry in _entries(source, options)
        if isinstance(entry, _Entry) and "crossref" not in entry.fields
    }


def _entries(source: Source, options: ReadOptions) -> Iterator[_Entry | Failure | PassedOver]:
    strings: dict[str, str] = {}
    for line, block in _blocks(source, options):
        place, raw = f"{source.name}, line {line}", block.raw or ""
        try:
            if isinstance(block, String):
                strings[block.key.lower()] = _value(block.value, strings)
            elif isinstance(block, Entry):
                yield _Entry(block.entry_type, block.key.replace(_COMMA_IN_KEY, ","), _fields(block, strings), place)
            elif isinstance(block, ParsingFailedBlock):
                raise ReadError("check its braces, quotes and commas")
            elif isinstance(block, ImplicitComment) and _STRAY_FIELD.search(raw):
                if not _WITHOUT_AT_SIGN.search(raw):
                    raise ReadError("these fields are outside any entry, so check the braces before them")
                yield PassedOver("BibTeX comments that hold entries without their @")
        except ReadError as error:
            opening = raw.partition("\n")[0].strip()[:60].replace(_COMMA_IN_KEY, ",")
            yield Failure(source.name, f"{place} ({opening}) is not valid BibTeX; {error}")


def _blocks(source: Source, options: ReadOptions) -> Iterator[tuple[int, Block]]:
    with source.open_lines(options) as lines:
        for first_line, text in _runs(lines, source.name, options.limits):
            text = _NOT_FOR_THE_PARSER.sub(lambda match: "\n" * match[0].count("\n"), f"\n{text}")
            text = _SPACED_TYPE.sub(r"@\1{\2", text)
            text = _KEY_WITH_COMMA.sub(lambda match: match[0].replace(",", _COMMA_IN_KEY), text)[1:]
            for block in Splitter(text).split().blocks:
                line = first_line + (block.start_line or 0)
                # An entry that only repeats a key or a field counts as failed, but is whole.
                while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
                    block = block.ignore_error_block
                yield line, block


def _runs(lines: Iterable[str], name: str, limits: Limits) -> Iterator[tuple[int, str]]:
    """Runs of whole entries with the numbers of their first lines, so that a large file is never held whole."""
    run: list[str] = []
    first_line, size = 1, 0
    for line in lines:
        if size > _RUN_CHARACTERS:
            limits.check_size(size - _RUN_CHARACTERS, f"an entry of {name}")
            if _ENTRY_START.match(line):
                yield first_line, "".join(run)
                run, first_line, size = [], first_line + len(run), 0
        run.append(line)
        size += len(line)
    yield first_line, "".join(run)


def _fields(entry: Entry, strings: Mapping[str, str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for field in entry.fields:
        name = field.key.rpartition("\n")[2].strip().lower()  # a comment line may stand before it
        value = _value(field.value, strings)  # even of an unused field, which may have swallowed the next
        if value and name in _FIELDS:
            if name not in fields:
                fields[name] = value
            elif name.startswith("keyword"):
                fields[name] += f"; {value}"
    return fields


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """A field's value without its delimiters, with its @string names replaced and its `#` parts joined."""
    parts = _joined_parts(raw) if "#" in raw or "=" in raw else [raw]
    return "".join(part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in parts)


def _joined_parts(raw: str) -> Iterator[str]:
    start, depth, quoted = 0, 0, False
    for mark in _JOINT.finditer(raw):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if depth or quoted:
            continue
        if mark[0] == "=" and _NEXT_NAME.search(
            raw, max(0, mark.start() - 60), mark.start()
        ):  # a bare URL may hold one
            raise ReadError("put a comma after each of its fields")
        if mark[0] == "#":
            yield raw[start : mark.start()].strip()
            start = mark.end()
    yield raw[start:].strip()


def _keywords(field: str) -> tuple[str, ...]:
    if "{" in field and ";" not in field:  # braces keep "{Models, Molecular}" whole
        return keywords_of(from_latex(";".join(_split(field, _BRACE_OR_COMMA))) + ";")
    return keywords_of(from_latex(field))


def _split(field: str, marks: re.Pattern[str]) -> Iterator[str]:
    """The items of a list. `marks` finds braces and separators, and a separator within braces is text."""
    start, depth = 0, 0
    for mark in marks.finditer(field):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth and mark[0] != "}":
            yield field[start : mark.start()]
            start = mark.end()
    yield field[start:]


def _document(key: str, fields: Mapping[str, str], source: str) -> Document:
    def text(*names: str) -> str:
        return next((from_latex(fields[name]) for name in names if name in fields), "")

    is_scopus = fields.get("source") == "Scopus"  # it puts its own index terms under "keywords"
    names = ("author_keywords",) if is_scopus else ("author_keywords", "keywords", "keyword")
    keywords = next((fields[name] for name in names if name in fields), "")
    title = ": ".join(filter(None, (text("title"), text("subtitle"))))
    return record_document(
        id=key,
        title=from_latex(title) if "\\" in title or "$" in title else title,  # dblp and ACM escape a title's formulas
        abstract=text("abstract"),
        keywords=_keywords(keywords),
        headings=tuple([heading(term.strip()) for term in text("keywords").split(";") if term]) if is_scopus else (),
        authors=map(from_latex, _split(fields.get("author", ""), _BRACE_OR_AND)),
        date=text("year", "date"),
        venue=text("journal", "journaltitle", "booktitle", "school"),
        volume=text("volume"),
        issue=text("number", "issue"),
        pages=fields.get("pages", ""),
        language=text("language", "langid"),
        identifiers=_identifiers(key, fields),
        reader="bibtex",
        source=source,
    )


def _identifiers(key: str, fields: Mapping[str, str]) -> dict[str, str]:
    doi, *links = (re.sub(r"[\\{}]", "", fields.get(name, "")) for name in ("doi", "biburl", "url", "ee"))
    if key.startswith("DBLP:"):
        links.insert(0, f"https://dblp.org/rec/{key.removeprefix('DBLP:')}")
    if "eprint" in fields and fields.get("archiveprefix", fields.get("eprinttype", "")).lower() == "arxiv":
        links.append(f"arXiv:{fields['eprint']}")
    if "pmid" in fields:
        links.append(f"pmid:{fields['pmid']}")
    return find_identifiers(doi, links)
