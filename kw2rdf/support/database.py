"""SQLite, opened and explained in one way."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson

from kw2rdf.errors import Kw2rdfError, StoreError

_BUSY_SECONDS = 60  # how long to wait for another process that is writing
_MOST_PARAMETERS = 999  # of a statement, in SQLite before 3.32


class Database:
    """A database that threads may share. It is opened at first use, and again after `close`.

    Without a `path` it is temporary: in memory while it is small, and then in a file under TMPDIR.
    `schema` runs at each opening, so it says IF NOT EXISTS. A file with a later `version` is refused.
    Failures are raised as `error`, and `remedy` tells the user what to do about a damaged file.
    """

    def __init__(
        self,
        path: Path | None,
        schema: str,
        *,
        version: int = 0,
        remedy: str = "run again",
        error: type[Kw2rdfError] = StoreError,
    ) -> None:
        self.path = path
        self._schema = schema
        self._version = version
        self._remedy = remedy
        self._error = error
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of its changes are saved, or none. Other threads wait meanwhile."""
        name = self.path or "a temporary file (under TMPDIR)"
        try:
            with self._lock:
                self._connection = self._connection or self._connect()
                with self._connection:
                    yield self._connection
        except sqlite3.OperationalError as error:
            raise self._error(f"{name} cannot be used: {error}; check the free space and the permissions") from error
        except sqlite3.DatabaseError as error:
            raise self._error(f"{name} is damaged: {error}; {self._remedy}") from error

    def rows(self, query: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        """The answer to a query. Asking creates no file: one that is absent has no rows."""
        if self.path and not self._connection and not self.path.exists():
            return []
        with self.transaction() as connection:
            return connection.execute(query, parameters).fetchall()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        with ExitStack() as on_failure:
            connection = sqlite3.connect(self.path or "", timeout=_BUSY_SECONDS, check_same_thread=False)
            on_failure.enter_context(closing(connection))
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > self._version:
                raise self._error(
                    f"{self.path} has format {version}, and this release reads format {self._version}; upgrade kw2rdf"
                )
            connection.executescript(self._schema)
            if version < self._version:
                connection.execute(f"PRAGMA user_version = {self._version}")
            on_failure.pop_all()
        return connection


def execute_for_rows(connection: sqlite3.Connection, statement: str, rows: Iterable[Sequence[object]]) -> None:
    """Run a statement that has `VALUES {}`, with many rows at a time. That takes a third less than `executemany`."""
    remaining = iter(rows)
    for first in remaining:
        one, at_once = f"({','.join('?' * len(first))})", _MOST_PARAMETERS // len(first)
        some = [first, *islice(remaining, at_once - 1)]
        if len(some) == at_once:
            connection.execute(statement.format(",".join([one] * at_once)), [*chain.from_iterable(some)])
        else:  # a statement of yet another length would have to be compiled
            connection.executemany(statement.format(one), some)


def as_json(value: object) -> str:
    """A list or a mapping for `json_each(?)`. One statement for many rows is much faster than one for each."""
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode()
