"""Making and undoing decisions."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from kw2rdf.review.desk import Desk
from kw2rdf.review.requests import DecisionRequest
from kw2rdf.service.forms import Line
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.responses import json_response
from kw2rdf.service.state import TheDesk, TheService
from kw2rdf.stores.history import Change
from kw2rdf.stores.index import AnnotatedPaper, Verdict

router = APIRouter(tags=["Reviewing"])

_MOST_AT_ONCE = 10_000
Paper = Annotated[str, Query(description="The paper's IRI, or any other of its identifiers.")]
ReviewerName = Annotated[Line, Field(description="The reviewer's name.")]


class Target(BaseModel):
    paper: str = Field(max_length=10_000, description="The paper's IRI, or any other of its identifiers.")
    subject: Line = Field(description="A concept's IRI or label, or a keyword.")
    seen: str | None = Field(
        None,
        description="The `time` of the decision that the reviewer saw, or an empty text for none. "
        "If another stands by now, the answer is 409.",
    )
    as_keyword: bool = Field(False, description="Take the subject as a keyword, even if it is a concept's label.")


class Judgement(Target):
    verdict: Verdict = Field(description="Either accepted or rejected.")
    reviewer: ReviewerName


class Withdrawal(Target):
    reviewer: Line | None = Field(None, description="The reviewer's name.")


class BatchItem(Target):
    verdict: Verdict | None


class DecisionBatch(BaseModel):
    reviewer: ReviewerName
    decisions: list[BatchItem] = Field(
        max_length=_MOST_AT_ONCE, description="Objects as for one decision. A `verdict` of null withdraws one."
    )


class Undo(BaseModel):
    reviewer: ReviewerName
    papers: list[str] = Field(max_length=_MOST_AT_ONCE, description="The IRIs of the papers to look at.")
    subject: str = Field("", description="Look only at this subject of theirs: a concept's IRI, or a keyword.")


@router.get("/decisions")
def list_subjects(desk: TheDesk, paper: Paper) -> Response:
    """A paper's subjects, each with its score and its decision."""
    return json_response(_as_json(desk.paper(paper)))


@router.get("/decisions/history")
def show_the_history(desk: TheDesk, paper: Paper) -> Response:
    """Every change to a paper's subjects, oldest first, with its reviewer and time."""
    return json_response({"changes": desk.store.history(desk.paper(paper).iri)})


@router.post("/decisions")
async def decide(judgement: Judgement, service: TheService) -> Response:
    """Accept or reject a subject, or add one by accepting it. The answer comes once the decision is on disk."""
    (result,) = await service.decisions.submit([DecisionRequest(**judgement.model_dump())])
    return json_response(_as_json(result.checked()))


@router.delete("/decisions")
async def withdraw(withdrawal: Withdrawal, service: TheService) -> Response:
    """Make a subject undecided again, and take back what was learnt from its decision."""
    (result,) = await service.decisions.submit(
        [DecisionRequest(**withdrawal.model_dump(exclude_none=True), verdict=None)]
    )
    return json_response(_as_json(result.checked()))


@router.post("/decisions/batch")
async def decide_several(batch: DecisionBatch, service: TheService, desk: TheDesk) -> Response:
    """Make several decisions as one action. Those that cannot be made are named under `refused`."""
    requests = [DecisionRequest(**item.model_dump(), reviewer=batch.reviewer) for item in batch.decisions]
    results = await service.decisions.submit(requests)
    papers = {result.paper.iri: result.paper for result in results if result.paper}
    changes = [result.change for result in results if result.change]
    refused = [for_visitors(str(result.error)) for result in results if result.error]
    return _changed(desk, [*papers.values()], changes, refused)


@router.post("/decisions/undo")
def undo_my_last_action(undo: Undo, desk: TheDesk) -> Response:
    """Take back this reviewer's last action on these papers. What it had replaced holds again."""
    changes = desk.undo_last(undo.reviewer, undo.papers, undo.subject)
    return _changed(desk, list(desk.papers.get([*{change.paper for change in changes}])), changes)


def _changed(
    desk: Desk, papers: Sequence[AnnotatedPaper], changes: Iterable[Change], refused: Sequence[str] = ()
) -> Response:
    times = {(paper.iri, one.key): one.decision.time for paper in papers for one in paper.headings if one.decision}
    changed = [
        {"paper": one.paper, "subject": key, "label": desk.label_of(one), "time": times.get((one.paper, key), "")}
        for one in changes
        for key in [one.concept or one.keyword]
    ]
    return json_response({"papers": list(map(_as_json, papers)), "changed": changed, "refused": refused})


def _as_json(paper: AnnotatedPaper) -> dict[str, Any]:
    subjects = [
        {"subject": one.key, "label": one.label, "score": one.score, "decision": one.decision} for one in paper.headings
    ]
    return {"paper": paper.iri, "subjects": subjects}
