"""The queue, and the lists by which a reviewer returns to a paper."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from kw2rdf.review.desk import Desk
from kw2rdf.service.paging import Pager, ThePager
from kw2rdf.service.responses import json_response, link, page
from kw2rdf.service.reviewers import remember_browser, reviewer_of
from kw2rdf.service.state import TheDesk, service_of
from kw2rdf.stores.index import PaperFilter
from kw2rdf.stores.index.browsing import Order, State

router = APIRouter(prefix="/review", include_in_schema=False)

_MOST_CHOICES = 200
Choice = Annotated[str, Query(max_length=2000, include_in_schema=False)]
Year = Annotated[Annotated[int, Field(ge=1, le=9999)] | Literal[""], Query(include_in_schema=False)]


async def _chosen(subject: Choice = "", year: Year = "", language: Choice = "", source: Choice = "") -> dict[str, Any]:
    given = {"subject": subject.strip(), "year": year, "language": language, "source": source}
    return {name: value for name, value in given.items() if value}


Chosen = Annotated[dict[str, Any], Depends(_chosen)]  # the queue's filters, which each paper's page hands on


@router.get("")
def queue(request: Request, desk: TheDesk, chosen: Chosen, pager: ThePager, exhausted: bool = False) -> Response:
    wanted = _filter(desk, chosen, "waiting")
    values = _listing(request, desk, pager, wanted, "certainty")
    return page(
        request, "review/queue.html", title="Review queue", part="Queue", chosen=chosen, exhausted=exhausted, **values
    )


@router.get("/done")
def reviewed(request: Request, desk: TheDesk, chosen: Chosen, pager: ThePager) -> Response:
    values = _listing(request, desk, pager, _filter(desk, chosen, "reviewed"), "decided")
    return page(request, "review/queue.html", title="Reviewed papers", part="Reviewed", chosen=chosen, **values)


@router.get("/bare")
def without_subjects(request: Request, desk: TheDesk, chosen: Chosen, pager: ThePager) -> Response:
    values = _listing(request, desk, pager, _filter(desk, chosen, "without_subjects"), "newest")
    title = "Papers without subjects"
    return page(request, "review/queue.html", title=title, part="Without subjects", chosen=chosen, **values)


@router.get("/next")
def next_paper(request: Request, desk: TheDesk, chosen: Chosen, after: str = "") -> Response:
    assignments, reviewer, wanted = (
        service_of(request).assignments,
        reviewer_of(request),
        _filter(desk, chosen, "waiting"),
    )
    if any(paper.undecided for paper in desk.papers.get([after])):
        assignments.skip(after, reviewer)
    paper = assignments.next(
        reviewer, lambda limit: [one.iri for one in desk.papers.papers(wanted, "certainty", 0, limit)[1]]
    )
    target = link("/paper", iri=paper, **chosen) if paper else link("/review", exhausted="yes", **chosen)
    response = RedirectResponse(target, 303, {"cache-control": "no-store"})
    remember_browser(request, response)
    return response


@router.get("/skipped")
def skipped(request: Request, desk: TheDesk, pager: ThePager) -> Response:
    assignments, reviewer = service_of(request).assignments, reviewer_of(request)
    iris = assignments.skipped(reviewer)
    found = {paper.iri: paper for paper in desk.papers.get(iris) if paper.undecided}
    assignments.unskip(set(iris) - found.keys(), reviewer)
    waiting = [found[iri] for iri in iris if iri in found]
    return page(
        request, "review/skipped.html", page=pager.page(lambda at, size: (len(waiting), waiting[at : at + size]))
    )


@router.delete("/skipped")
def unskip(request: Request) -> Response:
    assignments, reviewer = service_of(request).assignments, reviewer_of(request)
    assignments.unskip(assignments.skipped(reviewer), reviewer)
    return json_response({"message": "They are back in your queue."}, headers={"location": "/review"})


@router.get("/history")
def history(request: Request, desk: TheDesk, pager: ThePager, paper: str = "") -> Response:
    shown = None if paper else pager.page(partial(desk.papers.papers, PaperFilter(state="begun"), "decided"))
    papers = shown.items if shown else [desk.paper(paper)]
    histories = [(one, desk.store.history(one.iri)) for one in papers]
    title = "History of a paper" if paper else "Recent decisions"
    return page(request, "review/history.html", title=title, page=shown, histories=histories, label_of=desk.label_of)


def _filter(desk: Desk, chosen: dict[str, Any], state: State) -> PaperFilter:
    wanted = PaperFilter(
        year=chosen.get("year"), language=chosen.get("language", ""), source=chosen.get("source", ""), state=state
    )
    if (subject := chosen.get("subject", "")) and not desk.papers.concept(subject):
        subject = next((concept.iri for concept, _ in desk.papers.named(subject, 1)), subject)
    return replace(wanted, concept=subject)


def _listing(request: Request, desk: Desk, pager: Pager, wanted: PaperFilter, order: Order) -> dict[str, Any]:
    index, assignments, reviewer = desk.papers, service_of(request).assignments, reviewer_of(request)
    facets = {"language": index.languages(), "source": index.sources(_MOST_CHOICES)}
    return {
        "page": pager.page(partial(index.papers, wanted, order)),
        "totals": index.totals(),
        "concept": index.concept(wanted.concept) if wanted.concept else None,
        "facets": {name: sorted(value for value, _ in counts) for name, counts in facets.items()},
        "held": assignments.held_by_others(reviewer),
        "skipped": set(assignments.skipped(reviewer)),
    }
