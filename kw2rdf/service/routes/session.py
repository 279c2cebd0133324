"""Signing in. A browser cannot add a header when it follows a link, so it trades the token for a cookie."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from kw2rdf.service.guard import check_origin, session_cookie_name
from kw2rdf.service.permissions import open_to_all
from kw2rdf.service.state import TheService

router = APIRouter(include_in_schema=False)

_SECONDS = 30 * 24 * 3600


class Credentials(BaseModel):
    token: str


@router.post("/session")
@open_to_all
async def sign_in(request: Request, credentials: Credentials, service: TheService) -> Response:
    check_origin(request)
    if not service.access.is_token(credentials.token.strip().encode(errors="replace")):
        raise HTTPException(401, "That is not this server's token.")
    response = Response(status_code=204)
    over_tls = request.headers.get("origin", "").startswith("https:")  # the proxy in front has the TLS
    name, value = session_cookie_name(request), service.access.session
    response.set_cookie(name, value, _SECONDS, secure=over_tls, httponly=True, samesite="lax")
    return response


@router.delete("/session")
@open_to_all
async def sign_out(request: Request) -> Response:
    response = Response(status_code=204)
    response.delete_cookie(session_cookie_name(request))
    return response
