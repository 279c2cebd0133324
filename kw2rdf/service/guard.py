"""Who may reach the service, who may write, and how much a request may hold."""

import base64
import binascii
import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'"
_SAFETY_HEADERS = {
    "content-security-policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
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

    def check_write(self, headers: Headers) -> None:
        if _is_from_another_site(headers):
            raise HTTPException(403, "Another site's page may not write here; use this server's own pages.")
        if self.public and not self.token:
            raise HTTPException(403, "This server is public and has no token, so it only reads; start it with `token`.")
        if self.token and not secrets.compare_digest(_given_token(headers), self.token.encode()):
            remedy = "Writing needs the server's token; send it as 'Authorization: Bearer TOKEN'."
            raise HTTPException(401, remedy, {"www-authenticate": "Bearer"})


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and a page cannot make them lie. Other clients say nothing."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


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
                headers = MutableHeaders(scope=message)
                for name, value in _SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        app = self._open_app if scope["path"].startswith(_OPEN_TO_OTHER_SITES) else self._app
        # Another site can point its own name at 127.0.0.1, and its pages would then count as ours.
        if not self._access.public and not is_loopback(_host_name(headers)):
            app = PlainTextResponse("This server answers only as localhost; behind a proxy, give it `public`.", 421)
        return await app(scope, self._limited(receive, int(headers.get("content-length", 0))), send_safely)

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


def _host_name(headers: Headers) -> str:
    try:
        return urlsplit("//" + headers.get("host", "")).hostname or ""
    except ValueError:
        return ""
