"""Where tasks run on this machine: in the calling thread, in other threads, or in other processes."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Protocol

from kw2rdf.batch.executors.process import WorkerProcess
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Job, Task, TaskResult
from kw2rdf.errors import UsageError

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


class Ready:
    def __init__(self, outcome: TaskResult) -> None:
        self._outcome = outcome

    def done(self) -> bool:
        return True

    def result(self) -> TaskResult:
        return self._outcome


class InProcess:
    lookahead = 0

    def __init__(self, job: Job) -> None:
        self._job = job

    def submit(self, task: Task) -> Pending:
        return Ready(self._job(task))

    def close(self) -> None:
        """Nothing is running."""


class Threads:
    """A thread for each runner. Unlike the standard pool's, they do not hold up the exit after Ctrl-C."""

    def __init__(self, runners: Sequence[Callable[[Task], TaskResult]]) -> None:
        self.lookahead = 2 * len(runners)
        self._queue: SimpleQueue[tuple[Task, Future[TaskResult]] | None] = SimpleQueue()
        self._closed = False
        for runner in runners:
            threading.Thread(target=self._serve, args=[runner], daemon=True).start()

    def submit(self, task: Task) -> Pending:
        future: Future[TaskResult] = Future()
        self._queue.put((task, future))
        return future

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)

    def _serve(self, runner: Callable[[Task], TaskResult]) -> None:
        while (item := self._queue.get()) and not self._closed:
            task, future = item
            try:
                future.set_result(runner(task))
            except Exception as error:
                future.set_exception(error)
        self._queue.put(None)  # for the next thread


class Processes(Threads):
    """Fresh interpreters, each on pipes of its own.

    The standard pools share one pipe, and hang if a worker is killed while it writes there. They also either fork,
    which copies locks and the readers' connections, or run the caller's script again.
    """

    def __init__(self, job: bytes, count: int) -> None:
        self._workers = [WorkerProcess(job) for _ in range(count)]
        super().__init__(self._workers)

    def close(self) -> None:
        super().close()
        for worker in self._workers:
            worker.dismiss()


class Growing:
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
            self._executor = Processes(self._job.pickled(), count)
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
