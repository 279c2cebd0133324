"""Annotating a store's papers again, from the texts that it keeps."""

import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain

from kw2rdf.annotator import Annotator
from kw2rdf.batch.destinations.store import StoreDestination
from kw2rdf.batch.destinations.store_writer import ShowChanges
from kw2rdf.batch.executors.local import LocalExecutor, Pending
from kw2rdf.batch.pieces import Piece, joined, piece_of
from kw2rdf.batch.run import flushing, job_of
from kw2rdf.batch.summary import Observer, Summary
from kw2rdf.batch.task import Job, Task, Wanted
from kw2rdf.errors import UsageError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.rdf.local import base_of
from kw2rdf.rdf.terms import iri
from kw2rdf.readers.pieces import PIECE_BYTES
from kw2rdf.store_setup import save_setup, setup_schemes
from kw2rdf.stores import Decision, Store
from kw2rdf.vocabulary import Vocabulary

_LOOKED_UP_AT_ONCE = 1_000
_SCHEMES_OF_DECIDED = (
    "SELECT DISTINCT ?concept ?scheme { ?decision kw:concept ?concept . ?concept skos:inScheme ?scheme }"
)


@dataclass(slots=True)
class ReindexSummary(Summary):
    textless: list[str] = field(default_factory=list)  # papers that stay as they are, since their text is not kept
    orphaned: list[Decision] = field(default_factory=list)  # kept, though their concept has gone, or was split


def reindex(
    store: Store,
    annotator: Annotator,
    *,
    workers: int | None = None,
    force: bool = False,
    dry_run: ShowChanges | None = None,
    observer: Observer | None = None,
) -> ReindexSummary:
    """Give each paper of the store's graph the subjects that `annotator` finds, unless it has them already.

    It then becomes the store's set-up, and the concepts of vocabularies that leave the set-up are taken away.
    With `dry_run` nothing is written, and it gets the changes.
    """
    retired = set(setup_schemes(store)).difference(annotator.vocabulary.schemes)
    run = _Reindexing(store, dry_run, retired, observer or Observer())
    if not run.in_graph and store.index.totals().papers:
        raise UsageError(f"{store.location} has its papers in another graph than {store.graph}; name that with `graph`")
    with closing(run.destination):
        run.destination.open(force=False, vocabulary=annotator.vocabulary)
        if not dry_run and not retired:
            save_setup(store, annotator)
        with flushing(run.destination, run.summary):
            # Papers from `enrich` are described by the library, and must not get our description as well.
            for describes in (True, False):
                settings = replace(annotator.settings, describe_papers=describes)
                run.annotate(job_of(annotator.using(settings=settings), None, run.destination, None, force), workers)
        run.follow_decisions(annotator.vocabulary)
        if not dry_run and retired:  # only now, or an interruption would forget what has to go
            save_setup(store, annotator)
        run.destination.writer.finish()
    return run.summary


class _Reindexing:
    def __init__(self, store: Store, dry_run: ShowChanges | None, retired: Collection[str], observer: Observer) -> None:
        self.destination = StoreDestination(store, dry_run)
        self._is_dry = dry_run is not None
        self.summary = ReindexSummary()
        self._store = store
        self._retired = tuple(map(iri, retired))
        self._observer = observer
        self.in_graph = store.register.annotated()
        self._papers = sorted(self.in_graph)  # that are still to be looked at
        self._left_behind = set(self.in_graph)  # that do not have the new subjects
        self._versions: dict[str, PaperVersion] = {}  # of the papers that are under way
        self._start = time.monotonic()

    def annotate(self, job: Job, workers: int | None) -> None:
        """Do those of the remaining papers that suit the job's settings."""
        begun: deque[Pending] = deque()
        with closing(LocalExecutor(job, workers, len(self._papers))) as executor:
            for piece in joined(self._pieces(job), PIECE_BYTES, 1):
                papers = [item[0] for item in piece.items if isinstance(item, tuple)]
                wanted = {position: Wanted(self._versions.pop(paper)) for position, paper in enumerate(papers)}
                begun.append(executor.submit(Task(piece, wanted)))
                while len(begun) > executor.lookahead:
                    self._write(begun.popleft())
            while begun:
                self._write(begun.popleft())

    def follow_decisions(self, vocabulary: Vocabulary) -> None:
        """Also those on papers that are withdrawn or were up to date, and list those that have no concept left."""
        reviewed = sorted({decision.paper for decision in self._store.decisions()})
        summary, standing = Summary(), list[Decision]()
        for some in _in_parts([paper for paper in reviewed if not self._has_old_subjects(paper)]):
            standing += chain.from_iterable(self.destination.writer.follow(dict.fromkeys(some), summary).values())
        # In a dry run those that were counted before have not really moved.
        self.summary.moved = summary.moved + (0 if self._is_dry else self.summary.moved)
        self.summary.orphaned = self._orphaned(standing, vocabulary)
        self.summary.seconds = time.monotonic() - self._start

    def _has_old_subjects(self, paper: str) -> bool:
        """If so its decisions must stay where they are, or a rejected concept would come back."""
        return paper in self._left_behind if paper in self.in_graph else bool(self._store.statements(paper))

    def _orphaned(self, decisions: list[Decision], vocabulary: Vocabulary) -> list[Decision]:
        # Only the vocabularies of this run can say that a concept has gone.
        rows = self._store.select(_SCHEMES_OF_DECIDED, scope="kw2rdf")
        ours = {*map(iri, vocabulary.schemes), *self._retired}
        others = {row["concept"].value for row in rows} - {
            row["concept"].value for row in rows if iri(row["scheme"].value) in ours
        }
        return [
            decision
            for decision in decisions
            if decision.concept and not base_of(decision.concept) and decision.concept not in others
            if decision.concept not in (concept.iri for concept in vocabulary.successors(decision.concept))
        ]

    def _pieces(self, job: Job) -> Iterator[Piece]:
        papers, self._papers = self._papers, []
        versions = chain.from_iterable(map(self._store.register.versions, _in_parts(papers)))
        for reached, version in enumerate(versions, 1):
            if version.recipe == job.recipe and not job.force and not self._retired:
                self.summary.unchanged += 1
                self._left_behind.discard(version.iri)
            elif not (kept := self._store.kept(version.iri)):
                self.summary.textless.append(version.iri)
            elif kept.provenance.describe_papers != job.annotator.settings.describe_papers:
                self._papers.append(version.iri)
            else:
                self._versions[version.iri] = version._replace(recipe=job.recipe, file_key="")
                yield piece_of(kept.document, version.iri, reached)

    def _write(self, pending: Pending) -> None:
        result, summary = pending.result(), self.summary
        for failure in result.contents.failures:
            summary.failed += 1
            self._observer.failed(failure)
        summary.unreadable.update(result.unreadable.values())
        for paper in result.rendered or ():
            self.destination.writer.add(paper._replace(retired=self._retired), summary)
            self._left_behind.discard(paper.paper)
        self.destination.writer.flush_if_due(summary)
        summary.seconds = time.monotonic() - self._start
        self._observer.advanced(summary, summary.done / len(self.in_graph))


def _in_parts(papers: list[str]) -> Iterator[list[str]]:
    return (papers[start : start + _LOOKED_UP_AT_ONCE] for start in range(0, len(papers), _LOOKED_UP_AT_ONCE))
