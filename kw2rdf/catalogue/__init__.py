"""A library's own graph, read as documents."""

from kw2rdf.catalogue.finder import find_records, select_records
from kw2rdf.catalogue.full_text import FullText

__all__ = ["FullText", "find_records", "select_records"]
