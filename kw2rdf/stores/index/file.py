"""The index's SQLite file, and its record of how far it can be trusted."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import orjson

from kw2rdf.errors import StoreError
from kw2rdf.stores.index import tables
from kw2rdf.support.database import Database, as_json

FILE_NAME = "index.sqlite"
_CACHE = "PRAGMA cache_size = -64000;"  # kB, which hold the pages that one batch of papers touches


class IndexFile(Database):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path, tables.BOOKKEEPING + _CACHE, remedy="delete it, and it is made again")

    def inode(self) -> int:
        """Tells a file from one that took its place. 0 if there is none."""
        try:
            return self.path.stat().st_ino if self.path else 0
        except OSError:
            return 0

    def recorded(self, name: str) -> str | None:
        with suppress(StoreError):  # an index that cannot be read is as good as none
            for (value,) in self.rows("SELECT value FROM state WHERE name = ?", [name]):
                return None if value is None else str(value)
        return None

    def record(self, name: str, value: str | None) -> None:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self._write_durably("INSERT OR REPLACE INTO state VALUES (?, ?)", [name, value])

    def note(self, papers: Collection[str], concepts: Collection[str]) -> None:
        """These are about to change. As long as the note survives a power cut, the rows that follow need not."""
        self._write_durably("INSERT INTO pending VALUES (?, ?)", [as_json([*papers]), as_json([*concepts])])

    def noted(self) -> tuple[set[str], set[str]]:
        """The papers and the concepts of all notes, by their written IRIs."""
        papers, concepts = set(), set()
        for some_papers, some_concepts in self.rows("SELECT papers, concepts FROM pending"):
            papers.update(orjson.loads(some_papers))
            concepts.update(orjson.loads(some_concepts))
        return papers, concepts

    def has_notes(self) -> bool:
        return bool(self.rows("SELECT 1 FROM pending LIMIT 1"))

    def empty(self) -> None:
        """Leave empty tables of the present format."""
        try:
            self._make_tables()
        except StoreError:  # it may be damaged
            self._delete()
            self._make_tables()

    def copy_from(self, other: Path) -> None:
        assert self.path
        self._delete()
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{other}{suffix}", f"{self.path}{suffix}")

    def _write_durably(self, statement: str, parameters: list[str | None]) -> None:
        with self.transaction() as database:
            database.execute("PRAGMA synchronous = FULL")
            database.execute(statement, parameters)
            database.commit()
            database.execute("PRAGMA synchronous = NORMAL")

    def _make_tables(self) -> None:
        with self.transaction() as database:
            # Full-text tables go first, and take their own tables with them.
            old = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('state', 'pending') "
                "ORDER BY sql NOT LIKE 'CREATE VIRTUAL%'"
            )
            dropping = "".join(f'DROP TABLE IF EXISTS "{name}";' for (name,) in old.fetchall())
            database.executescript(f"BEGIN; DELETE FROM state; DELETE FROM pending; {dropping} {tables.CONTENT} COMMIT")

    def _delete(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm") if self.path else ():
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
