"""Ovid's text exports: with two-letter field codes, or with each label on a line above its value."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from kw2rdf.readers.records.citations.tagged import Dialect, Tags, as_record, tagged_records, tags_of
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import ReadOptions, ReadResult, Source

_NUMBER = r"<(?=\d+\.? ?>)"  # "<12>" or "<12. >" begins a record
_CODES = Dialect(
    re.compile(rf"({_NUMBER}|[A-Z]{{2}}(?=\s+[-–]\s))(?:\s+[-–]\s)?"),
    first="<",
    last="",
    one_a_line=(),
    fields=tags_of(
        id="UI|AN", title="TI", other_title="OT", abstract="AB", keywords="KW|KF|ID", subjects="SH|MH|DE|MC",
        authors="FA|AU", date="YR|DP", source="SO", language="LG", doi="DO|DI", pmid="PM", url="UR",
    ),
)  # fmt: skip
_LABELS = Dialect(
    re.compile(rf"({_NUMBER}|[A-Z][\w \xa0/()&,-]{{1,50}}?(?=\s*$))"),
    first="<",
    last="",
    one_a_line=(),
    fields=tags_of(
        id="UNIQUE IDENTIFIER|ACCESSION NUMBER", title="CHAPTER TITLE|TITLE", other_title="ORIGINAL TITLE",
        abstract="ABSTRACT", keywords="AUTHOR KEYWORDS|KEYWORD HEADING|KEYWORD|KEYWORDS|KEY CONCEPTS",
        subjects="MESH SUBJECT HEADINGS|SUBJECT HEADINGS|SUBJECT HEADING|DESCRIPTORS",
        authors="AUTHORS FULL NAME|AUTHORS|AUTHOR", date="YEAR OF PUBLICATION|PUBLICATION YEAR|PUBLICATION DATE",
        source="SOURCE", language="LANGUAGE", doi="DIGITAL OBJECT IDENTIFIER|DOI", pmid="PMID|PUBMED ID", url="URL",
    ),
)  # fmt: skip
_LONGEST_SOURCE = 1000
_LINES_TO_TELL = 200
_BETWEEN_NAMES = re.compile(r";|\s{2,}|\n")
_ROLE_OR_AFFILIATION = re.compile(r" ?\[[^\[\]]*\]|(?<=\D) \d+(?:,\d+)*(?=;|$)")
_TYPE_AFTER_TITLE = re.compile(r"(?:\.? ?\[[\w ]{1,40}\]){1,3}\.?$")
_EDITORS_AND_YEAR = re.compile(r"^.*?(?:\(\d{4}\)|\[Ed\w*[^\]]*\])\. (?!.*\[Ed)")
_NAME = re.compile(r".*?(?=\.:|\.?\s+(?:Vol\b|\d|\(pp)|\.?$)")
_NUMBERS = re.compile(r"(?:Vol\.? ?|(?<!pp)\.\s+)(\d+) ?(?:\(([^)]+)\))?(?::(\w+(?:-\w+)?))?")
_LAST_YEAR = re.compile(r".*(?<![\d(:-])((?:19|20)\d\d)(?![\d(:-])|.*\((\d{4})\)")


def read_ovid(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        top = list(islice(lines, _LINES_TO_TELL))
        dialect = _CODES if any(re.match(r"[A-Z]{2}\s+[-–]\s", line) for line in top) else _LABELS
        for number, tags in tagged_records(enumerate(chain(top, lines), 1), dialect, source.name, options.limits):
            yield _record(tags or {}, dialect).document("ovid", f"{source.name}, line {number}")


def _record(tags: Tags, dialect: Dialect) -> Record:
    record = as_record(tags, dialect)
    names = _ROLE_OR_AFFILIATION.sub("", ";".join(record.values.get("authors", ())))
    record.values["authors"] = _BETWEEN_NAMES.split(names)
    record.values["keywords"] = [line for value in record.values.get("keywords", ()) for line in value.split("\n")]
    for label in re.split(r"[\n;]", "\n".join(record.values.get("subjects", ()))):
        record.add_subject("headings", label.strip().removesuffix("."))
    record.values["id"] = [record.first("id").removesuffix(".")]
    name = _add_source(record, " ".join(record.first("source").split())[:_LONGEST_SOURCE])
    title = _TYPE_AFTER_TITLE.sub("", record.first("title")).removesuffix(".")
    record.values["title"] = [title or name]  # a whole book may have its title only as its source
    record.add("venue", name if title else "")
    return record


def _add_source(record: Record, source: str) -> str:
    """Take the numbers from a source such as "Ecology. 8(6):1048-1064, May 2015.", and give its name."""
    if year := _LAST_YEAR.match(source):
        record.add("date", year[1] or year[2])
    source = _EDITORS_AND_YEAR.sub("", source)
    if numbers := _NUMBERS.search(source):
        for field, value in zip(("volume", "issue", "pages"), numbers.groups(""), strict=True):
            record.add(field, value)
    return name[0] if (name := _NAME.match(source)) else ""
