"""Annif's corpora: lines of text and subjects, JSON documents, and text files with their subjects beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers.records.document_json import from_json
from kw2rdf.readers.records.tidying import subject_iris
from kw2rdf.readers.source import ReadOptions, ReadResult, Source

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_SUBJECT = re.compile(r"<([^\s<>]+)>")


def read_annif(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """Each line is a text, a tab and the IRIs of its subjects."""
    with source.open_lines(options) as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            cells = line.split("\t")
            if '"' in line:
                cells = list(map(_unquoted, cells))
            place = f"{source.name}, line {number}"
            if len(cells) > 1:
                text = normalize("NFC", cells[0].strip())
                yield Document(text=text, concepts=subject_iris(cells[1]), reader="annif", source=place)
            else:
                yield Failure(source.name, f"{place} has no tab; give a text, a tab and the subjects' IRIs")


def _unquoted(cell: str) -> str:
    """The format has no quoting, but a spreadsheet adds it."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def from_annif(item: dict[str, Any], source: str) -> Document:
    """A JSON document, whose subjects have an IRI or only a label. Fields of our own shape may stand beside them."""
    metadata, subjects = item.get("metadata"), item.get("subjects")
    subjects = [subject for subject in subjects if isinstance(subject, dict)] if isinstance(subjects, list) else []
    fields = {
        "id": item.get("document_id"),
        "title": metadata.get("title") if isinstance(metadata, dict) else None,
        "concepts": [subject["uri"] for subject in subjects if subject.get("uri")],
        "keywords": [subject.get("label") for subject in subjects if not subject.get("uri")],
    }
    return from_json(fields | item, source)


def with_subjects(document: Document, subjects: Source, options: ReadOptions) -> Document:
    """The document with the subjects of its .tsv file (IRI, tab, label) or .key file (labels alone)."""
    lines = [line.strip() for line in normalize("NFC", subjects.text(options.encoding)).splitlines() if line.strip()]
    concepts = [match[1] for line in lines if (match := _SUBJECT.match(line))]
    labels = [line for line in lines if not _SUBJECT.match(line)]
    return replace(document, concepts=tuple(concepts), keywords=tuple(labels) or document.keywords)
