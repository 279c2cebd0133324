"""Keeping the index in step with the triples, through interruptions and other programs' writes.

Before triples change, the papers and concepts concerned are noted in the index. The note goes once the triples are
safe and those rows are renewed. So a note that outlives its write says what to read again. The index also records the
backend's revision, which shows that something else has written; it is then made afresh.
"""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from filelock import FileLock

from kw2rdf.namespaces import OA
from kw2rdf.rdf.terms import Triple, from_lines, iri
from kw2rdf.stores.backends.interface import Backend, Step
from kw2rdf.stores.graphs import CONCEPTS
from kw2rdf.stores.index import tables, writing
from kw2rdf.stores.index.entries import Entry
from kw2rdf.stores.index.file import FILE_NAME, IndexFile
from kw2rdf.stores.index.triples import LINKS_TO_PAPERS, PAPER_PROPERTIES, TripleReader
from kw2rdf.support.database import Database, as_json
from kw2rdf.support.files import cache_folder
from kw2rdf.support.threads import beside
from kw2rdf.version import VERSION

logger = logging.getLogger(__name__)

_AT_ONCE = 1_000  # papers or concepts that one query asks about
_TRUSTED_SECONDS = 2  # then a server is asked again whether another machine has written
_WORTH_A_WORD = 5_000  # papers, which take some seconds


@dataclass(slots=True)
class _Write:
    """What a write under way has left for the index to do. Papers and concepts are written IRIs."""

    is_followed: bool = False  # else the index is behind already, and will be made afresh
    has_written: bool = False
    has_noted: bool = False
    papers: set[str] = field(default_factory=set)
    concepts: set[str] = field(default_factory=set)
    lines: dict[str, str] = field(default_factory=dict)  # some papers' N-Triples, which need not be read back


class Upkeep:
    """Writes to a backend on the store's behalf, and hands out an index that agrees with the triples."""

    def __init__(self, backend: Backend, reader: TripleReader, writable: bool) -> None:
        self._backend = backend
        self._reader = reader
        self._may_mend = writable or backend.is_remote or not backend.folder
        self._file = IndexFile(backend.folder and backend.folder / FILE_NAME)
        self._checked: float | None = None  # when the index was last found in step
        self._inode = 0  # of the file that was checked
        self._copying = threading.Lock()
        self._write = _Write()
        if writable and backend.exclusive and backend.folder:
            self._renew_revision(self._is_of_this_revision())  # opening for writing has changed it

    def close(self) -> None:
        self._file.close()

    def database(self) -> Database:
        """The index, which is mended or made first if need be."""
        self._let_go_if_deleted()
        if self._checked is None:
            self._check()
        elif self._backend.is_remote and time.monotonic() - self._checked > _TRUSTED_SECONDS:
            self._checked = time.monotonic()
            if not self._is_of_this_revision():
                self._check()
        return self._file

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
        write = self._write = _Write(self._is_of_this_revision())
        try:
            if write.is_followed and self._file.has_notes():
                self._renew(*self._file.noted(), {})
            yield
            if write.has_written:
                self._renew_revision(write.is_followed)
            if write.is_followed and write.has_noted:
                self._renew(write.papers, write.concepts, write.lines)
        except BaseException:
            self._checked = None
            raise
        finally:
            self._write = _Write()
            if not write.is_followed:
                self._checked = None

    def unknown(self, papers: Collection[str]) -> set[str]:
        """During a write: those of these written IRIs that the index is sure no graph says anything about."""
        if not self._write.is_followed:
            return set()
        query = f"SELECT '<' || iri || '>' FROM papers WHERE iri {tables.LISTED}"
        known = self._file.rows(query, [as_json([paper[1:-1] for paper in papers])])
        return set(papers).difference([paper for (paper,) in known])

    def write(self, steps: Sequence[Step]) -> None:
        self._note(steps)
        self._backend.write(steps)

    def write_papers(self, steps: Sequence[Step], new: Sequence[Entry], meanwhile: Callable[[], None]) -> None:
        """Like `write`. While the backend is busy, `unknown` papers get their `new` rows, and `meanwhile` is called."""
        described = self._note(steps)
        with beside(lambda: self._backend.write(steps)):
            meanwhile()
            if self._write.is_followed:
                self._add(new, described, [step for step in steps if step.action == "delete"])

    def drop(self, graph: str) -> None:
        self._write.has_written, self._write.is_followed = True, False
        self._file.record("revision", None)
        self._backend.drop(graph)

    def note(self, papers: Collection[str], concepts: Collection[str] = ()) -> None:
        """These papers and concepts, by their written IRIs, are about to change."""
        write = self._write
        if write.is_followed and (papers or concepts):
            self._file.note(papers, concepts)
            write.has_noted = True
            write.papers.update(papers)
            write.concepts.update(concepts)

    def _note(self, steps: Sequence[Step]) -> list[Triple]:
        """Gives the triples that the steps add to concepts' descriptions."""
        write, papers, concepts, added = self._write, set[str](), set[str](), list[Triple]()
        write.has_written |= any(step.lines for step in steps)
        if not write.is_followed:
            return []
        known: Mapping[str, str] = {}
        for step in steps:
            if step.papers is not None and step.graph == iri(self._reader.graph):
                known = step.papers
            if step.graph == CONCEPTS:
                triples = from_lines(step.lines)
                concepts.update([triple[0] for triple in triples])
                added += triples if step.action == "insert" else ()
            elif step.lines:
                papers.update(_papers_in(step.lines) if step.papers is None else step.papers)
        if papers:
            write.lines = dict(known)
        self.note(papers, concepts - {CONCEPTS})  # that is the subject of the marks for a sweep
        return added

    def _add(self, new: Sequence[Entry], described: list[Triple], deletions: Sequence[Step]) -> None:
        """What is only added need not be read back."""
        with self._file.transaction() as database:
            writing.describe(database, described)
            writing.add(database, new)
        self._write.papers.difference_update([f"<{entry.iri}>" for entry in new])
        self._write.concepts = {
            triple[0] for step in deletions if step.graph == CONCEPTS for triple in from_lines(step.lines)
        } - {CONCEPTS}

    def _renew(self, papers: Collection[str], concepts: Collection[str], lines: Mapping[str, str]) -> None:
        """Read these again, and take the notes away."""
        for some in _parts(concepts):
            descriptions = self._reader.descriptions(some)
            with self._file.transaction() as database:
                writing.describe(database, descriptions, {concept[1:-1] for concept in some})
        for some in _parts(papers):
            entries = list(self._reader.entries(some, lines))
            with self._file.transaction() as database:
                writing.remove(database, [paper[1:-1] for paper in some])
                writing.add(database, entries)
        with self._file.transaction() as database:
            database.execute("DELETE FROM pending")

    def _check(self) -> None:
        if not (in_step := self._is_in_step()):
            with self._backend.turn():  # another process may only be in the middle of a write
                if not (in_step := self._is_in_step()) and self._may_mend:
                    self._bring_in_step()
        if not (in_step or self._may_mend):
            with self._copying, ExitStack() as held:
                self._move_to_cache(held)
                self._bring_in_step()
        self._checked, self._inode = time.monotonic(), self._file.inode()

    def _let_go_if_deleted(self) -> None:
        """Or a server would go on with the deleted file, and the one that a command makes would miss its writes."""
        if self._inode and self._inode != self._file.inode():
            self._file.close()
            self._checked, self._inode = None, 0

    def _is_in_step(self) -> bool:
        return self._is_of_this_revision() and not self._file.has_notes() and self._is_of_this_library()

    def _bring_in_step(self) -> None:
        if self._is_of_this_revision() and self._is_of_this_library():
            self._renew(*self._file.noted(), {})
            return
        revision, library, papers = self._revision(), self._reader.library_checksum(), self._reader.papers()
        if len(papers) >= _WORTH_A_WORD:
            logger.warning("making the search index of %s, for %s papers", self._backend.location, f"{len(papers):,}")
        self._file.empty()
        self._renew(papers, self._reader.concepts(), {})
        self._file.record("library", library)
        self._file.record("revision", revision)

    def _move_to_cache(self, held: ExitStack) -> None:
        """A reader changes nothing in a store's folder, so it mends a copy. Without a cache that is temporary."""
        assert self._backend.folder
        own = self._backend.folder.resolve() / FILE_NAME
        path = cache_folder("indexes") / f"{hashlib.sha256(bytes(own)).hexdigest()[:16]}.sqlite"
        self._file.close()
        self._file = IndexFile(None)
        if not self._backend.exclusive:  # a host's revision stays the same while it writes, so no copy can be kept
            return
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(f"{path}.lock"))
            self._file = IndexFile(path)
            if not self._is_of_this_revision():
                self._file.copy_from(own)
        except OSError:
            self._file = IndexFile(None)

    def _revision(self) -> str:
        return f"{VERSION} {tables.FORMAT} {self._backend.revision()}"

    def _is_of_this_revision(self) -> bool:
        recorded = self._file.recorded("revision")
        return recorded is not None and recorded == self._revision()

    def _is_of_this_library(self) -> bool:
        return self._file.recorded("library") == self._reader.library_checksum()

    def _renew_revision(self, in_step: bool) -> None:
        self._backend.renew_revision()
        if in_step and self._file.recorded("revision") != (revision := self._revision()):
            self._file.record("revision", revision)


class WatchedBackend:
    """A backend whose writes are noted in the index first."""

    def __init__(self, backend: Backend, upkeep: Upkeep) -> None:
        self._backend = backend
        self.write, self.drop = upkeep.write, upkeep.drop

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)


def _papers_in(lines: str) -> Iterator[str]:
    for subject, predicate, value in from_lines(lines):
        if predicate in PAPER_PROPERTIES:
            yield subject
        elif predicate in LINKS_TO_PAPERS or predicate == OA.hasTarget:
            yield value


def _parts(names: Collection[str]) -> Iterator[list[str]]:
    listed = sorted(names)
    return (listed[start : start + _AT_ONCE] for start in range(0, len(listed), _AT_ONCE))
