"""Long runs that resume. Each kind of destination is imported only when it is asked for."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from kw2rdf.batch.destinations.interface import Destination, StreamDestination
from kw2rdf.batch.run import run_batch
from kw2rdf.batch.summary import Observer, Summary
from kw2rdf.namespaces import DEFAULT_GRAPH

if TYPE_CHECKING:
    from kw2rdf.stores import Store

__all__ = [
    "Destination",
    "Observer",
    "Summary",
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
    from kw2rdf.batch.destinations.file import FileDestination

    return FileDestination(path, format, graph)


def to_parts(location: str | Path, graph: str = DEFAULT_GRAPH) -> Destination:
    """A folder or fsspec URL, to which the workers write compressed N-Quads."""
    from kw2rdf.batch.destinations.parts import PartsDestination

    return PartsDestination(location, graph)


def to_store(store: "Store") -> Destination:
    """An open store, which stays the caller's to close."""
    from kw2rdf.batch.destinations.store import StoreDestination

    return StoreDestination(store)
