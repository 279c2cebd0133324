"""Asking a GROBID server for TEI, with bounded waits and true causes.

Of the client library only the transport is used. Its `GrobidClient` retries a 503 without end, reports a time-out as
a 400, cannot send `consolidateHeader=0`, and configures the application's logging when it is imported.
"""

import re
import time
from functools import partial
from http import HTTPStatus

import requests
from grobid_client.client import ApiClient

from kw2rdf.errors import ServiceError
from kw2rdf.support import net
from kw2rdf.support.processes import LONGEST_WAIT
from kw2rdf.support.threads import call_within

BUSY_WAITS = (0.5, 1, 2, 4, 8, 8)  # seconds before each new try
PROBE_SECONDS = 10

_NO_LOOKUPS = {"consolidateHeader": "0", "consolidateCitations": "0", "consolidateFunders": "0"}  # or it asks Crossref
_WRONG_SERVER = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
_TAG = re.compile(r"\[([A-Z_]+)\]")
_CAUSE_OF_TAG = {
    "BAD_INPUT_DATA": "it cannot open the PDF",
    "NO_BLOCKS": "it found no text",
    "TOO_MANY_BLOCKS": "the PDF is too long for it",
    "TOO_MANY_TOKENS": "the PDF is too long for it",
    "TIMEOUT": "its PDF conversion took too long",
    "PDFALTO_CONVERSION_FAILURE": "its PDF conversion failed",
}


class GrobidError(Exception):
    """The server is up, but failed on one paper."""


class GrobidServer:
    """May be used from several threads."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/").removesuffix("/api")
        self._client = ApiClient(self.url)
        self._has_answered = False

    def tei(self, pdf: bytes, seconds: float) -> bytes:
        """Raises `GrobidError` if this paper fails, and `ServiceError` if all would."""
        if not self._has_answered:
            self._probe()
        response = self._post_patiently(pdf, min(seconds, LONGEST_WAIT))
        status = response.status_code
        if status == HTTPStatus.OK:
            return response.content
        if status in _WRONG_SERVER:
            raise self._unusable(f"answers with HTTP {status}")
        if status in net.BUSY and self._probe() in net.BUSY:
            raise self._unusable(f"is not ready (HTTP {status})")
        raise GrobidError(_cause(response))

    def _post_patiently(self, pdf: bytes, seconds: float) -> requests.Response:
        deadline = time.monotonic() + seconds
        response = self._post(pdf, seconds)
        for wait in BUSY_WAITS:
            remaining = deadline - time.monotonic() - wait
            if response.status_code not in net.BUSY or remaining < wait:
                break
            time.sleep(wait)
            response = self._post(pdf, remaining)
        return response

    def _post(self, pdf: bytes, seconds: float) -> requests.Response:
        request = partial(
            self._client.post,
            f"{self.url}/api/processFulltextDocument",
            files={"input": ("paper.pdf", pdf, "application/pdf")},
            data=_NO_LOOKUPS,
            timeout=seconds,
        )
        response: requests.Response
        try:
            # The request's own time-out begins anew with every byte that arrives.
            response, _ = call_within(seconds, request)
        except (requests.ReadTimeout, TimeoutError) as error:
            raise GrobidError(f"no answer within {seconds:.3g} s, which `Limits.seconds` raises") from error
        except requests.RequestException as error:
            self._probe()
            raise GrobidError(net.cause(error)) from error
        return response

    def _probe(self) -> int:
        """The status of the server's sign of life."""
        try:
            _, status = self._client.get(f"{self.url}/api/isalive", timeout=PROBE_SECONDS)
        except requests.RequestException as error:
            self._has_answered = False
            raise self._unusable(f"cannot be reached ({net.cause(error)})") from error
        self._has_answered = True
        return int(status)

    def _unusable(self, state: str) -> ServiceError:
        address = re.sub(r"//[^/]*@", "//", self.url)  # without a password
        return ServiceError(
            f"the GROBID server at {address} {state}; start it or correct the address, "
            "or leave out `grobid` and GROBID_URL to use the built-in reader"
        )


def _cause(response: requests.Response) -> str:
    if response.status_code == HTTPStatus.NO_CONTENT:
        return "it extracted nothing"
    if response.status_code in net.BUSY:
        return "it stayed busy"
    tag = _TAG.search(response.text[:200])
    return f"{tag[1]}: {_CAUSE_OF_TAG.get(tag[1], 'an error of its own')}" if tag else f"HTTP {response.status_code}"
