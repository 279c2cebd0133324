"""Annotations as RDF, and in the other output formats."""

from kw2rdf.rdf.graph import to_graph

__all__ = ["to_graph"]
