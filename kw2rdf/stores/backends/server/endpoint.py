"""The SPARQL protocols, with every request bounded and every answer checked for being whole."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any, cast

import orjson
import pyoxigraph as ox
import requests
from urllib3.exceptions import HTTPError

from kw2rdf.errors import QueryError, StoreError
from kw2rdf.rdf.terms import Blank, Iri, Literal, Term
from kw2rdf.stores.backends.interface import Step
from kw2rdf.stores.backends.server.connection import Connection, RefusalError, public_address
from kw2rdf.stores.backends.server.products import recognize, write_addresses
from kw2rdf.stores.errors import CutResultError, QueryTimeoutError
from kw2rdf.stores.sparql.answers import TEXT_TYPES, Answer, Row, Rows, in_pages, plain_triples
from kw2rdf.stores.sparql.query_text import split_prologue

Parameters = Mapping[str, Sequence[str]]

_MOST_BYTES = 500_000  # a request; nginx refuses 1 MB by default
_SURELY_SMALL = 16_000
_MOST_TRIPLES_IN_UPDATE = 1000  # Virtuoso's parser gives up at a few thousand
_ROWS = "application/sparql-results+json"
_TRIPLES = "application/n-triples, text/turtle;q=0.9"
_FINAL_LIMIT = re.compile(r"\bLIMIT\s+(\d+)(?:\s+OFFSET\s+\d+)?\s*$", re.IGNORECASE)


class Endpoint:
    def __init__(self, url: str, update_url: str | None, graph_store_url: str | None) -> None:
        self.location = public_address(url)
        for given in filter(None, (update_url, graph_store_url)):
            public_address(given)
        self._url = url
        self._connection = Connection(url)
        probe = self._send_query("ASK { }", _ROWS, {})
        self._read_rows(probe)
        self.product = recognize(url, probe)
        usual_update, usual_graph_store = write_addresses(url, self.product)
        if self.product == "fuseki":
            self._connection.stop_retrying(503)  # its answer to a query that ran out of time
        # Blazegraph, QLever and a Fuseki without named endpoints take updates where they take queries.
        self._update_urls = [update_url] if update_url else [usual_update, url]
        # A given `update_url` means an unusual layout, where a guessed graph store address could be another store's.
        self._graph_store_url = graph_store_url or (None if update_url else usual_graph_store)
        self._most_bytes = _MOST_BYTES
        self._most_rows = 2  # the longest answer so far, which `_is_cut` goes by

    def close(self) -> None:
        self._connection.close()

    def answer(self, text: str, parameters: Parameters, timeout: float | None = None) -> Answer:
        if split_prologue(text)[1] in ("CONSTRUCT", "DESCRIBE"):
            return plain_triples(self.construct(text, parameters, timeout))
        response = self._send_query(text, _ROWS, parameters, timeout)
        answer = self._read_rows(response)
        if isinstance(answer, Rows) and self._is_cut(text, parameters, len(answer), response):
            raise CutResultError(
                f"{self.location} cut the answer at {len(answer):,} rows; "
                "page through it with LIMIT and OFFSET, or raise the server's limit",
                len(answer),
                answer.variables,
            )
        return answer

    def select(self, text: str) -> Rows:
        rows = self.answer(text, {})
        assert isinstance(rows, Rows)
        return rows

    def select_all(self, variables: str, pattern: str) -> Iterator[Row]:
        return in_pages(self.select, f"SELECT {variables} WHERE {{ {pattern} }}")

    def construct(self, text: str, parameters: Parameters, timeout: float | None = None) -> Iterator[ox.Quad]:
        with self._send_query(text, _TRIPLES, parameters, timeout, stream=True) as response:
            if "X-SPARQL-MaxRows" in response.headers:
                raise CutResultError(f"{self.location} cut the answer short; narrow the query")
            response.raw.decode_content = True
            try:
                yield from ox.parse(cast(IO[bytes], response.raw), ox.RdfFormat.TURTLE, lenient=True)
            except (SyntaxError, OSError, HTTPError):
                raise StoreError(f"{self.location} broke off its answer, or sent no RDF; run again") from None

    def update(self, text: str) -> None:
        refusals = []
        for url in self._update_urls:
            try:
                self._post(url, text, "application/sparql-update")
            except RefusalError as refusal:
                refusals.append(refusal)
                if refusal.status not in (404, 405):
                    break
            else:
                self._update_urls = [url]
                return
        raise refusals[0 if refusals[-1].status in (400, 404, 405, 415) else -1]

    def write(self, step: Step) -> None:
        """Send a step in parts, and make them smaller for as long as the server refuses their size."""
        start = 0
        while start < len(step.lines):
            part = self._next_part(step, start)
            try:
                self._send_part(step._replace(lines=part))
                start += len(part)
            except RefusalError as error:
                if part.count("\n") > 1 and (error.status == 413 or (not error.status and len(part) > _SURELY_SMALL)):
                    self._most_bytes = len(part) // 2
                elif error.status in (404, 405, 415) and step.action == "insert" and self._graph_store_url:
                    self._graph_store_url = None  # updates can do the same
                else:
                    raise

    def _next_part(self, step: Step, start: int) -> str:
        end = step.lines.rfind("\n", start, start + self._most_bytes) + 1 or step.lines.index("\n", start) + 1
        if step.action == "insert" and self._graph_store_url:
            return step.lines[start:end]
        return "\n".join(step.lines[start : end - 1].split("\n")[:_MOST_TRIPLES_IN_UPDATE]) + "\n"

    def _send_part(self, step: Step) -> None:
        if step.action == "insert" and self._graph_store_url:
            self._post(self._graph_store_url, step.lines, "text/turtle", params={"graph": step.graph[1:-1]})
        else:
            self.update(f"{step.action.upper()} DATA {{ GRAPH {step.graph} {{\n{step.lines}}} }}")

    def _post(self, url: str, body: str, media_type: str, **options: Any) -> None:
        if self.product == "kw2rdf":
            raise StoreError(f"{self.location} is `kw2rdf serve`, which only reads there; stop it, and give its folder")
        response = self._connection.post(
            url, data=body.encode(), headers={"Content-Type": media_type, "Accept": f"{_ROWS}, */*;q=0.5"}, **options
        )
        # A login page or a bot check says 200 too. Only Fuseki, Virtuoso and Blazegraph confirm a write in HTML.
        is_confirmation = self.product in ("fuseki", "virtuoso") or b"COMMIT: totalElapsed=" in response.content
        if "html" in response.headers.get("Content-Type", "") and not is_confirmation:
            raise StoreError(
                f"{public_address(url)} answered with a web page, and may have stored nothing; give `update_url`"
            )

    def _send_query(
        self, text: str, accept: str, parameters: Parameters, timeout: float | None = None, stream: bool = False
    ) -> requests.Response:
        form = {"query": text, **parameters}
        try:
            response = self._connection.post(
                self._url, data=form, headers={"Accept": accept}, timeout=timeout, stream=stream
            )
        except RefusalError as error:
            if error.status == 400:
                raise QueryError(f"{self.location} refused the query ({error.reason}); correct it") from None
            if error.status == 503 and "timed out" in error.reason.lower():
                raise QueryTimeoutError(f"{self.location} stopped the query at its time limit; narrow it") from None
            raise
        if response.status_code == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            response.close()
            raise CutResultError(f"{self.location} ran out of time and gave part of the answer; narrow the query")
        return response

    def _read_rows(self, response: requests.Response) -> Rows | bool:
        try:
            document = orjson.loads(response.content)
            if "boolean" in document:
                return bool(document["boolean"])
            rows = ({name: _term(term) for name, term in row.items()} for row in document["results"]["bindings"])
            answer = Rows(document["head"]["vars"], rows)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise StoreError(
                f"{self.location} did not send a whole SPARQL result; check that it is the address of a query endpoint"
            ) from None
        if answer.variables == ("__ASK_RETVAL",):  # Virtuoso
            return any(row["__ASK_RETVAL"].value == "1" for row in answer)
        return answer

    def _is_cut(self, text: str, parameters: Parameters, rows: int, response: requests.Response) -> bool:
        is_longest, self._most_rows = rows >= self._most_rows, max(rows, self._most_rows)
        if (limit := _FINAL_LIMIT.search(text)) and int(limit[1]) <= rows:
            return False
        # Some servers cut silently, so the rows are counted. An answer shorter than an earlier one was not cut.
        announced = "X-SPARQL-MaxRows" in response.headers
        if not announced and (not is_longest or self.product == "virtuoso"):
            return False
        prologue, _, query = split_prologue(text)
        try:
            counted = self._send_query(
                f"{prologue} SELECT (COUNT(*) AS ?total_) {{ {{ {query}\n}} }}", _ROWS, parameters
            )
        except QueryError:  # a query with FROM cannot be nested
            return announced
        total = self._read_rows(counted)
        count = total[0].get("total_") if isinstance(total, Rows) and total else None
        return int(count.value) > rows if count else announced


def _term(fields: dict[str, str]) -> Term:
    if fields["type"] in ("uri", "bnode"):
        return Iri(fields["value"]) if fields["type"] == "uri" else Blank(fields["value"])
    datatype = fields.get("datatype", "")
    return Literal(fields["value"], fields.get("xml:lang", ""), "" if datatype in TEXT_TYPES else datatype)
