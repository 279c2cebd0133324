"""A folder of parts as a destination."""

from functools import partial
from pathlib import Path

from kw2rdf.annotation import Annotation
from kw2rdf.batch.destinations.folders import LocalFolder, RemoteFolder
from kw2rdf.batch.destinations.resuming import ResumingDestination, packed_part
from kw2rdf.batch.destinations.saved_parts import SavedParts
from kw2rdf.batch.summary import LossError, Summary
from kw2rdf.errors import StoreError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.namespaces import DEFAULT_GRAPH


class PartsDestination(ResumingDestination):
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


def _pack_and_save(saved: SavedParts, graph: str, annotations: list[Annotation], versions: list[PaperVersion]) -> str:
    return saved.save(packed_part("nquads", graph, annotations, versions))
