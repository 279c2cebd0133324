"""The one function that every executor runs: read a piece, and annotate and render the papers that are wanted."""

import io
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.batch.memory import tuned_memory
from kw2rdf.batch.pieces import Piece
from kw2rdf.document import Document
from kw2rdf.errors import Failure, LimitError, UsageError
from kw2rdf.identity.merging import adds_nothing, as_corrected, as_paper
from kw2rdf.identity.paper_version import PaperVersion, source_name, title_or_opening, version_of
from kw2rdf.readers import ReadOptions, Source, read_source

Render = Callable[[list[Annotation], list[PaperVersion]], Any]
# What becomes of a paper that comes twice: it is listed twice, it is merged, or that also replaces a stored one.
Repeats = Literal["list", "merge", "replace"]
Complete = Callable[[Document], Document | Failure]

# Threads help only while they wait for a server, and an annotator's caches are not made for them.
_one_at_a_time = threading.Lock()
_UNIDENTIFIED = PaperVersion("")  # a record that is only printed, and has no identifier that another could have


class Wanted(NamedTuple):
    """A paper to annotate, with the documents that its record is to be merged with."""

    version: PaperVersion
    earlier: Sequence[Document] = ()  # from this run
    stored: Document | None = None
    seen_before: bool = False  # the store has taken in this very record


@dataclass(frozen=True, slots=True)
class Task:
    piece: Piece
    wanted: Mapping[int, Wanted] | None = None  # by position in the piece; None for all records, as they are
    returns_documents: bool = False


@dataclass(slots=True)
class PieceContents:
    """What a piece holds."""

    versions: list[PaperVersion] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    reusable: bool = True  # whether reading the same bytes again would have nothing more to tell

    def __getstate__(self) -> tuple[object, ...]:
        """Plain tuples are pickled several times as fast as named ones."""
        return [*map(tuple, self.versions)], self.failures, self.passed_over, self.reusable

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        versions, self.failures, self.passed_over, self.reusable = state
        self.versions = [*map(PaperVersion._make, versions)]


@dataclass(slots=True)
class TaskResult:
    contents: PieceContents
    done: list[int] = field(default_factory=list)  # the positions of the papers in `rendered`
    rendered: Any = None
    late_failures: list[Failure] = field(default_factory=list)  # papers that were read and wanted, and then failed
    poorer: set[int] = field(default_factory=set)  # positions of records that add nothing to a richer stored text
    unreadable: dict[int, str] = field(default_factory=dict)  # by position: the language, if no model reads it
    documents: list[Document] = field(default_factory=list)  # as read, if the task asks for them
    warnings: list[str] = field(default_factory=list)  # logged in another process


@dataclass(frozen=True, slots=True)
class Job:
    """What stays the same from task to task, and goes to each worker once."""

    annotator: Annotator
    reading: ReadOptions
    render: Render
    recipe: str  # see `PaperVersion`; empty where nothing is remembered
    repeats: Repeats
    complete: Complete | None = None
    force: bool = False

    @tuned_memory()
    def __call__(self, task: Task) -> TaskResult:
        result = TaskResult(PieceContents())
        documents, versions = [], []
        for position, document in enumerate(self._read(task.piece, result.contents)):
            if task.returns_documents:
                result.documents.append(document)
            version = result.contents.versions[position]
            if task.wanted is not None:
                if not (wanted := task.wanted.get(position)):
                    continue
                if wanted.seen_before:
                    document = as_corrected(document, wanted.stored)
                if wanted.earlier or wanted.stored or wanted.version.digest != version.digest:
                    merged = as_paper(wanted.version, [*wanted.earlier, document], wanted.stored, force=self.force)
                    if merged.extent != document.extent and adds_nothing(merged, wanted.stored):
                        result.poorer.add(position)
                    document = merged
                version = wanted.version
            elif document.withdrawn:
                continue
            prepared = self._ready(document)
            if isinstance(prepared, Failure):
                result.late_failures.append(prepared)
            else:
                documents.append(prepared)
                versions.append(version)
                result.done.append(position)
        if documents:
            with _one_at_a_time:
                annotations = [*self.annotator.annotate_all(documents, [version.iri for version in versions])]
                result.rendered = self.render(annotations, versions)
            done = zip(result.done, annotations, strict=True)
            result.unreadable = {position: each.language for position, each in done if not each.readable}
        return result

    def pickled(self, buffer_callback: Callable[[pickle.PickleBuffer], bool] | None = None) -> bytes:
        file = io.BytesIO()
        try:
            _WorkerPickler(file, pickle.HIGHEST_PROTOCOL, buffer_callback=buffer_callback).dump(self)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise UsageError(f"workers need functions and classes that a module exports ({error})") from error
        return file.getvalue()

    def _ready(self, document: Document) -> Document | Failure:
        if not document.reader:  # made in Python, so no reader has checked it
            try:
                self.annotator.limits.check_document(document)
            except LimitError as error:
                return Failure(document.source, str(error))
        return self.complete(document) if self.complete else document

    def _read(self, piece: Piece, contents: PieceContents) -> Iterator[Document]:
        records: Iterable[Document | Failure]
        for item in piece.items:
            if isinstance(item, Source):
                name, records = source_name(item.name), read_source(item, self.reading, contents.passed_over)
            else:
                name, records = ("", [item]) if isinstance(item, Failure) else (item[0], [item[1]])
            for record in records:
                if isinstance(record, Failure):
                    contents.failures.append(record)
                    contents.reusable = False
                    continue
                if self.reading.grobid and _grobid_failed(record):
                    contents.reusable = False
                contents.versions.append(self._version(record, name))
                yield record

    def _version(self, document: Document, source: str) -> PaperVersion:
        if self.repeats == "list" and not (self.recipe or document.iri or document.identifiers):
            return _UNIDENTIFIED
        settings = self.annotator.settings
        return version_of(
            document,
            settings.base,
            source or None,
            recipe=self.recipe,
            keeps_iri=not settings.describe_papers,
            for_store=self.repeats == "replace",
            merges=self.repeats != "list",
        )


class _WorkerPickler(pickle.Pickler):
    """Workers never run the caller's script, so they would not find what it defines."""

    def reducer_override(self, value: object) -> Any:
        if getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError(f"{value!r} is defined in the script")
        return NotImplemented


def failed_task(task: Task) -> TaskResult:
    """The result of a task that ends the workers that try it."""
    where = {}
    for item in task.piece.items:
        if isinstance(item, Source):
            where[item.name] = f"{item.name} from line {item.first_line:,}" if item.is_piece else item.name
        elif not isinstance(item, Failure):
            where[item[0] or item[1].source] = item[0] or item[1].source or repr(title_or_opening(item[1]))
    failures = [item for item in task.piece.items if isinstance(item, Failure)] + [
        Failure(name, f"{named} was not done, as its worker died again and again; check the free memory, and run again")
        for name, named in where.items()
    ]
    return TaskResult(PieceContents(failures=failures, reusable=False))


def _grobid_failed(document: Document) -> bool:
    from kw2rdf.readers.papers.pdf.built_in import FALLBACK

    return document.reader == FALLBACK
