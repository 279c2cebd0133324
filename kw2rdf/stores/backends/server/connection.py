"""Requests to a SPARQL server: logging in, and saying what went wrong without giving the login away."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from requests.utils import get_netrc_auth

from kw2rdf.errors import StoreError, UsageError
from kw2rdf.stores.errors import QueryTimeoutError
from kw2rdf.support import net

_TIMEOUT = 300  # seconds without a byte; dropping a large graph takes minutes
_LOGIN_REMEDY = "set KW2RDF_STORE_USER and KW2RDF_STORE_PASSWORD, or KW2RDF_STORE_TOKEN, or add the host to .netrc"


class RefusalError(StoreError):
    """An answer other than success, or with status 0 a dropped connection, which some send in place of 413."""

    def __init__(self, message: str, status: int = 0, reason: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason  # the server's own words


def public_address(url: str) -> str:
    """Without the login and the query string, which may hold a key."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("a store's address is not a valid URL; write it like http://localhost:7878/query")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


class _Bearer(AuthBase):
    """Without a token it does nothing, and so keeps requests from sending .netrc's password unasked."""

    def __init__(self, token: str = "") -> None:
        self._token = token

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request


class Connection:
    """A login is sent only to an address that has asked for one, and in the way that it asked."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._given = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        self._token = os.environ.get("KW2RDF_STORE_TOKEN", "").strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise UsageError("KW2RDF_STORE_TOKEN holds characters that no token has; copy it again")
        self._logins: dict[str, AuthBase] = {}
        self._retrying = net.session(timeout=_TIMEOUT)
        self._one_attempt = net.session(retries=0)

    def close(self) -> None:
        self._retrying.close()
        self._one_attempt.close()

    def stop_retrying(self, status: int) -> None:
        """Take this status as final from now on, unless it comes with Retry-After."""
        self._retrying.close()
        self._retrying = net.session(timeout=_TIMEOUT, busy=set(net.BUSY) - {status})

    def post(self, url: str, *, timeout: float | None = None, **options: Any) -> requests.Response:
        """Without a `timeout` a failed request is sent again, which is safe for all of ours."""
        session = self._one_attempt if timeout else self._retrying
        # A redirect would turn the POST into a GET, which succeeds and does nothing.
        options.update(timeout=timeout, allow_redirects=False)
        with self.explaining(url, timeout):
            response = session.post(url, auth=self._logins.get(url) or _Bearer(), **options)
            # A challenge may also come with a success, which then holds only what anyone may see.
            challenged = response.status_code in (401, 403) or "WWW-Authenticate" in response.headers
            if challenged and url not in self._logins and (login := self._login(url, response)):
                response.close()
                response = session.post(url, auth=login, **options)
                if response.status_code not in (401, 403):
                    self._logins[url] = login
            if response.status_code >= 300:
                raise self._refusal(url, response)
        return response

    @contextmanager
    def explaining(self, url: str, timeout: float | None = None) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            cause = net.cause(error)
            if timeout and cause == "no answer in time":
                raise QueryTimeoutError(f"the query was given up after {timeout:g} s; narrow it") from None
            broke_off = any(words in cause for words in ("reset", "broke"))
            message = f"{public_address(url)} failed ({cause}); check that the server is running, and run again"
            raise (RefusalError if broke_off else StoreError)(message) from None

    def _password(self, url: str) -> tuple[str, str] | None:
        user = os.environ.get("KW2RDF_STORE_USER")
        return self._given or ((user, os.environ.get("KW2RDF_STORE_PASSWORD", "")) if user else get_netrc_auth(url))

    def _login(self, url: str, challenge: requests.Response) -> AuthBase | None:
        wanted, password = challenge.headers.get("WWW-Authenticate", "").lower(), self._password(url)
        if password and "digest" in wanted:
            return HTTPDigestAuth(*password)
        if self._token and not (password and "basic" in wanted and "bearer" not in wanted):
            return _Bearer(self._token)
        return HTTPBasicAuth(password[0].encode(), password[1].encode()) if password else None

    def _refusal(self, url: str, response: requests.Response) -> RefusalError:
        status, address = response.status_code, public_address(url)
        reason = "" if "html" in response.headers.get("Content-Type", "") else response.text.strip().partition("\n")[0]
        for secret in filter(None, (self._token, (self._password(url) or ("", ""))[1], urlsplit(url).query)):
            reason = reason.replace(secret, "***")
        reason = " ".join(reason.split())[:300]
        if status in (401, 403):
            problem = "refused the login" if self._token or self._password(url) else "needs a login"
            return RefusalError(f"{address} {problem} (HTTP {status}); {_LOGIN_REMEDY}", status)
        if status < 400:
            target = urlsplit(urljoin(address, response.headers.get("Location", "")))._replace(query="").geturl()
            return RefusalError(f"{address} redirects to {target}; give that address if it is the store's", status)
        remedy = "check the address, or give `update_url`" if status in (404, 405) else "see the server's log"
        return RefusalError(f"{address} answered HTTP {status} ({reason or response.reason}); {remedy}", status, reason)
