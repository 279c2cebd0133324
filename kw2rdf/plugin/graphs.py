"""Enriching an rdflib graph."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from rdflib import Dataset, Graph, Node, URIRef
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, default_annotator
from kw2rdf.rdf.graph import NodeTriple, all_triples, as_nodes, bind_prefixes, from_rdflib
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
            return _copy_our_graphs(store, graph)
        return _add_new(as_nodes(all_triples(list(annotations))), graph)


def _add_new(triples: Iterable[NodeTriple], graph: Graph) -> Graph:
    @cache
    def was_there(subject: Node) -> bool:
        return (subject, None, None) in graph

    additions = Graph("SimpleMemory")  # the quickest of rdflib's stores
    bind_prefixes(additions, override=False)
    for triple in triples:
        if not (was_there(triple[0]) and triple in graph):
            graph.add(triple)
            additions.add(triple)
    return additions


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


def _copy_our_graphs(store: Store, dataset: Dataset) -> Graph:
    additions = Graph("SimpleMemory")
    for name in our_graphs(store.backend):
        ours, target = set(as_nodes(store.backend.triples(iri(name)))), Graph(dataset.store, URIRef(name))
        present = set(target)
        for triple in present - ours:
            target.remove(triple)
        for triple in ours - present:
            target.add(triple)
            additions.add(triple)
    return additions
