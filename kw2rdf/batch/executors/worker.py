"""Tasks in other processes: what runs there, and the handle on a local one."""

import logging
import threading

from kw2rdf.batch.executors.sharing import SharedJob
from kw2rdf.batch.task import Job, Task, TaskResult, failed_task
from kw2rdf.errors import ServiceError
from kw2rdf.support.processes import Child, CrashError

_job: Job  # in a worker process, which is given it once


class WorkerProcess:
    """One process, started at the first task and replaced when it dies."""

    def __init__(self, job: SharedJob) -> None:
        self._job = job
        self._child: Child | None = None
        self._lock = threading.Lock()
        self._closed = False

    def __call__(self, task: Task) -> TaskResult:
        started = False
        for _ in range(2):  # one death may be chance, but two are caused by the task
            try:
                started = False
                child = self._child or self._start()
                started = True
                return child.call(_run, task)
            except CrashError:
                self._child = None
        if started:
            return failed_task(task)
        raise ServiceError("a worker process cannot start; check the free memory, or run with `workers` 1")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if child := self._child:
                child.close()

    def _start(self) -> Child:
        with self._lock:
            if self._closed:
                raise CrashError
            try:
                child = self._child = Child(confined=False)
            except OSError as error:
                raise CrashError from error
        child.call(_load, self._job)
        return child


def _load(job: SharedJob) -> None:
    global _job
    _job = job.load()


def _run(task: Task) -> TaskResult:
    return run_remotely(_job, task)


def run_remotely(job: Job, task: Task) -> TaskResult:
    """Do a task, and send its warnings along to where the user is."""
    logger, warnings = logging.getLogger("kw2rdf"), _Warnings()
    logger.addHandler(warnings)
    try:
        result = job(task)
    finally:
        logger.removeHandler(warnings)
    result.warnings = warnings.messages
    return result


class _Warnings(logging.Handler):
    """Collects those of the thread that made it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())
