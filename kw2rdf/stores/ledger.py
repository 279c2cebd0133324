"""A store's record of finished work, so that a run does only what is new or changed.

A paper has one entry, for the version that the store holds now. The entry is forgotten before the paper is rewritten
and recorded again afterwards, so an interruption costs at most a repeat.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote_to_bytes

import orjson

from kw2rdf.errors import StoreError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.support.database import Database, as_json

FORMAT = 1


_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS papers (graph, iri, entry, PRIMARY KEY (graph, iri)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS names (graph, name, iri, PRIMARY KEY (graph, name, iri)) WITHOUT ROWID;
"""


class FileLedger:
    """The ledger of one graph of an embedded store, in an SQLite file that is created at the first entry."""

    def __init__(self, path: Path, graph: str) -> None:
        self._database = Database(path, _SCHEMA, version=FORMAT, remedy="delete it, and the work is done again")
        self._path = path
        self._graph = graph

    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        """The entries that have one of these among their `names`."""
        query = """
            SELECT entry FROM papers WHERE graph = :graph AND iri IN (
                SELECT iri FROM names WHERE graph = :graph AND name IN (SELECT value FROM json_each(:names)))
        """
        rows = self._database.rows(query, {"graph": self._graph, "names": as_json(list(names))})
        return [PaperVersion(*orjson.loads(entry)) for (entry,) in rows]

    def record(self, entries: Sequence[PaperVersion]) -> None:
        """Note papers that are safely in the store, and have no entry."""
        with self._database.transaction() as database:
            papers = ((self._graph, entry.iri, orjson.dumps(tuple(entry))) for entry in entries)
            database.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?, ?)", papers)
            database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", self._names(entries))

    def forget(self, papers: Iterable[str]) -> None:
        wanted = set(papers)
        if entries := [entry for entry in self.find(wanted) if entry.iri in wanted]:
            with self._database.transaction() as database:
                keys = ((self._graph, entry.iri) for entry in entries)
                database.executemany("DELETE FROM papers WHERE graph = ? AND iri = ?", keys)
                database.executemany("DELETE FROM names WHERE graph = ? AND name = ? AND iri = ?", self._names(entries))

    def clear(self) -> None:
        if self._path.exists():
            with self._database.transaction() as database:
                database.execute("DELETE FROM papers WHERE graph = ?", [self._graph])
                database.execute("DELETE FROM names WHERE graph = ?", [self._graph])

    def close(self) -> None:
        self._database.close()

    def _names(self, entries: Iterable[PaperVersion]) -> Iterator[tuple[str, str, str]]:
        return ((self._graph, name, entry.iri) for entry in entries for name in entry.names)


_VALUE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#value>"
_NAME = "<http://www.w3.org/2000/01/rdf-schema#seeAlso>"
_PER_REQUEST = 50  # entries; about 30 kB, since these requests are not split if a server refuses their size


class GraphLedger:
    """The ledger of a remote store, in a named graph there, so that every machine sees the same one.

    It mentions no paper by its IRI, and so stays out of the answers to queries over all graphs.
    """

    def __init__(
        self, graph: str, select: Callable[[str], Iterable[Sequence[str]]], update: Callable[[str], None]
    ) -> None:
        self._graph = graph
        self._select = select
        self._update = update

    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        values: set[str] = set()
        for nodes in _requests([self._node("name", name) for name in names]):
            pattern = f"VALUES ?name {{ {nodes} }} ?entry {_NAME} ?name . ?entry {_VALUE} ?value"
            query = f"SELECT ?value WHERE {{ GRAPH <{self._graph}> {{ {pattern} }} }}"
            values.update(value for (value,) in self._select(query))
        return [self._decode(value) for value in sorted(values)]

    def record(self, entries: Sequence[PaperVersion]) -> None:
        for triples in _requests([self._encode(entry) for entry in entries]):
            self._update(f"INSERT DATA {{ GRAPH <{self._graph}> {{ {triples} }} }}")

    def forget(self, papers: Iterable[str]) -> None:
        for nodes in _requests([self._node("entry", paper) for paper in papers]):
            self._update(
                f"DELETE {{ GRAPH <{self._graph}> {{ ?entry ?p ?o }} }} "
                f"WHERE {{ GRAPH <{self._graph}> {{ VALUES ?entry {{ {nodes} }} ?entry ?p ?o }} }}"
            )

    def clear(self) -> None:
        self._update(f"DROP SILENT GRAPH <{self._graph}>")

    def close(self) -> None:
        """The connection is the store's."""

    def _node(self, kind: str, name: str) -> str:
        return f"<{self._graph}/{kind}/{hashlib.sha256(name.encode()).hexdigest()[:32]}>"

    def _encode(self, entry: PaperVersion) -> str:
        # Servers disagree on escapes in literals, and percent-encoding needs none.
        value = quote_from_bytes(orjson.dumps([FORMAT, *entry]), safe=" /:,[]")
        names = ", ".join(self._node("name", name) for name in sorted(entry.names))
        return f'{self._node("entry", entry.iri)} {_VALUE} "{value}" ; {_NAME} {names} .'

    def _decode(self, value: str) -> PaperVersion:
        version, *fields = orjson.loads(unquote_to_bytes(value))
        if version > FORMAT:
            raise StoreError(f"{self._graph} has format {version}, and this release reads {FORMAT}; upgrade kw2rdf")
        return PaperVersion(*fields)


Ledger = FileLedger | GraphLedger


def _requests(items: Sequence[str]) -> Iterator[str]:
    return (" ".join(items[start : start + _PER_REQUEST]) for start in range(0, len(items), _PER_REQUEST))
