"""Telling browsers apart, so that each reviewer is handed other papers. It grants no rights."""

import secrets
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import Response

from kw2rdf.review.assignments import Reviewer

_YEAR = 365 * 24 * 3600


def reviewer_of(request: Request) -> Reviewer:
    """The name is the one that the page has put in a cookie."""
    browser = request.cookies.get("browser") or request.scope.setdefault("new_browser", secrets.token_hex(12))
    return Reviewer(browser[:100], unquote(request.cookies.get("reviewer", ""))[:200])


def remember_browser(request: Request, response: Response) -> None:
    if browser := request.scope.get("new_browser"):
        response.set_cookie("browser", browser, _YEAR, httponly=True, samesite="lax")
