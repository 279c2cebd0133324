"""A triple store as a destination."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from kw2rdf.annotation import Annotation
from kw2rdf.batch.destinations.interface import Destination, Location, PieceState
from kw2rdf.batch.pieces import Piece, source_name
from kw2rdf.batch.summary import Summary
from kw2rdf.batch.task import PieceContents
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.identity.resolver import Resolution
from kw2rdf.rdf.terms import iri
from kw2rdf.readers import Source
from kw2rdf.stores import BATCH_TRIPLES, PreparedPaper, Store, prepare
from kw2rdf.support.locks import lock_url

_IN_THE_STORE: Location = (None, 0)
_HOLD_SECONDS = 5


class StoreDestination(Destination):
    """An open store, which stays the caller's to close."""

    variant = "store"

    def __init__(self, store: Store) -> None:
        self.render = _prepare
        self.repeats = "replace"
        self._store = store
        self._force = False
        self._held: dict[str, tuple[PaperVersion, PreparedPaper]] = {}
        self._held_triples = 0
        self._flushed = time.monotonic()
        self._lock = ExitStack()

    @property
    def folder(self) -> Path | None:
        return self._store.folder

    def open(self, *, force: bool) -> None:
        self._force = force
        if "://" in self._store.location:  # an embedded store locks itself
            lock_url(self._store.location, self._lock)
        if not self._store.ask(f"ASK {{ GRAPH {iri(self._store.graph)} {{ ?s ?p ?o }} }}"):
            self._store.ledger.clear()  # someone may have dropped the graph, and with it all finished work

    def wants_key(self, piece: Piece) -> bool:
        return piece.is_slow_to_read  # records are read faster than a store can be asked about them

    def saved_contents(self, piece: Piece, key: str) -> PieceContents | None:
        match piece.items, self._store.ledger.find([key]):
            case [Source() as source], [version]:
                return PieceContents([version._replace(source=source_name(source), file="")])
        return None

    def stored(self, names: Iterable[str]) -> list[PaperVersion]:
        return self._store.ledger.find(names)

    def locate(self, resolution: Resolution) -> dict[int, Location]:
        digests = {
            version.digest
            for version in self._store.ledger.find(version.iri for version in resolution.versions.values())
        }
        # Whatever the ledger says now, this run is about to put an older version in their place.
        overwritten = {(earlier.iri, earlier.extent) for _, earlier in resolution.superseded}
        return {
            position: _IN_THE_STORE
            for position, version in resolution.versions.items()
            if version.digest in digests and (version.iri, version.extent) not in overwritten
        }

    def write(self, finished: PieceState, summary: Summary) -> None:
        if any(version.iri in self._held for version in finished.versions):
            self.flush(summary)  # a store keeps facts of an earlier version, and that must not hang on the clock
        file = finished.key if finished.versions == finished.contents.versions and len(finished.results) == 1 else ""
        for version, (prepared, position) in zip(finished.versions, finished.locations, strict=True):
            if prepared is not None:
                self._held[version.iri] = (version._replace(file=file) if file else version, prepared[position])
                self._held_triples += prepared[position].size
            elif file and not finished.was_saved:
                self._note_file(version._replace(file=file))
        summary.unchanged += len(finished.results) - finished.annotated
        # A store is fastest with much at once.
        if self._held_triples >= BATCH_TRIPLES or time.monotonic() - self._flushed > _HOLD_SECONDS:
            self.flush(summary)

    def flush(self, summary: Summary) -> None:
        held, self._held, self._held_triples = self._held, {}, 0
        if held:
            poorer = set(self._store.replace([prepared for _, prepared in held.values()], force=self._force).poorer)
            self._store.ledger.record([version for version, _ in held.values() if version.iri not in poorer])
            summary.annotated += len(held) - len(poorer)
            summary.kept += len(poorer)
        self._flushed = time.monotonic()

    def close(self) -> None:
        self._lock.close()

    def _note_file(self, version: PaperVersion) -> None:
        """Other reading options gave the same document, so only the file's key is new."""
        self._store.ledger.forget([version.iri])
        self._store.ledger.record([version])


def _prepare(annotations: list[Annotation], versions: list[PaperVersion]) -> list[PreparedPaper]:
    return prepare(annotations)
