"""Long runs that resume. Each kind of destination is imported only when it is asked for."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.batch.destinations.interface import Destination, StreamDestination
from kw2rdf.batch.run import preview, run_batch
from kw2rdf.batch.summary import Observer, Summary
from kw2rdf.batch.task import Complete
from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.namespaces import DEFAULT_GRAPH

if TYPE_CHECKING:
    from kw2rdf.stores import Store

__all__ = [
    "Destination",
    "Observer",
    "Summary",
    "pending_annotations",
    "run_batch",
    "to_file",
    "to_parts",
    "to_store",
    "to_stream",
]


def to_stream(file: BinaryIO, format: str = "turtle", graph: str = DEFAULT_GRAPH) -> Destination:
    """An open binary file, such as standard output. It cannot resume."""
    return StreamDestination(file, format, graph)


def to_file(path: str | Path, format: str | None = None, graph: str = DEFAULT_GRAPH) -> Destination:
    """A file that is replaced once the new one is whole. Its extension tells the format, and `.gz` compresses."""
    from kw2rdf.batch.destinations.parts import FileDestination

    return FileDestination(path, format, graph)


def to_parts(location: str | Path, graph: str = DEFAULT_GRAPH) -> Destination:
    """A folder or fsspec URL, to which the workers write compressed N-Quads."""
    from kw2rdf.batch.destinations.parts import PartsDestination

    return PartsDestination(location, graph)


def to_store(store: "Store") -> Destination:
    """An open store, which stays the caller's to close."""
    from kw2rdf.batch.destinations.store import StoreDestination

    return StoreDestination(store)


def pending_annotations(
    records: Iterable[Document | Failure],
    annotator: Annotator,
    store: "Store | None",
    *,
    force: bool = False,
    complete: Complete | None = None,
) -> Iterator[Annotation | Failure]:
    """The annotations that a run would hand to the store: those of new and changed records. Nothing is written."""
    from kw2rdf.batch.destinations.store import StoreDestination

    destination = StreamDestination(BytesIO()) if store is None else StoreDestination(store)
    return preview(records, annotator, destination, force, complete)
