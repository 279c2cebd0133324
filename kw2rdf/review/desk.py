"""The review desk: where decisions are made, kept and learnt from."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kw2rdf.annotation import Concept
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.errors import Kw2rdfError, UsageError
from kw2rdf.rdf.local import base_of, local_concept
from kw2rdf.rdf.terms import is_iri
from kw2rdf.readers.fields import one_line
from kw2rdf.review.learning.learner import Learner
from kw2rdf.review.learning.lessons import frozen_annotator, lessons_of, review_of
from kw2rdf.review.overview import Overview
from kw2rdf.review.reading import SheetReader, in_parts
from kw2rdf.review.sheet import Phrase, Sheet, SubjectHeading
from kw2rdf.stores import Decision, Store
from kw2rdf.support.progress import Progress, silent

Verdict = Literal["accepted", "rejected"]


class NotInStoreError(Kw2rdfError):
    """A paper or a decision that was asked for does not exist."""


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """What a reviewer says of a concept, given by IRI or label, or of a keyword."""

    paper: str
    subject: str
    verdict: Verdict | None  # None takes the decision back
    reviewer: str = ""


Outcome = Sheet | Kw2rdfError


class Desk:
    """Reviews the papers of one store. `annotator` should have the model and vocabularies that filled it.

    It is thread-safe.
    """

    def __init__(self, store: Store, annotator: Annotator | None = None) -> None:
        self.store = store
        self.reader = SheetReader(store)
        self.overview = Overview()
        self.learner = Learner(store.folder) if store.folder else None
        self._annotator = annotator or Annotator()
        self._frozen = frozen_annotator(self._annotator)
        self._lock = threading.RLock()  # so that the store, the lessons and the overview change in one order

    @property
    def annotator(self) -> Annotator:
        """The annotator with all that has been learnt so far."""
        return self._annotator.using(corrector=self.learner.corrector if self.learner else None)

    def sheet(self, paper: str) -> Sheet:
        for sheet in self.reader.sheets([paper]):
            return sheet
        raise _not_in_store(paper)

    def survey(self, papers: Sequence[str]) -> list[Sheet]:
        """Bring these papers into the `overview`, as they now stand."""
        with self._lock:
            sheets = list(self.reader.sheets(papers))
            for sheet in sheets:
                self.overview.update(sheet, self.reader.concepts)
        return sheets

    def add(self, document: Document) -> tuple[str, bool]:
        """Annotate a paper into the store. Gives its IRI, and False if results from a richer text were there."""
        annotation = self.annotator.annotate(document)
        with self._lock:
            report = self.store.replace([annotation])
            self.survey([annotation.iri])
        return annotation.iri, not report.poorer

    def decide(self, paper: str, subject: str, verdict: Verdict, reviewer: str) -> Sheet:
        """Accept or reject a concept, given by IRI or label, or a keyword. It is on disk when this returns."""
        return checked(self.settle([DecisionRequest(paper, subject, verdict, reviewer)])[0])

    def undo(self, paper: str, subject: str) -> Sheet:
        return checked(self.settle([DecisionRequest(paper, subject, None)])[0])

    def settle(self, rulings: Sequence[DecisionRequest]) -> list[Outcome]:
        """Carry out rulings on different papers at once. Each gets its paper's new sheet, or its own error."""
        outcomes: dict[str, Outcome] = {ruling.paper: _not_in_store(ruling.paper) for ruling in rulings}
        by_paper = {ruling.paper: ruling for ruling in rulings}
        if len(by_paper) < len(rulings):
            raise UsageError("two rulings are on one paper; settle them one after the other")
        made, undone, concepts = list[Decision](), list[Decision](), list[Concept]()
        with self._lock:
            for sheet in self.reader.sheets(list(by_paper)):
                ruling = by_paper[sheet.paper]
                try:
                    heading = self.heading(sheet, ruling.subject)
                    if ruling.verdict is not None:
                        made.append(decision_on(heading, sheet.paper, ruling.verdict, ruling.reviewer))
                        concepts += self.lineage(heading)
                    elif heading.decision:
                        undone.append(heading.decision)
                    else:
                        outcomes[sheet.paper] = NotInStoreError(f"there is no decision on {ruling.subject!r} to undo")
                except UsageError as error:
                    outcomes[sheet.paper] = error
            if made:
                self.store.decide(made, concepts)
            if undone:
                self.store.undo(undone)
            outcomes |= {sheet.paper: sheet for sheet in self._follow([one.paper for one in made + undone])}
        return list(outcomes.values())

    def apply(self, decisions: Sequence[Decision], concepts: Iterable[Concept] = ()) -> None:
        """Keep many decisions at once, and learn from them."""
        with self._lock:
            self.store.decide(decisions, concepts)
            for some in in_parts(sorted({decision.paper for decision in decisions})):
                self._follow(some)

    def learn_again(self, progress: Progress = silent) -> int:
        """Learn from every decision in the store, as after a reset or with a new model. Gives the papers learnt."""
        learner = self.required_learner()
        with self._lock:
            papers = sorted({decision.paper for decision in self.store.decisions()})
            learner.learn({removed: {} for removed in learner.papers.difference(papers) if is_iri(removed)})
        done = 0
        for some in in_parts(papers):
            with self._lock:
                self._follow(some)
            done += len(some)
            progress("Learning", done, len(papers))
        return len(learner.papers)

    def required_learner(self) -> Learner:
        if self.learner is None:
            raise UsageError(f"{self.store.location} keeps no text to learn from; learning needs an embedded store")
        return self.learner

    def heading(self, sheet: Sheet, subject: str) -> SubjectHeading:
        """The paper's heading that `subject` stands for, or else a new one."""
        subject = one_line(subject)
        found = sheet.heading(subject) or sheet.labelled(subject) or self._new_heading(sheet, subject)
        return sheet.heading(found.key) or found

    def lineage(self, heading: SubjectHeading) -> list[Concept]:
        """What the store must be told, so that it can describe a concept which no annotator has suggested."""
        vocabulary = self._annotator.vocabulary
        concept = vocabulary.get(heading.key)
        return [concept, *vocabulary.ancestors(concept.iri)] if concept else []

    def _follow(self, papers: Sequence[str]) -> list[Sheet]:
        """Bring the overview and the lessons in line with these papers' decisions."""
        sheets = self.survey(papers)
        if self.learner and sheets:
            kept = ((sheet, self.store.kept(sheet.paper)) for sheet in sheets)
            reviews = {sheet.paper: review_of(sheet, own.document) for sheet, own in kept if own}
            self.learner.learn({paper: {} for paper in papers} | lessons_of(reviews, self._frozen))
        return sheets

    def _new_heading(self, sheet: Sheet, subject: str) -> SubjectHeading:
        match self._annotator.vocabulary.find(subject):
            case [concept]:
                return SubjectHeading(concept)
            case [_, *_] as concepts:
                senses = ", ".join(concept.iri for concept in concepts)
                raise UsageError(f"{subject!r} is a label of several concepts; choose one of {senses}")
        if "://" in subject or subject.startswith("urn:"):
            raise UsageError(f"{subject} is not in the vocabulary; give the right one with `vocabulary`")
        if not any(map(str.isalnum, subject)):
            raise UsageError(f"{subject!r} has no letter or digit; give a concept or a keyword")
        language = self._annotator.model.language
        bases = (base for heading in sheet.headings if (base := base_of(heading.key)))
        concept = local_concept(subject, language, next(bases, self._annotator.settings.base))
        return SubjectHeading(concept, (Phrase(subject, language),))


def checked(outcome: Outcome) -> Sheet:
    if isinstance(outcome, Kw2rdfError):
        raise outcome
    return outcome


def _not_in_store(paper: str) -> NotInStoreError:
    return NotInStoreError(f"{paper} is not in the store; annotate it first")


def decision_on(heading: SubjectHeading, paper: str, verdict: Verdict, reviewer: str) -> Decision:
    decision = Decision(paper, verdict, concept=heading.concept.iri if heading.concept else "", reviewer=reviewer)
    if not heading.phrases:
        return decision
    return replace(decision, keyword=heading.phrases[0].text, language=heading.phrases[0].language)
