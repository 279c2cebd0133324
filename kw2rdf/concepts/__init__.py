"""Mapping papers onto the concepts of a vocabulary."""

from kw2rdf.concepts.mapper import MOST_CONCEPTS, ConceptMapper

__all__ = ["MOST_CONCEPTS", "ConceptMapper"]
