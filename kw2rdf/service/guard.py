"""Who may reach the service, who may write or see what is private, and how much a request may hold."""

import base64
import binascii
import hmac
import ipaddress
import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'"
CHALLENGE = {"www-authenticate": "Bearer"}
_SAFETY_HEADERS = {
    b"cache-control": b"private, no-cache",  # a proxy must not hand one client's answer to another
    b"content-security-policy": f"{CONTENT_POLICY}; frame-ancestors 'none'".encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
}
# Their clients run in other sites' pages, and they tell nothing about the store's papers.
_OPEN_TO_OTHER_SITES = ("/reconcile", "/v1")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True, slots=True)
class Access:
    """The rules of one server."""

    public: bool = False  # whether other machines can reach it, directly or through a proxy
    token: str = ""
    megabytes: float = 50  # of one request
    query_seconds: float = 30

    @property
    def most_bytes(self) -> int:
        return int(self.megabytes * 1e6)

    @property
    def too_large(self) -> str:
        return f"The request is past the limit of {self.megabytes:g} MB; raise `Access.megabytes`."

    @property
    def session(self) -> str:
        """The cookie of a browser that has shown the token. A new token ends every session."""
        return hmac.new(self.token.encode(), b"session", "sha256").hexdigest()

    def is_token(self, given: bytes) -> bool:
        return bool(self.token) and hmac.compare_digest(given, self.token.encode())

    def is_signed_in(self, request: HTTPConnection) -> bool:
        cookie = request.cookies.get(session_cookie_name(request), "").encode(errors="replace")
        has_session = bool(self.token) and hmac.compare_digest(cookie, self.session.encode())
        return has_session or self.is_token(_given_token(request.headers))

    def may_read(self, request: HTTPConnection) -> bool:
        """Whether the request may see what is private."""
        return not self.public or self.is_signed_in(request)

    def check_read(self, request: HTTPConnection) -> None:
        if not self.may_read(request):
            raise self._refusal()

    def check_write(self, request: HTTPConnection) -> None:
        check_origin(request)
        if (self.public or self.token) and not self.is_signed_in(request):
            raise self._refusal()

    def _refusal(self) -> HTTPException:
        if not self.token:
            return HTTPException(
                403, "This server is public and has no token, so nobody may do this; give it a `token`."
            )
        return HTTPException(401, "This needs the server's token; send it as 'Authorization: Bearer TOKEN'.", CHALLENGE)


def session_cookie_name(request: HTTPConnection) -> str:
    """Servers on one host share their cookies, whatever their ports."""
    return "session-" + re.sub(r"\W", "-", request.headers.get("host", ""), flags=re.ASCII)


def check_origin(request: HTTPConnection) -> None:
    """Browsers say where a request comes from, and a page cannot make them lie. Other clients say nothing."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        is_foreign = headers["sec-fetch-site"] not in ("same-origin", "none")
    else:
        is_foreign = "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
    if is_foreign:
        raise HTTPException(403, "Another site's page may not write here; use this server's own pages.")


def _given_token(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return credentials.strip().encode("latin-1")
    try:  # Annif's clients cannot send a header, but they can have a password in their URL
        return base64.b64decode(credentials.encode("latin-1")).partition(b":")[2]
    except binascii.Error:
        return b""


class Guard:
    """ASGI middleware for the rules that hold on every path."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._open_app = CORSMiddleware(app, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                message["headers"] = [*message["headers"], *(h for h in _SAFETY_HEADERS.items() if h[0] not in own)]
            await send(message)

        headers = dict(scope["headers"])
        app = self._open_app if b"origin" in headers and scope["path"].startswith(_OPEN_TO_OTHER_SITES) else self._app
        # Another site can point its own name at 127.0.0.1, and its pages would then count as ours.
        is_proxied = b"forwarded" in headers or b"x-forwarded-for" in headers
        if not self._access.public and (is_proxied or not _names_loopback(headers.get(b"host", b""))):
            app = PlainTextResponse("This server answers only as localhost, since it was not started as public.", 421)
        return await app(scope, self._limited(receive, int(headers.get(b"content-length", 0))), send_safely)

    def _limited(self, receive: Receive, stated_size: int) -> Receive:
        """A chunked body does not state its size."""
        size = 0

        async def counted() -> Message:
            nonlocal size
            if stated_size <= self._access.most_bytes:
                message = await receive()
                if (size := size + len(message.get("body", b""))) <= self._access.most_bytes:
                    return message
            raise HTTPException(413, self._access.too_large)

        return counted


@lru_cache(maxsize=8)
def _names_loopback(host: bytes) -> bool:
    try:
        return is_loopback(urlsplit("//" + host.decode()).hostname or "")
    except ValueError:
        return False
