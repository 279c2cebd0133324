"""Adding up the records and the file of one paper, field by field."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import reduce
from typing import Any

from kw2rdf.document import Document
from kw2rdf.identity.identifiers import global_identifiers, own_id, parse_identifier
from kw2rdf.identity.own_subjects import StoredDocument, outdates_subject_fields, without_own_subjects
from kw2rdf.identity.paper_version import PaperVersion

EXTENTS = ("title", "abstract", "fulltext")  # from the poorest text to the richest

_TEXT = ("text", "sections")
# One record's subjects are divided among these, and move between them when it is corrected.
_SUBJECTS = frozenset({"keywords", "concepts", "headings", "class_marks", "machine_subjects", "subject_fields"})
_CORRECTABLE = ("title", "abstract", "authors", "keywords", "year")
_MERGED_APART = {*_TEXT, "iri", "identifiers", "reader", "source", "catalogued", "withdrawn"}
_DESCRIPTION = [part.name for part in fields(Document) if part.name not in _MERGED_APART]


def as_paper(
    version: PaperVersion, documents: Iterable[Document], stored: Document | None = None, *, force: bool = False
) -> Document:
    """One document from those of a run, oldest first, and the one in the store, with the identifiers of `version`.

    With `force` they replace the stored one. Only a file alone still leaves what a record had given.
    """
    document = reduce(merge, documents)
    if isinstance(stored, StoredDocument):
        document = without_own_subjects(document, stored)
    if stored and stored.subject_fields and outdates_subject_fields(document, stored):
        stored = replace(stored, subject_fields={})  # an export that wrote them back would erase the newer ones
    if stored and force:
        given = {} if _catalogued(document) else {name: getattr(stored, name) for name in _catalogued(stored)}
        stored = Document(identifiers={key: stored.identifiers[key] for key in stored.identifiers.keys() - {"sha256"}})
        stored = replace(stored, **given)
    document = merge(stored, document) if stored else document
    lost = global_identifiers(document).keys() - version.identifiers.keys()
    identifiers = {scheme: value for scheme, value in document.identifiers.items() if scheme not in lost}
    for scheme, value in version.identifiers.items():
        if scheme in identifiers or (scheme, value) not in (("iri", version.iri), parse_identifier(version.iri)):
            identifiers[scheme] = value
    return replace(document, iri=version.iri, identifiers=identifiers)


def merge(earlier: Document, later: Document) -> Document:
    """The later one's fields, and the earlier one's where it has none. A record outranks what a file seems to say."""
    before, now = _catalogued(earlier), _catalogued(later)
    if own_id(later) and later.id == earlier.id and now & _SUBJECTS:
        now |= before & _SUBJECTS  # the same record again: subjects that it no longer has were taken out
    values: dict[str, Any] = {}
    for name in _DESCRIPTION:
        is_newer = name in now or (name not in before and _has(later, name))
        values[name] = getattr(later if is_newer or not _has(earlier, name) else earlier, name)
    if earlier.subject_fields and "uuid" in later.identifiers:
        # DSpace's CSV may have been trimmed, so a column that it lacks says nothing. One without any has a placeholder.
        columns = {} if later.subject_fields == {"dc.subject": ()} else later.subject_fields
        values["subject_fields"] = {**earlier.subject_fields, **columns}
    richest = max(later, earlier, key=lambda document: EXTENTS.index(document.extent))
    values.update((name, getattr(richest, name)) for name in (*_TEXT, "reader"))
    identifiers = {**earlier.identifiers, **later.identifiers}
    catalogued = sorted(name for name in before | now if values[name]) if "sha256" in identifiers else ()
    return replace(later, **values, identifiers=identifiers, catalogued=tuple(catalogued))


def as_corrected(record: Document, stored: Document | None) -> Document:
    """A record that the store has taken in before, with what a person has changed since in the kept document."""
    if not isinstance(stored, StoredDocument):
        return record
    return replace(record, **{name: getattr(stored, name) for name in _CORRECTABLE if getattr(record, name)})


def adds_nothing(merged: Document, stored: Document | None) -> bool:
    return stored is not None and all(
        getattr(merged, name) == getattr(stored, name) for name in (*_DESCRIPTION, *_TEXT)
    )


def _catalogued(document: Document) -> set[str]:
    """The fields that a record gave."""
    if "sha256" in document.identifiers:
        return set(document.catalogued)
    return {name for name in _DESCRIPTION if _has(document, name)}


def _has(document: Document, name: str) -> bool:
    return bool(own_id(document) if name == "id" else getattr(document, name))
