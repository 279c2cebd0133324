"""Annotations in the formats that are not RDF: JSON Lines, CSV and a table to read."""

import re
from dataclasses import asdict
from typing import Any

import orjson

from kw2rdf.annotation import Annotation, Evidence, Keyword, Subject
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.support.tables import csv_bytes

CSV_HEADER = b"id,iri,title,kind,subject,concept,score,source,extent,evidence\r\n"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def result(annotation: Annotation) -> dict[str, Any]:
    """The object of one line of JSON Lines."""
    document = annotation.document
    keywords: list[dict[str, Any]] = [
        {
            "text": keyword.text,
            "score": keyword.score,
            "source": keyword.source,
            "language": keyword.language or annotation.language,
        }
        for keyword in annotation.keywords
    ]
    concepts: list[dict[str, Any]] = [
        {"iri": subject.concept.iri, "label": subject.concept.label, "score": subject.score}
        for subject in annotation.concepts
    ]
    if annotation.provenance.detail == "evidence":
        for fields, item in zip(keywords + concepts, _items(annotation), strict=True):
            fields["evidence"] = [_mention(evidence) for evidence in item.evidence]
            if isinstance(item, Subject) and item.similar:
                fields["similar"] = [asdict(record) for record in item.similar]
    return {
        "id": document.id,
        "iri": annotation.iri,
        "title": document.title,
        "keywords": keywords,
        "concepts": concepts,
        "extent": document.extent,
        "reader": document.reader,
    }


def _items(annotation: Annotation) -> tuple[Keyword | Subject, ...]:
    return (*annotation.keywords, *annotation.concepts)


def _mention(evidence: Evidence) -> dict[str, Any]:
    fields = {"section": evidence.section, "start": evidence.start, "end": evidence.end, "quote": evidence.quote}
    places = {"index": evidence.index, "translation": evidence.translation}
    return fields | {name: place for name, place in places.items() if place is not None}


def json_line(annotation: Annotation) -> bytes:
    return orjson.dumps(result(annotation), option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def csv_rows(annotation: Annotation) -> bytes:
    """A row for each keyword and concept. A paper without any has one row, so that it is not lost."""
    document = annotation.document
    subject: tuple[str, ...]
    rows: list[tuple[str, ...]] = []
    for item in _items(annotation):
        if isinstance(item, Keyword):
            concept = item.concept or keyword_iri(
                item.text, item.language or annotation.language, annotation.provenance.base
            )
            subject = ("keyword", item.text, concept, str(item.score), item.source)
        else:
            subject = ("concept", item.label, item.iri, str(item.score), "")
        rows.append((*subject, document.extent, _quotes(item, annotation)))
    paper = (document.id, annotation.iri, document.title)
    rows = rows or [("", "", "", "", "", document.extent, "")]
    return csv_bytes((*paper, *row) for row in rows)


def _quotes(item: Keyword | Subject, annotation: Annotation) -> str:
    if annotation.provenance.detail != "evidence":
        return ""
    return "; ".join(dict.fromkeys(f"{mention.section}: {mention.quote}" for mention in item.evidence))


def table_block(annotation: Annotation) -> bytes:
    rows = [
        ("keyword", item.text, item.source, item)
        if isinstance(item, Keyword)
        else ("concept", item.label, item.iri, item)
        for item in _items(annotation)
    ]
    width = max((len(label) for _, label, _, _ in rows), default=0)
    lines = [annotation.document.title or annotation.document.id, annotation.iri]
    for kind, label, note, item in rows:
        score = "" if annotation.provenance.detail == "subjects" else f"{item.score:.3f}  "
        lines.append(f"  {kind}  {score}{label:{width}}  {note}")
        if quotes := _quotes(item, annotation):
            lines.append(f"{'':18}{quotes}")
    if not rows:
        lines.append("  (no subjects)")
    # Control characters in a paper's text would be commands to the terminal.
    return ("".join(f"{_CONTROL.sub(' ', line)}\n" for line in lines) + "\n").encode(errors="replace")
