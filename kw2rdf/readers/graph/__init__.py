"""A library's own graph, read as documents."""

from kw2rdf.readers.graph.finder import find_records, select_records
from kw2rdf.readers.graph.full_text import FullText

__all__ = ["FullText", "find_records", "select_records"]
