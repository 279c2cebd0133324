"""The state of the library."""

from fastapi import APIRouter, Request, Response

from kw2rdf.retrieval.report import report
from kw2rdf.service.responses import json_response, page, preferred
from kw2rdf.service.state import TheDesk

router = APIRouter(tags=["The store"])

_MOST_LISTED = 12


@router.get("/report")
def report_on_the_library(request: Request, desk: TheDesk) -> Response:
    """What lacks subjects, how far review has come, and what is accepted. A page, or JSON by the Accept header."""
    found = report(desk.store, _MOST_LISTED)
    if preferred(request.headers.get("accept", ""), "text/html", "application/json") == "application/json":
        return json_response(found, headers={"vary": "accept"})
    titles = {thesaurus.scheme: thesaurus.title for thesaurus in desk.annotator.vocabulary.thesauri}
    return page(request, "report.html", report=found, titles=titles)
