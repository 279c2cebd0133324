"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Request
from starlette.datastructures import URL

Item = TypeVar("Item")

PAGE_SIZE = 25


@dataclass(frozen=True, slots=True)
class ListPage(Generic[Item]):
    items: Sequence[Item]
    total: int
    number: int
    url: URL

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))

    def link(self, number: int) -> str:
        return f"?{self.url.include_query_params(page=number).query}"


class Pager:
    def __init__(self, request: Request, number: int) -> None:
        self._url, self._number = request.url, number

    def page(self, fetch: Callable[[int, int], tuple[int, Sequence[Item]]]) -> ListPage[Item]:
        """`fetch` takes an offset and a limit, and gives the whole list's length with that part of it."""
        total, items = fetch((self._number - 1) * PAGE_SIZE, PAGE_SIZE)
        return ListPage(items, total, self._number, self._url)


async def _pager(request: Request, page: Annotated[int, Query(ge=1, le=10**9, include_in_schema=False)] = 1) -> Pager:
    return Pager(request, page)


ThePager = Annotated[Pager, Depends(_pager)]
