"""The library's own records with our subjects added. Each of ours has an 883, by which a later export knows it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count

from kw2rdf.export.marc.subject_fields import origin, provenance_field, subject_field, with_subjects
from kw2rdf.export.policy import Publication, is_authors
from kw2rdf.readers.fields import one_line
from kw2rdf.readers.records.catalogues.marc.record import Field, MarcRecord
from kw2rdf.readers.records.catalogues.marc.subjects import PROGRAM, heading_label, links
from kw2rdf.readers.subjects.headings import authority_iri
from kw2rdf.stores.index import SubjectHeading

_OUR_SUBFIELDS = frozenset("8a2019")  # catalogues add $1 and $9 when they link a heading to an authority record
_NO_HEADINGS = ("653", "655")  # keywords and genres, which do not stand in for a concept of the same name


def merged(record: MarcRecord, publication: Publication, source_code: str) -> MarcRecord:
    record = _with_decisions(record, publication)
    fields = [field for field in record.fields if field.tag.startswith("6") and field.tag not in _NO_HEADINGS]
    present = {key for field in fields for key in _keys(field)}
    terms = [_label_key(term) for field in record.tagged(*_NO_HEADINGS) for term in field.all("a")]
    numbers = _free_link_numbers(record)
    subjects = []
    for heading in publication.paper.headings:
        if not heading.is_controlled and _is_among(heading, terms):
            continue
        if present.isdisjoint(keys := _heading_keys(heading)):
            present |= keys
            link = f"{next(numbers)}\\p"
            subjects.append([subject_field(heading, link, source_code), provenance_field(heading, link)])
    return with_subjects(record, subjects, record.place)


def _is_among(keyword: SubjectHeading, terms: list[str]) -> bool:
    """An author's keyword may be one of several in one term."""
    label = _label_key(keyword.label)
    if label in terms or not is_authors(keyword):
        return label in terms
    return re.search(rf"(?<!\w){re.escape(label)}(?!\w)", ";".join(terms)) is not None


def _with_decisions(record: MarcRecord, publication: Publication) -> MarcRecord:
    """Removes our headings that were rejected since, and marks those that were accepted."""
    notes = {links(field)[0]: field for field in record.tagged("883") if _is_our_note(field)}
    if not notes:
        return record
    rejected = {_label_key(label) for label in publication.rejected_labels}
    accepted = {key: one for one in publication.paper.headings if one.decision for key in _heading_keys(one)}
    changes: dict[Field, Field | None] = {}
    for field in record.tagged("650", "653"):
        if len(links(field)) != 1 or links(field)[0] not in notes or _is_edited(field):
            continue
        note, keys = notes[links(field)[0]], _keys(field)
        if any(map(publication.is_rejected, field.all("0"))) or keys & rejected:
            changes[field] = changes[note] = None
        elif (heading := next(filter(None, map(accepted.get, keys)), None)) and origin(heading) != note.indicators[0]:
            changes[note] = provenance_field(heading, note.first("8"))
    fields = [changed for field in record.fields if (changed := changes.get(field, field))]
    return replace(record, fields=fields)


def _is_our_note(field: Field) -> bool:
    return field.first("a") == PROGRAM and len(links(field)) == 1


def _is_edited(field: Field) -> bool:
    """A heading to which a cataloguer has added a subdivision or a term is theirs."""
    return len(field.all("a")) != 1 or any(code not in _OUR_SUBFIELDS for code, _ in field.subfields)


def _free_link_numbers(record: MarcRecord) -> Iterator[int]:
    used = {link for field in record.fields for link in links(field)}
    return (number for number in count(1) if str(number) not in used)


def _keys(field: Field) -> set[str]:
    """What a subject field shares with any other for the same subject."""
    labels = [heading_label(field), *field.all("a")]
    return {*map(_label_key, labels), *map(_identifier_key, field.all("01"))}


def _heading_keys(heading: SubjectHeading) -> set[str]:
    return {_label_key(heading.label), *([_identifier_key(heading.key)] if heading.is_controlled else [])}


@lru_cache(maxsize=32_768)
def _label_key(label: str) -> str:
    return one_line(label).rstrip(" .,;:").casefold()


@lru_cache(maxsize=32_768)
def _identifier_key(identifier: str) -> str:
    return (authority_iri(identifier) or identifier.strip()).rpartition("://")[2]
