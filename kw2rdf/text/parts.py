"""The stretches of a document that keywords and concepts may come from."""

from dataclasses import dataclass
from typing import Literal

from kw2rdf.annotation import Evidence
from kw2rdf.document import Document

Zone = Literal["title", "abstract", "introduction", "body", "conclusion"]


@dataclass(frozen=True, slots=True)
class Part:
    zone: Zone
    text: str
    section: str  # as in `Evidence`
    index: int | None = None
    offset: int = 0  # of `text` in that field of the document

    def evidence(self, start: int, end: int) -> Evidence:
        return Evidence(self.section, self.offset + start, self.offset + end, self.text[start:end], self.index)


def parts(document: Document) -> list[Part]:
    """The document's text in order, without references, acknowledgements and the author's keyword line."""
    found = [Part("title", document.title, "title"), Part("abstract", document.abstract, "abstract")]
    found.append(Part("body", document.text, "text"))
    for index, section in enumerate(document.sections):
        if section.role in ("introduction", "body", "conclusion"):
            found.append(Part(section.role, section.text, section.role, index))
    return [part for part in found if part.text]
