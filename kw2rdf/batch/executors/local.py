"""Where tasks run on this machine: in the calling thread, in other threads, or in other processes."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Protocol

from kw2rdf.batch.executors.worker import WorkerProcess
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, Task, TaskResult
from kw2rdf.errors import UsageError
from kw2rdf.support.threads import ThreadPool

logger = logging.getLogger(__name__)

_PAYING_SECONDS = 1.0  # of work to come; a worker takes about half as long to start


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> TaskResult: ...


class Executor(Protocol):
    @property
    def lookahead(self) -> int:
        """How many tasks must be under way to keep it busy."""

    def submit(self, task: Task) -> Pending: ...

    def close(self) -> None:
        """Stop at once, without waiting for tasks."""


def ready(result: TaskResult) -> Pending:
    future: Future[TaskResult] = Future()
    future.set_result(result)
    return future


class InProcess:
    lookahead = 0

    def __init__(self, job: Job) -> None:
        self._job = job

    def submit(self, task: Task) -> Pending:
        return ready(self._job(task))

    def close(self) -> None:
        """Nothing is running."""


class Threads:
    """A thread for each runner, which is the job itself or a worker process."""

    def __init__(self, runners: Sequence[Callable[[Task], TaskResult]]) -> None:
        self.lookahead = 2 * len(runners)
        self._runners = runners
        self._idle = list(runners)
        self._pool = ThreadPool(len(runners))

    def submit(self, task: Task) -> Pending:
        return self._pool.submit(self._run, task)

    def close(self) -> None:
        self._pool.close()
        for runner in self._runners:
            if isinstance(runner, WorkerProcess):
                runner.close()

    def _run(self, task: Task) -> TaskResult:
        runner = self._idle.pop()
        try:
            return runner(task)
        finally:
            self._idle.append(runner)


class Adaptive:
    """Works in this process, and starts worker processes once the rest of the input will pay for them."""

    def __init__(self, job: Job, workers: int | None, total: int | None) -> None:
        self._job = job
        self._workers = workers
        self._total = total  # what `Piece.reached` comes to
        self._executor: Executor = InProcess(job)
        self._first: Piece | None = None
        self._seconds = 0.0

    @property
    def lookahead(self) -> int:
        return self._executor.lookahead

    def submit(self, task: Task) -> Pending:
        count = self._workers or _usable_cores()
        if not self.lookahead and count > 1 and self._workers_pay(task.piece):
            self._grow(count)
        start = time.monotonic()
        pending = self._executor.submit(task)
        self._seconds += time.monotonic() - start
        return pending

    def close(self) -> None:
        self._executor.close()

    def _grow(self, count: int) -> None:
        try:
            job = self._job.pickled()
            self._executor = Threads([WorkerProcess(job) for _ in range(count)])
        except UsageError as error:
            logger.warning("%s, so one process does all the work", error)
            self._workers = 1

    def _workers_pay(self, piece: Piece) -> bool:
        self._first = self._first or piece
        share = piece.reached / self._total if self._total else 0
        if self._workers:  # asked for, so two pieces are enough
            return piece is not self._first or 0 < share < 0.5
        to_come = self._seconds * (1 - share) / share if share else 0
        return to_come > _PAYING_SECONDS or (self._seconds > _PAYING_SECONDS and share < 0.9)


class PdfsApart:
    """PDFs that only wait for a server need more threads than there are cores, and no processes."""

    def __init__(self, pdfs: Executor, others: Executor) -> None:
        self._pdfs = pdfs
        self._others = others

    @property
    def lookahead(self) -> int:
        return max(self._pdfs.lookahead, self._others.lookahead)

    def submit(self, task: Task) -> Pending:
        return (self._pdfs if task.piece.is_slow_to_read else self._others).submit(task)

    def close(self) -> None:
        self._pdfs.close()
        self._others.close()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
