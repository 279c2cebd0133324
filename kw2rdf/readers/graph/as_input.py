"""An RDF file or a SPARQL endpoint as an input: its papers, with their existing indexing."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from kw2rdf.errors import ReadError
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.loading import rdf_format
from kw2rdf.readers.graph.finder import find_records
from kw2rdf.readers.source import ReadOptions, ReadResult, Source, plain_name
from kw2rdf.stores import Store, open_store
from kw2rdf.stores.backends.embedded import EmbeddedBackend

_MOST_BYTES_IN_MEMORY = 50_000_000  # of a file; a store in memory is three times as fast


def read_rdf(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """A paper's triples may be anywhere in a file, so all are loaded first: those of a large one into a folder."""
    name = plain_name(source.name)
    with TemporaryDirectory(prefix="kw2rdf-") as folder:
        path = Path(folder, "graph").with_suffix(name.suffix if rdf_format(name.name) else ".ttl")
        with source.open() as file, path.open("wb") as copy:
            copyfileobj(file, copy)
        backend = EmbeddedBackend(Path(folder, "store") if path.stat().st_size > _MOST_BYTES_IN_MEMORY else None)
        with closing(backend):
            try:
                backend.load(path, base=f"{DEFAULT_BASE}graph/{source.digest()[:16]}/")
            except ReadError as error:
                raise type(error)(str(error).replace(str(path), source.name)) from error
            with Store(backend, writable=False) as store:
                yield from _papers(store, source, options)


def read_endpoint(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with open_store(source.data.decode(), mode="read") as store:
        yield from _papers(store, source, options)


def _papers(store: Store, source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    papers = find_records(store, limits=options.limits, indexing=True)
    if (first := next(papers, None)) is None:
        raise ReadError(f"no papers were found in {source.name}; `kw2rdf enrich` can be told where their titles are")
    yield first
    yield from papers
