"""Asking OpenAlex and Semantic Scholar for abstracts, by DOI and in batches."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar
from urllib.parse import quote

import requests

from kw2rdf.errors import ServiceError
from kw2rdf.readers.fields import find_doi
from kw2rdf.readers.records.indexes.openalex import abstract_of
from kw2rdf.support import net

_RESUME = "the same command goes on from here, as fetched abstracts are cached"


class AbstractService(ABC):
    title: ClassVar[str]
    batch_size: ClassVar[int]
    seconds_between_calls: ClassVar[float]
    key_variable: ClassVar[str]
    url_variable: ClassVar[str]
    default_url: ClassVar[str]
    _next_call: ClassVar[float] = 0.0  # of the class, as the limit holds across all of a run's inputs

    def __init__(self, session: requests.Session) -> None:
        self.url = (os.environ.get(self.url_variable) or self.default_url).rstrip("/")
        self._key = os.environ.get(self.key_variable, "").strip() or None
        self._session = session

    def abstracts(self, dois: Sequence[str]) -> dict[str, str]:
        """The abstracts that the service has, for at most `batch_size` DOIs."""
        try:
            return self._fetch(dois)
        except requests.RequestException as error:
            raise self._refusal(error) from None  # its message may hold the key
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise ServiceError(f"{self.title} at {self.url} answers in an unknown shape; check the address") from error

    @abstractmethod
    def _fetch(self, dois: Sequence[str]) -> dict[str, str]: ...

    def _call(self, method: str, path: str, **arguments: Any) -> requests.Response:
        time.sleep(max(0.0, self._next_call - time.monotonic()))
        try:
            return self._session.request(method, self.url + path, **arguments)
        finally:
            type(self)._next_call = time.monotonic() + self.seconds_between_calls

    def _refusal(self, error: requests.RequestException) -> ServiceError:
        status = None if error.response is None else error.response.status_code
        if status == 429:
            remedy = "wait for it to renew" if self._key else f"wait, or set {self.key_variable}"
            return ServiceError(f"{self.title}'s quota is spent (HTTP 429); {remedy}: {_RESUME}")
        remedy = f"check {self.key_variable}" if status in (401, 403) else "try later"
        return ServiceError(f"{self.title} at {self.url} failed ({net.cause(error)}); {remedy}: {_RESUME}")


class OpenAlex(AbstractService):
    title = "OpenAlex"
    batch_size = 100
    seconds_between_calls = 0.02
    key_variable = "OPENALEX_API_KEY"
    url_variable = "KW2RDF_OPENALEX_URL"
    default_url = "https://api.openalex.org"

    def _fetch(self, dois: Sequence[str]) -> dict[str, str]:
        alone = [doi for doi in dois if any(operator in doi for operator in ",|+")]  # a filter would split these
        works = self._list([doi for doi in dois if doi not in alone])
        for doi in alone:
            response = self._get(f"/works/doi:{quote(doi)}")
            if response.status_code != 404:
                response.raise_for_status()
                works.append(response.json())
        return {find_doi(work["doi"] or ""): abstract for work in works if (abstract := abstract_of(work))}

    def _list(self, dois: Sequence[str]) -> list[dict[str, Any]]:
        works: list[dict[str, Any]] = []
        page = 0
        while dois:  # one DOI may have several works, which then overflow the page
            page += 1
            response = self._get("/works", filter="doi:" + "|".join(dois), per_page=self.batch_size, page=page)
            response.raise_for_status()
            answer = response.json()
            works += answer["results"]
            if not answer["results"] or len(works) >= answer.get("meta", {}).get("count", 0):
                break
        return works

    def _get(self, path: str, **query: object) -> requests.Response:
        return self._call("GET", path, params={**query, "select": "doi,abstract_inverted_index", "api_key": self._key})


class SemanticScholar(AbstractService):
    title = "Semantic Scholar"
    batch_size = 500
    seconds_between_calls = 1.0
    key_variable = "S2_API_KEY"
    url_variable = "KW2RDF_SEMANTICSCHOLAR_URL"
    default_url = "https://api.semanticscholar.org"

    def _fetch(self, dois: Sequence[str]) -> dict[str, str]:
        response = self._call(
            "POST",
            "/graph/v1/paper/batch",
            params={"fields": "abstract"},
            json={"ids": [f"DOI:{doi}" for doi in dois]},
            headers={"x-api-key": self._key},
        )
        if response.status_code == 400 and "No valid paper ids" in response.text:
            return {}
        response.raise_for_status()
        papers = zip(dois, response.json(), strict=True)  # in the order asked, with null for an unknown one
        return {doi: paper["abstract"] for doi, paper in papers if paper and paper.get("abstract")}


SERVICES: dict[str, type[AbstractService]] = {"openalex": OpenAlex, "semanticscholar": SemanticScholar}
