"""A paper in the store: showing, correcting and removing it."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from kw2rdf.export.triples import with_descriptions
from kw2rdf.readers.fields import one_line
from kw2rdf.review.evidence.marking import marked
from kw2rdf.review.evidence.reasons import stored_reasons
from kw2rdf.review.public import public_paper, public_statements
from kw2rdf.service.forms import documented_form, text_fields
from kw2rdf.service.permissions import open_to_all, sees_private
from kw2rdf.service.representations import Format, chosen_format, rdf_response
from kw2rdf.service.responses import json_response, link, page
from kw2rdf.service.reviewers import reviewer_of
from kw2rdf.service.routes.review.queue import Chosen
from kw2rdf.service.state import TheDesk, TheService

router = APIRouter(tags=["The store"])

Paper = Annotated[str, Query(description="The paper's IRI, or any other of its identifiers.")]


class Correction(BaseModel):
    title: str | None = Field(None, description="A field that is left out stays as it is.")
    abstract: str | None = Field(None, description="Its abstract.")
    authors: str | None = Field(None, description="One a line.")
    keywords: str | None = Field(None, description="The author's, one a line.")
    year: Annotated[int, Field(ge=1, le=9999)] | Literal[""] | None = Field(None, description="Its year.")


@router.get("/paper")
@open_to_all
def show_a_paper(
    request: Request, service: TheService, desk: TheDesk, iri: Paper, chosen: Chosen, format: Format = ""
) -> Response:
    """A paper with its subjects, as the page on which it is reviewed or as RDF."""
    paper = desk.paper(iri)
    if (format := chosen_format(request, format)) != "html":
        statements = desk.store.statements(paper.iri)
        triples = statements if sees_private(request) else public_statements(statements)
        return rdf_response(with_descriptions(desk.store, triples), format)
    if not sees_private(request):
        return page(request, "public_paper.html", paper=public_paper(paper))
    passages, why = [], {}
    if document := desk.store.kept_document(paper.iri):
        paper = replace(paper, authors=document.authors or paper.authors)  # triples have no order
        passages = marked(document, paper.headings, service.annotator.vocabulary)
        why = stored_reasons(desk, paper, document, passages)
    reviewer = reviewer_of(request)
    colleague = service.assignments.held_by_others(reviewer).get(paper.iri)
    if request.cookies:  # a crawler keeps none, and would take every paper out of the queue
        service.assignments.open(paper.iri, reviewer)
    shown = {"paper": paper, "document": document, "passages": passages, "reasons": why}
    return page(request, "paper.html", 200, stored=True, colleague=colleague, chosen=chosen, **shown)


@router.get("/paper/correct", include_in_schema=False)
def correction_form(request: Request, desk: TheDesk, iri: Paper) -> Response:
    return page(request, "correct.html", iri=iri, document=desk.document(iri))


@router.patch("/papers", openapi_extra=documented_form(Correction))
async def correct_a_paper(request: Request, service: TheService, desk: TheDesk, iri: Paper) -> Response:
    """Change a paper's record and annotate it again. It keeps its IRI and its decisions."""
    given = Correction.model_validate(dict(await text_fields(request))).model_dump(exclude_none=True)
    service.reading.limits.check_length(sum(len(str(value)) for value in given.values()), "the correction")
    fields = {name: _tidied(name, value) for name, value in given.items()}
    paper = await to_thread.run_sync(lambda: desk.correct(iri, **fields))
    return json_response({"iri": paper, "message": "Corrected."}, headers={"location": link("/paper", iri=paper)})


@router.delete("/papers")
def remove_a_paper(desk: TheDesk, iri: Paper) -> Response:
    """Take a paper's subjects and text out of the store. Its decisions stay, in case it returns."""
    desk.remove(iri)
    return json_response({"message": "Removed from the store."}, headers={"location": "/review"})


def _tidied(name: str, value: Any) -> object:
    if name in ("authors", "keywords"):
        return tuple(filter(None, map(one_line, value.splitlines())))
    if name == "year":
        return value or None
    return one_line(value) if name == "title" else "\n".join(value.strip().splitlines())
