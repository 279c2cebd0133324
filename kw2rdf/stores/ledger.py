"""A store's list of its papers: the names that each is known by, and the work that is finished on it.

A paper is recorded before its triples are written, and marked as finished afterwards. So an interruption costs at most
a repeat, and never a paper's identity.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import orjson

from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.support.database import Database, as_json, execute_for_rows

FORMAT = 2
FILE_NAME = "ledger.v2.sqlite"  # format 1 knew too few identifiers, and is made up for from the store itself


class Ledger(Protocol):
    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        """The papers that have any of these `names`. Only finished ones have a `recipe`."""

    def record(self, versions: Sequence[PaperVersion]) -> None:
        """Add these papers or replace their entries, as unfinished."""

    def finish(self, versions: Sequence[PaperVersion]) -> None:
        """Note the `recipe` of recorded papers that are safely in the store."""

    def erase(self, papers: Collection[str] | None) -> None:
        """Those with these IRIs, or all."""

    def harvests(self) -> dict[str, str] | None:
        """The day of each harvest's last whole run, by key. None until it is set, and while papers may be missing."""

    def set_harvests(self, days: Mapping[str, str]) -> None:
        """This also says that the ledger has all papers of its graph."""

    def close(self) -> None: ...


_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS papers (serial INTEGER PRIMARY KEY, graph, iri, recipe, version, UNIQUE (graph, iri));
    CREATE TABLE IF NOT EXISTS names (name, serial, PRIMARY KEY (name, serial)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS graphs (graph PRIMARY KEY, harvests);
"""


class FileLedger:
    """The ledger of one graph, in an SQLite file that is created at the first entry, or in a temporary one."""

    def __init__(self, path: Path | None, graph: str) -> None:
        self._database = Database(path, _SCHEMA, version=FORMAT, remedy="delete it, and it is made again")
        self._graph = graph

    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        query = """
            SELECT version, recipe FROM papers
            WHERE serial IN (SELECT serial FROM json_each(?) JOIN names ON name = value) AND +graph = ?
        """
        rows = self._database.rows(query, [as_json(list(names)), self._graph])
        return [decode(version, recipe) for version, recipe in rows]

    def record(self, versions: Sequence[PaperVersion]) -> None:
        latest = {version.iri: version for version in versions}
        with self._database.transaction() as database:
            self._delete(database, latest)
            (last,) = database.execute("SELECT coalesce(max(serial), 0) FROM papers").fetchone()
            numbered = list(enumerate(latest.values(), last + 1))
            papers = ((serial, self._graph, version.iri, "", encode(version)) for serial, version in numbered)
            execute_for_rows(database, "INSERT OR FAIL INTO papers VALUES {}", papers)
            execute_for_rows(database, "INSERT OR FAIL INTO names VALUES {}", sorted(_names(numbered)))

    def finish(self, versions: Sequence[PaperVersion]) -> None:
        with self._database.transaction() as database:
            rows = ((version.recipe, self._graph, version.iri) for version in versions)
            database.executemany("UPDATE papers SET recipe = ? WHERE graph = ? AND iri = ?", rows)

    def erase(self, papers: Collection[str] | None) -> None:
        if not self._database.rows("SELECT 1"):  # there is no file
            return
        query = "DELETE FROM names WHERE serial IN (SELECT serial FROM papers WHERE graph = ?)"
        with self._database.transaction() as database:
            if papers is not None:
                self._delete(database, papers)
                return
            for statement in ("DELETE FROM graphs WHERE graph = ?", query, "DELETE FROM papers WHERE graph = ?"):
                database.execute(statement, [self._graph])

    def harvests(self) -> dict[str, str] | None:
        rows = self._database.rows("SELECT harvests FROM graphs WHERE graph = ?", [self._graph])
        return orjson.loads(rows[0][0]) if rows else None

    def set_harvests(self, days: Mapping[str, str]) -> None:
        with self._database.transaction() as database:
            database.execute("REPLACE INTO graphs VALUES (?, ?)", [self._graph, as_json(days)])

    def close(self) -> None:
        self._database.close()

    def _delete(self, database: sqlite3.Connection, papers: Collection[str]) -> None:
        query = "SELECT serial, version FROM papers WHERE graph = ? AND iri IN (SELECT value FROM json_each(?))"
        rows = database.execute(query, [self._graph, as_json(list(papers))])
        numbered = [(serial, decode(version)) for serial, version in rows]
        database.executemany("DELETE FROM names WHERE name = ? AND serial = ?", _names(numbered))
        database.executemany("DELETE FROM papers WHERE serial = ?", ([serial] for serial, _ in numbered))


def encode(version: PaperVersion) -> bytes:
    return orjson.dumps(tuple(version))


def decode(data: bytes, recipe: str = "") -> PaperVersion:
    fields = orjson.loads(data)
    fields[_RECIPE] = recipe
    return PaperVersion(*fields)


_RECIPE = PaperVersion._fields.index("recipe")


def _names(numbered: Iterable[tuple[int, PaperVersion]]) -> Iterator[tuple[str, int]]:
    return ((name, serial) for serial, version in numbered for name in version.names)
