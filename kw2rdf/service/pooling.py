"""Doing the work of simultaneous requests together.

Most of the time for one abstract or one decision is a fixed cost, which they can share. No request waits for company.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from anyio import Lock

Order = TypeVar("Order")
Result = TypeVar("Result")


class Pool(Generic[Order, Result]):
    """Whoever's turn it is does the `work` for all waiting orders that `go_together`, in the order of their coming."""

    def __init__(
        self, work: Callable[[list[Order]], Awaitable[Sequence[Result]]], go_together: Callable[[Order, Order], bool]
    ) -> None:
        self._work = work
        self._go_together = go_together
        self._waiting: dict[object, Order] = {}
        self._finished: dict[object, Result] = {}
        self._turn = Lock()

    async def submit(self, order: Order) -> Result:
        ticket = object()
        self._waiting[ticket] = order
        try:
            async with self._turn:
                if ticket in self._waiting:
                    await self._work_with(ticket)
            return self._finished[ticket]
        finally:
            self._waiting.pop(ticket, None)
            self._finished.pop(ticket, None)

    async def _work_with(self, first: object) -> None:
        group = {first: self._waiting[first]}
        for ticket, order in self._waiting.items():
            if all(self._go_together(order, other) for other in group.values()):
                group[ticket] = order
        for ticket, result in zip(group, await self._work(list(group.values())), strict=True):
            if self._waiting.pop(ticket, None) is not None:
                self._finished[ticket] = result
