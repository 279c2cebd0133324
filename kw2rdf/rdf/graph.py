"""Annotations as an rdflib graph."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from kw2rdf.annotation import Annotation
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.descriptions import descriptions
from kw2rdf.rdf.terms import Blank, Iri, Literal, Term, from_lines, read_term
from kw2rdf.rdf.triples import paper_triples

if TYPE_CHECKING:
    from rdflib import Graph, Node


def to_graph(annotations: Annotation | Iterable[Annotation], into: "Graph | None" = None) -> "Graph":
    """The same triples that a file or a store would get, in a new graph or added to `into`."""
    import rdflib

    @cache
    def node(written: str) -> "Node":
        return to_rdflib(read_term(written))

    listed = [annotations] if isinstance(annotations, Annotation) else list(annotations)
    shared = dict.fromkeys(text for needed in map(descriptions, listed) for text in needed)
    graph = rdflib.Graph() if into is None else into
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, override=into is None)
    for triples in (*map(paper_triples, listed), *map(from_lines, shared)):
        graph.addN((node(subject), node(predicate), node(value), graph) for subject, predicate, value in triples)
    return graph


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
