"""The side of the process that has the folder open."""

import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any

import orjson

from kw2rdf.errors import Kw2rdfError, StoreError
from kw2rdf.stores.backends.embedded import EmbeddedBackend, Snapshot
from kw2rdf.stores.backends.folder import HOST_FILE
from kw2rdf.stores.backends.interface import Step
from kw2rdf.stores.backends.sharing.messages import connection_on, encoded
from kw2rdf.stores.sparql.query_text import Dataset, Query
from kw2rdf.version import VERSION

_LONGEST_SILENCE = 60  # seconds; a guest that was suspended in its turn is then sent away, so that reviewers can go on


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
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def close(self) -> None:
        self._file.unlink(missing_ok=True)
        self._closing = True
        socket.create_connection(self._listener.getsockname()).close()  # nothing else ends `accept` on every system
        self._accepting.join()
        self._listener.close()
        for thread, guest in list(self._visits.items()):
            with suppress(OSError):
                guest.shutdown(socket.SHUT_RDWR)
            thread.join()

    def _accept(self) -> None:
        while not self._closing:
            with suppress(OSError):
                guest, _ = self._listener.accept()
                thread = threading.Thread(target=self._serve, args=[guest], daemon=True)
                self._visits[thread] = guest
                thread.start()

    def _serve(self, guest: socket.socket) -> None:
        gone = (OSError, EOFError, AuthenticationError, Kw2rdfError)
        with suppress(*gone), guest, connection_on(guest) as connection:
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
                return encoded(backend.query(Query(text, Dataset(*dataset), timeout=timeout)))
            case "about" | "links_to" | "linked" | "graphs":
                return list(getattr(backend, action)(*arguments))
            case "write" if self.in_turn:
                backend.write([Step(*step) for step in arguments])
            case "drop" | "flush" if self.in_turn:
                getattr(backend, action)(*arguments)
            case _:
                raise ValueError(f"the server cannot {action} now")
        return None
