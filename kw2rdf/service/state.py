"""What the routes share, and how they ask for it."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.readers import ReadOptions
from kw2rdf.review.assignments import Assignments
from kw2rdf.review.desk import Desk
from kw2rdf.review.public import PublicCopy
from kw2rdf.review.requests import DecisionRequest, DecisionResult
from kw2rdf.service.batching import Batcher
from kw2rdf.service.guard import Access
from kw2rdf.service.projects import Project, projects_of
from kw2rdf.service.turns import Turns
from kw2rdf.stores import Store

_QUERIES_AT_ONCE = 4  # each is a process; the rest wait, and leave the threads to other requests
_BRIEF = 10_000  # characters, which take a millisecond or two

Result = TypeVar("Result")


class Service:
    def __init__(self, annotator: Annotator, store: Store | None, reading: ReadOptions, access: Access) -> None:
        self.reading = reading
        self.access = access
        self.desk = Desk(store, annotator) if store else None
        self.assignments = Assignments(store.folder if store else None)
        self.public_copy = PublicCopy(store) if store else None
        self.turns = Turns()
        self.decisions = Batcher(self._decide, _are_on_different_papers, self.turns.take_second)
        self.query_slots = CapacityLimiter(_QUERIES_AT_ONCE)
        self._brief_texts = Batcher(self._annotate_together, lambda one, other: one[0] is other[0])
        self._annotator, self._projects = annotator, projects_of(annotator)

    @property
    def annotator(self) -> Annotator:
        """Without what has been learnt."""
        return self.desk.plain_annotator if self.desk else self._annotator

    @property
    def projects(self) -> dict[str, Project]:
        if (annotator := self.annotator) is not self._annotator:
            self._annotator, self._projects = annotator, projects_of(annotator)
        return self._projects

    async def annotate(self, annotator: Annotator, documents: Sequence[Document]) -> list[Annotation]:
        """As the library's reviewers have taught it. The brief texts of simultaneous calls make one batch."""
        if sum(document.length for document in documents) > _BRIEF:
            return await to_thread.run_sync(self._annotate, annotator, documents)
        return await self._brief_texts.submit((annotator, documents))

    def required_desk(self) -> Desk:
        if self.desk is None:
            raise HTTPException(404, "This server has no store; ask whoever runs it.")
        return self.desk

    def _annotate(self, annotator: Annotator, documents: Sequence[Document]) -> list[Annotation]:
        return self.desk.suggest(documents, annotator) if self.desk else list(annotator.annotate_all(documents))

    async def _annotate_together(self, calls: list[tuple[Annotator, Sequence[Document]]]) -> list[list[Annotation]]:
        annotations = iter(self._annotate(calls[0][0], [document for _, own in calls for document in own]))
        return [list(islice(annotations, len(own))) for _, own in calls]

    async def _decide(self, actions: list[list[DecisionRequest]]) -> list[list[DecisionResult]]:
        requests = [request for action in actions for request in action]
        results = iter(await to_thread.run_sync(self.required_desk().decide_each, requests))
        return [list(islice(results, len(action))) for action in actions]


async def run(work: Callable[[], Result], length: float) -> Result:
    """Work on a text of this length. Handing a brief one to a thread would take longer than the work."""
    return work() if length <= _BRIEF else await to_thread.run_sync(work)


def _are_on_different_papers(one: list[DecisionRequest], other: list[DecisionRequest]) -> bool:
    return {request.paper for request in one}.isdisjoint(request.paper for request in other)


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


# These are coroutines because FastAPI would send a plain function to another thread.
async def _service(request: Request) -> Service:
    return service_of(request)


async def _desk(request: Request) -> Desk:
    return service_of(request).required_desk()


TheService = Annotated[Service, Depends(_service)]
TheDesk = Annotated[Desk, Depends(_desk)]
