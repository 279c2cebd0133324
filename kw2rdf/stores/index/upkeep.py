"""Keeping the index in step with the triples, through interruptions and other programs' writes.

Before triples change, the papers and concepts concerned are noted in the index. Afterwards their rows are renewed and
the note goes, in one transaction. So a note that outlives its write says what to read again. The index also records
the backend's revision, which shows that something else has written; it is then made afresh.
"""

import hashlib
import logging
import shutil
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import orjson
from filelock import FileLock

from kw2rdf.errors import StoreError
from kw2rdf.namespaces import OA
from kw2rdf.rdf.terms import from_lines
from kw2rdf.stores.backends.interface import Backend, Step
from kw2rdf.stores.graphs import CONCEPTS
from kw2rdf.stores.index import concepts, tables, writing
from kw2rdf.stores.index.entries import Entry
from kw2rdf.stores.index.triples import LINKS_TO_PAPERS, PAPER_PROPERTIES, TripleReader
from kw2rdf.support.database import Database, as_json
from kw2rdf.support.files import cache_folder
from kw2rdf.version import VERSION

logger = logging.getLogger(__name__)

FILE_NAME = "index.sqlite"
_AT_ONCE = 1_000  # papers or concepts that one query asks about
_TRUSTED_SECONDS = 2  # then a server is asked again whether another machine has written
_WORTH_A_WORD = 5_000  # papers, which take some seconds

Item = TypeVar("Item")


class Upkeep:
    def __init__(self, backend: Backend, reader: TripleReader, writable: bool) -> None:
        self._backend = backend
        self._reader = reader
        self._library = reader.library_checksum
        self._may_mend = writable or backend.is_remote or not backend.folder
        self._database = _open(backend.folder and backend.folder / FILE_NAME)
        self._checked: float | None = None  # when the index was last found in step
        self._file_id = 0  # of the file that was checked
        self._copying = threading.Lock()
        self._following = False
        self._written: list[Step] = []
        self._lines: dict[str, str] = {}
        self._new: dict[str, Entry] = {}
        if writable and backend.exclusive and backend.folder:
            self._renew_revision(self._is_of_this_revision())  # opening for writing has changed it

    def close(self) -> None:
        self._database.close()

    def database(self) -> Database:
        """The index, which is mended or made first if need be."""
        self._let_go_if_deleted()
        if self._checked is None:
            self._check()
        elif self._backend.is_remote and time.monotonic() - self._checked > _TRUSTED_SECONDS:
            self._checked = time.monotonic()
            if not self._is_of_this_revision():
                self._check()
        return self._database

    def mend(self) -> None:
        """Finish what another process's write may have left undone."""
        self._checked = None
        self.database()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Around a write, during the backend's turn. Only a folder's index is made for a write, and not for a use."""
        self._let_go_if_deleted()
        if self._backend.folder and not self._backend.is_remote:
            self.database()
        self._following = self._is_of_this_revision()
        interrupted = self._following and bool(self._notes())
        try:
            yield
            if self._written:
                self._renew_revision(self._following)
            if self._following:
                self._catch_up(certain=not interrupted)
        except BaseException:
            self._checked = None
            raise
        finally:
            self._written, self._lines, self._new = [], {}, {}
            if not self._following:
                self._checked = None

    def expect(self, lines: Mapping[str, str], entries: Iterable[Entry]) -> None:
        """To spare reading them back: papers' triples in the store's own graph, and the entries of the new papers."""
        self._lines.update(lines)
        self._new.update((f"<{entry.summary.iri}>", entry) for entry in entries)

    def note(self, steps: Sequence[Step]) -> None:
        papers, described = set[str](), set[str]()
        for step in (step for step in steps if step.lines):
            self._written.append(step)
            if step.graph == CONCEPTS:
                described.update(line.partition(" ")[0] for line in step.lines.split("\n")[:-1])
            else:
                papers.update(_papers_in(step.lines) if step.papers is None else step.papers)
        self.note_changed(papers, described - {CONCEPTS})

    def note_changed(self, papers: Collection[str], described: Collection[str] = ()) -> None:
        """These papers and concepts, by their written IRIs, are about to change."""
        if self._following and (papers or described):
            with self._database.transaction() as database:
                database.execute("INSERT INTO pending VALUES (?, ?)", [as_json([*papers]), as_json([*described])])

    def note_everything(self) -> None:
        self._written.append(Step("delete", "", ""))
        self._following = False
        self._record("revision", None)

    def _check(self) -> None:
        if not (in_step := self._is_in_step()):
            with self._backend.turn():  # another process may only be in the middle of a write
                if not (in_step := self._is_in_step()) and self._may_mend:
                    self._bring_in_step()
        if not (in_step or self._may_mend):
            with self._copying, ExitStack() as held:
                self._move_to_cache(held)
                self._bring_in_step()
        self._checked, self._file_id = time.monotonic(), _file_id(self._database.path)

    def _let_go_if_deleted(self) -> None:
        """Or a server would go on with the deleted file, and the one that a command makes would miss its writes."""
        if self._file_id and self._file_id != _file_id(self._database.path):
            self._database.close()
            self._checked, self._file_id = None, 0

    def _is_in_step(self) -> bool:
        return self._is_of_this_revision() and not self._notes() and self._recorded("library") == self._library()

    def _bring_in_step(self) -> None:
        if self._is_of_this_revision() and self._recorded("library") == self._library():
            self._catch_up(certain=False)
        else:
            self._rebuild()

    def _move_to_cache(self, held: ExitStack) -> None:
        """A reader changes nothing in a store's folder, so it mends a copy. Without a cache that is temporary."""
        assert self._backend.folder
        own = self._backend.folder.resolve() / FILE_NAME
        path = cache_folder("indexes") / f"{hashlib.sha256(bytes(own)).hexdigest()[:16]}.sqlite"
        self._database.close()
        self._database = _open(None)
        if not self._backend.exclusive:  # a host's revision stays the same while it writes, so no copy can be kept
            return
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(f"{path}.lock"))
            self._database = _open(path)
            if not self._is_of_this_revision():
                self._discard()
                for source, copy in zip(_files(own)[:2], _files(path), strict=False):
                    with suppress(FileNotFoundError):
                        shutil.copyfile(source, copy)
        except OSError:
            self._database = _open(None)

    def _rebuild(self) -> None:
        revision, library, papers = self._revision(), self._library(), self._reader.papers()
        if len(papers) >= _WORTH_A_WORD:
            logger.warning("making the search index of %s, for %s papers", self._backend.location, f"{len(papers):,}")
        try:
            self._empty()
        except StoreError:  # it may be damaged
            self._discard()
            self._empty()
        for some in _parts(self._reader.concepts()):
            descriptions = self._reader.descriptions(some)
            with self._database.transaction() as database:
                concepts.describe(database, descriptions)
        for some in _parts(papers):
            entries = list(self._reader.entries(some, {}))
            with self._database.transaction() as database:
                writing.add(database, entries)
        self._record("library", library)
        self._record("revision", revision)

    def _empty(self) -> None:
        with self._database.transaction() as database:
            # Full-text tables go first, and take their own tables with them.
            old = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('state', 'pending') "
                "ORDER BY sql NOT LIKE 'CREATE VIRTUAL%'"
            )
            dropping = "".join(f'DROP TABLE IF EXISTS "{name}";' for (name,) in old.fetchall())
            database.executescript(f"BEGIN; DELETE FROM state; DELETE FROM pending; {dropping} {tables.CONTENT} COMMIT")

    def _discard(self) -> None:
        self._database.close()
        for file in _files(self._database.path) if self._database.path else ():
            file.unlink(missing_ok=True)

    def _catch_up(self, *, certain: bool) -> None:
        """Renew what is noted. If it is `certain` that just our steps were taken, what they added is not read back."""
        if not (notes := self._notes()):
            return
        papers = {paper for listed, _ in notes for paper in orjson.loads(listed)}
        doubted = {concept for _, listed in notes for concept in orjson.loads(listed)}
        added, new = [], {}
        if certain:
            steps = [step for step in self._written if step.graph == CONCEPTS]
            doubted &= {triple[0] for step in steps if step.action == "delete" for triple in from_lines(step.lines)}
            added = [triple for step in steps if step.action == "insert" for triple in from_lines(step.lines)]
            query = "SELECT iri FROM papers WHERE iri IN (SELECT value FROM json_each(?))"
            known = self._database.rows(query, [as_json([paper[1:-1] for paper in self._new])])
            new = {paper: self._new[paper] for paper in (papers & self._new.keys()) - {f"<{i}>" for (i,) in known}}
        descriptions = [triple for triple in added if triple[0] not in doubted]
        descriptions += (triple for some in _parts(doubted) for triple in self._reader.descriptions(some))
        changed, lines = papers - new.keys(), self._lines if certain else {}
        entries = [*new.values(), *(entry for some in _parts(changed) for entry in self._reader.entries(some, lines))]
        with self._database.transaction() as database:
            database.execute("DELETE FROM pending")
            writing.remove(database, [paper[1:-1] for paper in changed])
            moved = concepts.describe(database, descriptions, {concept[1:-1] for concept in doubted})
            for ids in _parts(writing.papers_under(database, moved)):
                writing.refile(database, ids)
            writing.add(database, sorted(entries, key=lambda entry: entry.summary.iri))

    def _revision(self) -> str:
        return f"{VERSION} {tables.FORMAT} {self._backend.revision()}"

    def _is_of_this_revision(self) -> bool:
        recorded = self._recorded("revision")
        return recorded is not None and recorded == self._revision()

    def _renew_revision(self, in_step: bool) -> None:
        self._backend.renew_revision()
        if in_step and self._recorded("revision") != (revision := self._revision()):
            self._record("revision", revision)

    def _notes(self) -> list[Any]:
        return self._database.rows("SELECT papers, concepts FROM pending")

    def _recorded(self, name: str) -> str | None:
        with suppress(StoreError):  # an index that cannot be read is as good as none
            for (value,) in self._database.rows("SELECT value FROM state WHERE name = ?", [name]):
                return None if value is None else str(value)
        return None

    def _record(self, name: str, value: str | None) -> None:
        if self._database.path:
            self._database.path.parent.mkdir(parents=True, exist_ok=True)
        with self._database.transaction() as database:
            database.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [name, value])


class WatchedBackend:
    """A backend whose writes are noted in the index first."""

    def __init__(self, backend: Backend, upkeep: Upkeep) -> None:
        self._backend = backend
        self._upkeep = upkeep

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)

    def write(self, steps: Sequence[Step]) -> None:
        self._upkeep.note(steps)
        self._backend.write(steps)

    def drop(self, graph: str) -> None:
        self._upkeep.note_everything()
        self._backend.drop(graph)


def _open(path: Path | None) -> Database:
    # 64 MB of pages hold what one batch of papers touches.
    return Database(path, f"{tables.BOOKKEEPING} PRAGMA cache_size = -64000;", remedy="delete it, and it is made again")


def _file_id(path: Path | None) -> int:
    try:
        return path.stat().st_ino if path else 0
    except OSError:
        return 0


def _files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm")]


def _papers_in(lines: str) -> Iterator[str]:
    for subject, predicate, value in from_lines(lines):
        if predicate in PAPER_PROPERTIES:
            yield subject
        elif predicate in LINKS_TO_PAPERS or predicate == OA.hasTarget:
            yield value


def _parts(items: Collection[Item]) -> Iterator[list[Item]]:
    listed = list(items)
    return (listed[start : start + _AT_ONCE] for start in range(0, len(listed), _AT_ONCE))
