"""Enriching an rdflib graph."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rdflib import Dataset, Graph, URIRef
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, default_annotator
from kw2rdf.rdf.graph import from_rdflib, to_graph, to_rdflib
from kw2rdf.rdf.terms import write_term
from kw2rdf.readers.dispatch import raising
from kw2rdf.readers.graph import find_records, select_records
from kw2rdf.stores import Store, memory_store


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
        additions = to_graph(annotations, into=Graph("SimpleMemory"))  # the quickest of rdflib's stores
    for triple in [triple for triple in additions if triple in graph]:
        additions.remove(triple)
    graph += additions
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
    ours: dict[str, Graph] = defaultdict(Graph)
    for row in store.select("SELECT * WHERE { GRAPH ?g { ?s ?p ?o } }", scope="kw2rdf"):
        ours[row["g"].value].add((to_rdflib(row["s"]), to_rdflib(row["p"]), to_rdflib(row["o"])))
    additions = Graph()
    for name, content in ours.items():
        target = dataset.graph(URIRef(name))
        additions += content - target
        target -= target - content
        target += content
    return additions
