"""RIS, and its relatives: Web of Science's plain text, PubMed's MEDLINE format and EndNote's tagged format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.record import find_identifiers, keywords_of, record_document
from kw2rdf.readers.source import Limits, ReadOptions, ReadResult, Source

_Line = tuple[int, str]  # with its number
_Record = dict[str, list[list[str]]]  # each tag's values, as their lines
_LANGUAGE = "LA"


@dataclass(frozen=True, slots=True)
class _Dialect:
    """How a line is tagged, and which tags hold each field, best first."""

    line: re.Pattern[str]
    first: str
    last: str  # empty if only the next record ends one
    one_a_line: tuple[str, ...]  # tags whose further lines are further values
    id: tuple[str, ...]
    title: tuple[str, ...]
    abstract: tuple[str, ...]
    keywords: tuple[str, ...]
    authors: tuple[str, ...]
    date: tuple[str, ...]
    venue: tuple[str, ...]
    links: tuple[str, ...]


_DIALECTS = (
    _Dialect(
        re.compile(r"[ \t]*+([A-Za-z][A-Za-z0-9])(?:\s\s[-–]|\s[-–](?!\S)|(?<=[Ee][Rr])\s*$)"),
        first="TY",
        last="ER",
        one_a_line=("KW", "AU", "A1", "UR"),
        id=("ID",),
        title=("TI", "T1", "CT", "BT"),
        abstract=("AB", "N2"),
        keywords=("KW",),
        authors=("AU", "A1"),
        date=("PY", "Y1", "DA"),
        venue=("T2", "JF", "JO", "JA", "J2"),
        links=("DO", "UR", "L2", "L3", "M3"),
    ),
    _Dialect(
        re.compile(r"([A-Za-z][A-Za-z0-9])(?: |$)"),
        first="PT",
        last="ER",
        one_a_line=("AF", "AU"),
        id=("UT",),
        title=("TI",),
        abstract=("AB",),
        keywords=("DE",),
        authors=("AF", "AU"),
        date=("PY", "EA"),
        venue=("SO",),
        links=("DI",),
    ),
    _Dialect(
        re.compile(r"([A-Za-z]{2,4}) *- "),
        first="PMID",
        last="",
        one_a_line=(),
        id=("PMID",),
        title=("TI", "BTI"),
        abstract=("AB",),
        keywords=("OT",),
        authors=("FAU", "AU"),
        date=("DP",),
        venue=("JT", "TA"),
        links=("LID", "AID"),
    ),
    _Dialect(
        re.compile(r"(%\S) "),
        first="%0",
        last="",
        one_a_line=("%K",),
        id=("%F",),
        title=("%T",),
        abstract=("%X",),
        keywords=("%K",),
        authors=("%A",),
        date=("%D",),
        venue=("%J", "%B"),
        links=("%R", "%U"),
    ),
)


def read_ris(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        numbered = enumerate(lines, 1)
        dialect, top = _find_dialect(numbered, source.name, options.limits)
        for number, record in _records(chain(top, numbered), dialect, source.name, options.limits):
            place = f"{source.name}, line {number}"
            if record:
                yield _document(record, dialect, place)
            else:
                yield Failure(source.name, f"{place} begins a record that has no end (ER); fetch the file again")


def _find_dialect(lines: Iterator[_Line], name: str, limits: Limits) -> tuple[_Dialect, list[_Line]]:
    """The dialect and the lines read to find it, which may hold a record that lacks its first tag."""
    top: list[_Line] = []
    size = 0
    for number, line in lines:
        top.append((number, line))
        limits.check_size(size := size + len(line), f"a record of {name}")
        for dialect in _DIALECTS:
            if (tagged := dialect.line.match(line)) and tagged[1].upper() == dialect.first:
                return dialect, top
    raise ReadError(f"{name} holds no RIS record (TY  - …); export it again, or name its kind with `kind`")


def _records(
    lines: Iterable[_Line], dialect: _Dialect, name: str, limits: Limits
) -> Iterator[tuple[int, _Record | None]]:
    """Each record with the number of its first line; None for one that the end of the file cuts off."""
    record: _Record = {}
    start, size, tag, match = 0, 0, "", dialect.line.match
    largest, bounds, is_upper_case = limits.size, (dialect.first, dialect.last), True
    # Joining two files may put a record's first tag on the line that ends the one before.
    opening = {dialect.first, *dialect.id, *dialect.title, *dialect.authors, *dialect.abstract, *dialect.keywords}
    wanted = {*opening, *bounds, *dialect.date, *dialect.venue, *dialect.links, _LANGUAGE}
    for number, line in lines:
        size += len(line)
        if size > largest:
            limits.check_size(size, f"a record of {name}")
        tagged = match(line)
        # Among tags in capitals, "it - as we show" goes on with a sentence.
        if tagged and (not is_upper_case or tagged[1].isupper() or "  " in tagged[0] or tagged[1].upper() in wanted):
            tag = tagged[1].upper()
            if record and tag in bounds:
                yield start, record
                record, size = {}, 0
            if tag in record:
                record[tag].append([line[tagged.end() :]])
            elif record or tag in opening:
                if not record:
                    start, is_upper_case = number, tagged[1] == tag
                record[tag] = [[line[tagged.end() :]]]
        elif record and tag in wanted:
            if tag in dialect.one_a_line:
                record[tag].append([line])
            else:
                record[tag][-1].append(line)
    if record:
        yield start, None if dialect.last else record


def _document(record: _Record, dialect: _Dialect, source: str) -> Document:
    def of_tag(tag: str) -> list[str]:
        return [value for lines in record[tag] if (value := "".join(lines).strip())] if tag in record else []

    def values(tags: tuple[str, ...]) -> list[str]:
        return next(filter(None, map(of_tag, tags)), [""])

    return record_document(
        id=values(dialect.id)[0],
        title=values(dialect.title)[0],
        abstract=" ".join(values(dialect.abstract)),
        keywords=keywords_of(*values(dialect.keywords)),
        authors=values(dialect.authors),
        date=values(dialect.date)[0],
        venue=values(dialect.venue)[0],
        language=values((_LANGUAGE,))[0],
        identifiers=find_identifiers("", [link for tag in dialect.links for link in of_tag(tag)]),
        reader="ris",
        source=source,
    )
