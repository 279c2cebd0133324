"""Which routes need the token. Each does, unless it is marked `open_to_all`."""

from collections.abc import Callable
from typing import TypeVar

from fastapi import Request

from kw2rdf.service.state import service_of

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])

OPEN_ENDPOINTS: set[Callable[..., object]] = set()


def open_to_all(endpoint: Endpoint) -> Endpoint:
    """Mark a route that changes nothing, and that shows private things only where `sees_private` holds."""
    OPEN_ENDPOINTS.add(endpoint)
    return endpoint


def sees_private(request: Request) -> bool:
    """Whether the answer may hold papers' text, reviewers' names and decisions."""
    return service_of(request).access.may_read(request)


async def check_permission(request: Request) -> None:
    """It runs before every route."""
    access = service_of(request).access
    if request.scope["endpoint"] in OPEN_ENDPOINTS:
        return
    if request.method in ("GET", "HEAD"):
        access.check_read(request)
    else:
        access.check_write(request)
