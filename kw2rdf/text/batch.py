"""Documents that are processed together."""

from collections.abc import Sequence
from functools import cached_property

from kw2rdf.document import Document
from kw2rdf.text.parts import Part, parts


class Batch:
    """Documents of one language. Each view of them is computed once, for keywords and concepts alike."""

    def __init__(self, documents: Sequence[Document], language: str = "en") -> None:
        self.documents = documents
        self.language = language

    @cached_property
    def parts(self) -> list[list[Part]]:
        return [parts(document) for document in self.documents]
