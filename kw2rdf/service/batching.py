"""Handling simultaneous requests as one batch.

Annotating an abstract and saving a decision both cost mostly a fixed overhead, which a batch pays once. A batch is
whatever arrived while the one before it was running, so a request on an idle server is not delayed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Calls `run` on one batch at a time, in order of arrival. Any two items of a batch are `compatible`.

    Each batch waits for its `turn`, and takes in what arrives meanwhile.
    """

    def __init__(
        self,
        run: Callable[[list[Item]], Awaitable[Sequence[Result]]],
        compatible: Callable[[Item, Item], bool],
        turn: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
    ) -> None:
        self._turn = turn
        self._run = run
        self._compatible = compatible
        self._waiting: dict[object, Item] = {}
        self._finished: dict[object, Result] = {}
        self._running = asyncio.Lock()

    async def submit(self, item: Item) -> Result:
        key = object()
        self._waiting[key] = item
        try:
            await asyncio.sleep(0)  # the requests that have arrived get as far as this first
            async with self._running:
                if key in self._waiting:  # else an earlier caller's batch has included it
                    async with self._turn():
                        await self._run_batch_of(key)
            return self._finished[key]
        finally:
            self._waiting.pop(key, None)
            self._finished.pop(key, None)

    async def _run_batch_of(self, first: object) -> None:
        batch = {first: self._waiting[first]}
        for key, item in self._waiting.items():
            if all(self._compatible(item, other) for other in batch.values()):
                batch[key] = item
        for key, result in zip(batch, await self._run(list(batch.values())), strict=True):
            if self._waiting.pop(key, None) is not None:  # else its caller was cancelled
                self._finished[key] = result
