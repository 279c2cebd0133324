"""From pieces to results, in input order: read, settle identifiers, look for earlier work, and do the rest.

Workers cannot see the ledger. So a piece is first only read, and then goes out again for the papers that are
pending. While pieces turn out to be all new, as in a first run, both steps are done in one task.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from kw2rdf.batch.destinations.interface import Destination, PieceState
from kw2rdf.batch.earlier import EarlierPieces
from kw2rdf.batch.executors.local import Executor, ready
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, PieceContents, Task, TaskResult, Wanted
from kw2rdf.errors import Failure, Kw2rdfError
from kw2rdf.identity.known_papers import KnownPaper
from kw2rdf.identity.resolver import Resolution, Resolver

logger = logging.getLogger(__name__)

_MOST_WARNINGS_REMEMBERED = 1_000


class Pipeline:
    def __init__(self, job: Job, destination: Destination, executor: Executor) -> None:
        self.passed_over: Counter[str] = Counter()
        self._job = job
        self._destination = destination
        self._executor = executor
        self._resolver = Resolver(
            job.annotator.settings.base, destination.find_stored, merges=job.repeats != "list", force=job.force
        )
        self._earlier = EarlierPieces(executor)
        self._all_new = not destination.variant or (job.force and not destination.find_stored)
        self._warned: set[str] = set()

    def results(self, pieces: Iterable[Piece]) -> Iterator[PieceState]:
        with closing(self._resolver), closing(self._earlier):
            read = self._in_order(map(self._start, pieces))
            planned = self._in_order(self._plan(state, number) for number, state in enumerate(read))
            yield from map(self._conclude, planned)
            yield from map(self._conclude, self._in_order(map(self._plan_leftovers, self._resolver.leftovers())))

    def _in_order(self, states: Iterator[PieceState]) -> Iterator[PieceState]:
        """The same pieces, begun far enough ahead to keep the workers busy."""
        begun: deque[PieceState] = deque()
        try:
            for state in states:
                begun.append(state)
                while begun and (begun[0].pending.done() or len(begun) > self._executor.lookahead):
                    yield begun.popleft()
        except Kw2rdfError:
            yield from begun  # work that came before the error is saved
            raise
        yield from begun

    def _start(self, piece: Piece) -> PieceState:
        job = self._job
        key = piece.key(f"{job.recipe} {job.reading}") if self._destination.wants_key(piece) else ""
        if key and not job.force and (contents := self._destination.saved_contents(piece, key)):
            return PieceState(piece, key, ready(TaskResult(contents)), was_saved=True)
        is_slow = piece.is_slow_to_read
        at_once = (self._all_new or is_slow) and not job.complete
        return PieceState(piece, key, self._executor.submit(Task(piece, None if at_once else {}, is_slow)))

    def _plan(self, state: PieceState, number: int) -> PieceState:
        result = self._result_of(state)
        read = result.contents.versions
        if result.documents:  # so that no PDF is parsed twice
            items = [(version.source, document) for version, document in zip(read, result.documents, strict=True)]
            state.piece = replace(state.piece, items=[*items])
        if self._job.repeats != "list":
            self._earlier.add(number, state.piece)
        state.contents = result.contents
        resolution = state.resolution = self._resolver.resolve(number, read)
        versions = resolution.versions
        if versions:
            state.results = {} if self._job.force else self._destination.locate(resolution)
            self._all_new = not state.results and not resolution.stored
        pending = versions.keys() - state.results.keys()
        as_read = pending.intersection(result.done) - resolution.stored - resolution.earlier.keys()
        changed = {at for at in as_read if versions[at] is not read[at] and versions[at].digest != read[at].digest}
        self._take(state, result, as_read - changed)
        wanted = self._wanted(resolution, pending - state.results.keys())
        state.pending = (
            self._executor.submit(Task(state.piece, wanted)) if wanted else ready(TaskResult(state.contents))
        )
        return state

    def _plan_leftovers(self, papers: list[KnownPaper]) -> PieceState:
        """A piece of each paper's last record."""
        last = self._earlier.documents([paper.positions[-1] for paper in papers])
        papers = [paper for paper in papers if paper.positions[-1] in last]
        piece = Piece([(paper.version.source, last[paper.positions[-1]]) for paper in papers])
        resolution = Resolution(
            -1,
            versions={at: paper.version for at, paper in enumerate(papers)},
            earlier={at: paper.positions[:-1] for at, paper in enumerate(papers)},
            stored=set(range(len(papers))),
        )
        contents = self._executor.submit(Task(piece, {})).result().contents
        pending = self._executor.submit(Task(piece, self._wanted(resolution, resolution.stored)))
        return PieceState(piece, "", pending, contents=contents, resolution=resolution)

    def _wanted(self, resolution: Resolution, positions: set[int]) -> dict[int, Wanted]:
        earlier = self._earlier.documents({each for at in positions for each in resolution.earlier.get(at, ())})
        stored = self._destination.documents([resolution.versions[at] for at in positions & resolution.stored])
        return {
            at: Wanted(
                resolution.versions[at],
                [earlier[each] for each in resolution.earlier.get(at, ()) if each in earlier],
                stored.get(resolution.versions[at].iri) if at in resolution.stored else None,
                at in resolution.seen_before,
            )
            for at in positions
        }

    def _conclude(self, state: PieceState) -> PieceState:
        result, contents = self._result_of(state), state.contents
        state.failures = contents.failures + result.late_failures
        if result.contents is contents or _digests(result.contents) == _digests(contents):
            self._take(state, result, set(result.done))
            state.poorer = result.poorer
        else:
            new_failures = [failure for failure in result.contents.failures if failure not in state.failures]
            state.failures += new_failures or _changed(contents)
            contents.reusable = False
        self.passed_over += contents.passed_over
        state.key = state.key if contents.reusable else ""
        return state

    def _take(self, state: PieceState, result: TaskResult, positions: set[int]) -> None:
        if positions:
            origin = self._destination.receive(result.rendered)
            state.results |= {at: (origin, index) for index, at in enumerate(result.done) if at in positions}
            state.unreadable += [language for at, language in result.unreadable.items() if at in positions]
            state.annotated += len(positions)

    def _result_of(self, state: PieceState) -> TaskResult:
        result = state.pending.result()
        for warning in result.warnings:
            if warning not in self._warned:  # each worker says once what one process would say once
                logger.warning("%s", warning)
            if len(self._warned) < _MOST_WARNINGS_REMEMBERED:
                self._warned.add(warning)
        return result


def _digests(contents: PieceContents) -> list[str]:
    return [version.record_digest or version.file_digest for version in contents.versions]


def _changed(contents: PieceContents) -> list[Failure]:
    sources = dict.fromkeys(version.source for version in contents.versions)
    return [Failure(source, f"{source} changed while it was being read; run again") for source in sources]
