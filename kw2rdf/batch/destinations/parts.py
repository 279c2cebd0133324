"""Destinations that resume from their parts: a folder of them, and one file that is joined from them."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from glob import escape
from pathlib import Path
from typing import Any

from kw2rdf.annotation import Annotation
from kw2rdf.batch.destinations.folders import LocalFolder, RemoteFolder, writing
from kw2rdf.batch.destinations.interface import Destination, Location, PieceState, gather
from kw2rdf.batch.destinations.joined_file import JoinedFile
from kw2rdf.batch.destinations.losses import Failures, count_lost
from kw2rdf.batch.destinations.saved_parts import Part, SavedParts, pack, part_name
from kw2rdf.batch.overwriting import protect_inputs
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.results import papers_in, richness
from kw2rdf.batch.summary import LossError, Summary
from kw2rdf.batch.task import PieceContents
from kw2rdf.errors import ReadError, StoreError, UsageError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.identity.resolver import Resolution
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.formats import RDF_FORMATS, format_of
from kw2rdf.rdf.writer import render
from kw2rdf.support.database import Database, as_json
from kw2rdf.support.locks import lock, lock_url
from kw2rdf.vocabulary import Vocabulary

# Unpacking more old parts than this for one piece would take longer than annotating it.
_MOST_ORIGINS = 32
# New records shift the cuts, so that neighbouring pieces draw on the same old part.
_ORIGINS_KEPT = 4
# A job smaller than both is quickly done again, and leaves nothing beside its file.
_PAPERS_WORTH_KEEPING = 1_000
_PARTS_WORTH_KEEPING = 10


class _ResumingDestination(Destination):
    def __init__(self, name: object, saved: SavedParts, format: str, graph: str) -> None:
        self.repeats = "merge" if format in RDF_FORMATS else "list"
        self.variant = f"{format} {graph}"
        self._name = name
        self._saved = saved
        self._origin = lru_cache(_ORIGINS_KEPT)(saved.chunk)
        self._resources = ExitStack()

    @property
    def folder(self) -> Path | None:
        return self._saved.notes.path if isinstance(self._saved.notes, LocalFolder) else None

    def open(self, *, force: bool, vocabulary: Vocabulary) -> None:
        if self.folder:
            with writing(self._name):
                lock(self.folder / "lock", self._name, self._resources)
        else:
            lock_url(str(self._name), self._resources)
        self._force = force
        self._old_parts, self._old_keys = self._saved.inventory()
        self._old_papers: Database | None = None
        self._parts: dict[int, str] = {}  # of this run, by piece
        self._failures = Failures()
        self._keys: set[str] = set()
        self._trimmed: set[str] = set()  # parts as they were before later versions superseded some of their papers
        self._superseded: dict[int, set[str]] = defaultdict(set)

    def wants_key(self, piece: Piece) -> bool:
        return True

    def saved_contents(self, piece: Piece, key: str) -> PieceContents | None:
        return self._saved.contents(key) if key in self._old_keys else None

    def locate(self, resolution: Resolution) -> dict[int, Location]:
        digests = [version.digest for version in resolution.versions.values()]
        if (name := part_name(digests)) in self._old_parts:
            return {position: (name, index) for index, position in enumerate(resolution.versions)}
        query = "SELECT digest, part, position FROM json_each(?) JOIN papers ON digest = value"
        rows = self._find_old_papers().rows(query, [as_json(digests)])
        origins = dict(Counter(part for _, part, _ in rows).most_common(_MOST_ORIGINS))
        found = {digest: (part, position) for digest, part, position in rows if part in origins}
        return {
            position: found[version.digest]
            for position, version in resolution.versions.items()
            if version.digest in found
        }

    def write(self, finished: PieceState, summary: Summary) -> None:
        if finished.results:
            papers = [(version.iri, version.digest) for version in finished.versions]
            self._parts[finished.resolution.piece] = self._compose(papers, finished.locations)
        self._failures.add(finished)
        if finished.key:
            self._keys.add(finished.key)
            if not finished.was_saved:
                self._saved.save_contents(finished.key, finished.contents)
        for piece, iri in finished.resolution.superseded:
            self._superseded[piece].add(iri)
        summary.withdrawn += len(finished.resolution.withdrawn)
        summary.annotated += finished.annotated
        summary.unchanged += len(finished.results) - finished.annotated

    def finish(self, summary: Summary) -> None:
        if not self._force and self._has_result():
            self._check_loss(summary)
        elif not self._force and summary.failed and not summary.done:
            return
        for piece in self._superseded.keys() & self._parts.keys():
            self._leave_out(piece, self._superseded[piece])
        self._publish(summary)
        self._saved.save_last_run(self._parts.values(), self._failures.hashes)

    def close(self) -> None:
        self._resources.close()

    def _publish(self, summary: Summary) -> None:
        self._saved.keep_only({*self._parts.values(), *self._keys})

    def _check_loss(self, summary: Summary) -> None:
        """A mistyped path or a dump that is cut short must not take the place of a good result."""
        if not summary.done:
            cause = "this run read no papers"
        elif not summary.failed or self._failures.are_among(self._saved.last_run().get("failures", ())):
            return
        else:
            try:
                count, lost = count_lost(self._published_papers(), self._papers_of(self._parts.values()))
            except ReadError:
                count = lost = 0
            if count and not lost:
                return
            cause = (
                f"it would lose {lost:,} of its {count:,} papers or their texts" if count else "it may have more papers"
            )
            cause = f"an input failed, and {cause}"
        raise LossError(f"{self._name} stays as it was, since {cause}; check the input, or give `force`")

    def _has_result(self) -> bool:
        return bool(self._published_parts())

    def _published_papers(self) -> Iterator[tuple[str, int]]:
        return self._papers_of(self._published_parts())

    def _published_parts(self) -> set[str]:
        """Without those that a stopped run left, where the ledger tells them apart."""
        return self._old_parts.intersection(self._saved.last_run().get("parts", self._old_parts))

    def _papers_of(self, parts: Iterable[str]) -> Iterator[tuple[str, int]]:
        for name in parts:
            for (iri, _), rendered in zip(self._saved.papers(name), self._saved.chunk(name).papers, strict=True):
                yield iri, richness(rendered)

    def _find_old_papers(self) -> Database:
        """Where the papers are in those old parts that this run has not met whole, as it does when it resumes."""
        if not self._old_papers:
            self._old_papers = Database(None, "PRAGMA journal_mode = OFF; CREATE TABLE papers (digest, part, position)")
            self._resources.callback(self._old_papers.close)
            with self._old_papers.transaction() as database:
                for name in sorted(self._old_parts - {*self._parts.values()}):
                    rows = [(digest, name, position) for position, (_, digest) in enumerate(self._saved.papers(name))]
                    database.executemany("INSERT INTO papers VALUES (?, ?, ?)", rows)
                database.execute("CREATE INDEX digests ON papers (digest)")
        return self._old_papers

    def _compose(self, papers: Sequence[tuple[str, str]], locations: Sequence[Location]) -> str:
        """The name of a part with exactly these papers, which is put together unless it exists."""
        name, origins = part_name(digest for _, digest in papers), {origin for origin, _ in locations}
        if origins != {name}:
            chunks = {origin: self._origin(origin) for origin in origins}
            self._saved.save(pack(gather([(chunks[origin], position) for origin, position in locations]), papers))
        return name

    def _leave_out(self, piece: int, iris: set[str]) -> None:
        name = self._parts[piece]
        self._trimmed.add(name)
        staying = {position: paper for position, paper in enumerate(self._saved.papers(name)) if paper[0] not in iris}
        if staying:
            self._parts[piece] = self._compose([*staying.values()], [(name, position) for position in staying])
        else:
            del self._parts[piece]


class PartsDestination(_ResumingDestination):
    """A folder or fsspec URL, to which the workers themselves write compressed N-Quads."""

    def __init__(self, location: str | Path, graph: str = DEFAULT_GRAPH) -> None:
        location = str(location).removeprefix("file://")
        if "://" in location:
            saved = SavedParts(RemoteFolder(location), RemoteFolder(f"{location.rstrip('/')}/.kw2rdf"), ".nq.gz")
        else:
            folder = Path(location).absolute()
            saved = SavedParts(LocalFolder(folder), LocalFolder(folder / ".kw2rdf"), ".nq.gz")
        super().__init__(saved.parts, saved, "nquads", graph)
        self.render = partial(_pack_and_save, saved, graph)

    def finish(self, summary: Summary) -> None:
        whole, _ = self._saved.inventory()
        if not whole.issuperset(self._parts.values()):
            raise StoreError(f"{self._name} lacks parts that the workers wrote; give a folder that all machines share")
        try:
            super().finish(summary)
        except LossError:
            self._saved.keep_only({*self._published_parts(), *self._old_keys})  # or they would be loaded with the old
            raise


class FileDestination(_ResumingDestination):
    """A file, which is replaced only when the new one is whole. Its parts lie in a hidden folder beside it."""

    def __init__(self, path: str | Path, format: str | None = None, graph: str = DEFAULT_GRAPH) -> None:
        self._path = Path(path).resolve()
        if self._path.is_dir():
            raise UsageError(f"{path} is a folder; give `to_file` a file, or use `to_parts` or `to_store`")
        self._format = format or format_of(path) or "turtle"
        self._hidden = LocalFolder(self._path.with_name(f".{self._path.name}.kw2rdf"))
        super().__init__(path, SavedParts(self._hidden, self._hidden, ".gz"), self._format, graph)
        self.render = partial(_pack, self._format, graph)
        self._draft: JoinedFile | None = None

    def open(self, *, force: bool, vocabulary: Vocabulary) -> None:
        super().open(force=force, vocabulary=vocabulary)
        self._joins_early = self._path.is_file() or not self._path.exists()  # a pipe gives nothing back
        self._resources.callback(self._tidy)
        self._resources.callback(self._discard_draft)
        for draft in self._path.parent.glob(f".{escape(self._path.name)}.{'[0-9a-f]' * 8}.part"):
            draft.unlink()  # of a run that was killed while it joined the parts

    def protect(self, inputs: Iterable[str | Path]) -> None:
        protect_inputs(self._path, inputs)

    def owns(self, path: Path) -> bool:
        return path.resolve() == self._path

    def receive(self, rendered: Any) -> str:
        return self._saved.save(rendered)

    def write(self, finished: PieceState, summary: Summary) -> None:
        super().write(finished, summary)
        if self._superseded:
            self._discard_draft()  # it has papers that must go, and only the end tells all of them
        elif self._joins_early and summary.annotated:
            try:
                self._join()  # while the workers are busy, rather than after them
            except StoreError:  # the work goes on, and the end tries again
                self._discard_draft()

    def _publish(self, summary: Summary) -> None:
        if summary.annotated or "joined" not in self._hidden.names() or self._hidden.read("joined") != self._stamp():
            self._join().publish()
        if summary.failed or summary.done >= _PAPERS_WORTH_KEEPING or len(self._parts) >= _PARTS_WORTH_KEEPING:
            self._hidden.write("joined", self._stamp())
            self._saved.keep_only({*self._parts.values(), *self._keys, *self._trimmed})
        else:
            self._saved.keep_only(set())

    def _has_result(self) -> bool:
        return self._path.is_file() and self._path.stat().st_size > 0

    def _published_papers(self) -> Iterator[tuple[str, int]]:
        return papers_in(self._path, self._format)

    def _join(self) -> JoinedFile:
        """The draft, with all the parts so far."""
        draft = self._draft = self._draft or JoinedFile(self._path, self._format, self._name)
        for name in [*self._parts.values()][draft.chunks :]:
            draft.add(self._saved.chunk(name))
        return draft

    def _discard_draft(self) -> None:
        self._joins_early = False
        if self._draft:
            self._draft.discard()
            self._draft = None

    def _stamp(self) -> bytes:
        """Changes if the file would be joined from other parts, or if anything else has touched it."""
        if not self._path.exists():
            return b""
        status = self._path.stat()
        return f"{part_name([self.variant, *self._parts.values()])} {status.st_size} {status.st_mtime_ns}".encode()

    def _tidy(self) -> None:
        with suppress(OSError):
            if not self._saved.inventory()[0]:
                shutil.rmtree(self._hidden.path)


def _pack(format: str, graph: str, annotations: list[Annotation], versions: list[PaperVersion]) -> Part:
    return pack(render(annotations, format, graph), [(version.iri, version.digest) for version in versions])


def _pack_and_save(saved: SavedParts, graph: str, annotations: list[Annotation], versions: list[PaperVersion]) -> str:
    return saved.save(_pack("nquads", graph, annotations, versions))
