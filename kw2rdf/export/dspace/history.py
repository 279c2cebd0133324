"""The values that our exports added to each item. DSpace keeps no sign of who wrote a value."""

import logging
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import orjson

from kw2rdf.errors import StoreError
from kw2rdf.support.database import Database, as_json

logger = logging.getLogger(__name__)

_SCHEMA = "CREATE TABLE IF NOT EXISTS dspace (field, item, added, PRIMARY KEY (field, item)) WITHOUT ROWID;"


def added_values(folder: Path | None, field: str) -> dict[str, set[str]]:
    """By the item's UUID. An item that was never exported is absent."""
    with closing(_database(folder)) as database:
        rows = database.rows("SELECT item, added FROM dspace WHERE field = ?", [field])
    return {item: set(orjson.loads(added)) for item, added in rows}


def remember(folder: Path | None, field: str, added: Mapping[str, set[str]]) -> None:
    rows = ((field, item, as_json(sorted(values))) for item, values in added.items())
    try:
        with closing(_database(folder)) as database, database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO dspace VALUES (?, ?, ?)", rows)
    except StoreError as error:
        logger.warning("a later export may not know these subjects as ours, and leave rejected ones in, as %s", error)


def _database(folder: Path | None) -> Database:
    return Database(folder and folder / "exports.sqlite", _SCHEMA, version=1, remedy="restore it, or delete it")
