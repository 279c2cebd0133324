"""Serving pages and decisions one after another, in order of arrival.

Python runs one thread at a time. With a thread for each page, the one that saves everybody's decisions would get a
small share of that time, and reviewers would wait far longer for a decision than for a page.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.types import ASGIApp, Receive, Scope, Send

_LONGEST_TURN = 0.25  # seconds; longer work goes on beside the next, so that an export holds up nobody
_PATIENCE = 1.5  # two waits and a saving then take less than three times a page's one wait
_WITHOUT_TURN = ("/static", "/v1", "/sparql")  # they use no thread, or only to wait for a child process


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._saving_seconds = 0.0  # of the last batch of decisions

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
        """Queue twice, since a reviewer waits for a page but goes on after a decision, and a larger batch costs less.

        Where saving is slow, as on some disks, decisions queue only once.
        """
        arrival = time.monotonic()
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self.take())
            if time.monotonic() - arrival >= _PATIENCE * self._saving_seconds:
                await turn.aclose()
                await turn.enter_async_context(self.take())
            start = time.monotonic()
            yield
            self._saving_seconds = time.monotonic() - start


def reading_in_turn(app: ASGIApp, turns: Turns) -> ASGIApp:
    """ASGI middleware."""

    async def in_turn(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].startswith(_WITHOUT_TURN):
            return await app(scope, receive, send)
        async with turns.take():
            return await app(scope, receive, send)

    return in_turn
