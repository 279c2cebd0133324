"""Shorter views of a paper, so that what is learnt from one extent of text serves the others."""

from kw2rdf.document import Document
from kw2rdf.structure.passages import Passage

_SUMMARY_WORDS = 300
_TITLE_WORDS = 12


def summary(passages: list[Passage]) -> Document:
    """The title and the abstract, for which the opening of the text stands in."""
    title, others = _split(passages)
    return Document(title=title, abstract=_opening(others, _SUMMARY_WORDS))


def heading(passages: list[Passage]) -> Document:
    title, others = _split(passages)
    return Document(title=title or _opening(others, _TITLE_WORDS))


def _split(passages: list[Passage]) -> tuple[str, list[Passage]]:
    return " ".join(passage.text for passage in passages if passage.zone == "title"), [
        passage for passage in passages if passage.zone != "title"
    ]


def _opening(passages: list[Passage], words: int) -> str:
    return " ".join(passages[0].text.split(maxsplit=words)[:words]) if passages else ""
