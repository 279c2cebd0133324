"""How close in meaning a document is to each concept, for a vocabulary that was loaded with `semantic`."""

import numpy as np

from kw2rdf.concepts.wording import Wording
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.semantic import Vectors, text_vector

_NEAREST = 10
_CHARACTERS = 1500  # about as much as the model reads


class Similarity:
    def __init__(self, wording: Wording, labels: Vectors) -> None:
        self._labels = labels
        texts = [
            " ".join(
                [
                    *(own.text for own in keywords if own.source == "author"),
                    *(p.text[:_CHARACTERS] for p in passages[:3]),
                ]
            )
            for keywords, passages in zip(wording.keywords, wording.batch.passages, strict=True)
        ]
        self._has_text = np.array([bool(passages[0].text.strip()) for passages in wording.batch.passages])
        self._texts = np.array([text_vector(text[:_CHARACTERS]) for text in texts])

    def nearest(self) -> tuple[Indices, Indices]:
        """The few concepts that are closest to each document with any text, as (document, concept) pairs."""
        documents, count = np.flatnonzero(self._has_text), min(_NEAREST, len(self._labels))
        found = [np.argpartition(self._labels @ self._texts[document], -count)[-count:] for document in documents]
        return documents.repeat(count), np.array(found, np.intp).ravel()

    def of(self, documents: Indices, concepts: Indices) -> Floats:
        """The cosine of each pair."""
        cosines: Floats = (self._texts[documents] * self._labels[concepts]).sum(axis=1, dtype=np.float64)
        return cosines
