"""Calling functions in child processes, so that a hang or a crash costs only one call.

The standard library's pools and pebble either fork, which copies locks and open connections, or run the caller's
script again. In loky, one worker's death fails the tasks of all. A `Child` is a plain subprocess on pipes of its own.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TypeVar, cast

from kw2rdf.support.memory import collect_rarely

Result = TypeVar("Result")

MEMORY_GIGABYTES = 4
LONGEST_WAIT = 1e6  # seconds; timers refuse infinity
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class CrashError(Exception):
    """The child process died."""


class Child:
    """A fresh interpreter that does one call at a time, and ends when its parent does.

    A `confined` one is for input that cannot be trusted: its memory is limited, and what it prints is dropped.
    """

    def __init__(self, *, confined: bool = True) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as module; module.serve({confined})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if confined else None,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle, and must not look like a crash
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., Result], *arguments: object, seconds: float = LONGEST_WAIT) -> Result:
        """Call a module's function, and raise what it raises. `TimeoutError` and `CrashError` end the child."""
        seconds = min(seconds, LONGEST_WAIT)
        request = pickle.dumps((function, arguments, seconds), pickle.HIGHEST_PROTOCOL)
        try:
            succeeded, answer = self._exchange(request, seconds)
        except BaseException:
            self.close()
            raise
        if not succeeded:
            raise cast(Exception, answer)
        return cast(Result, answer)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):  # a request that was never read cannot be flushed
            self._requests.close()

    def _exchange(self, request: bytes, seconds: float) -> tuple[bool, object]:
        timer, end = threading.Timer(seconds, self._process.kill), float("inf")
        timer.daemon = True
        try:
            self._requests.write(request)
            self._requests.flush()
            self._answers.read(1)  # the child has started up, which does not count as the call's time
            end = time.monotonic() + seconds
            timer.start()
            return cast(tuple[bool, object], pickle.load(self._answers))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:  # ValueError: closed by another thread
            raise CrashError from error
        finally:
            timer.cancel()
            if time.monotonic() >= end:  # also for an answer that just beat the timer
                raise TimeoutError


def call_isolated(function: Callable[..., Result], *arguments: object, seconds: float) -> Result:
    """`Child.call` on a confined child that is kept for the next call. There is at most one for each core."""
    with _places:
        child = _take_idle() or Child()
        try:
            return child.call(function, *arguments, seconds=seconds)
        finally:
            _idle.append(child)


def stop_children() -> None:
    """End the idle children. Their CPU time then counts as that of this process's children."""
    while child := _take_idle():
        child.close()


def _take_idle() -> Child | None:
    with suppress(IndexError):
        while not (child := _idle.pop()).is_alive:
            child.close()
        return child
    return None


def serve(confined: bool) -> None:
    """The child's loop."""
    if confined:
        _limit_memory()
    collect_rarely()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what a library prints must not reach the parent's pipe
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            # Ends a hung child whose parent was killed. It works while C code holds the interpreter.
            faulthandler.dump_traceback_later(seconds + 5, exit=True)
            answers.write(b".")
            answers.flush()
            try:
                answer = True, function(*arguments)
            except Exception as error:
                error.add_note(f"In the child process:\n{traceback.format_exc()}")
                answer = False, error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()


def _limit_memory() -> None:
    """A small PDF can unpack to more than the machine has, and a short query can join as much."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_GIGABYTES << 30, MEMORY_GIGABYTES << 30))


_idle: list[Child] = []
_places = threading.Semaphore(os.cpu_count() or 1)
atexit.register(stop_children)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)
