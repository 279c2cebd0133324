"""The review queue, and decisions."""

import io
from dataclasses import asdict
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, StringConstraints, create_model

from kw2rdf.errors import ReadError
from kw2rdf.readers import Source
from kw2rdf.review.desk import DecisionRequest, Verdict, checked
from kw2rdf.review.exchange import export_decisions, import_decisions
from kw2rdf.review.papers import AnnotatedPaper
from kw2rdf.service.forms import documented_form, form_items
from kw2rdf.service.responses import attachment, json_response, link, page, wants_page
from kw2rdf.service.routes.browsing import PAGE_SIZE, PageNumber, paged
from kw2rdf.service.state import Service, TheDesk, TheService

router = APIRouter(tags=["Reviewing"])

_FAILURES_SHOWN = 5
_UPLOAD = documented_form(create_model("Upload", file=(bytes, Field(description="As CSV."))), "multipart/form-data")
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class Target(BaseModel):
    paper: str = Field(description="The paper's IRI.")
    subject: Line = Field(description="A concept's IRI or label, or a keyword.")


class Judgement(Target):
    verdict: Verdict = Field(description="Either accepted or rejected.")
    reviewer: Line = Field(description="The reviewer's name.")


@router.get("/review", include_in_schema=False)
def queue(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    overview = service.overview()
    waiting, decisions = overview.progress()
    shown = paged(overview.queue(number * PAGE_SIZE + 1), number)
    return page(request, "queue.html", page=shown, papers=len(overview), waiting=waiting, decisions=decisions)


@router.get("/review/next", include_in_schema=False)
def next_paper(service: TheService, after: str = "") -> Response:
    summary = service.overview().next_after(after)
    return RedirectResponse(link("/paper", iri=summary.iri) if summary else "/review", 303)


@router.post("/decisions")
async def decide(request: Request, judgement: Judgement, service: TheService) -> Response:
    """Accept or reject a subject, or add one by accepting it. The answer comes once the decision is on disk."""
    return await _carry_out(request, service, DecisionRequest(**judgement.model_dump()))


@router.delete("/decisions")
async def undo(request: Request, target: Target, service: TheService) -> Response:
    """Take a decision back, and what was learnt from it."""
    return await _carry_out(request, service, DecisionRequest(target.paper, target.subject, verdict=None))


@router.get("/decisions")
def list_subjects(desk: TheDesk, paper: Annotated[str, Query(description="The paper's IRI.")]) -> Response:
    """A paper's subjects, each with its score and its decision."""
    return _as_json(desk.paper(paper))


@router.get("/decisions.csv")
def export_all(desk: TheDesk) -> Response:
    """Every decision, as `kw2rdf review export` writes them."""
    file = io.BytesIO()
    export_decisions(desk.store, file)
    return Response(file.getvalue(), headers=attachment("decisions.csv"), media_type="text/csv")


@router.post("/decisions.csv", openapi_extra=_UPLOAD)
async def import_a_file(request: Request, desk: TheDesk) -> Response:
    """Import decisions, as `kw2rdf review import` does. Bad rows are named, and the others are kept."""
    file = dict(await form_items(request)).get("file")
    if not isinstance(file, Source):
        raise ReadError("There is nothing to import; send a CSV file in the form field `file`.")
    imported = await to_thread.run_sync(import_decisions, desk, file)
    if imported.failures:
        raise ReadError("\n".join([*imported.failures[:_FAILURES_SHOWN], str(imported)]))
    return json_response({"message": str(imported).capitalize()})


async def _carry_out(request: Request, service: Service, wanted: DecisionRequest) -> Response:
    paper = checked(await service.decisions.submit(wanted))
    return page(request, "headings.html", stored=True, paper=paper) if wants_page(request) else _as_json(paper)


def _as_json(paper: AnnotatedPaper) -> Response:
    subjects = [
        {"subject": one.key, "label": one.label, "score": one.score, "decision": one.decision and asdict(one.decision)}
        for one in paper.headings
    ]
    return json_response({"paper": paper.iri, "subjects": subjects})
