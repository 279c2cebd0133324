"""Telling our own subjects from an author's or a cataloguer's, when a repository gives them back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from kw2rdf.annotation import Annotation
from kw2rdf.document import Document, Heading

# Somebody may well add a subject or two that we propose too. More, spelt as we spell them, came from an export.
_LEAST_SIGNS_OF_EXPORT = 3


@dataclass(slots=True, kw_only=True)
class StoredDocument(Document):
    """A document that a store has kept, with what the store knows of its subjects."""

    proposed: frozenset[str] = frozenset()  # our labels
    exported: frozenset[str] | None = None  # those that went into the repository; None if no export is recorded

    @classmethod
    def of(cls, kept: Annotation, exported: Iterable[str] | None) -> "StoredDocument":
        proposed = [keyword.text for keyword in kept.keywords if keyword.source != "author"]
        proposed += [labels.label for subject in kept.concepts for labels in subject.concept.all_labels]
        values = {field.name: getattr(kept.document, field.name) for field in fields(Document)}
        return cls(**values, proposed=frozenset(proposed), exported=None if exported is None else frozenset(exported))


def likely_exported(proposed: Iterable[str], earlier: Document, present: Iterable[str]) -> set[str]:
    """Where no export is recorded: the `present` subjects that we proposed and the `earlier` record lacked."""
    theirs = {label.casefold() for label in _given(earlier)}
    found = {label for label in set(present).intersection(proposed) if label.casefold() not in theirs}
    return found if len(found) >= _LEAST_SIGNS_OF_EXPORT else set()


def without_own_subjects(document: Document, stored: StoredDocument) -> Document:
    """The record as it was read again, with our subjects moved to `machine_subjects`."""
    exported = (
        likely_exported(stored.proposed, stored, _given(document)) if stored.exported is None else stored.exported
    )
    labels = {*exported, *(heading.label for heading in stored.machine_subjects)}
    ours = {label.casefold() for label in labels} - {label.casefold() for label in _given(stored)}
    if not (returned := [label for label in _given(document) if label.casefold() in ours]):
        return document

    def theirs(keywords: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(keyword for keyword in keywords if keyword.casefold() not in ours)

    versions = (replace(version, keywords=theirs(version.keywords)) for version in document.translations)
    return replace(
        document,
        keywords=theirs(document.keywords),
        translations=tuple(version for version in versions if version.title or version.abstract or version.keywords),
        headings=tuple(heading for heading in document.headings if heading.label.casefold() not in ours),
        machine_subjects=tuple(dict.fromkeys([*document.machine_subjects, *map(Heading, returned)])),
    )


def outdates_subject_fields(document: Document, stored: Document) -> bool:
    """Whether a harvest that does not say which field holds what shows that the item's subjects have changed."""
    if document.subject_fields or "oai" not in document.identifiers:
        return False
    return not {label.casefold() for label in _given(document)} <= {label.casefold() for label in _given(stored)}


def _given(document: Document) -> Iterator[str]:
    """The subjects that people gave it."""
    yield from document.keywords
    yield from (keyword for version in document.translations for keyword in version.keywords)
    yield from (heading.label for heading in document.headings if heading.label)
