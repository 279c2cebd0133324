"""Running a parser in a child process, so that a hang or a crash costs only one paper.

Children are plain subprocesses, which daemonic workers may start too, and each serves one caller at a time, which
suits a library that is not thread-safe. They are kept for the next call, and end when their parent does.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar, cast

Result = TypeVar("Result")

MEMORY_GIGABYTES = 4
LONGEST_WAIT = 1e6  # seconds; timers refuse infinity
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a parser makes many, and few cycles


class CrashError(Exception):
    """The child process died."""


def call_isolated(function: Callable[..., Result], *arguments: object, seconds: float) -> Result:
    """Call a module's function in a child. Raises what it raises, or `TimeoutError`, or `CrashError`."""
    with _pool.places:
        child = _pool.take()
        try:
            succeeded, outcome = child.call(function, arguments, min(seconds, LONGEST_WAIT))
        except BaseException:
            child.stop()
            raise
        _pool.idle.append(child)
    if not succeeded:
        raise outcome
    return cast(Result, outcome)


def stop_children() -> None:
    """End the idle children. Their CPU time then counts as that of this process's children."""
    while _pool.idle:
        _pool.idle.pop().stop()


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as module; module.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle, and must not look like a crash
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., object], arguments: tuple[object, ...], seconds: float) -> tuple[bool, Any]:
        try:
            pickle.dump((function, arguments, seconds), self._requests)
            self._requests.flush()
            self._answers.read(1)  # the child has started up, which is not the paper's time
            with self._deadline(seconds):
                return cast(tuple[bool, Any], pickle.load(self._answers))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            raise CrashError from error

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[None]:
        """Kill the child when the time is up. An answer that just beat the timer is too late as well."""
        end = time.monotonic() + seconds
        timer = threading.Timer(seconds, self._process.kill)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if time.monotonic() >= end:
                raise TimeoutError

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):  # a request that was never read cannot be flushed
            self._requests.close()


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.idle: list[_Child] = []
        self.places = threading.Semaphore(os.cpu_count() or 1)

    def take(self) -> _Child:
        with suppress(IndexError):
            while not (child := self.idle.pop()).is_alive:
                child.stop()
            return child
        return _Child()


def serve() -> None:
    """The child's loop."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not reach the parent
    _limit_memory()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with suppress(EOFError):
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            # Ends a hung child whose parent was killed. It works while C code holds the interpreter.
            faulthandler.dump_traceback_later(seconds + 5, exit=True)
            answers.write(b".")
            answers.flush()
            try:
                answer = True, function(*arguments)
            except Exception as error:
                answer = False, error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()


def _limit_memory() -> None:
    """A small PDF can unpack to more than the machine has."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_GIGABYTES << 30, MEMORY_GIGABYTES << 30))


_pool = _Pool()
atexit.register(stop_children)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_pool.reset)
