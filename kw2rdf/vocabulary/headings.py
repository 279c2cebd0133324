"""An indexer's headings and class marks as a vocabulary's concepts."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

from kw2rdf.annotation import Concept
from kw2rdf.document import Document, Heading
from kw2rdf.readers.subjects.headings import authority_iri
from kw2rdf.support.files import replacing
from kw2rdf.support.tables import csv_bytes
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

_MOST_NAMED = 5
_MOST_KNOWN = 100_000


class HeadingResolver:
    """Resolves a heading by its IRI or identifier, else by its label, else as a notation, and counts the rest."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[tuple[Heading, str], str] = {}  # a catalogue repeats its headings
        self.resolved = 0
        self.unresolved: Counter[Heading] = Counter()

    def concepts(self, document: Document) -> tuple[str, ...]:
        """The IRIs of the document's headings."""
        found = (self._concept(heading, document.language) for heading in document.headings)
        return tuple(dict.fromkeys(filter(None, found)))

    def as_example(self, document: Document) -> Document:
        """The document to train or evaluate on: its indexing is in `concepts`, and nowhere that an annotator looks.

        Class marks count only without a resolved heading, since one scheme's "330" is not another's.
        """
        if not document.headings and not document.class_marks:
            return document
        unresolved = [heading for heading in document.headings if not self._concept(heading, document.language)]
        self.resolved += len(document.headings) - len(unresolved)
        self.unresolved.update(unresolved)
        concepts, marks = (*document.concepts, *self.concepts(document)), document.class_marks
        if not concepts:
            concepts = tuple(concept.iri for mark in marks for concept in self._vocabulary.by_notation(mark.notation))
            marks = () if concepts else marks
        return replace(document, concepts=tuple(dict.fromkeys(concepts)), headings=(), class_marks=marks)

    def report(self, path: Path | None = None) -> None:
        """Log what `as_example` could not resolve, and list it all as CSV in `path`, the commonest first."""
        if self.unresolved:
            commonest = (heading.label or heading.identifier for heading, _ in self.unresolved.most_common(_MOST_NAMED))
            logger.warning(
                "headings that are not in the vocabulary: %d of %d, such as %s%s",
                self.unresolved.total(),
                self.unresolved.total() + self.resolved,
                ", ".join(map(repr, commonest)),
                "" if path else "; list them with `unresolved`",
            )
        if path:
            rows = [(one.label, one.identifier, one.scheme, str(count)) for one, count in self.unresolved.most_common()]
            with replacing(path) as file:
                file.write(csv_bytes([("label", "identifier", "scheme", "records"), *rows]))

    def _concept(self, heading: Heading, language: str) -> str:
        if (found := self._known.get((heading, language))) is None:
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            found = self._known[heading, language] = self._look_up(heading, language)
        return found

    def _look_up(self, heading: Heading, language: str) -> str:
        vocabulary = self._vocabulary
        identifiers = filter(None, (heading.identifier, authority_iri(heading.identifier)))
        found = next(filter(None, map(vocabulary.by_identifier, identifiers)), [])
        if found and "--" not in found[0].label:
            return found[0].iri
        if heading.label:  # also where the identifier is that of the whole heading, with its subdivisions
            by_label = vocabulary.find(heading.label, heading.language or language)
            by_label = by_label or vocabulary.find(heading.label)  # headings are often not in the language of the text
            found = _unambiguous(heading.label, by_label) or found or vocabulary.by_notation(heading.label)
        return found[0].iri if found else ""


def _unambiguous(label: str, found: list[Concept]) -> list[Concept]:
    """The one concept of the first vocabulary that the label fits best. None, if it fits two equally."""
    form = search_form(label)

    def fit(concept: Concept) -> tuple[bool, ...]:
        preferred = [own.label for own in concept.all_labels]
        others = (other for own in concept.all_labels for other in own.alt_labels)
        is_plain = not concept.label.endswith((")", ">"))  # without a qualifier
        return label in preferred, form in map(search_form, preferred), form in map(search_form, others), is_plain

    fits = {concept: fit(concept) for concept in found if concept.scheme == found[0].scheme}
    best = [concept for concept, own in fits.items() if own == max(fits.values())]
    return best if len(best) == 1 else []
