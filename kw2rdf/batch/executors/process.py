"""The near side of a local worker; `worker` is the far side."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, cast

from kw2rdf.batch.task import Task, TaskResult, fatal
from kw2rdf.errors import ServiceError


class WorkerProcess:
    """One process, started at the first task and replaced when it dies."""

    def __init__(self, job: bytes) -> None:
        self._job = job
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._dismissed = False

    def __call__(self, task: Task) -> TaskResult:
        started = False
        for _ in range(2):  # one death may be chance, and two are the task's doing
            try:
                started = False
                process = self._process or self._start()
                started = True
                answer = _exchange(process, pickle.dumps(task, pickle.HIGHEST_PROTOCOL))
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
                continue
            if isinstance(answer, Exception):
                raise answer
            return cast(TaskResult, answer)
        if started:
            return fatal(task)
        raise ServiceError("a worker process cannot start; check the free memory, or run with `workers` 1")

    def dismiss(self) -> None:
        self._dismissed = True
        self._stop()

    def _start(self) -> subprocess.Popen[bytes]:
        threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        with self._lock:
            if self._dismissed:
                raise EOFError
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "kw2rdf.batch.executors.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **threads, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                process_group=0 if os.name == "posix" else None,  # Ctrl-C is for the driver, which then ends them
            )
        _exchange(process, self._job)
        return process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes the pipes, and waits
                process.kill()


def _exchange(process: subprocess.Popen[bytes], message: bytes) -> object:
    requests, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    requests.write(message)
    requests.flush()
    return pickle.load(answers)
