"""What the routes share, and how they ask for it."""

from itertools import islice
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, Corrector
from kw2rdf.readers import ReadOptions
from kw2rdf.review.assignments import Assignments
from kw2rdf.review.desk import Desk
from kw2rdf.review.public import PublicCopy
from kw2rdf.review.requests import DecisionRequest, DecisionResult
from kw2rdf.service.batching import Batcher
from kw2rdf.service.guard import Access
from kw2rdf.service.projects import Projects
from kw2rdf.service.turns import Turns
from kw2rdf.stores import Store

_QUERIES_AT_ONCE = 4  # each is a process; the rest wait, and leave the threads to other requests


class Service:
    def __init__(self, annotator: Annotator, store: Store | None, reading: ReadOptions, access: Access) -> None:
        self.reading = reading
        self.access = access
        self.desk = Desk(store, annotator) if store else None
        self.assignments = Assignments(store.folder if store else None)
        self.public_copy = PublicCopy(store) if store else None
        self._projects = Projects(annotator)
        self.turns = Turns()
        self.decisions = Batcher(self._decide, _are_on_different_papers, self.turns.take)
        self.query_slots = CapacityLimiter(_QUERIES_AT_ONCE)

    @property
    def annotator(self) -> Annotator:
        """Without what has been learnt."""
        return self.desk.plain_annotator if self.desk else self._projects.annotator

    @property
    def projects(self) -> Projects:
        if self._projects.annotator is not self.annotator:
            self._projects = Projects(self.annotator)
        return self._projects

    @property
    def corrector(self) -> Corrector | None:
        """What the reviewers have taught by now."""
        return self.desk.learner.corrector if self.desk and self.desk.learner else None

    def without_blocked(self, annotation: Annotation) -> Annotation:
        return self.desk.without_blocked(annotation) if self.desk else annotation

    def required_desk(self) -> Desk:
        if self.desk is None:
            raise HTTPException(404, "This server has no store; ask whoever runs it.")
        return self.desk

    async def _decide(self, actions: list[list[DecisionRequest]]) -> list[list[DecisionResult]]:
        requests = [request for action in actions for request in action]
        results = iter(await to_thread.run_sync(self.required_desk().decide_each, requests))
        return [list(islice(results, len(action))) for action in actions]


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
