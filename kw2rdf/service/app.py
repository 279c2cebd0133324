"""The web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from kw2rdf.annotator import Annotator
from kw2rdf.errors import Kw2rdfError
from kw2rdf.readers import ReadOptions
from kw2rdf.service.guard import Access, Guard
from kw2rdf.service.permissions import check_permission
from kw2rdf.service.responses import explain
from kw2rdf.service.routes import (
    about,
    annif,
    annotating,
    browsing,
    papers,
    publishing,
    reconcile,
    report,
    session,
    sparql,
)
from kw2rdf.service.routes.review import by_subject, decisions, learning, queue, spreadsheets
from kw2rdf.service.state import Service
from kw2rdf.service.turns import reading_in_turn
from kw2rdf.stores import Store
from kw2rdf.version import VERSION


def create_app(
    annotator: Annotator,
    store: Store | None = None,
    *,
    reading: ReadOptions | None = None,
    access: Access | None = None,
) -> FastAPI:
    """An ASGI application. Without a store it only annotates and reconciles."""
    service = Service(annotator, store, reading or ReadOptions(), access or Access())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.assignments.close()

    app = FastAPI(
        title="kw2rdf",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        dependencies=[Depends(check_permission)],
    )
    app.state.service = service
    reviewing = (queue, decisions, by_subject, spreadsheets, learning)
    for part in (
        annif,
        annotating,
        reconcile,
        sparql,
        browsing,
        papers,
        *reviewing,
        publishing,
        report,
        session,
        about,
    ):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "pages/static")]))
    for kind in (Kw2rdfError, OSError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, explain)
    app.add_middleware(reading_in_turn, turns=service.turns)
    app.add_middleware(Guard, access=service.access)
    return app
