"""Pages, downloads and errors."""

from collections.abc import Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import mimeparse
import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from jinja2 import Environment, PackageLoader
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from kw2rdf.annotation import Concept
from kw2rdf.errors import Kw2rdfError, LimitError, QueryError, ReadError, UsageError
from kw2rdf.rdf.local import base_of
from kw2rdf.review.requests import NotInStoreError, StaleError
from kw2rdf.service.permissions import sees_private
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.reviewers import remember_browser
from kw2rdf.service.state import service_of
from kw2rdf.stores import QueryTimeoutError

FORMAT_NAMES = {"turtle": "Turtle", "jsonld": "JSON-LD", "rdfxml": "RDF/XML", "nt": "N-Triples"}
# The first kind that fits. Any other failure is that of a store, a model or another service.
_STATUSES = (
    (LimitError, 413),
    (QueryTimeoutError, 503),
    (NotInStoreError, 404),
    (StaleError, 409),
    ((QueryError, ReadError, UsageError), 400),
)


@lru_cache(maxsize=4096)  # a list of subjects has hundreds, and most recur
def link(path: str, **parameters: object) -> str:
    return f"{path}?{urlencode(parameters)}" if parameters else path


def is_keyword(name: str) -> bool:
    """The index names a keyword by its local concept, or if it has none by its literal."""
    return name.startswith('"') or base_of(name) is not None


_templates = Environment(loader=PackageLoader(__package__, "pages/templates"), autoescape=True, auto_reload=False)
_templates.globals["link"] = link
_templates.filters["number"] = "{:,}".format
_templates.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
_templates.tests["keyword"] = is_keyword
_templates.tests["web_address"] = lambda iri: iri.startswith(("http://", "https://"))


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    service = service_of(request)
    asked = request.query_params.get("lang", request.cookies.get("language"))
    vocabulary = service.annotator.vocabulary
    languages = vocabulary.languages
    language = asked if asked in languages else ""
    labels = vocabulary.in_language(language)

    def label(concept: Concept) -> str:
        shown = labels.get(concept.iri) if language else None
        return shown.label if shown and shown.iri == concept.iri else concept.label

    html = _templates.get_template(template).render(
        has_store=service.desk is not None,
        access=service.access,
        signed_in=service.access.is_signed_in(request),
        private=sees_private(request),
        vocabulary=labels,
        languages=languages,
        language=language,
        label=label,
        **values,
    )
    # Back must not show a paper as it was before its decisions, nor ask to send a form again.
    caching = {"cache-control": "no-store"} if request.method == "GET" else {}
    response = HTMLResponse(html.encode(errors="replace"), status, {"vary": "accept"} | caching)
    remember_browser(request, response)
    return response


@lru_cache(maxsize=64)
def preferred(accept: str, *offered: str) -> str | None:
    """The offered media type that the client likes best; of equals, the one it names, and then the first."""
    try:
        return mimeparse.best_match(offered[::-1], accept.lower() or "*/*") or None
    except mimeparse.MimeTypeParseException:
        return None


def wants_page(request: Request) -> bool:
    return preferred(request.headers.get("accept", ""), "application/json", "text/html") == "text/html"


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content), status, headers, "application/json")


def attachment(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}


def status_of(error: Kw2rdfError) -> int:
    return next((status for kinds, status in _STATUSES if isinstance(error, kinds)), 503)


async def explain(request: Request, error: Exception) -> Response:
    """An error as a page for a browser, and as problem+json (RFC 9457) for other clients."""
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError | ValidationError):
        status, detail = 400, "; ".join(map(_described, error.errors()[:5]))
    else:
        status, detail = status_of(error) if isinstance(error, Kw2rdfError) else 503, str(error)
    title, detail = HTTPStatus(status).phrase, for_visitors(detail).encode(errors="replace").decode()
    if wants_page(request) and request.headers.get("sec-fetch-dest", "document") == "document":
        return page(request, "problem.html", status, title=title, detail=detail, needs_token=status == 401)
    if status == 413 and request.url.path.startswith("/v1"):  # as Annif's description has it
        return PlainTextResponse(detail, status)
    return problem(status, detail, headers)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object) -> Response:
    content = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    return Response(orjson.dumps(content), status, headers, "application/problem+json")


def _described(fault: Mapping[str, Any]) -> str:
    return f"{'.'.join(map(str, fault['loc'])) or 'the request'}: {fault['msg']}"
