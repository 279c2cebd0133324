"""The SPARQL 1.1 protocol, for queries only, and its page."""

from collections import defaultdict
from typing import Any

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from kw2rdf.errors import QueryError
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.terms import Iri, Term
from kw2rdf.retrieval.queries import ready_made
from kw2rdf.review.desk import Desk
from kw2rdf.review.public import public_paper
from kw2rdf.service.forms import content_type, documented_form, documented_query, text_fields, whole_body
from kw2rdf.service.guard import CHALLENGE
from kw2rdf.service.permissions import open_to_all, sees_private
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.responses import attachment, link, page, preferred, status_of, wants_page
from kw2rdf.service.state import Service, TheService
from kw2rdf.stores import Answer, QueryTimeoutError, Rows, Triples
from kw2rdf.stores.index import PaperFilter
from kw2rdf.stores.sparql.answers import serialize_answer
from kw2rdf.stores.sparql.query_text import bind

router = APIRouter(tags=["SPARQL"])

_ROWS_SHOWN = 500
_FIRST_QUERY = "top-subjects"
_RESULT_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
_GRAPH_TYPES = {name: MEDIA_TYPES[name] for name in RDF_FORMATS}
_LOOSE_TYPES = {"application/json": "json", "application/xml": "xml"}  # what some clients ask for

Parameters = defaultdict[str, list[str]]


class QueryForm(BaseModel):
    query: str = Field(description="The query. It may also be the body, as application/sparql-query.")
    default_graph_uri: str = Field("", alias="default-graph-uri", description="A graph to query; may be repeated.")
    named_graph_uri: str = Field("", alias="named-graph-uri", description="A graph for GRAPH; may be repeated.")
    format: str = Field("", description="In place of an Accept header: json, xml, csv, tsv, or an RDF format.")


@router.get("/sparql", summary="Query by URL", openapi_extra=documented_query(QueryForm))
@router.post("/sparql", openapi_extra=documented_form(QueryForm))
@open_to_all
async def query(request: Request, service: TheService) -> Response:
    """Run the parameter `query` over all graphs as one. Updates and SERVICE are refused, and FROM only picks graphs."""
    service.required_desk()
    if "authorization" in request.headers:  # or a mistyped token would pass the open part off as the whole store
        service.access.check_read(request)
    given: Parameters = defaultdict(list)
    for name, value in await text_fields(request):
        given[name].append(value)
    if given["update"] or content_type(request) == "application/sparql-update":
        raise HTTPException(403, "This endpoint only reads.")
    if content_type(request) == "application/sparql-query":
        given["query"].append((await whole_body(request, "the query")).text())
    if wants_page(request) and not given["format"]:
        return await to_thread.run_sync(_page, request, service, given, limiter=service.query_slots)
    return await to_thread.run_sync(_results, request, service, given, limiter=service.query_slots)


def _answer(request: Request, service: Service, given: Parameters) -> Answer:
    if len(given["query"]) != 1:
        raise QueryError("give exactly one query, in the URL, in a form, or as application/sparql-query")
    seconds = service.access.query_seconds
    assert service.public_copy
    store = service.required_desk().store if sees_private(request) else service.public_copy.current()
    try:
        return store.query(
            given["query"][0],
            default_graphs=list(filter(None, given["default-graph-uri"])),
            named_graphs=list(filter(None, given["named-graph-uri"])),
            timeout=seconds,
        )
    except QueryTimeoutError as error:
        limit = f"the query is past the limit of {seconds:g} s; narrow it, or raise `query_seconds`"
        raise QueryTimeoutError(limit) from error


def _results(request: Request, service: Service, given: Parameters) -> Response:
    accept = request.headers.get("accept", "")
    answer = _answer(request, service, given)
    types = _GRAPH_TYPES if isinstance(answer, Triples) else _RESULT_TYPES
    offered = {media_type: name for name, media_type in types.items()}
    offered |= {media_type: name for media_type, name in _LOOSE_TYPES.items() if name in types}
    # Clients add a `format` of their own to please other servers, so an unknown one is no error.
    name = next(filter(types.__contains__, given["format"]), None) or offered.get(preferred(accept, *offered) or "")
    if name is None:
        raise HTTPException(406, f"This answer is to be had as {', '.join(types.values())}; accept one of them.")
    headers = {"vary": "accept"} | (attachment(f"answer.{name}") if "text/html" in accept else {})
    if service.access.token and not sees_private(request):
        headers |= CHALLENGE  # says that the token would give a fuller answer (RFC 9110, section 11.6.1)
    return Response(serialize_answer(answer, types[name]), headers=headers, media_type=types[name])


def _page(request: Request, service: Service, given: Parameters) -> Response:
    values: dict[str, Any] = {"ready_made": ready_made().values()}
    if not given["query"]:
        return page(request, "sparql.html", query=_example(service, *given["ready"][:1]), **values)
    values["query"] = given["query"][0]
    try:
        answer = _answer(request, service, given)
    except QueryError as error:
        return page(request, "sparql.html", status_of(error), error=for_visitors(str(error)), **values)
    return page(request, "sparql.html", **values, **_table(answer, service.required_desk()))


def _example(service: Service, name: str = _FIRST_QUERY) -> str:
    """A ready-made query, with values from this store for its parameters, so that it runs as it stands."""
    if name not in ready_made():
        raise HTTPException(404, f"There is no ready-made query {name!r}; choose from {', '.join(ready_made())}.")
    examples: dict[str, Term | str] = {}
    for summary in service.required_desk().papers.papers(PaperFilter(), "newest", 0, 1)[1]:
        paper = public_paper(service.required_desk().paper(summary.iri))
        examples = {"paper": Iri(summary.iri), "author": "".join(paper.authors[:1])}
        if concepts := [heading for heading in paper.headings if heading.concept]:
            examples["concept"] = Iri(max(concepts, key=lambda heading: heading.is_controlled).key)
    ready = ready_made()[name]
    return bind(ready.text, {name: value for name, value in examples.items() if name in ready.parameters})


def _table(answer: Answer, desk: Desk) -> dict[str, Any]:
    def cell(term: Term | None) -> tuple[str, str]:
        if not isinstance(term, Iri):
            return term.value if term else "", ""
        path = "/paper" if term.value in desk.papers else "/concept" if desk.papers.concept(term.value) else ""
        return term.value, link(path, iri=term.value) if path else ""

    if isinstance(answer, Rows):
        rows = [[cell(row.get(name)) for name in answer.variables] for row in answer[:_ROWS_SHOWN]]
        return {"header": answer.variables or ("",), "rows": rows, "total": len(answer), "download": "csv"}
    if isinstance(answer, Triples):
        rows = [list(map(cell, triple)) for triple in answer[:_ROWS_SHOWN]]
        return {"header": ("subject", "predicate", "object"), "rows": rows, "total": len(answer), "download": "turtle"}
    return {"header": ("answer",), "rows": [[("yes" if answer else "no", "")]], "total": 1, "download": "json"}
