"""The values that our exports added to DSpace's items. DSpace keeps no sign of who wrote a value.

Each value comes with its subject, a concept's IRI or a keyword, since a concept's label may change.
"""

from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

import orjson

from kw2rdf.support.database import Database, as_json

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS dspace (field, item, paper, added, PRIMARY KEY (field, item)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS dspace_by_paper ON dspace (paper);
"""


def by_item(folder: Path | None, field: str) -> dict[str, dict[str, str]]:
    """By UUID. An item that was never exported is absent."""
    return _values(folder, "SELECT item, added FROM dspace WHERE field = ?", field)


def by_paper(folder: Path | None, papers: Collection[str]) -> dict[str, dict[str, str]]:
    """In any field. A paper that was never exported is absent."""
    query = "SELECT paper, added FROM dspace WHERE paper IN (SELECT value FROM json_each(?))"
    return _values(folder, query, as_json(list(papers)))


def record(folder: Path | None, field: str, items: Iterable[tuple[str, str, dict[str, str]]]) -> None:
    """Each item is its UUID, its paper's IRI and all of our values in it."""
    rows = ((field, item, paper, as_json(values)) for item, paper, values in items)
    with closing(_database(folder)) as database, database.transaction() as connection:
        connection.executemany("INSERT OR REPLACE INTO dspace VALUES (?, ?, ?, ?)", rows)


def _values(folder: Path | None, query: str, parameter: str) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    with closing(_database(folder)) as database:
        for key, added in database.rows(query, [parameter]):
            found.setdefault(key, {}).update(orjson.loads(added))
    return found


def _database(folder: Path | None) -> Database:
    return Database(folder and folder / "exports.sqlite", _SCHEMA, version=1, remedy="restore it, or delete it")
