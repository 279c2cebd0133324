"""A paper as a reviewer sees it: its subject headings, each with its score and its decision."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from kw2rdf.annotation import Concept
from kw2rdf.rdf.local import base_of
from kw2rdf.stores.decisions import Decision
from kw2rdf.stores.history import Action, Change

Verdict = Literal["accepted", "rejected"]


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

    @property
    def names(self) -> set[str]:
        """Its label, and every other way in which a text may put it."""
        spellings = {name for phrase in self.phrases for name in (phrase.text, *phrase.variants)}
        return spellings | {self.label, *(self.concept.alt_labels if self.concept else ())}

    def change(self, paper: str, action: Action, reviewer: str, time: str) -> Change:
        if self.decision:
            return replace(Change.of(self.decision), action=action, reviewer=reviewer, time=time)
        phrase = self.phrases[0] if self.phrases else Phrase("")
        return Change(
            paper, action, self.concept.iri if self.concept else "", phrase.text, phrase.language, reviewer, time
        )


@dataclass(frozen=True, slots=True)
class AnnotatedPaper:
    iri: str
    title: str
    headings: tuple[SubjectHeading, ...]  # best first
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    identifiers: tuple[str, ...] = ()
    language: str = ""
    source: str = ""  # its venue, or else the kind of input that it came from
    annotated: bool = True  # False for one that only the library describes, or that was removed and left decisions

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

    def with_keyword(self, text: str) -> SubjectHeading | None:
        wanted = text.casefold()
        return next((one for one in self.headings for phrase in one.phrases if phrase.text.casefold() == wanted), None)


def best_first(headings: Iterable[SubjectHeading]) -> tuple[SubjectHeading, ...]:
    """What a reviewer added comes first, next to where it was typed."""
    return tuple(sorted(headings, key=lambda heading: (not heading.added, -(heading.score or 0), heading.label)))
