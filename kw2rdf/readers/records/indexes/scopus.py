"""Scopus's plain text. A record opens with unlabelled lines, in which the citation follows the title."""

import re
from collections.abc import Iterator

from kw2rdf.errors import Failure
from kw2rdf.readers.records.names import split_names
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import ReadOptions, ReadResult, Source

_LABEL = re.compile(r"([A-Z][A-Z /]{2,40}|Abstract|Author Keywords|Index Keywords|Source|Document Type): ?")
_FIELDS = {"ABSTRACT": "abstract", "AUTHOR KEYWORDS": "keywords", "DOI": "doi", "PUBMED ID": "pmid"}
_FIELDS |= {"LANGUAGE OF ORIGINAL DOCUMENT": "language", "EID": "eid"}
_CITATION = re.compile(
    r"\((?P<date>\d{4})\) (?P<venue>.+?)(?:, (?P<volume>\d[\w-]*)?(?: ?\((?P<issue>[^)]+)\))?)?(?:, art\. no\. [^,]+)?"
    r"(?:, pp?\. (?P<pages>\w+(?: ?- ?\w+)?))?(?:[,.] Cited \d+ times?)?[.,]?"
)
_TRANSLATED_TITLE = re.compile(r"(.+) \[([^\[]{20,})\]")
_LINES_BEFORE_CITATION = 4  # the authors, their full names, their ids and the title


def read_scopus(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    record, place, is_open = Record(), "", False
    paragraph: list[str] = []
    with source.open_lines(options) as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if 0 < len(paragraph) <= _LINES_BEFORE_CITATION and (citation := _CITATION.fullmatch(line)):
                if place:
                    yield record.document("scopus", place)
                record, place, is_open = _opened(paragraph, citation), f"{source.name}, line {number - 1}", True
            elif (label := _LABEL.match(line)) and (name := label[1].upper()) != "AUTHOR FULL NAMES":
                if name == "ABSTRACT" and (not is_open or "abstract" in record.values):
                    yield Failure(
                        source.name,
                        f"{source.name}, line {number} belongs to no citation; export the year and source too",
                    )
                elif is_open:
                    _add(record, name, line[label.end() :])
                is_open = is_open and name != "SOURCE"
            elif is_open and line.startswith("https://www.scopus.com/"):
                record.add("url", line)
            if not line:
                paragraph = []
            elif len(paragraph) <= _LINES_BEFORE_CITATION:
                paragraph.append(line)
    if place:
        yield record.document("scopus", place)


def _opened(lines: list[str], citation: re.Match[str]) -> Record:
    record = Record()
    for field, value in citation.groupdict("").items():
        record.add(field, value)
    title = _TRANSLATED_TITLE.fullmatch(lines[-1])
    record.add("title", title[1] if title else lines[-1])
    record.add("other_title", title[2] if title else "")
    full_names = [line.partition(":")[2] for line in lines if line.startswith("AUTHOR FULL NAMES:")]
    record.values["authors"] = split_names("".join(full_names or lines[:-1][:1]))
    return record


def _add(record: Record, label: str, value: str) -> None:
    if label in _FIELDS:
        record.add(_FIELDS[label], value)
    elif label == "INDEX KEYWORDS":
        for term in value.split(";"):
            record.add_subject("headings", term)
