"""The review desk: where decisions are made, kept and learnt from."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from kw2rdf.annotation import Annotation, Concept
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.errors import Kw2rdfError, UsageError
from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.headings import Headings
from kw2rdf.review.learning.learner import FILE_NAME, Learner, forget
from kw2rdf.review.learning.lessons import Review, review_of
from kw2rdf.store_setup import adopt_setup, setup_version, stored_annotator
from kw2rdf.stores import Store
from kw2rdf.stores.decisions import now
from kw2rdf.stores.history import LIBRARY, Change, not_undone
from kw2rdf.stores.index import AnnotatedPaper, Verdict
from kw2rdf.support.progress import Progress, silent

_AT_ONCE = 40  # papers, for which long work holds the lock


class NotInStoreError(Kw2rdfError):
    """A paper or a decision that was asked for does not exist."""


class StaleError(Kw2rdfError):
    """Someone has changed a subject since the reviewer saw it."""


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """What a reviewer says of a concept, given by IRI or label, or of a keyword."""

    paper: str
    subject: str
    verdict: Verdict | None  # None withdraws the decision
    reviewer: str = ""
    seen: str | None = None  # the time of the decision that the reviewer saw, or "" for none; None checks nothing
    as_keyword: bool = False  # even if it is a concept's label


@dataclass(frozen=True, slots=True)
class DecisionResult:
    paper: AnnotatedPaper | None  # as it now stands
    change: Change | None = None
    error: Kw2rdfError | None = None

    def checked(self) -> AnnotatedPaper:
        if self.error:
            raise self.error
        assert self.paper
        return self.paper


class _State(NamedTuple):
    """Each changes when another process changes that part of the store."""

    triples: int
    lessons: int
    setup: bytes


class Desk:
    """Reviews the papers of one store, by default with the annotator of the store's set-up.

    It is thread-safe. A change is on disk when its method returns.
    """

    def __init__(self, store: Store, annotator: Annotator | None = None) -> None:
        self.store = store
        self.papers = store.index
        self._annotator = annotator or stored_annotator(store)
        if annotator:
            adopt_setup(store, annotator)
        self._lock = threading.RLock()
        self._learner = Learner(store.folder) if store.folder else None
        self._blocked, self._seen = store.blocks(), self._state()
        for some in in_parts(sorted(self._learner.pending) if self._learner else []):  # left unlearnt by a crash
            with self.exclusive():
                self._learn_from(some)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """No other thread or process writes meanwhile, so what was read still holds when a change is recorded."""
        with self._lock, self.store.paused():
            self._follow_other_processes()
            try:
                yield
            finally:
                self._seen = self._state()

    @property
    def learner(self) -> Learner | None:
        """None for a store in memory."""
        self._follow_unless_busy()
        return self._learner

    @property
    def blocked(self) -> dict[str, Change]:
        """The blocked concepts, by IRI."""
        self._follow_unless_busy()
        return self._blocked

    @property
    def plain_annotator(self) -> Annotator:
        """Without what has been learnt. It changes when another process gives the store another set-up."""
        self._follow_unless_busy()
        return self._annotator

    @property
    def annotator(self) -> Annotator:
        """The annotator with all that has been learnt so far."""
        return self.plain_annotator.using(corrector=self._learner.corrector if self._learner else None)

    @property
    def headings(self) -> Headings:
        return Headings(self._annotator)

    def paper(self, name: str) -> AnnotatedPaper:
        """By its IRI, or by any other of its identifiers."""
        if paper := self.find([name]).get(name):
            return paper
        raise _not_in_store(name)

    def find(self, names: Collection[str]) -> dict[str, AnnotatedPaper]:
        """The same for several papers, by name. Those that are not in the store are left out."""
        iris = {name: name if name in self.papers else self.store.find_paper(name) for name in names}
        papers = {paper.iri: paper for paper in self.papers.get([*filter(None, iris.values())]) if paper.annotated}
        return {name: papers[iri] for name, iri in iris.items() if iri in papers}

    def document(self, paper: str) -> Document:
        """What the store keeps of a paper's record and text."""
        iri = self.paper(paper).iri
        if kept := self.store.kept(iri):
            return replace(kept.document, iri=iri)
        raise NotInStoreError(f"the text of {paper} is not kept with this store; annotate it again from its source")

    def concept(self, iri: str) -> Concept | None:
        return self.papers.concept(iri) or self._annotator.vocabulary.get(iri)

    def add(self, document: Document) -> tuple[str, bool]:
        """Annotate a paper into the store. Gives its IRI, and False if results from a richer text were there."""
        annotation = self.annotator.annotate(self.store.identify(document, self._annotator.settings.base))
        with self.exclusive():
            report = self.store.replace([annotation])
        return report.iris[0], not report.poorer

    def correct(self, paper: str, **fields: Any) -> str:
        """Change fields of a paper's `Document`, and annotate it again. Gives its IRI, which stays."""
        document = replace(self.document(paper), **fields)
        if "sha256" in document.identifiers:  # like a record, a correction outranks what its file seems to say
            document = replace(document, catalogued=tuple(sorted({*document.catalogued, *fields})))
        if not (document.title or document.abstract or document.extent == "fulltext"):
            raise UsageError("a paper needs a title or an abstract; fill in one, or remove the paper")
        annotation = self.annotator.annotate(document)
        with self.exclusive():
            self.store.correct(document.iri, annotation)
            self._learn_from([document.iri])
        return document.iri

    def remove(self, paper: str) -> None:
        """Its decisions stay, in case it returns."""
        with self.exclusive():
            iri = self.paper(paper).iri
            self.store.remove([iri])
            self._learn_from([iri])

    def decide(self, paper: str, subject: str, verdict: Verdict, reviewer: str) -> AnnotatedPaper:
        """Accept or reject a concept, given by IRI or label, or a keyword."""
        return self.decide_each([DecisionRequest(paper, subject, verdict, reviewer)])[0].checked()

    def undo(self, paper: str, subject: str, reviewer: str = "") -> AnnotatedPaper:
        """Withdraw the decision on a subject, whoever made it."""
        return self.decide_each([DecisionRequest(paper, subject, None, reviewer)])[0].checked()

    def decide_each(self, requests: Sequence[DecisionRequest]) -> list[DecisionResult]:
        """Carry out requests as one action. One that fails does not hold up the others."""
        changes: dict[str, Change] = {}
        results = []
        with self.exclusive():
            time, papers = now(), self.find({request.paper for request in requests})
            for request in requests:
                paper = papers.get(request.paper)
                try:
                    if paper is None:
                        raise _not_in_store(request.paper)
                    change = self._change_for(request, paper, time)
                    if change and changes.setdefault(change.node, change) != change:
                        raise UsageError(f"{request.subject!r} is decided twice; give one verdict")
                    results.append(DecisionResult(paper, change))
                except (NotInStoreError, StaleError, UsageError) as error:
                    results.append(DecisionResult(paper, error=error))
            changed = {paper.iri: paper for paper in self.record(list(changes.values()))}
        return [replace(one, paper=changed.get(one.paper.iri, one.paper)) if one.paper else one for one in results]

    def undo_last(self, reviewer: str, papers: Iterable[str], subject: str = "") -> list[Change]:
        """Take back this reviewer's last action on these papers, or on one subject of theirs. Gives what it was.

        What the action had replaced holds again. A subject that a colleague has changed since is left alone.
        """
        with self.exclusive():
            history = [change for paper in set(filter(is_iri, papers)) for change in self.store.history(paper)]
            steps = not_undone(change for change in history if subject in ("", change.concept or change.keyword))
            own = [change for changes in steps.values() for change in changes if change.reviewer == reviewer]
            if not own:
                raise NotInStoreError(f"{reviewer} has nothing to undo here")
            time = max(change.time for change in own)
            action = [change for change in own if change.time == time]
            undone = [change for change in action if steps[change.node][-1] == change]
            if not undone:
                raise self._stale(steps[action[0].node][-1])
            time = now()
            self.record([replace(change, action="undone", time=time) for change in undone])
        return undone

    def block(self, concept: str, reviewer: str, *, lift: bool = False) -> int:
        """Withhold a concept from every paper, present or future, for which nobody accepts it. Counts the papers."""
        if not is_iri(concept):
            raise UsageError(f"{concept!r} is not the IRI of a concept")
        with self.exclusive():
            affected = self.store.record(
                [Change(LIBRARY, "unblocked" if lift else "blocked", concept, reviewer=reviewer)]
            )
            self._blocked = self.store.blocks()
        return len(affected)

    def without_blocked(self, annotation: Annotation) -> Annotation:
        """For a paper that does not pass through the store, which applies the blocks itself."""
        if not self.blocked:
            return annotation
        return replace(annotation, concepts=tuple(one for one in annotation.concepts if one.iri not in self.blocked))

    def record(self, changes: Sequence[Change]) -> list[AnnotatedPaper]:
        """Keep changes and learn from them. Gives their papers as they now stand."""
        if not changes:
            return []
        with self.exclusive():
            iris = sorted({change.paper for change in changes})
            if self._learner:
                self._learner.expect(iris)
                self._seen = self._state()
            self.store.record(changes, [concept for change in changes for concept in self._lineage(change.concept)])
            return [paper for some in in_parts(iris) for paper in self._learn_from(some)]

    def learn_again(self, progress: Progress = silent) -> int:
        """Learn from every decision in the store, as after a reset or with a new model. Gives the papers learnt."""
        learner = self._required_learner()
        with self.exclusive():
            iris = sorted({decision.paper for decision in self.store.decisions()})
            learner.learn(dict.fromkeys(filter(is_iri, learner.papers.difference(iris))), self._annotator)
        done = 0
        for some in in_parts(iris):
            with self.exclusive():
                self._learn_from(some)
            done += len(some)
            progress("Learning", done, len(iris))
        return len(learner.papers)

    def learn(self, reviews: Mapping[str, Review]) -> None:
        """Learn from indexed texts that are not in the store, each under a name of its own."""
        with self.exclusive():
            self._required_learner().learn(reviews, self._annotator)

    def forget(self) -> None:
        """Forget what was learnt. The decisions stay."""
        with self.exclusive():
            self._required_learner().reset()

    def _required_learner(self) -> Learner:
        if self._learner is None:
            raise UsageError(f"{self.store.location} has no folder to keep lessons in; review a store on disk")
        return self._learner

    def label_of(self, change: Change) -> str:
        """What a change is about, in a reader's words."""
        concept = self._annotator.vocabulary.get(change.concept) if change.concept else None
        if concept is None and not change.keyword:
            concept = self.papers.concept(change.concept)
        return concept.label if concept else change.keyword or change.concept

    def _state(self) -> _State:
        try:
            lessons = (self.store.folder / FILE_NAME).stat().st_mtime_ns if self.store.folder else 0
        except FileNotFoundError:
            lessons = 0
        return _State(self.store.changes_by_others, lessons, setup_version(self.store))

    def _follow_other_processes(self) -> None:
        seen, state = self._seen, self._state()
        if state.triples != seen.triples:
            self._blocked = self.store.blocks()
        if state.lessons != seen.lessons and self.store.folder:
            self._learner = Learner(self.store.folder)
        if state.setup != seen.setup:
            self._annotator = stored_annotator(self.store)
        self._seen = state

    def _follow_unless_busy(self) -> None:
        """A thread that has the lock has followed them already, and a reader should not wait for its write."""
        if self._lock.acquire(blocking=False):
            try:
                self._follow_other_processes()
            finally:
                self._lock.release()

    def _change_for(self, request: DecisionRequest, paper: AnnotatedPaper, time: str) -> Change | None:
        """None if the reviewer only says again what they have said, as with a double click."""
        heading = self.headings.find(paper, request.subject, as_keyword=request.as_keyword)
        standing = heading.decision
        if standing and (standing.verdict, standing.reviewer) == (request.verdict, request.reviewer):
            return None
        change = heading.change(paper.iri, request.verdict or "withdrawn", request.reviewer, time)
        if request.seen not in (None, standing.time if standing else ""):
            past = [other for other in self.store.history(paper.iri) if other.node == change.node]
            raise self._stale(past[-1]) if past else StaleError(f"“{heading.label}” has changed; look at it again")
        if not (request.verdict or standing):
            raise NotInStoreError(f"there is no decision on {request.subject!r} to undo")
        return change

    def _stale(self, latest: Change) -> StaleError:
        who, when = latest.reviewer or "someone", latest.time[:16].replace("T", " ")
        return StaleError(f"“{self.label_of(latest)}” was {latest.action} by {who} in the meantime ({when} UTC)")

    def _lineage(self, iri: str) -> list[Concept]:
        """What the store must be told, so that it can describe a concept which no annotator has suggested."""
        vocabulary = self._annotator.vocabulary
        concept = vocabulary.get(iri) if iri else None
        return [concept, *vocabulary.ancestors(concept.iri)] if concept else []

    def _learn_from(self, iris: Sequence[str]) -> list[AnnotatedPaper]:
        """Bring the lessons in line with these papers' decisions."""
        papers = list(self.papers.get(iris))
        if self._learner:
            kept = ((paper, self.store.kept(paper.iri)) for paper in papers)
            reviews = {paper.iri: review_of(paper, own.document) for paper, own in kept if own}
            self._learner.learn(dict.fromkeys(iris) | reviews, self._annotator)
            self._seen = self._state()
        return papers


def in_parts(papers: Sequence[str]) -> Iterator[Sequence[str]]:
    return (papers[start : start + _AT_ONCE] for start in range(0, len(papers), _AT_ONCE))


def forget_lessons(store: Store) -> None:
    """Forget what was learnt, even if it cannot be read. The decisions stay."""
    if store.folder is None:
        raise UsageError(f"nothing is learnt beside {store.location}; give the folder of an embedded store")
    forget(store.folder)


def _not_in_store(paper: str) -> NotInStoreError:
    return NotInStoreError(f"{paper} is not in the store; annotate it first")
