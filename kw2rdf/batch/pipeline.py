"""From pieces to results, in input order: read, settle identifiers, look for earlier work, and do the rest.

Workers cannot see the ledger. So a piece is first only read, and then goes out again for the papers that are
pending. While pieces turn out to be all new, as in a first run, both steps are done in one task.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from kw2rdf.batch.destinations.interface import Destination, PieceState
from kw2rdf.batch.executors.local import Executor, ready
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, PieceContents, Task, TaskResult
from kw2rdf.errors import Failure, Kw2rdfError
from kw2rdf.identity.resolver import Resolver

logger = logging.getLogger(__name__)

_MOST_WARNINGS_REMEMBERED = 1_000


class Pipeline:
    def __init__(self, job: Job, destination: Destination, executor: Executor, *, force: bool) -> None:
        self.passed_over: Counter[str] = Counter()
        self._job = job
        self._destination = destination
        self._executor = executor
        self._force = force
        self._all_new = force or not destination.variant
        self._warned: set[str] = set()

    def results(self, pieces: Iterable[Piece]) -> Iterator[PieceState]:
        stored = (lambda names: []) if self._force else self._destination.stored
        with closing(Resolver(self._job.annotator.settings.base, self._destination.repeats, stored)) as resolver:
            read = self._in_order(map(self._start, pieces))
            planned = self._in_order(self._plan(step, number, resolver) for number, step in enumerate(read))
            yield from map(self._conclude, planned)

    def _in_order(self, steps: Iterator[PieceState]) -> Iterator[PieceState]:
        """The same steps, begun far enough ahead to keep the workers busy."""
        begun: deque[PieceState] = deque()
        try:
            for step in steps:
                begun.append(step)
                while begun and (begun[0].pending.done() or len(begun) > self._executor.lookahead):
                    yield begun.popleft()
        except Kw2rdfError:
            yield from begun  # work that came before the error is saved
            raise
        yield from begun

    def _start(self, piece: Piece) -> PieceState:
        key = piece.key(f"{self._job.salt} {self._job.reading}") if self._destination.wants_key(piece) else ""
        if key and not self._force and (contents := self._destination.saved_contents(piece, key)):
            return PieceState(piece, key, ready(TaskResult(contents)), was_saved=True)
        at_once = (self._all_new or piece.is_slow_to_read) and not self._job.complete
        return PieceState(piece, key, self._executor.submit(Task(piece, None if at_once else {})))

    def _plan(self, step: PieceState, number: int, resolver: Resolver) -> PieceState:
        result = self._result_of(step)
        step.contents = result.contents
        step.resolution = resolver.resolve(number, step.contents.versions)
        versions = step.resolution.versions
        if versions and not self._force:
            step.results = self._destination.locate(step.resolution)
            self._all_new = not step.results
        as_read = {position for position in result.done if versions.get(position) is step.contents.versions[position]}
        self._take(step, result, as_read - step.results.keys())
        wanted = {position: version for position, version in versions.items() if position not in step.results}
        step.pending = self._executor.submit(Task(step.piece, wanted)) if wanted else ready(TaskResult(step.contents))
        return step

    def _conclude(self, step: PieceState) -> PieceState:
        result, contents = self._result_of(step), step.contents
        failures = contents.failures + result.late_failures
        if result.contents is contents or _digests(result.contents) == _digests(contents):
            self._take(step, result, set(result.done))
        else:
            failures += [failure for failure in result.contents.failures if failure not in failures] or _changed(
                contents
            )
            contents.reusable = False
        self.passed_over += contents.passed_over
        step.key = step.key if contents.reusable else ""
        step.failures = failures
        return step

    def _take(self, step: PieceState, result: TaskResult, positions: set[int]) -> None:
        if positions:
            origin: Any = self._destination.receive(result.rendered)
            step.results |= {
                position: (origin, index) for index, position in enumerate(result.done) if position in positions
            }
            step.annotated += len(positions)

    def _result_of(self, step: PieceState) -> TaskResult:
        result = step.pending.result()
        for warning in result.warnings:
            if warning not in self._warned:  # each worker says once what one process would say once
                logger.warning("%s", warning)
            if len(self._warned) < _MOST_WARNINGS_REMEMBERED:
                self._warned.add(warning)
        return result


def _digests(contents: PieceContents) -> list[tuple[str, str]]:
    return [(version.digest, version.title) for version in contents.versions]


def _changed(contents: PieceContents) -> list[Failure]:
    sources = dict.fromkeys(version.source for version in contents.versions)
    return [Failure(source, f"{source} changed while it was being read; run again") for source in sources]
