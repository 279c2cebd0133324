"""Opening a graph that is only to be read."""

from pathlib import Path

from kw2rdf.stores import Store, memory_store, open_store


def open_source(location: str, base: str | None = None) -> Store:
    """An RDF file, an embedded store or a SPARQL endpoint."""
    if Path(location).is_file():
        return memory_store(Path(location), base=base)
    return open_store(location, mode="read")
