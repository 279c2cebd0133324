"""A triple store as a destination."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from kw2rdf.batch.destinations.interface import Destination, Location, PieceState
from kw2rdf.batch.destinations.store_writer import DryRunWriter, ShowChanges, StoreWriter
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.summary import Summary
from kw2rdf.batch.task import PieceContents
from kw2rdf.document import Document
from kw2rdf.identity.paper_version import PaperVersion, source_name
from kw2rdf.identity.resolver import Resolution
from kw2rdf.readers import Source
from kw2rdf.stores import Store, prepare
from kw2rdf.stores.backends.server.companion import usual_spelling
from kw2rdf.support.locks import lock, lock_url
from kw2rdf.vocabulary import Vocabulary

_IN_THE_STORE: Location = (None, 0)


class StoreDestination(Destination):
    """An open store, which stays the caller's to close. With `dry_run` nothing is written, and it gets the changes."""

    variant = "store"

    def __init__(self, store: Store, dry_run: ShowChanges | None = None) -> None:
        self.render = prepare
        self.repeats = "replace"
        self.find_stored = store.register.find
        self._store = store
        self._dry_run = dry_run
        self._harvests: dict[str, str] = {}
        self._has_dropped = False  # a record that was read did not get its result
        self._on_close = ExitStack()

    @property
    def folder(self) -> Path | None:
        return self._store.folder

    def open(self, *, force: bool, vocabulary: Vocabulary) -> None:
        if self._dry_run:
            self.writer: StoreWriter = DryRunWriter(self._store, vocabulary, self._dry_run, force=force)
            return
        if self._store.backend.is_remote:
            lock_url(usual_spelling(self._store.location), self._on_close)
        elif self.folder:  # a server lets several commands write at once
            lock(self.folder / "run.lock", self._store.location, self._on_close)
        self.writer = StoreWriter(self._store, vocabulary, force=force)
        self._on_close.callback(self.writer.close)
        self.writer.begin()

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
        self.writer.wait_for(paper.iri for paper in papers)
        return self._store.register.documents(papers)

    def locate(self, resolution: Resolution) -> dict[int, Location]:
        return dict.fromkeys(resolution.unchanged, _IN_THE_STORE)

    def write(self, finished: PieceState, summary: Summary) -> None:
        resolution, relisted = finished.resolution, []
        if resolution.withdrawn:
            self.writer.withdraw(resolution.withdrawn, summary)
        for position, (prepared, index) in sorted(finished.results.items()):
            version = _with_file_key(resolution.versions[position], finished)
            if prepared is not None:
                self.writer.add(
                    prepared[index]._replace(version=version), summary, is_poorer=position in finished.poorer
                )
            elif position in resolution.relisted or version is not resolution.versions[position]:
                relisted.append(version)
        if relisted:
            self.writer.relist(relisted)
        summary.unchanged += len(finished.results) - finished.annotated
        self._has_dropped |= finished.has_dropped
        self._harvests |= finished.piece.harvests
        self.writer.flush_if_due(summary)

    def flush(self, summary: Summary) -> None:
        self.writer.flush(summary)

    def finish(self, summary: Summary) -> None:
        if self._harvests and not self._has_dropped:
            self.writer.note_harvests(self._harvests)
        self.writer.finish()

    def close(self) -> None:
        self._on_close.close()


def _with_file_key(version: PaperVersion, finished: PieceState) -> PaperVersion:
    """The key spares the next run the reading, if the piece is this paper's file and nothing else."""
    is_its_file = [read.file_digest for read in finished.contents.versions[:2]] == [version.file_digest]
    if finished.key not in ("", version.file_key) and version.file_digest and is_its_file:
        return version._replace(file_key=finished.key)
    return version
