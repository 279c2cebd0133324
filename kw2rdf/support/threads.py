"""Threads for waiting on servers and child processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class ThreadPool:
    """Unlike the standard pool's threads, these do not hold up the exit after Ctrl-C."""

    def __init__(self, size: int) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.size = size
        self._closed = False
        for _ in range(size):
            Thread(target=self._serve, daemon=True).start()

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((partial(function, *arguments), future))
        return future

    def close(self) -> None:
        """Drop the calls that have not begun, and do not wait for the others."""
        self._closed = True
        self._calls.put(None)

    def _serve(self) -> None:
        while (call := self._calls.get()) and not self._closed:
            _call(*call)
        self._calls.put(None)  # for the next thread


def call_within(seconds: float, function: Callable[[], Result]) -> Result:
    """Stop waiting after `seconds` with `TimeoutError`. The call itself goes on."""
    return in_background(function).result(seconds)


def in_background(function: Callable[[], Result]) -> Future[Result]:
    future: Future[Result] = Future()
    Thread(target=_call, args=(function, future), daemon=True).start()
    return future


@contextmanager
def beside(function: Callable[[], object]) -> Iterator[None]:
    """Call this in another thread while the block runs. The call is waited for even if the block fails."""
    call = in_background(function)
    try:
        yield
    finally:
        wait([call])
    call.result()


def map_ahead(function: Callable[[Item], Result], items: Iterable[Item], at_once: int) -> Iterator[Result]:
    """Like `map`, with several calls under way at a time."""
    waiting: deque[Future[Result]] = deque()
    with closing(ThreadPool(at_once)) as pool:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) == at_once:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _call(function: Callable[[], Result], future: Future[Result]) -> None:
    try:
        future.set_result(function())
    except BaseException as error:  # or whoever waits would do so for ever
        future.set_exception(error)
