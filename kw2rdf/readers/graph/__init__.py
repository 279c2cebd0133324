"""A library's own graph, read as documents."""

from kw2rdf.readers.graph.finder import find_records, select_records

__all__ = ["find_records", "select_records"]
