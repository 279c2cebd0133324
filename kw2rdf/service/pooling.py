"""Annotating the texts of simultaneous requests together.

Most of the time for one abstract is the fixed cost of a batch, which they can share. No request waits for company.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from anyio import Lock, to_thread

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document


@dataclass(slots=True, eq=False)
class _Order:
    annotator: Annotator
    documents: Sequence[Document]
    annotations: list[Annotation] | None = None


class Pool:
    def __init__(self) -> None:
        self._waiting: list[_Order] = []
        self._turn = Lock(fast_acquire=True)

    async def annotate(self, annotator: Annotator, documents: Sequence[Document]) -> list[Annotation]:
        order = _Order(annotator, documents)
        self._waiting.append(order)
        try:
            async with self._turn:
                if order.annotations is None:
                    alike = [other for other in self._waiting if other.annotator.provenance == annotator.provenance]
                    await to_thread.run_sync(_fill, annotator, [one for one in alike if one.annotations is None])
            return order.annotations or []
        finally:
            self._waiting.remove(order)


def _fill(annotator: Annotator, orders: list[_Order]) -> None:
    annotations = annotator.annotate_all(document for order in orders for document in order.documents)
    for order in orders:
        order.annotations = [next(annotations) for _ in order.documents]
