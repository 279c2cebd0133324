"""Reviewing all uses of one subject, and blocking a concept."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.desk import Desk
from kw2rdf.review.evidence.reasons import uses_of
from kw2rdf.service.forms import Line, documented_form, text_fields
from kw2rdf.service.responses import json_response, page
from kw2rdf.service.state import TheDesk

router = APIRouter(tags=["Reviewing"])

_SUBJECTS_SHOWN = 200
_USES_SHOWN = 100


class Block(BaseModel):
    concept: Line = Field(description="The concept's IRI.")
    reviewer: Line = Field(description="The reviewer's name.")


@router.get("/review/subjects", include_in_schema=False)
def subjects(request: Request, desk: TheDesk) -> Response:
    counted = desk.papers.most_undecided(_SUBJECTS_SHOWN)
    return page(request, "review/subjects.html", counted=counted, blocks=desk.blocked.values(), label_of=desk.label_of)


@router.get("/review/subject", include_in_schema=False)
def subject(request: Request, desk: TheDesk, iri: str, offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    concept = desk.concept(iri)
    if concept is None:
        raise HTTPException(404, f"{iri} is neither in the store nor in the vocabulary; search for it by name.")
    total, scored = desk.papers.undecided_uses(concept.iri, offset, _USES_SHOWN)
    uses = uses_of(desk, concept.iri if is_iri(concept.iri) else concept.label, [paper for paper, _ in scored])
    block = desk.blocked.get(concept.iri)
    return page(request, "review/subject.html", concept=concept, uses=uses, total=total, offset=offset, block=block)


@router.get("/blocks")
def list_blocks(desk: TheDesk) -> Response:
    """The concepts that are blocked for the library."""
    blocks = [{"concept": one.concept, "reviewer": one.reviewer, "time": one.time} for one in desk.blocked.values()]
    return json_response({"blocks": blocks})


@router.post("/blocks", openapi_extra=documented_form(Block))
async def block_a_concept(request: Request, desk: TheDesk) -> Response:
    """Withhold a concept from every paper, present or future, for which no reviewer accepts it."""
    return json_response({"message": f"Blocked. Papers that had it: {await _change(request, desk, lift=False):,}"})


@router.delete("/blocks", openapi_extra=documented_form(Block))
async def unblock_a_concept(request: Request, desk: TheDesk) -> Response:
    """Lift a block. The concept returns, undecided, to the papers for which it was suggested."""
    return json_response({"message": f"Unblocked. Papers that had it: {await _change(request, desk, lift=True):,}"})


async def _change(request: Request, desk: Desk, *, lift: bool) -> int:
    form = Block.model_validate(dict(await text_fields(request)))
    return await to_thread.run_sync(lambda: desk.block(form.concept, form.reviewer, lift=lift))
