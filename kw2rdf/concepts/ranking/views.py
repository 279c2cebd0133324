"""Shorter views of a paper, so that what is learnt from one extent of text serves the others."""

from kw2rdf.document import Document
from kw2rdf.structure.passages import Passage

_SUMMARY_WORDS = 300
_TITLE_WORDS = 12


def summary(passages: list[Passage]) -> Document:
    """The title and the abstract, for which the opening of the text stands in."""
    title = " ".join(passage.text for passage in passages if passage.zone == "title")
    opening = next((passage.text for passage in passages if passage.zone != "title"), "")
    return Document(title=title, abstract=" ".join(opening.split(maxsplit=_SUMMARY_WORDS)[:_SUMMARY_WORDS]))


def heading(passages: list[Passage]) -> Document:
    short = summary(passages)
    return Document(title=short.title or " ".join(short.abstract.split()[:_TITLE_WORDS]))
