"""Annotations as an rdflib graph."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from kw2rdf.annotation import Annotation
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.descriptions import descriptions
from kw2rdf.rdf.terms import Blank, Iri, Literal, Term, Triple, from_lines, read_term
from kw2rdf.rdf.triples import paper_triples
from kw2rdf.support.memory import tuned_memory

if TYPE_CHECKING:
    from rdflib import Graph, Node

NodeTriple = tuple["Node", "Node", "Node"]


@tuned_memory()  # searching rdflib's many small dictionaries for cycles would take a third of the time
def to_graph(annotations: Annotation | Iterable[Annotation], into: "Graph | None" = None) -> "Graph":
    """The same triples that a file or a store would get, in a new graph or added to `into`."""
    import rdflib

    graph = rdflib.Graph() if into is None else into
    triples = as_nodes(all_triples([annotations] if isinstance(annotations, Annotation) else list(annotations)))
    bind_prefixes(graph, override=into is None)
    add_nodes(graph, triples)
    return graph


def all_triples(annotations: Sequence[Annotation]) -> Iterator[Triple]:
    """The papers, and then each description that they need."""
    shared = dict.fromkeys(chain.from_iterable(map(descriptions, annotations)))
    return chain.from_iterable(chain(map(paper_triples, annotations), map(from_lines, shared)))


def as_nodes(triples: Iterable[Triple]) -> Iterator[NodeTriple]:
    """Equal terms become one object, which rdflib then need not compare."""

    @cache
    def node(written: str) -> "Node":
        return to_rdflib(read_term(written))

    return ((node(subject), node(predicate), node(value)) for subject, predicate, value in triples)


def add_nodes(graph: "Graph", triples: Iterable[NodeTriple]) -> None:
    """Straight into the graph's store, since `Graph.add` would check the type of each node."""
    # A `Dataset` and the older `ConjunctiveGraph` have different names for their default graph.
    context = getattr(graph, "default_graph" if hasattr(graph, "default_graph") else "default_context", graph)
    add = graph.store.add
    for triple in triples:
        add(triple, context, False)


def bind_prefixes(graph: "Graph", *, override: bool) -> None:
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, override=override)


def to_rdflib(term: Term) -> "Node":
    import rdflib

    if isinstance(term, Literal):
        return rdflib.Literal(term.value, term.language or None, term.datatype or None)
    return rdflib.URIRef(term.value) if isinstance(term, Iri) else rdflib.BNode(term.value)


def from_rdflib(node: "Node") -> Term:
    import rdflib

    if isinstance(node, rdflib.Literal):
        return Literal(str(node), node.language or "", str(node.datatype or ""))
    return Iri(str(node)) if isinstance(node, rdflib.URIRef) else Blank(str(node))
