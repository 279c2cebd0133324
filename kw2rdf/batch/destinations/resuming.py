"""What a file and a folder of parts share: each finished piece is saved as a part, from which a later run resumes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from kw2rdf.annotation import Annotation
from kw2rdf.batch.destinations.folders import LocalFolder, writing
from kw2rdf.batch.destinations.interface import Destination, Location, PieceState
from kw2rdf.batch.destinations.losses import Failures, count_lost, richness
from kw2rdf.batch.destinations.saved_parts import FORMAT, Part, SavedParts, pack, part_name
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.summary import LossError, Summary
from kw2rdf.batch.task import PieceContents
from kw2rdf.errors import ReadError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.identity.resolver import Resolution
from kw2rdf.rdf.formats import RDF_FORMATS
from kw2rdf.rdf.writer import gather, render
from kw2rdf.support.database import Database, as_json
from kw2rdf.support.locks import lock, lock_url
from kw2rdf.vocabulary import Vocabulary

# Unpacking more old parts than this for one piece would take longer than annotating it.
_MOST_ORIGINS = 32
# New records shift the cuts, so that neighbouring pieces draw on the same old part.
_ORIGINS_KEPT = 4


class ResumingDestination(Destination):
    def __init__(self, name: object, saved: SavedParts, format: str, graph: str) -> None:
        self.repeats = "merge" if format in RDF_FORMATS else "list"
        self.variant = f"{format} {graph} {FORMAT}"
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


def packed_part(format: str, graph: str, annotations: list[Annotation], versions: list[PaperVersion]) -> Part:
    return pack(render(annotations, format, graph), [(version.iri, version.digest) for version in versions])
