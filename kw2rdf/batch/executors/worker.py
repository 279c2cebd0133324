"""The far side of a task. Run as a module, it is a local worker that serves its parent until the pipe closes."""

import logging
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from typing import BinaryIO

from kw2rdf.batch.task import Job, Task, TaskResult


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())


def run_remotely(job: Job, task: Task) -> TaskResult:
    """Do a task, and send its warnings along to where the user is."""
    logger, warnings = logging.getLogger("kw2rdf"), _Warnings()
    logger.addHandler(warnings)
    try:
        outcome = job(task)
    finally:
        logger.removeHandler(warnings)
    outcome.warnings = warnings.messages
    return outcome


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    job = pickle.load(requests)
    answer: object = "ready"
    while True:
        answers.write(pickle.dumps(answer, pickle.HIGHEST_PROTOCOL))
        answers.flush()
        task = pickle.load(requests)
        try:
            answer = run_remotely(job, task)
        except Exception as error:
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
            answer = error


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # a stray print must not reach the parent's pipe
        serve(sys.stdin.buffer, pipe)
