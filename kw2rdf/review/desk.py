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
from kw2rdf.review.learning.learner import Learner, forget
from kw2rdf.review.learning.lessons import review_of
from kw2rdf.review.overview import Overview
from kw2rdf.review.papers import AnnotatedPaper, Phrase, SubjectHeading
from kw2rdf.review.stored_papers import StoredPapers, in_parts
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


class Desk:
    """Reviews the papers of one store. `annotator` should have the model and vocabularies that filled it.

    It is thread-safe.
    """

    def __init__(self, store: Store, annotator: Annotator | None = None) -> None:
        self.store = store
        self.papers = StoredPapers(store)
        self.overview = Overview()
        self.learner = Learner(store.folder) if store.folder else None
        self._annotator = annotator or Annotator()
        self._lock = threading.RLock()  # so that the store, the lessons and the overview change in one order
        for some in in_parts(sorted(self.learner.pending) if self.learner else []):
            self._learn_from(some)

    @property
    def annotator(self) -> Annotator:
        """The annotator with all that has been learnt so far."""
        return self._annotator.using(corrector=self.learner.corrector if self.learner else None)

    def paper(self, iri: str) -> AnnotatedPaper:
        for paper in self.papers.get([iri]):
            return paper
        raise _not_in_store(iri)

    def refresh(self, iris: Sequence[str]) -> list[AnnotatedPaper]:
        """Read these papers from the store into the `overview`."""
        with self._lock:
            papers = list(self.papers.get(iris))
            for paper in papers:
                self.overview.update(paper, self.papers.concepts)
        return papers

    def add(self, document: Document) -> tuple[str, bool]:
        """Annotate a paper into the store. Gives its IRI, and False if results from a richer text were there."""
        annotation = self.annotator.annotate(document)
        with self._lock:
            report = self.store.replace([annotation])
            self.refresh([annotation.iri])
        return annotation.iri, not report.poorer

    def decide(self, paper: str, subject: str, verdict: Verdict, reviewer: str) -> AnnotatedPaper:
        """Accept or reject a concept, given by IRI or label, or a keyword. It is on disk when this returns."""
        return checked(self.decide_each([DecisionRequest(paper, subject, verdict, reviewer)])[0])

    def undo(self, paper: str, subject: str) -> AnnotatedPaper:
        return checked(self.decide_each([DecisionRequest(paper, subject, None)])[0])

    def decide_each(self, requests: Sequence[DecisionRequest]) -> list[AnnotatedPaper | Kw2rdfError]:
        """Carry out requests on different papers in one write. Each gets its paper as it now stands, or an error."""
        by_paper = {request.paper: request for request in requests}
        if len(by_paper) < len(requests):
            raise UsageError("two requests are on one paper; make them one after the other")
        results: dict[str, AnnotatedPaper | Kw2rdfError] = {iri: _not_in_store(iri) for iri in by_paper}
        made, undone, concepts = list[Decision](), list[Decision](), list[Concept]()
        with self._lock:
            for paper in self.papers.get(list(by_paper)):
                request = by_paper[paper.iri]
                try:
                    heading = self.heading(paper, request.subject)
                    if request.verdict is not None:
                        made.append(decision_on(heading, paper.iri, request.verdict, request.reviewer))
                        concepts += self.lineage(heading)
                    elif heading.decision:
                        undone.append(heading.decision)
                    else:
                        results[paper.iri] = NotInStoreError(f"there is no decision on {request.subject!r} to undo")
                except UsageError as error:
                    results[paper.iri] = error
            if self.learner:
                self.learner.expect(one.paper for one in made + undone)
            if made:
                self.store.decide(made, concepts)
            if undone:
                self.store.undo(undone)
            results |= {paper.iri: paper for paper in self._learn_from([one.paper for one in made + undone])}
        return list(results.values())

    def apply(self, decisions: Sequence[Decision], concepts: Iterable[Concept] = ()) -> None:
        """Keep many decisions at once, and learn from them."""
        with self._lock:
            if self.learner:
                self.learner.expect(decision.paper for decision in decisions)
            self.store.decide(decisions, concepts)
            for some in in_parts(sorted({decision.paper for decision in decisions})):
                self._learn_from(some)

    def learn_again(self, progress: Progress = silent) -> int:
        """Learn from every decision in the store, as after a reset or with a new model. Gives the papers learnt."""
        learner = self.required_learner()
        with self._lock:
            iris = sorted({decision.paper for decision in self.store.decisions()})
            learner.learn(dict.fromkeys(filter(is_iri, learner.papers.difference(iris))), self._annotator)
        done = 0
        for some in in_parts(iris):
            with self._lock:
                self._learn_from(some)
            done += len(some)
            progress("Learning", done, len(iris))
        return len(learner.papers)

    def required_learner(self) -> Learner:
        if self.learner is None:
            raise UsageError(f"{self.store.location} keeps no text to learn from; learning needs an embedded store")
        return self.learner

    def heading(self, paper: AnnotatedPaper, subject: str) -> SubjectHeading:
        """The paper's heading that `subject` stands for, or else a new one."""
        subject = one_line(subject)
        found = paper.heading(subject) or paper.labelled(subject) or self._new_heading(paper, subject)
        return paper.heading(found.key) or found

    def lineage(self, heading: SubjectHeading) -> list[Concept]:
        """What the store must be told, so that it can describe a concept which no annotator has suggested."""
        vocabulary = self._annotator.vocabulary
        concept = vocabulary.get(heading.key)
        return [concept, *vocabulary.ancestors(concept.iri)] if concept else []

    def _learn_from(self, iris: Sequence[str]) -> list[AnnotatedPaper]:
        """Bring the overview and the lessons in line with these papers' decisions."""
        papers = self.refresh(iris)
        if self.learner and iris:
            kept = ((paper, self.store.kept(paper.iri)) for paper in papers)
            reviews = {paper.iri: review_of(paper, own.document) for paper, own in kept if own}
            self.learner.learn(dict.fromkeys(iris) | reviews, self._annotator)
        return papers

    def _new_heading(self, paper: AnnotatedPaper, subject: str) -> SubjectHeading:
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
        language = next(
            (phrase.language for heading in paper.headings for phrase in heading.phrases),
            self._annotator.model.language,
        )
        bases = (base for heading in paper.headings if (base := base_of(heading.key)))
        concept = local_concept(subject, language, next(bases, self._annotator.settings.base))
        return SubjectHeading(concept, (Phrase(subject, language),))


def checked(result: AnnotatedPaper | Kw2rdfError) -> AnnotatedPaper:
    if isinstance(result, Kw2rdfError):
        raise result
    return result


def forget_lessons(store: Store) -> None:
    """Forget what was learnt, even if it cannot be read. The decisions stay."""
    if store.folder is None:
        raise UsageError(f"nothing is learnt beside {store.location}; give the folder of an embedded store")
    forget(store.folder)


def _not_in_store(paper: str) -> NotInStoreError:
    return NotInStoreError(f"{paper} is not in the store; annotate it first")


def decision_on(heading: SubjectHeading, paper: str, verdict: Verdict, reviewer: str) -> Decision:
    decision = Decision(paper, verdict, concept=heading.concept.iri if heading.concept else "", reviewer=reviewer)
    if not heading.phrases:
        return decision
    return replace(decision, keyword=heading.phrases[0].text, language=heading.phrases[0].language)
