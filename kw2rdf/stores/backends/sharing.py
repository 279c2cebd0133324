"""Using a folder while the server has it open: the server is the host, and other commands are its guests.

Only the triples go through the host. A guest works out its own changes, and uses the SQLite files directly while it
has the host's turn to write. It reads from a snapshot where it can, which costs the host nothing.

The host listens on a loopback port. A guest proves that it may read the folder with a key that lies there, and that
it may write by making a file whose name the host chooses. Messages are JSON, so neither side runs the other's code.
"""

import os
import secrets
import socket
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from pathlib import Path
from typing import IO, Any

import orjson

from kw2rdf.errors import Kw2rdfError, QueryError, StoreError
from kw2rdf.rdf.terms import Blank, Iri, Literal, Triple
from kw2rdf.stores.backends.embedded import EmbeddedBackend, Snapshot
from kw2rdf.stores.backends.folder import HOST_FILE, OUR_FOLDER
from kw2rdf.stores.backends.interface import Step
from kw2rdf.stores.errors import QueryTimeoutError
from kw2rdf.stores.ledger import FILE_NAME, FileLedger, Ledger
from kw2rdf.stores.sparql.answers import Answer, Rows, Triples
from kw2rdf.stores.sparql.query_text import Dataset, Query
from kw2rdf.version import VERSION

_LONGEST_SILENCE = 60  # seconds; a guest that was suspended in its turn is then sent away, so that reviewers can go on
_GREETING_SECONDS = 10
_TERMS = {kind.__name__: kind for kind in (Iri, Blank, Literal)}
_ERRORS = {kind.__name__: kind for kind in (QueryError, QueryTimeoutError)}


class Host:
    """`after_writing` runs at the end of each turn in which a guest may have written, also if the guest died in it."""

    def __init__(self, backend: EmbeddedBackend, after_writing: Callable[[], None]) -> None:
        assert backend.folder
        self._backend = backend
        self._after_writing = after_writing
        self._path = backend.folder.parent
        self._key = secrets.token_hex(32)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._visits: dict[threading.Thread, socket.socket] = {}
        self._closing = False
        self._file = backend.folder / HOST_FILE
        self._file.touch(mode=0o600, exist_ok=False)
        self._file.write_bytes(orjson.dumps([VERSION, self._listener.getsockname()[1], self._key]))
        with suppress(OSError):  # whoever may read the triples may read the key
            triples = (self._path / "CURRENT").stat()
            if self._file.stat().st_gid != triples.st_gid:
                os.chown(self._file, -1, triples.st_gid)
            self._file.chmod(triples.st_mode & 0o444 | 0o200)
        self._doorman = threading.Thread(target=self._admit, daemon=True)
        self._doorman.start()

    def close(self) -> None:
        self._file.unlink(missing_ok=True)
        self._closing = True
        socket.create_connection(self._listener.getsockname()).close()  # nothing else ends `accept` on every system
        self._doorman.join()
        self._listener.close()
        for thread, guest in list(self._visits.items()):
            with suppress(OSError):
                guest.shutdown(socket.SHUT_RDWR)
            thread.join()

    def _admit(self) -> None:
        while not self._closing:
            with suppress(OSError):
                guest, _ = self._listener.accept()
                thread = threading.Thread(target=self._serve, args=[guest], daemon=True)
                self._visits[thread] = guest
                thread.start()

    def _serve(self, guest: socket.socket) -> None:
        gone = (OSError, EOFError, AuthenticationError, Kw2rdfError)
        with suppress(*gone), guest, _connection(guest) as connection:
            deliver_challenge(connection, self._key.encode())
            answer_challenge(connection, self._key.encode())
            with ExitStack() as turn:
                visit = _Visit(self._backend, self._path, turn, self._after_writing)
                while connection.poll(_LONGEST_SILENCE if visit.in_turn else None):
                    connection.send_bytes(orjson.dumps(visit.answer(connection.recv_bytes())))
        del self._visits[threading.current_thread()]


class _Visit:
    """What the host does for one guest, all on one thread."""

    def __init__(
        self, backend: EmbeddedBackend, path: Path, turn: ExitStack, after_writing: Callable[[], None]
    ) -> None:
        self.in_turn = False
        self._backend = backend
        self._turn = turn
        self._after_writing = after_writing
        self._proof = path / f".{secrets.token_hex(16)}"
        self._may_write = False
        self._snapshots: list[Snapshot] = []  # which last as long as the visit

    def answer(self, request: bytes) -> tuple[str, object]:
        """The name of an error or nothing, and the message or the result."""
        try:
            return "", self._do(*orjson.loads(request))
        except (Kw2rdfError, ValueError, TypeError, SyntaxError) as error:
            return type(error).__name__, str(error)

    def _do(self, action: str, *arguments: Any) -> object:
        backend = self._backend
        match action:
            case "greet":
                return backend.revision(), self._proof.name
            case "prove":
                self._may_write = self._proof.exists()
            case "take turn" if not self.in_turn:
                self._turn.enter_context(backend.turn())
                if self._may_write:
                    self._turn.callback(self._after_writing)
                self.in_turn = True
            case "end turn":
                self.in_turn = False
                self._turn.close()
            case "snapshot":
                with backend.turn():
                    self._snapshots.append(backend.snapshot())
                return self._snapshots[-1].path.parent.name
            case _ if not self._may_write:
                raise StoreError(f"{backend.location} may not be written by this user; check its permissions")
            case "query":
                text, dataset, timeout = arguments
                return _encoded(backend.query(Query(text, Dataset(*dataset), timeout=timeout)))
            case "about" | "links_to" | "linked" | "graphs":
                return list(getattr(backend, action)(*arguments))
            case "write" if self.in_turn:
                backend.write([Step(*step) for step in arguments])
            case "drop" | "flush" if self.in_turn:
                getattr(backend, action)(*arguments)
            case _:
                raise ValueError(f"the server cannot {action} now")
        return None


class GuestBackend:
    """A folder that a host has open. Raises `ConnectionError` if nothing there takes guests."""

    exclusive = False
    is_remote = False
    page_rows = EmbeddedBackend.page_rows
    batch_triples = 4_000  # about 50 abstracts: reviewers wait for one batch at most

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
        return _decoded(*self._call("query", query.text, astuple(query.dataset), query.timeout))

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


def _connection(link: socket.socket) -> Connection:
    link.settimeout(None)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Connection(link.dup().detach())


def _visit(host_file: Path) -> Connection:
    try:
        version, port, key = orjson.loads(host_file.read_bytes())
        if version != VERSION:
            raise StoreError(f"{host_file.parents[1]} is served by kw2rdf {version}; restart that server with this one")
        with socket.create_connection(("127.0.0.1", port), _GREETING_SECONDS) as link:
            connection = _connection(link)
        if not connection.poll(_GREETING_SECONDS):  # the file may be left from a host whose port is now another's
            raise TimeoutError
        answer_challenge(connection, key.encode())
        deliver_challenge(connection, key.encode())
    except (OSError, EOFError, ValueError, AssertionError, AuthenticationError) as error:
        raise ConnectionError from error
    return connection


def _encoded(answer: Answer) -> tuple[str, object, object]:
    def term(value: Any) -> list[str]:
        return [type(value).__name__, *(getattr(value, name) for name in value.__match_args__)]

    if isinstance(answer, Rows):
        return "rows", answer.variables, [{name: term(value) for name, value in row.items()} for row in answer]
    return (
        ("triples", (), [list(map(term, each)) for each in answer]) if isinstance(answer, Triples) else ("", (), answer)
    )


def _decoded(kind: str, variables: list[str], content: Any) -> Answer:
    def term(fields: list[str]) -> Any:
        return _TERMS[fields[0]](*fields[1:])

    if kind == "rows":
        return Rows(variables, ({name: term(value) for name, value in row.items()} for row in content))
    return Triples((term(s), term(p), term(o)) for s, p, o in content) if kind else bool(content)
