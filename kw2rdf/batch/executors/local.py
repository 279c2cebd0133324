"""Where tasks run on this machine: in the calling thread, in other threads, or in other processes."""

import logging
import os
import time
from concurrent.futures import Future
from contextlib import ExitStack
from typing import TYPE_CHECKING, Protocol

from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, Task, TaskResult
from kw2rdf.errors import UsageError
from kw2rdf.support.threads import ThreadPool

if TYPE_CHECKING:
    from kw2rdf.batch.executors.worker import WorkerProcess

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


class LocalExecutor:
    """Works in this process, and starts worker processes once the rest of the input will pay for them."""

    def __init__(self, job: Job, workers: int | None, total: int | None = None) -> None:
        self._job = job
        self._workers = workers
        self._total = total  # what `Piece.reached` comes to
        self._processes: list[WorkerProcess] = []
        self._idle: list[WorkerProcess] = []
        self._pool = ThreadPool(0)  # a thread for each process, to wait for it
        self._waiting = ThreadPool(0)  # PDFs that only wait for GROBID need more threads than cores, and no processes
        if job.reading.grobid and not workers:
            from kw2rdf.readers.papers.pdf.grobid import CONCURRENT_REQUESTS

            self._waiting = ThreadPool(CONCURRENT_REQUESTS)
        self._first: Piece | None = None
        self._seconds = 0.0
        self._files = ExitStack()

    @property
    def lookahead(self) -> int:
        return 2 * max(self._pool.size, self._waiting.size)

    def submit(self, task: Task) -> Pending:
        if self._waiting.size and task.piece.is_slow_to_read:
            return self._waiting.submit(self._job, task)
        count = self._workers or _usable_cores()
        if not self._processes and count > 1 and self._workers_pay(task.piece):
            self._start_processes(count)
        if self._processes:
            return self._pool.submit(self._run_in_process, task)
        start = time.monotonic()
        result = self._job(task)
        self._seconds += time.monotonic() - start
        return ready(result)

    def close(self) -> None:
        self._waiting.close()
        self._pool.close()
        for process in self._processes:
            process.close()
        self._files.close()

    def _start_processes(self, count: int) -> None:
        from kw2rdf.batch.executors.sharing import shared
        from kw2rdf.batch.executors.worker import WorkerProcess

        try:
            job = self._files.enter_context(shared(self._job))
        except UsageError as error:
            logger.warning("%s, so one process does all the work", error)
            self._workers = 1
        else:
            self._processes = [WorkerProcess(job) for _ in range(count)]
            self._idle, self._pool = list(self._processes), ThreadPool(count)

    def _run_in_process(self, task: Task) -> TaskResult:
        process = self._idle.pop()
        try:
            return process(task)
        finally:
            self._idle.append(process)

    def _workers_pay(self, piece: Piece) -> bool:
        self._first = self._first or piece
        share = piece.reached / self._total if self._total else 0
        if self._workers:  # asked for, so two pieces are enough
            return piece is not self._first or 0 < share < 0.5
        to_come = self._seconds * (1 - share) / share if share else 0
        return to_come > _PAYING_SECONDS or (self._seconds > _PAYING_SECONDS and share < 0.9)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
