"""Opening a graph that is only to be read."""

from pathlib import Path

from kw2rdf.rdf.loading import rdf_format
from kw2rdf.stores import Store, memory_store, open_store


def open_source(location: str, base: str | None = None) -> Store:
    """An RDF file, an embedded store or a SPARQL endpoint."""
    path = Path(location)
    if path.is_file() or (rdf_format(path) and ":" not in location and not path.exists()):
        return memory_store(path, base=base)
    return open_store(location, mode="read")
