"""The keywords that documents came with, which the methods learn from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kw2rdf.document import Document
from kw2rdf.language.tokens import tokenize
from kw2rdf.support.keys import Indices, Keys, in_document, positions_in


class Gold:
    def __init__(self, documents: Sequence[Document], language: str) -> None:
        tokens = tokenize([keyword for document in documents for keyword in document.keywords], language)
        owners = np.arange(len(documents)).repeat([len(document.keywords) for document in documents])
        keys, _ = tokens.text_keys(tokens.stems)
        self._local_keys, distinct = np.unique(in_document(keys, owners), return_index=True)
        self.keys, self.documents = keys[distinct], owners[distinct]
        self.sizes = np.bincount(self.documents, minlength=len(documents))
        words = np.concatenate([tokens.stems, ~tokens.forms])  # inverted, as a form is often its own stem
        self._local_words = np.unique(in_document(words, np.tile(owners[tokens.text_ids], 2)))

    def has(self, keys: Keys, documents: Indices) -> NDArray[np.bool_]:
        return positions_in(self._local_keys, in_document(keys, documents)) >= 0

    def has_word(self, words: Keys, documents: Indices) -> NDArray[np.bool_]:
        """`words` are stems, or inverted forms."""
        return positions_in(self._local_words, in_document(words, documents)) >= 0
