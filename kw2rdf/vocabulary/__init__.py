"""Controlled vocabularies: reading every format, compiling once, and looking concepts up."""

from kw2rdf.vocabulary.vocabulary import Vocabulary

__all__ = ["Vocabulary"]
