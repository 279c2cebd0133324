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
    line: re.Pattern[str]  # how a line is tagged
    first: str
    last: str  # empty if only the next record ends one
    one_a_line: tuple[str, ...]  # tags whose further lines are further values
    fields: dict[str, list[str]]  # the tags of each field, best first


def _dialect(line: str, first: str, last: str, one_a_line: tuple[str, ...], **fields: str) -> _Dialect:
    return _Dialect(re.compile(line), first, last, one_a_line, {name: tags.split() for name, tags in fields.items()})


_DIALECTS = (
    _dialect(
        r"[ \t]*+([A-Za-z][A-Za-z0-9])(?:\s\s[-–]|\s[-–](?!\S)|(?<=[Ee][Rr])\s*$)",
        "TY", "ER", ("KW", "AU", "A1", "UR"),
        id="ID", title="TI T1 CT BT", abstract="AB N2", keywords="KW", authors="AU A1", date="PY Y1 DA",
        venue="T2 JF JO JA J2", links="DO UR L2 L3 M3",
    ),
    _dialect(
        r"([A-Za-z][A-Za-z0-9])(?: |$)", "PT", "ER", ("AF", "AU"),
        id="UT", title="TI", abstract="AB", keywords="DE", authors="AF AU", date="PY EA", venue="SO", links="DI",
    ),
    _dialect(
        r"([A-Za-z]{2,4}) *- ", "PMID", "", (),
        id="PMID", title="TI BTI", abstract="AB", keywords="OT", authors="FAU AU", date="DP", venue="JT TA",
        links="LID AID",
    ),
    _dialect(
        r"(%\S) ", "%0", "", ("%K",),
        id="%F", title="%T", abstract="%X", keywords="%K", authors="%A", date="%D", venue="%J %B", links="%R %U",
    ),
)  # fmt: skip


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
    opening = {dialect.first}.union(
        *map(dialect.fields.__getitem__, ("id", "title", "authors", "abstract", "keywords"))
    )
    wanted = {*bounds, _LANGUAGE}.union(*dialect.fields.values())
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

    def values(field: str) -> list[str]:
        return next(filter(None, map(of_tag, dialect.fields[field])), [""])

    return record_document(
        id=values("id")[0],
        title=values("title")[0],
        abstract=" ".join(values("abstract")),
        keywords=keywords_of(*values("keywords")),
        authors=values("authors"),
        date=values("date")[0],
        venue=values("venue")[0],
        language="".join(of_tag(_LANGUAGE)[:1]),
        identifiers=find_identifiers("", [link for tag in dialect.fields["links"] for link in of_tag(tag)]),
        reader="ris",
        source=source,
    )
