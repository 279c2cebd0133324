"""Documents that are processed together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import get_args

import numpy as np

from kw2rdf.annotation import Evidence
from kw2rdf.document import Document
from kw2rdf.language import DEFAULT_LANGUAGE, analyser_for
from kw2rdf.language.acronyms import Definition, definitions
from kw2rdf.language.tokens import Tokens, tokenize
from kw2rdf.structure.passages import Passage, Zone, passages
from kw2rdf.support.keys import Indices

ZONES: tuple[Zone, ...] = get_args(Zone)
TITLE, ABSTRACT, INTRODUCTION, BODY, CONCLUSION = range(len(ZONES))

# Enough to make the cost of each array operation count for little. Twice as many gain only 3%, for twice the memory.
_BATCH_CHARACTERS = 600_000
_CHARACTERS_PER_RECORD = 400  # stands for the work that even a bare title makes


def batched(documents: Iterable[Document], characters: float = _BATCH_CHARACTERS) -> Iterator[list[Document]]:
    """The documents in order, in groups of a good size for a `Batch`."""
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += _size(document)
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def evenly_batched(documents: Sequence[Document]) -> Iterator[list[Document]]:
    """The same without a small last group, which would cost as many array operations as a full one."""
    total = sum(map(_size, documents))
    return batched(documents, total / max(round(total / _BATCH_CHARACTERS), 1))


def _size(document: Document) -> int:
    size = _CHARACTERS_PER_RECORD + len(document.title) + len(document.abstract) + len(document.text)
    return size + sum(len(section.text) for section in document.sections) if document.sections else size


class Batch:
    """Documents of one language. Each view of them is computed once, for keywords and concepts alike."""

    def __init__(self, documents: Sequence[Document], language: str = DEFAULT_LANGUAGE) -> None:
        self.documents = documents
        self.language = language
        self.analyser = analyser_for(language)
        # A document without text still owns a token, so that every document has a range of them.
        self.passages: list[list[Passage]] = [
            passages(document) or [Passage("title", "", "title")] for document in documents
        ]
        self._all_passages = [passage for own in self.passages for passage in own]

    @cached_property
    def tokens(self) -> Tokens:
        """The tokens of all passages of all documents, with a punctuation token around each passage."""
        return tokenize([passage.text for passage in self._all_passages], self.language)

    @cached_property
    def token_documents(self) -> Indices:
        """Which document each token is in."""
        return np.arange(len(self.passages)).repeat(list(map(len, self.passages))).take(self.tokens.text_ids)

    @cached_property
    def token_zones(self) -> Indices:
        """Each token's zone, as a position in `ZONES`."""
        return np.array([ZONES.index(passage.zone) for passage in self._all_passages], np.intp).take(
            self.tokens.text_ids
        )

    @cached_property
    def document_starts(self) -> Indices:
        """Each document's first token, and then the number of tokens."""
        return self.token_documents.searchsorted(np.arange(len(self.documents) + 1))

    @cached_property
    def acronyms(self) -> list[Definition]:
        return definitions(self.tokens)

    def evidence(self, first: int, last: int) -> Evidence:
        """The mention from one token to another, both included."""
        tokens = self.tokens
        passage = int(tokens.text_ids[first])
        offset = tokens.text_starts[passage]
        return self._all_passages[passage].evidence(int(tokens.starts[first] - offset), int(tokens.ends[last] - offset))
