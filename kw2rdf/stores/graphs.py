"""Which graphs are ours. Only those are ever written to."""

from kw2rdf.errors import StoreError, UsageError
from kw2rdf.namespaces import CONCEPTS_GRAPH, DECISIONS_GRAPH, DEFAULT_GRAPH, KW, RDF
from kw2rdf.rdf.terms import Triple, checked_iri, iri
from kw2rdf.stores.backends.interface import LEDGER_PREFIX, REVISION_GRAPH, Backend, insert, ledger_graph
from kw2rdf.stores.sparql.answers import Rows
from kw2rdf.stores.sparql.query_text import Dataset, Query

CONCEPTS = iri(CONCEPTS_GRAPH)
DECISIONS = iri(DECISIONS_GRAPH)


def annotation_graphs(backend: Backend) -> list[str]:
    """The IRIs of the default one, and of those that `mark_as_ours` has marked."""
    query = f"SELECT ?graph ?node WHERE {{ GRAPH ?graph {{ ?node a {KW.AnnotationGraph} }} }}"
    rows = backend.query(Query(query, Dataset(merged=False)))
    assert isinstance(rows, Rows)
    return sorted({DEFAULT_GRAPH, *(row["graph"].value for row in rows if row["graph"] == row["node"])})


def our_graphs(backend: Backend) -> list[str]:
    """The IRIs of all that kw2rdf may write to, with those in which it keeps track of its work on a server."""
    annotations = annotation_graphs(backend)
    return [*annotations, CONCEPTS_GRAPH, DECISIONS_GRAPH, REVISION_GRAPH, *map(ledger_graph, annotations)]


def holds_triples(backend: Backend, graph: str) -> bool:
    return bool(backend.query(Query(f"ASK {{ GRAPH {graph} {{ ?s ?p ?o }} }}", Dataset(merged=False))))


def mark_as_ours(backend: Backend, graph: str) -> None:
    """Mark a graph of the user's choice as ours. One with content is the library's, which a rerun would damage."""
    if graph == DEFAULT_GRAPH or graph in annotation_graphs(backend):
        return
    node = iri(graph)
    if holds_triples(backend, node):
        raise StoreError(
            f"{backend.location}: the graph {graph} holds triples that kw2rdf did not write there; "
            "give `graph` the name of a new graph"
        )
    backend.write([insert(node, [(node, RDF.type, KW.AnnotationGraph)])])


def check_graph(graph: str) -> None:
    checked_iri(graph, "`graph`")
    if graph in (CONCEPTS_GRAPH, DECISIONS_GRAPH) or graph.startswith(LEDGER_PREFIX):
        raise UsageError(f"`graph` {graph} is a name that kw2rdf uses for something else; choose another")


def content_graphs(backend: Backend, dataset: Dataset) -> list[str | None]:
    """The graphs of a dataset, apart from ledgers. None is the default graph."""
    if dataset.only is not None:
        return list(map(iri, dataset.only))
    named = (graph for graph in backend.graphs() if graph[1:-1] not in dataset.without)
    return [None, *(graph for graph in named if not graph.startswith(LEDGER_PREFIX, 1))]


def is_housekeeping(triple: Triple) -> bool:
    return triple[1] == KW.released or triple[1:] == (RDF.type, KW.AnnotationGraph)
