"""Serving pages and decisions one after another, in order of arrival.

Python runs one thread at a time. With a thread for each page, the one that saves everybody's decisions would get a
small share of that time, and reviewers would wait far longer for a decision than for a page.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp, Receive, Scope, Send

_LONGEST_TURN = 0.25  # seconds; longer work goes on beside the next, so that an export holds up nobody
_WITHOUT_TURN = ("/static", "/v1", "/sparql")  # they use no thread, or only to wait for a child process


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        await self._lock.acquire()
        ended = False

        def end() -> None:
            nonlocal ended
            if not ended:
                ended = True
                self._lock.release()

        timer = asyncio.get_running_loop().call_later(_LONGEST_TURN, end)
        try:
            yield
        finally:
            timer.cancel()
            end()

    @asynccontextmanager
    async def take_second(self) -> AsyncIterator[None]:
        """Queue twice. A reviewer waits for a page but goes on after a decision, and a larger batch costs less."""
        async with self._lock:
            pass
        async with self.take():
            yield


def reading_in_turn(app: ASGIApp, turns: Turns) -> ASGIApp:
    """ASGI middleware."""

    async def in_turn(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].startswith(_WITHOUT_TURN):
            return await app(scope, receive, send)
        async with turns.take():
            return await app(scope, receive, send)

    return in_turn
