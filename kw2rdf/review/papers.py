"""A paper as a reviewer sees it: its subject headings, each with its score and its decision."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean

from kw2rdf.annotation import Annotation, Concept
from kw2rdf.rdf.local import base_of
from kw2rdf.stores import Decision


@dataclass(frozen=True, slots=True)
class Phrase:
    """A keyword, as `dc:subject` has it."""

    text: str
    language: str = ""
    score: float | None = None  # a store written with the detail "subjects" has none
    by_author: bool = False
    variants: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SubjectHeading:
    """What one decision is about: a vocabulary's concept with the keywords that name it, or a keyword."""

    concept: Concept | None  # of a vocabulary, or the keyword's own in the local scheme
    phrases: tuple[Phrase, ...] = ()
    score: float | None = None
    added: bool = False  # by a reviewer
    decision: Decision | None = None

    @property
    def key(self) -> str:
        return self.concept.iri if self.concept else self.phrases[0].text

    @property
    def is_controlled(self) -> bool:
        return self.concept is not None and base_of(self.concept.iri) is None

    @property
    def label(self) -> str:
        return self.concept.label if self.concept and (self.is_controlled or not self.phrases) else self.phrases[0].text

    @property
    def language(self) -> str:
        return self.concept.language if self.concept else self.phrases[0].language

    @property
    def verdict(self) -> str:
        return self.decision.verdict if self.decision else ""


@dataclass(frozen=True, slots=True)
class AnnotatedPaper:
    iri: str
    title: str
    headings: tuple[SubjectHeading, ...]  # best first
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    identifiers: tuple[str, ...] = ()

    @property
    def undecided(self) -> list[SubjectHeading]:
        return [heading for heading in self.headings if not heading.decision]

    @property
    def certainty(self) -> float:
        """The mean score of what is still to be decided."""
        return fmean([heading.score or 0 for heading in self.undecided] or [1])

    def heading(self, key: str) -> SubjectHeading | None:
        return next((heading for heading in self.headings if heading.key == key), None)

    def labelled(self, text: str) -> SubjectHeading | None:
        wanted = text.casefold()
        return next((heading for heading in self.headings if heading.label.casefold() == wanted), None)


def best_first(headings: Iterable[SubjectHeading]) -> tuple[SubjectHeading, ...]:
    """What a reviewer added comes first, next to where it was typed."""
    return tuple(sorted(headings, key=lambda heading: (not heading.added, -(heading.score or 0), heading.label)))


def paper_of(annotation: Annotation) -> AnnotatedPaper:
    """A paper that is not in a store."""
    headings = {subject.iri: SubjectHeading(subject.concept, score=subject.score) for subject in annotation.concepts}
    for keyword in annotation.keywords:
        phrase = Phrase(
            keyword.text,
            keyword.language or annotation.language,
            keyword.score,
            keyword.source == "author",
            keyword.variants,
        )
        if named := headings.get(keyword.concept):
            headings[keyword.concept] = replace(named, phrases=(*named.phrases, phrase))
        else:
            headings[keyword.text] = SubjectHeading(None, (phrase,), keyword.score)
    record = annotation.document
    return AnnotatedPaper(
        annotation.iri, record.title, best_first(headings.values()), record.authors, record.year, record.venue
    )
