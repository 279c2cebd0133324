"""Where results go, and what a run may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from kw2rdf.annotation import Annotation
from kw2rdf.batch.destinations.folders import writing
from kw2rdf.batch.executors.local import Pending
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.summary import Summary
from kw2rdf.batch.task import PieceContents, Render, Repeats
from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.identity.resolver import FindStored, Resolution
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.formats import RDF_FORMATS
from kw2rdf.rdf.writer import Chunk, Writer, gather, render
from kw2rdf.vocabulary import Vocabulary

# Where one paper's result is: a chunk, the name of a part or the like, and a position in that.
Location = tuple[Any, int]


@dataclass(slots=True)
class PieceState:
    """A piece on its way through the pipeline. A destination gets it when all its papers have results."""

    piece: Piece
    key: str  # under which to save `contents`; empty if it need not or must not be
    pending: Pending  # its latest task
    was_saved: bool = False  # whether `contents` is saved already
    contents: PieceContents = field(default_factory=PieceContents)
    resolution: Resolution = field(default_factory=lambda: Resolution(0))
    results: dict[int, Location] = field(default_factory=dict)  # by position
    annotated: int = 0  # how many of them are from this run
    poorer: set[int] = field(default_factory=set)  # as in `TaskResult`
    unreadable: list[str] = field(default_factory=list)  # the languages of those that no model reads
    failures: list[Failure] = field(default_factory=list)

    @property
    def has_dropped(self) -> bool:
        """Whether a sound record is left without a result, as when its worker died."""
        given = sum(isinstance(item, tuple) for item in self.piece.items)
        return len(self.contents.versions) < given or len(self.results) < len(self.resolution.versions)

    @property
    def versions(self) -> list[PaperVersion]:
        return [self.resolution.versions[position] for position in sorted(self.results)]

    @property
    def locations(self) -> list[Location]:
        return [self.results[position] for position in sorted(self.results)]


class Destination(ABC):
    """Workers call `render`; all else is called by one thread, in input order. By default nothing is remembered."""

    render: Render
    repeats: Repeats
    find_stored: FindStored | None = None  # where the papers of earlier runs stay after this one
    variant = ""  # sets its renderings apart from others of the same paper; empty if it remembers nothing

    @property
    def folder(self) -> Path | None:
        """A local folder of its own, which may not exist."""
        return None

    def protect(self, inputs: Iterable[str | Path]) -> None:  # noqa: B027
        """Refuse to write over one of these."""

    def last_harvest(self, key: str) -> str:
        """The day of the last whole harvest that it has, if later runs add to what it has."""
        return ""

    def owns(self, path: Path) -> bool:
        """Whether it wrote this file, which is then no input, though it may lie in a folder of them."""
        return self.folder is not None and path.resolve().is_relative_to(self.folder.resolve())

    def open(self, *, force: bool, vocabulary: Vocabulary) -> None:  # noqa: B027
        """Take sole charge of the destination, until `close`."""

    def saved_contents(self, piece: Piece, key: str) -> PieceContents | None:
        """What the piece held when it was read before."""
        return None

    def wants_key(self, piece: Piece) -> bool:
        return False

    def documents(self, papers: Sequence[PaperVersion]) -> dict[str, Document]:
        """What it has of papers that `find_stored` gave, by IRI."""
        return {}

    def locate(self, resolution: Resolution) -> dict[int, Location]:
        """The results that earlier runs have for these papers, by position."""
        return {}

    def receive(self, rendered: Any) -> Any:
        """Take what `render` gave, and return what locations shall refer to."""
        return rendered

    @abstractmethod
    def write(self, finished: PieceState, summary: Summary) -> None: ...

    def flush(self, summary: Summary) -> None:  # noqa: B027
        """Save what is held back. Also called when a run stops early."""

    def finish(self, summary: Summary) -> None:  # noqa: B027
        """All input has been seen."""

    def close(self) -> None:  # noqa: B027
        """Called last, however the run ends."""


class StreamDestination(Destination):
    """An open binary file, such as standard output. It gets each result at once, and cannot resume."""

    def __init__(self, file: BinaryIO, format: str = "turtle", graph: str = DEFAULT_GRAPH) -> None:
        self.render = partial(_render, format, graph)
        self.repeats = "merge" if format in RDF_FORMATS else "list"
        self._file = file
        self._writer = Writer(file, format)

    def write(self, finished: PieceState, summary: Summary) -> None:
        if finished.locations:
            with writing("the output"):
                self._writer.write(gather(finished.locations))
                self._file.flush()
        summary.annotated += finished.annotated

    def finish(self, summary: Summary) -> None:
        if summary.done or not summary.failed:
            with writing("the output"):
                self._writer.close()
                self._file.flush()


def _render(format: str, graph: str, annotations: list[Annotation], versions: list[PaperVersion]) -> Chunk:
    return render(annotations, format, graph)
