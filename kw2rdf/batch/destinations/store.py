"""A triple store as a destination."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from kw2rdf.batch.destinations.interface import Destination, Location, PieceState
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.summary import Summary
from kw2rdf.batch.task import PieceContents
from kw2rdf.document import Document
from kw2rdf.identity.paper_version import PaperVersion, source_name
from kw2rdf.identity.resolver import Resolution
from kw2rdf.rdf.terms import iri
from kw2rdf.readers import Source
from kw2rdf.stores import BATCH_TRIPLES, PreparedPaper, Store, prepare
from kw2rdf.support.locks import lock, lock_url

_IN_THE_STORE: Location = (None, 0)
_HOLD_SECONDS = 5


class StoreDestination(Destination):
    """An open store, which stays the caller's to close."""

    variant = "store"

    def __init__(self, store: Store) -> None:
        self.render = prepare
        self.repeats = "replace"
        self.find_stored = store.register.find
        self._store = store
        self._force = False
        self._held: dict[str, PreparedPaper] = {}
        self._held_triples = 0
        self._poorer: set[str] = set()  # among those held
        self._has_dropped = False  # a record that was read did not get its result
        self._flushed = time.monotonic()
        self._lock = ExitStack()

    @property
    def folder(self) -> Path | None:
        return self._store.folder

    def open(self, *, force: bool) -> None:
        self._force = force
        if "://" in self._store.location:
            lock_url(self._store.location, self._lock)
        elif self.folder:  # a server lets several commands write at once
            lock(self.folder / "run.lock", self._store.location, self._lock)
        if not self._store.ask(f"ASK {{ GRAPH {iri(self._store.graph)} {{ ?s ?p ?o }} }}"):
            self._store.register.forget(self._store.graph, None)  # someone may have dropped the graph
        self._store.register.complete()

    def last_harvest(self, key: str) -> str:
        return (self._store.ledger.harvests() or {}).get(key, "")

    def wants_key(self, piece: Piece) -> bool:
        return piece.is_slow_to_read  # records are read faster than a store can be asked about them

    def saved_contents(self, piece: Piece, key: str) -> PieceContents | None:
        match piece.items, self._store.register.find([key]):
            case [Source() as source], [version] if version.recipe:
                if version.is_catalogued or version.source == source_name(source.name):  # else it has moved
                    return PieceContents([version._replace(record_digest="")])
        return None

    def documents(self, papers: Sequence[PaperVersion]) -> dict[str, Document]:
        return self._store.register.documents(papers)

    def locate(self, resolution: Resolution) -> dict[int, Location]:
        return dict.fromkeys(resolution.unchanged, _IN_THE_STORE)

    def write(self, finished: PieceState, summary: Summary) -> None:
        resolution, renamed = finished.resolution, []
        if resolution.withdrawn or any(version.iri in self._held for version in finished.versions):
            self.flush(summary)  # the earlier version is written first, and that must not hang on the clock
        if resolution.withdrawn:
            summary.withdrawn += self._store.withdraw(resolution.withdrawn)
        for position, (prepared, index) in sorted(finished.results.items()):
            version = _with_file_key(resolution.versions[position], finished)
            if prepared is not None:
                self._held[version.iri] = prepared[index]._replace(version=version)
                self._held_triples += prepared[index].size
                if position in finished.poorer:
                    self._poorer.add(version.iri)
            elif position in resolution.moved or version is not resolution.versions[position]:
                renamed.append(version)
        if renamed:
            self._store.ledger.record(renamed)
            self._store.ledger.finish(renamed)
        summary.unchanged += len(finished.results) - finished.annotated
        self._has_dropped |= finished.has_dropped
        if finished.piece.harvests and not self._has_dropped:
            self.flush(summary)
            self._store.ledger.set_harvests({**(self._store.ledger.harvests() or {}), **finished.piece.harvests})
        # A store is fastest with much at once.
        if self._held_triples >= BATCH_TRIPLES or time.monotonic() - self._flushed > _HOLD_SECONDS:
            self.flush(summary)

    def flush(self, summary: Summary) -> None:
        held, self._held, self._held_triples = self._held, {}, 0
        poorer, self._poorer = self._poorer, set()
        if held:
            poorer.update(self._store.replace(held.values(), force=self._force).poorer)
            summary.annotated += len(held) - len(poorer)
            summary.kept += len(poorer)
        self._flushed = time.monotonic()

    def close(self) -> None:
        self._lock.close()


def _with_file_key(version: PaperVersion, finished: PieceState) -> PaperVersion:
    """The key spares the next run the reading, if the piece is this paper's file and nothing else."""
    is_its_file = [read.file_digest for read in finished.contents.versions] == [version.file_digest]
    if finished.key not in ("", version.file_key) and version.file_digest and is_its_file:
        return version._replace(file_key=finished.key)
    return version
