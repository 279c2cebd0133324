"""Enriching an rdflib graph."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rdflib import Dataset, Graph, URIRef
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.stores.memory import SimpleMemory

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, default_annotator
from kw2rdf.rdf.graph import NodeTriple, add_nodes, all_triples, as_nodes, bind_prefixes, from_rdflib
from kw2rdf.rdf.terms import iri, write_term
from kw2rdf.readers.dispatch import raising
from kw2rdf.readers.graph import find_records, select_records
from kw2rdf.stores import Store, memory_store
from kw2rdf.stores.graphs import our_graphs
from kw2rdf.support.memory import tuned_memory


@tuned_memory()
def enrich(graph: Graph, annotator: Annotator | None = None, *, select: str | None = None) -> Graph:
    """Add subjects to the papers in `graph`, and return the triples that are new.

    A `Dataset` gets them in kw2rdf's own named graphs, where they replace what an earlier call said. A plain `Graph`
    cannot tell those from the library's own, so nothing is ever removed from it.
    """
    annotator = annotator or default_annotator()
    annotator = annotator.using(settings=replace(annotator.settings, describe_papers=False))
    with _as_store(graph) as store:
        annotations = _annotations(store, annotator, select)
        if isinstance(graph, Dataset):
            store.replace(annotations)
            return _graph_of(_copy_our_graphs(store, graph))
        subjects, triples = set(graph.subjects()), as_nodes(all_triples(list(annotations)))
        new = [triple for triple in triples if triple[0] not in subjects or triple not in graph]
    add_nodes(graph, new)
    return _graph_of(new)


def _graph_of(triples: list[NodeTriple]) -> Graph:
    graph = Graph(_IndexedLate(triples))
    bind_prefixes(graph, override=False)
    return graph


class _IndexedLate(SimpleMemory):
    """Indexes its triples when they are first read. Callers often ignore them, and it takes a fifth of the time."""

    def __init__(self, triples: list[NodeTriple]) -> None:
        super().__init__()
        self._waiting = triples

    def triples(self, triple_pattern: Any, context: Any = None) -> Any:
        for triple in self._waiting:
            self.add(triple, context)
        self._waiting = []
        return super().triples(triple_pattern, context)


def _annotations(store: Store, annotator: Annotator, select: str | None) -> Iterator[Annotation]:
    language = annotator.model.language
    records = select_records(store, select, language) if select else find_records(store, language)
    return annotator.annotate_all(raising(records))


def _as_store(graph: Graph) -> Store:
    """A copy in Oxigraph, so that one finder serves every source, and quickly."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.nq")
        with path.open("w", encoding="utf-8") as file:
            for part in graph.graphs() if isinstance(graph, Dataset) else [graph]:
                is_named = part is not graph and part.identifier != DATASET_DEFAULT_GRAPH_ID
                name = (part.identifier,) if is_named else ()
                for triple in part:
                    file.write(" ".join([write_term(from_rdflib(node)) for node in (*triple, *name)]) + " .\n")
        return memory_store(path)


def _copy_our_graphs(store: Store, dataset: Dataset) -> list[NodeTriple]:
    """Gives the triples that are new."""
    additions: list[NodeTriple] = []
    for name in our_graphs(store.backend):
        ours, target = set(as_nodes(store.backend.triples(iri(name)))), Graph(dataset.store, URIRef(name))
        present = set(target)
        for triple in present - ours:
            target.remove(triple)
        add_nodes(target, new := ours - present)
        additions += new
    return additions
