"""HTTP with bounded waits and retries, and failures in plain words."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from kw2rdf.errors import Kw2rdfError
from kw2rdf.version import VERSION

LONGEST_WAIT = 120  # seconds; a server that asks for more patience is not asked again
BUSY = (429, 502, 503, 504)


def session(
    *,
    retries: int = 4,
    timeout: float = 60,
    headers: Mapping[str, str] | None = None,
    busy: Collection[int] = BUSY,
    first_wait: float = 0.5,
) -> requests.Session:
    """A session that asks again while a server is busy, as late as Retry-After says, and then gives its last answer.

    Without that header it waits `first_wait` seconds, and twice as long each further time.
    POST is repeated too, so use it only for requests that can safely arrive twice.
    """
    retry = _Retry(
        total=retries,
        connect=min(retries, 2),
        read=min(retries, 1),
        other=0,
        status_forcelist=busy,
        allowed_methods=None,
        backoff_factor=first_wait,
        raise_on_status=False,
    )
    client = requests.Session()
    client.headers.update({"User-Agent": f"kw2rdf/{VERSION}", **(headers or {})})
    for scheme in ("http://", "https://"):
        client.mount(scheme, _Adapter(retry, timeout))
    return client


def cause(error: requests.RequestException) -> str:
    """Why a request failed, in a few words that never quote its URL, which may hold a key."""
    if error.response is not None and error.response.status_code >= 400:
        return f"HTTP {error.response.status_code} {error.response.reason or ''}".strip()
    root: BaseException = error
    while deeper := root.__cause__ or root.__context__:
        root = deeper
    if isinstance(root, TimeoutError) or isinstance(error, requests.Timeout):
        return "no answer in time"
    if isinstance(root, OSError) and root.strerror:
        return root.strerror[0].lower() + root.strerror[1:]
    if isinstance(error, ValueError):
        return "an answer that is not JSON" if isinstance(error, requests.JSONDecodeError) else "not a valid address"
    return "too many redirects" if isinstance(error, requests.TooManyRedirects) else "the connection broke off"


@contextmanager
def explaining(name: str, kind: type[Kw2rdfError]) -> Iterator[None]:
    """Turn a failed request into an error of ours."""
    try:
        yield
    except requests.RequestException as error:
        raise kind(f"{name} could not be fetched ({cause(error)}); check the address, or try again later") from error


class _Retry(Retry):
    def get_backoff_time(self) -> float:
        """urllib3's own first retry is immediate, which a busy server only refuses again."""
        return super().get_backoff_time() or (self.backoff_factor if self.history[-1].status else 0)

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        try:
            return super().get_retry_after(response)
        except InvalidHeader:
            return None

    def increment(self, *arguments: Any, **options: Any) -> "_Retry":
        response = options.get("response")
        if response is not None and (self.get_retry_after(response) or 0) > LONGEST_WAIT:
            return Retry.increment(self.new(total=0), *arguments, **options)
        return super().increment(*arguments, **options)


class _Adapter(HTTPAdapter):
    """Gives every request a time-out, which a session cannot."""

    def __init__(self, retry: Retry, timeout: float) -> None:
        super().__init__(max_retries=retry)
        self._timeout = timeout

    def send(self, request: requests.PreparedRequest, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = options.get("timeout") or self._timeout
        return super().send(request, *arguments, **options)
