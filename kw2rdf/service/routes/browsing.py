"""The store by subject, and each paper and concept as a page or as RDF."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from kw2rdf.annotation import Concept
from kw2rdf.export.triples import with_descriptions
from kw2rdf.namespaces import DCTERMS
from kw2rdf.rdf import terms
from kw2rdf.rdf.descriptions import describe_concept
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.local import base_of
from kw2rdf.rdf.syntax import write_triples
from kw2rdf.review.marking import marked
from kw2rdf.review.overview import PaperSummary, by_year
from kw2rdf.review.public import public_paper, public_statements
from kw2rdf.service.permissions import open_to_all, sees_private
from kw2rdf.service.responses import page, preferred
from kw2rdf.service.state import Service, TheDesk, TheService

router = APIRouter(tags=["The store"])

PAGE_SIZE = 25
_OFFERED = {"text/html": "html"} | {MEDIA_TYPES[name]: name for name in RDF_FORMATS}

PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**9, include_in_schema=False)]
Format = Annotated[str, Query(description=f"One of {', '.join(_OFFERED.values())}. The Accept header can choose too.")]


def paged(papers: Sequence[PaperSummary], number: int) -> dict[str, Any]:
    end = number * PAGE_SIZE
    return {"number": number, "summaries": papers[end - PAGE_SIZE : end], "has_next": len(papers) > end}


@router.get("/subjects", include_in_schema=False)
@open_to_all
def subjects(request: Request, service: TheService, q: str = "", number: PageNumber = 1) -> Response:
    overview, q = service.overview(), q.strip()
    counted = overview.named(q) if q else overview.narrower()
    return page(request, "subjects.html", q=q, **_listing(overview.papers(), counted, number))


@router.get("/concept")
@open_to_all
def show_a_concept(
    request: Request,
    service: TheService,
    iri: Annotated[str, Query(description="The concept's IRI.")],
    format: Format = "",
    number: PageNumber = 1,
) -> Response:
    """A concept with its papers, as a page or as RDF."""
    concept = _concept(service, iri)
    if concept is None:
        raise HTTPException(404, f"{iri} is neither in the store nor in the vocabulary; find it under /subjects.")
    overview = service.overview()
    summaries = overview.papers(concept.iri)
    if (format := _format(request, format)) != "html":
        papers = [summary.iri for summary in summaries if concept.iri in summary.subjects]
        links = [(terms.iri(paper), DCTERMS.subject, terms.iri(concept.iri)) for paper in papers]
        described = list(with_descriptions(service.required_desk().store, links, [terms.iri(concept.iri)]))
        return _rdf(described or terms.from_lines(describe_concept(concept)), format)
    return page(
        request,
        "concept.html",
        concept=concept,
        trail=_trail(service, concept),
        broader=[parent for iri in concept.broader if (parent := _concept(service, iri))],
        **_listing(summaries, overview.narrower(concept.iri), number),
    )


@router.get("/paper")
@open_to_all
def show_a_paper(
    request: Request,
    service: TheService,
    desk: TheDesk,
    iri: Annotated[str, Query(description="The paper's IRI.")],
    format: Format = "",
) -> Response:
    """A paper with its subjects, as the page on which it is reviewed or as RDF."""
    paper = desk.paper(iri)
    if (format := _format(request, format)) != "html":
        statements = desk.store.statements(iri)
        shown = statements if sees_private(request) else public_statements(statements)
        return _rdf(with_descriptions(desk.store, shown), format)
    if not sees_private(request):
        return page(request, "public_paper.html", paper=public_paper(paper))
    passages = []
    if kept := desk.store.kept(iri):
        paper = replace(paper, authors=kept.document.authors or paper.authors)  # triples have no order
        passages = marked(kept.document, paper.headings, kept.language)
    return page(request, "paper.html", stored=True, paper=paper, passages=passages)


def _concept(service: Service, iri: str) -> Concept | None:
    return service.overview().concept(iri) or service.annotator.vocabulary.get(iri)


def _trail(service: Service, concept: Concept) -> list[Concept]:
    """One way down to the concept. A hierarchy can have cycles."""
    trail = {concept.iri: concept}
    while concept.broader and (parent := _concept(service, concept.broader[0])) and parent.iri not in trail:
        trail[parent.iri] = concept = parent
    return [*trail.values()][:0:-1]


def _listing(summaries: list[PaperSummary], counted: list[tuple[Concept, int]], number: int) -> dict[str, Any]:
    return {
        "total": len(summaries),
        "page": paged(summaries, number),
        "years": by_year(summaries),
        "concepts": [pair for pair in counted if base_of(pair[0].iri) is None],
        "keywords": [pair for pair in counted if base_of(pair[0].iri) is not None],
    }


def _format(request: Request, asked: str) -> str:
    format = asked or _OFFERED.get(preferred(request.headers.get("accept", ""), _OFFERED) or "", "")
    if format not in _OFFERED.values():
        raise HTTPException(406, f"This is to be had as {', '.join(_OFFERED)}; accept one of them.")
    return format


def _rdf(triples: Iterable[terms.Triple], format: str) -> Response:
    file = io.BytesIO()
    write_triples(triples, file, format)
    return Response(file.getvalue(), headers={"vary": "accept"}, media_type=MEDIA_TYPES[format])
