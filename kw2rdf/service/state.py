"""What the routes share, and how they ask for it."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request

from kw2rdf.annotator import Annotator, Corrector
from kw2rdf.errors import Kw2rdfError
from kw2rdf.readers import ReadOptions
from kw2rdf.review.desk import DecisionRequest, Desk
from kw2rdf.review.overview import Overview
from kw2rdf.review.papers import AnnotatedPaper
from kw2rdf.review.public import PublicCopy
from kw2rdf.review.stored_papers import in_parts
from kw2rdf.service.batching import Batcher
from kw2rdf.service.guard import Access
from kw2rdf.service.projects import Projects
from kw2rdf.stores import Store

logger = logging.getLogger(__name__)

_QUERIES_AT_ONCE = 4  # each is a process; the rest wait, and leave the threads to other requests
_LONGEST_WAIT = 3  # seconds that a page waits for the overview to load
_REMOTE_AGE = 300  # seconds after which a remote store, which others write too, is read again


class Service:
    def __init__(self, annotator: Annotator, store: Store | None, reading: ReadOptions, access: Access) -> None:
        self.reading = reading
        self.access = access
        self.annotator = annotator  # without what has been learnt
        self.desk = Desk(store, annotator) if store else None
        self.public_copy = PublicCopy(store) if store else None
        self.projects = Projects(annotator)
        self.decisions = Batcher(self._decide, lambda one, other: one.paper != other.paper)
        self.query_slots = CapacityLimiter(_QUERIES_AT_ONCE)
        self._loader, self._loaded_at, self._closed = ThreadPoolExecutor(1), 0.0, False
        self.load_overview()

    @property
    def corrector(self) -> Corrector | None:
        """What the reviewers have taught by now."""
        return self.desk.learner.corrector if self.desk and self.desk.learner else None

    def required_desk(self) -> Desk:
        if self.desk is None:
            raise HTTPException(404, "This server has no store; ask whoever runs it.")
        return self.desk

    def overview(self) -> Overview:
        desk = self.required_desk()
        if desk.store.folder is None and self.loading.done() and time.monotonic() - self._loaded_at > _REMOTE_AGE:
            self.load_overview()
        if not self._loaded_at:
            wait([self.loading], _LONGEST_WAIT)
        return desk.overview

    def load_overview(self) -> None:
        """In the background, so that a large store does not hold up the server."""
        self.loading = self._loader.submit(self._load)

    def close(self) -> None:
        self._closed = True
        self._loader.shutdown()

    def _load(self) -> None:
        try:
            for iris in in_parts(self.desk.papers.iris() if self.desk else []):
                if not self._closed:
                    self.required_desk().refresh(iris)
            self._loaded_at = time.monotonic()
        except Kw2rdfError as error:
            logger.warning("cannot list the store's papers: %s", error)

    async def _decide(self, requests: list[DecisionRequest]) -> list[AnnotatedPaper | Kw2rdfError]:
        return await to_thread.run_sync(self.required_desk().decide_each, requests)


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
