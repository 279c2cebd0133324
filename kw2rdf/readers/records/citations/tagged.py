"""RIS, and its relatives: Web of Science's plain text, PubMed's MEDLINE format, EndNote's and RefWorks' tagged text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.records.tidying import tidy_abstract
from kw2rdf.readers.source import Limits, ReadOptions, ReadResult, Source

_Line = tuple[int, str]  # with its number
Tags = dict[str, list[str]]  # each tag's values

_FIELDS_WITH_EVERY_TAG = ("url", "headings", "database")


@dataclass(frozen=True)
class Dialect:
    """How a line is tagged, and which tags hold each field of a `Record`, best first."""

    line: re.Pattern[str]
    first: str
    last: str  # empty if only the next record ends one
    one_a_line: tuple[str, ...]  # tags whose further lines are further values
    fields: Mapping[str, tuple[str, ...]]
    scheme: str = ""  # of its headings

    @cached_property
    def best_first(self) -> list[tuple[str, str]]:
        """Each tag with its field."""
        return [(tag, field) for field, tags in self.fields.items() for tag in tags]

    @cached_property
    def wanted(self) -> frozenset[str]:
        return frozenset({self.first, self.last, *chain.from_iterable(self.fields.values())})

    @cached_property
    def opening(self) -> frozenset[str]:
        """The tags that can begin a record. A file that was edited or joined may lack the proper first one."""
        fields = ("id", "title", "authors", "abstract", "keywords")
        return frozenset({self.first, *(tag for field in fields for tag in self.fields.get(field, ()))})


def tags_of(**fields: str) -> dict[str, tuple[str, ...]]:
    return {field: tuple(tags.split("|")) for field, tags in fields.items()}


_DIALECTS = (
    Dialect(
        re.compile(r"[ \t]*+([A-Za-z][A-Za-z0-9])(?:\s\s[-–]|\s[-–](?!\S)|(?<=[Ee][Rr])\s*$)"),
        first="TY",
        last="ER",
        one_a_line=("KW", "AU", "A1", "UR"),
        fields=tags_of(
            id="ID", title="TI|T1|CT|BT", other_title="TT", abstract="AB|N2", keywords="KW", authors="AU|A1",
            date="PY|Y1|DA", venue="T2|JF|JO|JA|J2", volume="VL", issue="IS", first_page="SP", last_page="EP",
            language="LA", url="DO|UR|L2|L3|M3", database="DB|DP",
        ),
    ),
    Dialect(
        re.compile(r"([A-Za-z][A-Za-z0-9])(?:[ \xa0]|$)"),
        first="PT",
        last="ER",
        one_a_line=("AF", "AU"),
        fields=tags_of(
            id="UT", title="TI", abstract="AB", keywords="DE", authors="AF|AU", date="PY|EA", venue="SO", volume="VL",
            issue="IS", first_page="BP", last_page="EP", language="LA", url="DI", pmid="PM",
        ),
    ),
    Dialect(
        re.compile(r"([A-Za-z]{2,4})[ \xa0]*[-–][ \xa0]"),
        first="PMID",
        last="",
        one_a_line=(),
        fields=tags_of(
            id="PMID", title="TI|BTI", abstract="AB", keywords="OT", headings="MH", authors="FAU|AU", date="DP",
            venue="JT|TA", volume="VI", issue="IP", pages="PG", language="LA", url="LID|AID", pmid="PMID",
        ),
        scheme="mesh",
    ),
    Dialect(
        re.compile(r"(%\S)[ \xa0]"),
        first="%0",
        last="",
        one_a_line=("%K",),
        fields=tags_of(
            id="%F", title="%T", abstract="%X", keywords="%K", authors="%A", date="%D", venue="%J|%B", volume="%V",
            issue="%N", pages="%P", language="%G", url="%R|%U", database="%W|%~",
        ),
    ),
    Dialect(
        re.compile(r"([A-Za-z][A-Za-z0-9]|PMID|PMCID)[ \xa0]"),
        first="RT",
        last="",
        one_a_line=(),
        fields=tags_of(
            id="ID", title="T1", other_title="OT", abstract="AB", keywords="K1", authors="A1", date="YR|FD",
            venue="JF|T2|JO", volume="VO", issue="IS", first_page="SP", last_page="OP", language="LA", doi="DO",
            url="UL|LK|NO", pmid="PMID",
        ),
    ),
)  # fmt: skip


def read_ris(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        numbered = enumerate(lines, 1)
        dialect, top = _find_dialect(numbered, source.name, options.limits)
        for number, tags in tagged_records(chain(top, numbered), dialect, source.name, options.limits):
            place = f"{source.name}, line {number}"
            if tags:
                yield as_record(tags, dialect).document("ris", place)
            else:
                yield Failure(source.name, f"{place} begins a record that has no end (ER); fetch the file again")


def _find_dialect(lines: Iterator[_Line], name: str, limits: Limits) -> tuple[Dialect, list[_Line]]:
    """The dialect and the lines read to find it, which may hold a record that lacks its first tag."""
    top: list[_Line] = []
    size = 0
    for number, line in lines:
        top.append((number, line))
        limits.check_size(size := size + len(line), f"a record of {name}")
        # A line of RIS, such as "PT  - Article", looks like one of its relatives' too.
        for dialect in _DIALECTS[:1] if _DIALECTS[0].line.match(line) else _DIALECTS:
            if (tagged := dialect.line.match(line)) and tagged[1].upper() == dialect.first:
                return dialect, top
    raise ReadError(f"{name} holds no RIS record (TY  - …); export it again, or name its kind with `kind`")


def tagged_records(
    lines: Iterable[_Line], dialect: Dialect, name: str, limits: Limits
) -> Iterator[tuple[int, Tags | None]]:
    """Each record with the number of its first line; None for one that the end of the file cuts off."""
    record: Tags = {}
    start, size, tag, is_upper_case = 0, 0, "", True
    match, largest, wanted, opening = dialect.line.match, limits.size, dialect.wanted, dialect.opening
    first, last = dialect.first, dialect.last
    continued: list[str] = []  # the further lines of the latest value
    for number, line in lines:
        size += len(line)
        if size > largest:
            limits.check_size(size, f"a record of {name}")
        tagged = match(line)
        # Among tags in capitals, "it - as we show" goes on with a sentence.
        if tagged and (not is_upper_case or tagged[1].isupper() or "  " in tagged[0] or tagged[1].upper() in wanted):
            if continued:
                _continue(record[tag], continued, tag in dialect.one_a_line)
            tag = tagged[1].upper()
            if tag not in wanted:
                continue
            # Where records have an end, their type need not come first.
            if record and (tag == last or (tag == first and (first in record or not last))):
                yield start, record
                record, size = {}, 0
            if tag in record:
                record[tag].append(line[tagged.end() :])
            elif record or tag in opening:
                if not record:
                    start, is_upper_case = number, tagged[1].isupper()
                record[tag] = [line[tagged.end() :]]
        elif tag in record:
            continued.append(line)
    if record:
        if continued:
            _continue(record[tag], continued, tag in dialect.one_a_line)
        yield start, None if last else record


def _continue(values: list[str], lines: list[str], one_a_line: bool) -> None:
    if one_a_line:
        values += lines
    else:
        values[-1] += "".join(lines)
    lines.clear()


def as_record(tags: Tags, dialect: Dialect) -> Record:
    record = Record()
    values = record.values
    for tag, field in dialect.best_first:
        if tag in tags and (field not in values or field in _FIELDS_WITH_EVERY_TAG):
            for value in tags[tag]:
                if value := value.strip():
                    values.setdefault(field, []).append(value)
    for label in values.pop("headings", ()):
        record.add_subject("headings", label, scheme=dialect.scheme)
    if len(parts := values.get("abstract", ())) > 1:  # each may end in a notice
        values["abstract"] = [" ".join(map(tidy_abstract, parts))]
    return record
