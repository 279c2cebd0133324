"""A store with its annotator, its lessons and its blocks, kept current while other processes write to it too."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.learning.learner import FILE_NAME, Learner, forget
from kw2rdf.review.learning.lessons import Review, review_of
from kw2rdf.store_setup import adopt_setup, setup_version, stored_annotator
from kw2rdf.stores import Store
from kw2rdf.stores.history import Change
from kw2rdf.stores.index import AnnotatedPaper
from kw2rdf.support.progress import Progress, silent

_AT_ONCE = 40  # papers, for which long work holds the lock
_TRUSTED_SECONDS = 2  # then the blocks of a remote store are read again


class _State(NamedTuple):
    """Each changes when another process changes that part of the store."""

    triples: int
    lessons: int
    setup: bytes


class LiveStore:
    """What a `Desk` works on. By default the annotator is that of the store's set-up. It is thread-safe."""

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

    def suggest(self, documents: Iterable[Document], annotator: Annotator) -> list[Annotation]:
        """Annotate papers that do not go into the store, with what has been learnt and without blocked concepts."""
        learner, blocked = self.learner, self._blocked
        annotations = annotator.using(corrector=learner.corrector if learner else None).annotate_all(documents)
        return [
            replace(annotation, concepts=tuple(one for one in annotation.concepts if one.iri not in blocked))
            for annotation in annotations
        ]

    def learn_again(self, progress: Progress = silent) -> int:
        """Learn from every decision in the store, as after a reset or with a new model. Gives the papers learnt."""
        learner = self._required_learner()
        with self.exclusive():
            learner.recall()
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

    def _state(self) -> _State:
        try:
            lessons = (self.store.folder / FILE_NAME).stat().st_mtime_ns if self.store.folder else 0
        except FileNotFoundError:
            lessons = 0
        # A SPARQL server does not say when others write to it, so it is taken to change all the time.
        triples = (
            int(time.monotonic() / _TRUSTED_SECONDS) if self.store.backend.is_remote else self.store.changes_by_others
        )
        return _State(triples, lessons, setup_version(self.store))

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

    def _learn_from(self, iris: Sequence[str]) -> list[AnnotatedPaper]:
        """Bring the lessons in line with these papers' decisions."""
        papers = list(self.papers.get(iris))
        if self._learner:
            kept = ((paper, self.store.kept_document(paper.iri)) for paper in papers)
            reviews = {paper.iri: review_of(paper, document) for paper, document in kept if document}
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
