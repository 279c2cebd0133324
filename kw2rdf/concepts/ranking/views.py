"""Shorter views of a paper, so that what is learnt from one extent of text serves the others."""

from dataclasses import replace

from kw2rdf.concepts.ranking.ranker import EXTENT_BOUNDS
from kw2rdf.document import Document
from kw2rdf.structure.passages import Passage
from kw2rdf.structure.passages import passages as passages_of

_SUMMARY_WORDS = 300
_TITLE_WORDS = 12


def views(document: Document) -> list[Document]:
    """The paper, its summary and its title, with and without the author's keywords."""
    own = passages_of(document)
    texts = [replace(document, keywords=())]
    words = sum(part.text.count(" ") for part in own)
    texts += [view(own) for view, bound in zip((_heading, summary), EXTENT_BOUNDS, strict=True) if words >= bound]
    found = [replace(text, concepts=document.concepts) for text in texts]
    return found + [replace(view, keywords=document.keywords) for view in found if document.keywords]


def summary(passages: list[Passage]) -> Document:
    """The title and the abstract, for which the opening of the text stands in."""
    title = " ".join(passage.text for passage in passages if passage.zone == "title")
    opening = next((passage.text for passage in passages if passage.zone != "title"), "")
    return Document(title=title, abstract=" ".join(opening.split(maxsplit=_SUMMARY_WORDS)[:_SUMMARY_WORDS]))


def _heading(passages: list[Passage]) -> Document:
    short = summary(passages)
    return Document(title=short.title or " ".join(short.abstract.split()[:_TITLE_WORDS]))
