"""From pieces to results, in input order: read, settle identifiers, look for earlier work, and do the rest.

Workers cannot see the ledger. So a piece is first only scanned, and then goes out again for the papers that are
pending. While pieces turn out to be all new, as in a first run, both steps are done in one task.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from kw2rdf.batch.destinations.interface import Destination, FinishedPiece, Pick
from kw2rdf.batch.executors.local import Executor, Pending, Ready
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, PieceContents, Task, TaskResult
from kw2rdf.errors import Failure, Kw2rdfError
from kw2rdf.identity.resolver import Resolution, Resolver

logger = logging.getLogger(__name__)

_MOST_WARNINGS_REMEMBERED = 1_000


@dataclass(slots=True)
class _Step:
    """A piece on its way."""

    piece: Piece
    key: str
    pending: Pending
    recalled: bool = False
    scan: PieceContents = field(default_factory=PieceContents)
    ruling: Resolution = field(default_factory=lambda: Resolution(0, {}))
    picks: dict[int, Pick] = field(default_factory=dict)  # by place
    fresh: int = 0


class Pipeline:
    def __init__(self, job: Job, destination: Destination, executor: Executor, *, force: bool) -> None:
        self.passed_over: Counter[str] = Counter()
        self._job = job
        self._destination = destination
        self._executor = executor
        self._force = force
        self._all_new = force or not destination.variant
        self._warned: set[str] = set()

    def results(self, pieces: Iterable[Piece]) -> Iterator[FinishedPiece]:
        stored = (lambda names: []) if self._force else self._destination.stored
        with closing(Resolver(self._job.annotator.settings.base, self._destination.repeats, stored)) as claims:
            scanned = self._in_order(map(self._start, pieces))
            planned = self._in_order(self._plan(step, number, claims) for number, step in enumerate(scanned))
            yield from map(self._conclude, planned)

    def _in_order(self, steps: Iterator[_Step]) -> Iterator[_Step]:
        """The same steps, begun far enough ahead to keep the workers busy."""
        begun: deque[_Step] = deque()
        try:
            for step in steps:
                begun.append(step)
                while begun and (begun[0].pending.done() or len(begun) > self._executor.lookahead):
                    yield begun.popleft()
        except Kw2rdfError:
            yield from begun  # work that came before the error is saved
            raise
        yield from begun

    def _start(self, piece: Piece) -> _Step:
        key = piece.key(f"{self._job.salt} {self._job.reading}") if self._destination.wants_key(piece) else ""
        if key and not self._force and (scan := self._destination.recall(piece, key)):
            return _Step(piece, key, Ready(TaskResult(scan)), recalled=True)
        at_once = (self._all_new or piece.is_slow_to_read) and not self._job.complete
        return _Step(piece, key, self._executor.submit(Task(piece, None if at_once else {})))

    def _plan(self, step: _Step, number: int, claims: Resolver) -> _Step:
        outcome = self._outcome(step)
        step.scan = outcome.scan
        step.ruling = claims.rule(number, step.scan.entries)
        entries = step.ruling.entries
        if entries and not self._force:
            step.picks = self._destination.locate(step.ruling)
            self._all_new = not step.picks
        as_read = {place for place in outcome.done if entries.get(place) is step.scan.entries[place]}
        self._take(step, outcome, as_read - step.picks.keys())
        wanted = {place: entry for place, entry in entries.items() if place not in step.picks}
        step.pending = self._executor.submit(Task(step.piece, wanted)) if wanted else Ready(TaskResult(step.scan))
        return step

    def _conclude(self, step: _Step) -> FinishedPiece:
        outcome, scan = self._outcome(step), step.scan
        failures = scan.failures + outcome.undone
        if outcome.scan is scan or _digests(outcome.scan) == _digests(scan):
            self._take(step, outcome, set(outcome.done))
        else:
            failures += [failure for failure in outcome.scan.failures if failure not in failures] or _changed(scan)
            scan.lasting = False
        self.passed_over += scan.passed_over
        places = sorted(step.picks)
        return FinishedPiece(
            key=step.key if scan.lasting else "",
            recalled=step.recalled,
            scan=scan,
            ruling=step.ruling,
            entries=[step.ruling.entries[place] for place in places],
            picks=[step.picks[place] for place in places],
            fresh=step.fresh,
            failures=failures,
            reached=step.piece.reached,
        )

    def _take(self, step: _Step, outcome: TaskResult, places: set[int]) -> None:
        if places:
            origin: Any = self._destination.receive(outcome.rendered)
            step.picks |= {place: (origin, index) for index, place in enumerate(outcome.done) if place in places}
            step.fresh += len(places)

    def _outcome(self, step: _Step) -> TaskResult:
        outcome = step.pending.result()
        for warning in outcome.warnings:
            if warning not in self._warned:  # each worker says once what one process would say once
                logger.warning("%s", warning)
            if len(self._warned) < _MOST_WARNINGS_REMEMBERED:
                self._warned.add(warning)
        return outcome


def _digests(scan: PieceContents) -> list[tuple[str, str]]:
    return [(entry.digest, entry.title) for entry in scan.entries]


def _changed(scan: PieceContents) -> list[Failure]:
    sources = dict.fromkeys(entry.source for entry in scan.entries)
    return [Failure(source, f"{source} changed while it was being read; run again") for source in sources]
