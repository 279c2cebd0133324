"""The store by subject and by search, and each concept as a page or as RDF."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from kw2rdf.annotation import Concept
from kw2rdf.export.triples import with_descriptions
from kw2rdf.namespaces import DCTERMS
from kw2rdf.rdf import terms
from kw2rdf.rdf.descriptions import describe_concept
from kw2rdf.review.desk import Desk
from kw2rdf.service.paging import ListPage, Pager, ThePager
from kw2rdf.service.permissions import open_to_all, sees_private
from kw2rdf.service.representations import Format, chosen_format, rdf_response
from kw2rdf.service.responses import is_keyword, page
from kw2rdf.service.state import TheDesk
from kw2rdf.stores.index import PaperFilter
from kw2rdf.stores.paging import all_rows

router = APIRouter(tags=["The store"])

_MOST_SUBJECTS, _LONG_LIST = 100, 3000
_MOST_FOUND = 400
_PAPERS_ON = "SELECT DISTINCT ?paper { ?paper dcterms:subject $concept }"
Words = Annotated[str, Query(max_length=1000)]


@router.get("/subjects", include_in_schema=False)
@open_to_all
def subjects(request: Request, desk: TheDesk, pager: ThePager, q: Words = "") -> Response:
    if q.strip():
        return search(request, desk, pager, q)
    return page(request, "subjects.html", **_branch(request, desk, None, pager))


@router.get("/search", include_in_schema=False)
@open_to_all
def search(request: Request, desk: TheDesk, pager: ThePager, q: Words = "") -> Response:
    if not (q := q.strip()):
        return page(request, "search.html")
    counted, subject = desk.papers.named(q, _MOST_FOUND), None
    papers: ListPage[Any] = pager.page(partial(desk.papers.papers, PaperFilter(words=q), "newest"))
    if not papers.total and (known := [*desk.find([q]).values()]):
        papers = pager.page(lambda *_: (1, known))
    elif not papers.total and counted:
        subject = counted[0][0]
        papers = pager.page(partial(desk.papers.papers, PaperFilter(concept=subject.iri), "newest"))
    return page(request, "search.html", q=q, page=papers, counted=counted, subject=subject)


@router.get("/concept")
@open_to_all
def show_a_concept(
    request: Request,
    desk: TheDesk,
    pager: ThePager,
    iri: Annotated[str, Query(description="The concept's IRI.")],
    format: Format = "",
) -> Response:
    """A concept with its papers, as a page or as RDF."""
    concept = desk.concept(iri)
    if concept is None:
        raise HTTPException(404, f"{iri} is neither in the store nor in the vocabulary; search for it by name.")
    if (format := chosen_format(request, format)) != "html":
        if not terms.is_iri(concept.iri):
            raise HTTPException(406, "This keyword has no IRI, and so no RDF; ask for its page.")
        rows = all_rows(desk.store, _PAPERS_ON, {"concept": terms.Iri(concept.iri)}, "kw2rdf")
        links = sorted((terms.write_term(row["paper"]), DCTERMS.subject, terms.iri(concept.iri)) for row in rows)
        described = list(with_descriptions(desk.store, links, [terms.iri(concept.iri)]))
        return rdf_response(described or terms.from_lines(describe_concept(concept)), format)
    return page(
        request,
        "subjects.html",
        concept=concept,
        trail=_trail(desk, concept),
        broader=list(filter(None, map(desk.concept, concept.broader))),
        undecided=desk.papers.undecided_uses(concept.iri, 0, 0)[0] if sees_private(request) else 0,
        blocked=concept.iri in desk.blocked and sees_private(request),
        **_branch(request, desk, concept.iri, pager),
    )


def _trail(desk: Desk, concept: Concept) -> list[Concept]:
    """One way down to the concept. A hierarchy can have cycles."""
    trail = {concept.iri: concept}
    while concept.broader and (parent := desk.concept(concept.broader[0])) and parent.iri not in trail:
        trail[parent.iri] = concept = parent
    return [*trail.values()][:0:-1]


def _branch(request: Request, desk: Desk, concept: str | None, pager: Pager) -> dict[str, Any]:
    is_long = request.query_params.get("list") == "long"
    limit = _LONG_LIST if is_long else _MOST_SUBJECTS
    counted = desk.papers.narrower(concept, limit)
    return {
        "is_long": is_long,
        "has_more": len(counted) == limit,
        "longer": request.url.include_query_params(list="long").query,
        "page": pager.page(partial(desk.papers.papers, PaperFilter(concept=concept or ""), "newest")),
        "years": desk.papers.by_year(concept),
        "concepts": [pair for pair in counted if not is_keyword(pair[0].iri)],
        "keywords": [pair for pair in counted if is_keyword(pair[0].iri)],
    }
