"""Candidates whose labels are close to the text in meaning, for a vocabulary that was loaded with `semantic`."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.text import BatchText
from kw2rdf.language import ENGLISH
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import ranks
from kw2rdf.vocabulary.semantic import ENGLISH_ENCODER
from kw2rdf.vocabulary.thesaurus import Thesaurus

_NEAREST = 10
_CHARACTERS = 1500  # about as much as the model reads


def is_semantic(thesaurus: Thesaurus, language: str) -> bool:
    """Whether texts in this language are compared with the thesaurus by meaning."""
    return thesaurus.is_semantic and language == ENGLISH


class NearestLabels(CandidateSource):
    def __init__(self, text: BatchText, thesaurus: Thesaurus) -> None:
        self._text, self._labels = text, thesaurus.vectors
        openings = [
            [own.text for own in keywords if own.source == "author"] + [own.text[:_CHARACTERS] for own in passages[:3]]
            for keywords, passages in zip(text.keywords, text.batch.passages, strict=True)
        ]
        self._vectors = np.array([ENGLISH_ENCODER.text_vector(" ".join(parts)[:_CHARACTERS]) for parts in openings])

    def proposals(self) -> dict[str, Proposals]:
        documents = np.flatnonzero([bool(passages[0].text.strip()) for passages in self._text.batch.passages])
        count = min(_NEAREST, len(self._labels))
        found = [np.argpartition(self._labels @ self._vectors[document], -count)[-count:] for document in documents]
        concepts = np.array(found, np.intp).ravel()
        return {"similar": Proposals(documents.repeat(count), concepts, np.ones(len(concepts)))}

    def priority(self, pool: Pool) -> Floats:
        return 0.5 * pool.support["similar"]

    def features(self, shortlist: Shortlisted) -> Columns:
        cosines = (self._vectors[shortlist.documents] * self._labels[shortlist.concepts]).sum(axis=1, dtype=np.float64)
        return {"similarity": cosines, "similarity_rank": 1 / np.sqrt(1 + ranks(shortlist.documents, cosines + 2))}

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        yield self._text.opening_words(document)
