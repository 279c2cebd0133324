"""The baseline: TF-IDF and first position, discretised, and Naive Bayes.

Witten, Paynter, Frank, Gutwin and Nevill-Manning, *KEA: Practical Automatic Keyphrase Extraction*, 1999.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kw2rdf.document import Document
from kw2rdf.keywords.published.phrases import Phrases, batches, content_words, word_positions
from kw2rdf.keywords.published.ranking import CalibratedMethod, Ranking, check_both_classes
from kw2rdf.language.batch import Batch
from kw2rdf.learners.bayes import NaiveBayes
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys
from kw2rdf.support.progress import Progress

LONGEST_PHRASE = 3
# Kea discards the phrases that a document has only once. In a text shorter than this, that is nearly all.
_LONG_TEXT = 1000


class KeaCandidates:
    def __init__(self, batch: Batch) -> None:
        content = content_words(batch.tokens)
        self.phrases = phrases = Phrases(
            batch, LONGEST_PHRASE, lambda firsts, lasts, _: content[firsts] & content[lasts]
        )
        positions, lengths = word_positions(batch)
        is_name = phrases.proper_names & (phrases.firsts == phrases.lasts)
        self.kept = np.flatnonzero(((phrases.counts > 1) | (lengths[phrases.documents] < _LONG_TEXT)) & ~is_name)
        words = lengths[phrases.documents[self.kept]]
        self.keys = phrases.keys[self.kept]
        self.frequencies = phrases.counts[self.kept] / words
        self.first_positions = positions[phrases.firsts[self.kept]] / words


class DocumentFrequencies:
    """In how many training documents each phrase is. Most are in only one; those count as unseen, to save space."""

    def __init__(self, keys: Keys, counts: Numbers, documents: int) -> None:
        self._keys, self._counts, self._documents = keys, counts, documents
        self._index = KeyIndex(keys)

    @classmethod
    def of(cls, keys: Keys, documents: int) -> Self:
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct[counts > 1], counts[counts > 1].astype(np.uint32), documents)

    def idf(self, keys: Keys, *, own_counted: bool = False) -> Floats:
        """The paper's -log2(df / N), where both include the document at hand exactly once."""
        others = np.append(self._counts, 0)[self._index.find(keys)] - own_counted
        idf: Floats = np.log2((self._documents + (not own_counted)) / (np.where(others > 1, others, 0) + 1))
        return idf

    def state(self) -> State:
        return State({"documents": self._documents}, {"keys": self._keys, "counts": self._counts})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.arrays["keys"], state.arrays["counts"], state.settings["documents"])


@dataclass(frozen=True, slots=True)
class KeaRanker:
    document_frequencies: DocumentFrequencies
    bayes: NaiveBayes

    @classmethod
    def fit(cls, documents: Sequence[Document], language: str, options: dict[str, str], progress: Progress) -> Self:
        all_keys, rows = [], []
        for batch in batches(documents, language, "Counting phrases", progress):
            found = KeaCandidates(batch)
            all_keys.append(found.phrases.keys)
            rows.append((found.keys, found.frequencies, found.first_positions, found.phrases.given[found.kept]))
        keys, frequencies, first_positions, positive = map(np.concatenate, zip(*rows, strict=True))
        check_both_classes(positive, Kea.name)
        table = DocumentFrequencies.of(np.concatenate(all_keys), len(documents))
        X = np.column_stack([frequencies * table.idf(keys, own_counted=True), first_positions])
        return cls(table, NaiveBayes.fit(X, positive))

    def rank(self, batch: Batch, limit: int) -> Ranking:
        found = KeaCandidates(batch)
        phrases = found.phrases
        tf_idf = found.frequencies * self.document_frequencies.idf(found.keys)
        scores = np.zeros(len(phrases))
        scores[found.kept] = self.bayes.predict(np.column_stack([tf_idf, found.first_positions]))
        order = found.kept[np.lexsort((-tf_idf, -scores[found.kept], phrases.documents[found.kept]))]
        best = (_without_subphrases(phrases, own, limit) for own in phrases.by_document(order))
        return Ranking(phrases, [{phrase: float(scores[phrase]) for phrase in own} for own in best])

    def state(self) -> State:
        return State.join({"frequencies": self.document_frequencies.state(), "bayes": self.bayes.state()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        frequencies = DocumentFrequencies.from_state(state.part("frequencies"))
        return cls(frequencies, NaiveBayes.from_state(state.part("bayes")))


def _without_subphrases(phrases: Phrases, ranked: Indices, limit: int) -> list[int]:
    """The best phrases that lie within no better one."""
    best: list[int] = []
    covered: set[tuple[int, ...]] = set()
    for phrase in ranked:
        if len(best) == limit:
            break
        stems = tuple(phrases.batch.tokens.stems[phrases.firsts[phrase] : phrases.lasts[phrase] + 1].tolist())
        if stems not in covered:
            best.append(int(phrase))
            covered.update(stems[start:end] for end in range(len(stems) + 1) for start in range(end))
    return best


class Kea(CalibratedMethod[KeaRanker]):
    name: ClassVar[str] = "kea"
    ranker_class = KeaRanker
