"""The one function that every executor runs: read a piece, and annotate and render the papers that are wanted."""

import io
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.batch.pieces import Piece
from kw2rdf.document import Document
from kw2rdf.errors import Failure, LimitError, UsageError
from kw2rdf.identity.merging import adds_nothing, as_corrected, as_paper
from kw2rdf.identity.paper_version import PaperVersion, source_name, title_or_opening, version_of
from kw2rdf.readers import ReadOptions, Source, read_source
from kw2rdf.support.memory import tuned_memory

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
        documents = self._read(task.piece, result.contents)
        if task.returns_documents:
            result.documents = documents
        if task.wanted is None:
            papers = {at: document for at, document in enumerate(documents) if not document.withdrawn}
        else:
            papers = self._merged(documents, task.wanted, result)
        for position in [at for at, document in papers.items() if self.complete or not document.reader]:
            if isinstance(ready := self._ready(papers[position]), Failure):
                result.late_failures.append(ready)
                del papers[position]
            else:
                papers[position] = ready
        if papers:
            versions = [task.wanted[at].version if task.wanted else result.contents.versions[at] for at in papers]
            with _one_at_a_time:
                annotations = [*self.annotator.annotate_all([*papers.values()], [version.iri for version in versions])]
                result.rendered = self.render(annotations, versions)
            result.done = [*papers]
            result.unreadable = {
                at: one.language for at, one in zip(papers, annotations, strict=True) if not one.readable
            }
        return result

    def pickled(self, buffer_callback: Callable[[pickle.PickleBuffer], bool] | None = None) -> bytes:
        file = io.BytesIO()
        try:
            _WorkerPickler(file, pickle.HIGHEST_PROTOCOL, buffer_callback=buffer_callback).dump(self)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise UsageError(f"workers need functions and classes that a module exports ({error})") from error
        return file.getvalue()

    def _read(self, piece: Piece, contents: PieceContents) -> list[Document]:
        documents = []
        records: Iterable[Document | Failure]
        for item in piece.items:
            if isinstance(item, Source):
                name, records = source_name(item.name), read_source(item, self.reading, contents.passed_over)
            else:
                name, records = ("", [item]) if isinstance(item, Failure) else (item[0], [item[1]])
            for record in records:
                if isinstance(record, Failure):
                    contents.failures.append(record)
                else:
                    documents.append(record)
                    contents.versions.append(self._version(record, name))
        contents.reusable = not contents.failures and not (self.reading.grobid and any(map(_grobid_failed, documents)))
        return documents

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

    def _merged(self, records: list[Document], wanted: Mapping[int, Wanted], result: TaskResult) -> dict[int, Document]:
        """The wanted records, each added up with its paper's others."""
        papers = {}
        for position, (record, version) in enumerate(zip(records, result.contents.versions, strict=True)):
            if not (paper := wanted.get(position)):
                continue
            document = papers[position] = as_corrected(record, paper.stored) if paper.seen_before else record
            if paper.earlier or paper.stored or paper.version.digest != version.digest:
                merged = papers[position] = as_paper(
                    paper.version, [*paper.earlier, document], paper.stored, force=self.force
                )
                if merged.extent != document.extent and adds_nothing(merged, paper.stored):
                    result.poorer.add(position)
        return papers

    def _ready(self, document: Document) -> Document | Failure:
        if not document.reader:  # made in Python, so no reader has checked it
            try:
                self.annotator.limits.check_document(document)
            except LimitError as error:
                return Failure(document.source, str(error))
        return self.complete(document) if self.complete else document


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
