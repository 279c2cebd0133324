"""Asking a store by subject."""

from kw2rdf.retrieval.papers import Hit, SearchResult, search

__all__ = ["Hit", "SearchResult", "search"]
