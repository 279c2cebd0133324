"""The side of a command that finds the folder in use."""

import socket
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from pathlib import Path
from typing import IO, Any

import orjson

from kw2rdf.errors import QueryError, StoreError
from kw2rdf.rdf.terms import Triple
from kw2rdf.stores.backends.embedded import EmbeddedBackend, Snapshot
from kw2rdf.stores.backends.folder import HOST_FILE, OUR_FOLDER
from kw2rdf.stores.backends.interface import Step
from kw2rdf.stores.backends.sharing.messages import connection_on, decoded
from kw2rdf.stores.errors import QueryTimeoutError
from kw2rdf.stores.ledger import FILE_NAME, FileLedger, Ledger
from kw2rdf.stores.sparql.answers import Answer
from kw2rdf.stores.sparql.query_text import Query
from kw2rdf.version import VERSION

_GREETING_SECONDS = 10
_ERRORS = {kind.__name__: kind for kind in (QueryError, QueryTimeoutError)}


class GuestBackend:
    """A folder that a host has open. Raises `ConnectionError` if nothing there takes guests."""

    exclusive = False
    is_remote = False
    page_rows = EmbeddedBackend.page_rows
    batch_triples = 2_000  # about 25 abstracts, since reviewers wait for one turn

    def __init__(self, path: Path, writable: bool) -> None:
        self.location = str(path)
        self.folder: Path | None = path / OUR_FOLDER
        self._ours = path / OUR_FOLDER
        self._writable = writable
        self._calling, self._turn, self._in_turn = threading.Lock(), threading.RLock(), False
        self._ledgers: dict[str, Ledger] = {}
        self._snapshots: list[EmbeddedBackend] = []
        self._has_written = False  # since the last snapshot
        self._connection = _visit(self._ours / HOST_FILE)
        with ExitStack() as on_failure:
            on_failure.callback(self._connection.close)
            self._revision, proof = self._call("greet")
            if writable:
                self._prove(path / proof)
            on_failure.pop_all()

    def _prove(self, file: Path) -> None:
        try:
            file.touch()
        except OSError as error:
            raise StoreError(f"{self.location} cannot be written: {error.strerror}; check its permissions") from error
        try:
            self._call("prove")
        finally:
            file.unlink()

    def close(self) -> None:
        for ledger in self._ledgers.values():
            ledger.close()
        for snapshot in self._snapshots:
            snapshot.close()
        self._connection.close()

    def _call(self, action: str, *arguments: object) -> Any:
        try:
            with self._calling:
                try:
                    self._connection.send_bytes(orjson.dumps([action, *arguments], default=list))
                    error, result = orjson.loads(self._connection.recv_bytes())
                except BaseException:  # after Ctrl+C too, or the next call would get this one's answer
                    self._connection.close()
                    raise
        except (OSError, EOFError):
            raise StoreError(f"the server that has {self.location} open has stopped; run the command again") from None
        if error:
            raise _ERRORS.get(error, StoreError)(result)
        return result

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._turn:
            if self._in_turn:
                yield
                return
            self._call("take turn")
            self._in_turn = True
            try:
                yield
            finally:
                self._in_turn = False
                if not self._connection.closed:
                    self._call("end turn")

    def _frozen(self, *, latest: bool = True) -> EmbeddedBackend:
        """A snapshot, which with `latest` has all of this guest's own writes."""
        with self._turn:
            if not self._snapshots or (latest and self._has_written):
                self._snapshots.append(EmbeddedBackend(Snapshot.path_in(self._ours, self._call("snapshot")), "read"))
                self._has_written = False
            return self._snapshots[-1]

    def _read(self, action: str, *arguments: object) -> Iterable[Any]:
        found: Iterable[Any] = (
            self._call(action, *arguments) if self._writable else getattr(self._frozen(), action)(*arguments)
        )
        return found

    def query(self, query: Query) -> Answer:
        # The library's own graphs never change, so any snapshot has them.
        if query.dataset.without or query.functions or not self._writable:
            return self._frozen(latest=not query.dataset.without).query(query)
        return decoded(*self._call("query", query.text, astuple(query.dataset), query.timeout))

    def about(self, graph: str, subjects: Collection[str]) -> Iterable[Triple]:
        return map(tuple, self._read("about", graph, list(subjects))) if subjects else ()

    def links_to(self, graph: str, predicates: Collection[str], objects: Collection[str]) -> Iterable[Triple]:
        return map(tuple, self._read("links_to", graph, predicates, list(objects))) if objects else ()

    def linked(self, graph: str, predicates: Sequence[str], objects: Mapping[str, int]) -> set[str]:
        return set(self._read("linked", graph, predicates, objects))

    def graphs(self) -> list[str]:
        return list(self._read("graphs"))

    def triples(self, graph: str | None) -> Iterator[Triple]:
        return self._frozen().triples(graph)

    def dump(self, file: IO[bytes], graphs: Sequence[str] | None) -> None:
        self._frozen().dump(file, graphs)

    def write(self, steps: Sequence[Step]) -> None:
        self._has_written = True
        self._call("write", *(step[:3] for step in steps))

    def drop(self, graph: str) -> None:
        self._has_written = True
        self._call("drop", graph)

    def flush(self) -> None:
        self._call("flush")

    def revision(self) -> str:
        return str(self._revision)

    def renew_revision(self) -> None:
        """It is the host's, for as long as that has the folder open."""

    def ledger(self, graph: str) -> Ledger:
        return self._ledgers.setdefault(graph, FileLedger(self._ours / FILE_NAME, graph))


def _visit(host_file: Path) -> Connection:
    try:
        version, port, key = orjson.loads(host_file.read_bytes())
        if version != VERSION:
            raise StoreError(f"{host_file.parents[1]} is served by kw2rdf {version}; restart that server with this one")
        with socket.create_connection(("127.0.0.1", port), _GREETING_SECONDS) as link:
            connection = connection_on(link)
        if not connection.poll(_GREETING_SECONDS):  # the file may be left from a host whose port is now another's
            raise TimeoutError
        answer_challenge(connection, key.encode())
        deliver_challenge(connection, key.encode())
    except (OSError, EOFError, ValueError, AssertionError, AuthenticationError) as error:
        raise ConnectionError from error
    return connection
