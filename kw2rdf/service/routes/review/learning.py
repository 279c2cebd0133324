"""What has been learnt from the decisions."""

from fastapi import APIRouter, Request, Response

from kw2rdf.review.shifts import shifts
from kw2rdf.service.responses import json_response, page
from kw2rdf.service.state import TheDesk

router = APIRouter(tags=["Publishing and learning"])

_SHIFTS_SHOWN = 25


@router.get("/review/learnt", include_in_schema=False)
def learnt(request: Request, desk: TheDesk) -> Response:
    rose, fell = shifts(desk, _SHIFTS_SHOWN)
    return page(
        request, "review/learnt.html", learnt=len(desk.learner.papers) if desk.learner else None, rose=rose, fell=fell
    )


@router.post("/learning")
def learn_again(desk: TheDesk) -> Response:
    """Learn from every decision in the store, as after a reset or with a new model."""
    return json_response({"message": f"Papers learnt from: {desk.learn_again():,}"})


@router.delete("/learning")
def reset(desk: TheDesk) -> Response:
    """Forget what was learnt. The decisions stay."""
    desk.forget()
    return json_response({"message": "What was learnt is forgotten. The decisions stay."})
