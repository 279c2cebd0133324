"""Querying a copy of some graphs, where a store cannot merge them or would be slow at it."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from kw2rdf.rdf.terms import in_graph, to_lines
from kw2rdf.stores.backends.embedded import EmbeddedBackend
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.errors import CannotMergeError
from kw2rdf.stores.graphs import content_graphs
from kw2rdf.stores.sparql.answers import Answer
from kw2rdf.stores.sparql.query_text import Dataset, Query


class GraphCopies:
    """The copies lie in a temporary folder until `close`."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._copies: dict[tuple[str, ...], EmbeddedBackend] = {}  # by the graphs that they leave out
        self._on_close = ExitStack()

    def close(self) -> None:
        self._copies.clear()
        self._on_close.close()

    def forget_outdated(self) -> None:
        """After a write, forget the one copy that includes our graphs. The library's own graphs never change."""
        self._copies.pop((), None)

    def query(self, query: Query) -> Answer:
        """Ask the store itself wherever it can answer."""
        without = tuple(query.dataset.without)
        if query.dataset.only is not None:
            return self._backend.query(query)
        if without not in self._copies:
            with suppress(CannotMergeError):
                return self._backend.query(query)
            self._copies[without] = self._copy(without)
        return self._copies[without].query(replace(query, dataset=Dataset()))

    def _copy(self, without: Sequence[str]) -> EmbeddedBackend:
        folder = Path(self._on_close.enter_context(tempfile.TemporaryDirectory()))
        path = folder / "graphs.nq"
        with path.open("w", encoding="utf-8") as file:
            for graph in content_graphs(self._backend, Dataset(without=without)):
                file.writelines(in_graph(to_lines([triple]), graph or "") for triple in self._backend.triples(graph))
        copy = self._on_close.enter_context(closing(EmbeddedBackend(folder / "store")))
        copy.load(path, None)
        return copy
