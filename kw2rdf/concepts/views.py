"""Shorter views of a paper, so that what is learnt from one extent of text serves the others."""

from kw2rdf.document import Document
from kw2rdf.text.parts import Part

_SUMMARY_WORDS = 300
_TITLE_WORDS = 12


def summary(parts: list[Part]) -> Document:
    """The title and the abstract, for which the opening of the text stands in."""
    title, others = _split(parts)
    return Document(title=title, abstract=_opening(others, _SUMMARY_WORDS))


def heading(parts: list[Part]) -> Document:
    title, others = _split(parts)
    return Document(title=title or _opening(others, _TITLE_WORDS))


def _split(parts: list[Part]) -> tuple[str, list[Part]]:
    return " ".join(part.text for part in parts if part.zone == "title"), [
        part for part in parts if part.zone != "title"
    ]


def _opening(parts: list[Part], words: int) -> str:
    return " ".join(parts[0].text.split(maxsplit=words)[:words]) if parts else ""
