"""BibTeX and BibLaTeX, from publishers' exports, dblp and hand-kept files."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from bibtexparser.model import Block, Entry, ImplicitComment, ParsingFailedBlock, String
from bibtexparser.splitter import Splitter

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.citations.latex import from_latex
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import FILTERED_OUT, Limits, PassedOver, ReadOptions, ReadResult, Source

# It logs each faulty entry, which we report ourselves.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_RUN_CHARACTERS = 1 << 18
_ENTRY_START = re.compile(r"\s*@[A-Za-z]+\s*[{(]")
_JOINT = re.compile(r'\\.|[{}"#=]')
_NEXT_NAME = re.compile(r'[\s}"]\w')
_BRACE_OR_AND = re.compile(r"[{}]|\sand\s", re.IGNORECASE)
# The entry's fields for those of a `Record`, best first.
_TEXTS = {
    "abstract": ("abstract",),
    "date": ("year", "date"),
    "venue": ("journal", "journaltitle", "booktitle", "school"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "language": ("language", "langid"),
}
_FIELDS = frozenset(
    {"title", "subtitle", "author", "keywords", "keyword", "author_keywords", "source", "crossref", "pages", "pmid"}
    | {"doi", "url", "ee", "biburl", "eprint", "archiveprefix", "eprinttype", *chain(*_TEXTS.values())}
)
_COMMENTED_OUT = r"%[ \t%]*(?:@\w+\s*\{|[\w-]+\s*=|\}[ \t]*(?=\n)).*"
_UNUSED_FIELD = (
    rf"(?!(?i:{'|'.join(sorted(_FIELDS))})\b(?!-))[\w-]++ *= *\{{(?:[^{{}}@]++|\{{[^{{}}@]*+\}})*+\}}, *(?=\n)"
)
# The parser would take commented lines for real ones, and spends most of its time on fields such as cited references.
_NOT_FOR_THE_PARSER = re.compile(rf"\n[ \t]*+(?:{_COMMENTED_OUT}|{_UNUSED_FIELD})")
_SPACED_TYPE = re.compile(r"@(?<=\n@)[ \t]*([A-Za-z]+)(\s*)\{")  # BibTeX allows the spaces, and the parser does not
# Scopus makes a key from the author's name, commas included.
_KEY_WITH_COMMA = re.compile(r"@(?<=\n@)[A-Za-z]+\{[^\n={},%]*+,[^\S\n]*+[^\s={},%][^\n={}%]*(?=,[ \t]*\n)")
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


def _keywords(field: str) -> str:
    if "{" in field and ";" not in field:  # braces keep "{Models, Molecular}" whole
        return from_latex(";".join(_split(field, _BRACE_OR_COMMA))) + ";"
    return from_latex(field)


def _split(field: str, marks: re.Pattern[str]) -> Iterator[str]:
    """The items of a list. `marks` finds braces and separators, and a separator within braces is text."""
    start, depth = 0, 0
    for mark in marks.finditer(field):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth and mark[0] != "}":
            yield field[start : mark.start()]
            start = mark.end()
    yield field[start:]


def _document(key: str, fields: Mapping[str, str], place: str) -> Document:
    record = Record()
    for field, names in _TEXTS.items():
        for name in filter(fields.__contains__, names):
            record.add(field, from_latex(fields[name]))
    title = ": ".join(filter(None, (from_latex(fields.get(name, "")) for name in ("title", "subtitle"))))
    record.add("title", from_latex(title) if "\\" in title or "$" in title else title)  # dblp and ACM escape formulas
    record.add("id", key)
    record.add("pages", fields.get("pages", ""))
    record.values["authors"] = list(map(from_latex, _split(fields.get("author", ""), _BRACE_OR_AND)))
    _add_identifiers(record, key, fields)
    keywords = fields.get("keywords") or fields.get("keyword", "")
    if fields.get("source") == "Scopus":  # it puts its own index terms there
        for term in from_latex(keywords).split(";"):
            record.add_subject("headings", term)
        keywords = ""
    record.add("keywords", _keywords(fields.get("author_keywords", keywords)))
    return record.document("bibtex", place)


def _add_identifiers(record: Record, key: str, fields: Mapping[str, str]) -> None:
    if key.startswith("DBLP:"):
        record.add("url", f"https://dblp.org/rec/{key.removeprefix('DBLP:')}")
    for name in filter(fields.__contains__, ("doi", "pmid", "biburl", "url", "ee")):
        record.add(name if name in ("doi", "pmid") else "url", re.sub(r"[\\{}]", "", fields[name]))
    if "eprint" in fields and fields.get("archiveprefix", fields.get("eprinttype", "")).lower() == "arxiv":
        record.add("url", f"arXiv:{fields['eprint']}")
