"""The one function that every executor runs: read a piece, and annotate and render the papers that are wanted."""

import hashlib
import io
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any

import orjson

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.batch.memory import tuned_memory
from kw2rdf.batch.pieces import Piece, source_name
from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document, paper_iri, public_iri
from kw2rdf.errors import Failure, UsageError
from kw2rdf.identity.likeness import title_or_opening
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.readers import ReadOptions, Source, read_source

Render = Callable[[list[Annotation], list[PaperVersion]], Any]
Complete = Callable[[Document], Document | Failure]

# All but `Document.source`, which moves when records are inserted above it.
_content = attrgetter(*(part.name for part in fields(Document) if part.compare))
_EXTENTS = {"title": 0, "abstract": 1, "fulltext": 2}
# Threads help only while they wait for a server, and an annotator's caches are not made for them.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True, slots=True)
class Task:
    piece: Piece
    wanted: Mapping[int, PaperVersion] | None = None  # papers by their place in the piece; None for all, as they are


@dataclass(slots=True)
class PieceContents:
    """What a piece holds."""

    versions: list[PaperVersion] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    reusable: bool = True  # whether reading the same bytes again would have nothing more to tell


@dataclass(slots=True)
class TaskResult:
    contents: PieceContents
    done: list[int] = field(default_factory=list)  # the positions of the papers in `rendered`
    rendered: Any = None
    late_failures: list[Failure] = field(default_factory=list)  # papers that were read and wanted, and then failed
    warnings: list[str] = field(default_factory=list)  # logged in another process


@dataclass(frozen=True, slots=True)
class Job:
    """What stays the same from task to task, and goes to each worker once."""

    annotator: Annotator
    reading: ReadOptions
    render: Render
    salt: str  # of the papers' digests; empty where nothing is remembered, and so none are needed
    complete: Complete | None = None

    @tuned_memory()
    def __call__(self, task: Task) -> TaskResult:
        result = TaskResult(PieceContents())
        documents, versions = [], []
        for position, document in enumerate(self._read(task.piece, result.contents)):
            version = result.contents.versions[position]
            if (wanted := version if task.wanted is None else task.wanted.get(position)) is None:
                continue
            if len(wanted.identifiers) < len(version.identifiers):
                document = _with_only(wanted.identifiers, wanted.iri, document)
            prepared = self.complete(document) if self.complete else document
            if isinstance(prepared, Failure):
                result.late_failures.append(prepared)
            else:
                documents.append(prepared)
                versions.append(wanted)
                result.done.append(position)
        if documents:
            with _one_at_a_time:
                result.rendered = self.render(list(self.annotator.annotate_all(documents)), versions)
        return result

    def pickled(self) -> bytes:
        file = io.BytesIO()
        try:
            _WorkerPickler(file, pickle.HIGHEST_PROTOCOL).dump(self)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise UsageError(f"workers need functions and classes that a module exports ({error})") from error
        return file.getvalue()

    def _read(self, piece: Piece, contents: PieceContents) -> Iterator[Document]:
        records: Iterable[Document | Failure]
        for item in piece.items:
            if isinstance(item, Source):
                name, records = source_name(item), read_source(item, self.reading, contents.passed_over)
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
        settings = self.annotator.settings
        identifiers = _identifiers(document, settings.base)
        iri = identifiers[0] if identifiers else paper_iri(document, settings.base) if self.salt else ""
        return PaperVersion(
            iri,
            _digest(document, self.salt) if self.salt else "",
            identifiers if settings.describe_papers else (),  # a library's own resources are not ours to rename
            _EXTENTS[document.extent],
            title_or_opening(document),
            document.authors[0] if document.authors else "",
            source,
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
            where[item[0]] = item[0] or repr(title_or_opening(item[1]))
    failures = [item for item in task.piece.items if isinstance(item, Failure)] + [
        Failure(name, f"{named} was not done, as its worker died again and again; check the free memory, and run again")
        for name, named in where.items()
    ]
    return TaskResult(PieceContents(failures=failures, reusable=False))


def _identifiers(document: Document, base: str) -> list[str]:
    identifiers = [paper_iri(document, base)] if document.iri else []
    if given := document.identifiers:
        for scheme in PUBLIC_IRI_PREFIXES:
            if given.get(scheme) and (iri := public_iri(scheme, given[scheme])) not in identifiers:
                identifiers.append(iri)
    return identifiers


def _with_only(identifiers: Sequence[str], iri: str, document: Document) -> Document:
    """The document without the identifiers that another paper holds."""
    kept = {
        scheme: value
        for scheme, value in document.identifiers.items()
        if scheme not in PUBLIC_IRI_PREFIXES or public_iri(scheme, value) in identifiers
    }
    return replace(document, iri=iri, identifiers=kept)


def _digest(document: Document, salt: str) -> str:
    content = orjson.dumps((salt, _content(document)), default=dict, option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def _grobid_failed(document: Document) -> bool:
    from kw2rdf.readers.papers.pdf.built_in import FALLBACK

    return document.reader == FALLBACK
