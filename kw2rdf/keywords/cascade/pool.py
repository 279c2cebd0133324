"""All the candidates of a batch, with what the first ranker sees of them. Training and selecting both start here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.database import CHOSEN, KeywordDatabase
from kw2rdf.keywords.cascade.features import (
    Features,
    acronym_pairs,
    first_features,
)
from kw2rdf.keywords.cascade.rankers import StageRanker
from kw2rdf.keywords.cascade.words import BatchWords
from kw2rdf.language.batch import ABSTRACT, Batch
from kw2rdf.support.keys import Indices, Keys


@dataclass(frozen=True, slots=True)
class PhraseRows:
    """Phrases for a ranker to score, in order of document."""

    ids: Indices  # among the candidates or, if absent from the text, among the known keywords
    keys: Keys
    documents: Indices
    features: Values  # (n_features, n_rows)
    names: tuple[str, ...]  # of the features

    @staticmethod
    def of(ids: Indices, keys: Keys, documents: Indices, features: Features) -> "PhraseRows":
        return PhraseRows(ids, keys, documents, np.array(list(features.values()), np.float32), tuple(features))


class CandidatePool:
    """All the candidates of a batch."""

    def __init__(self, batch: Batch, database: KeywordDatabase) -> None:
        self.database = database
        self.words = BatchWords(batch)
        self.candidates = candidates = CandidatePhrases(self.words, database.word_rates)
        self.acronyms = acronym_pairs(candidates)
        self.known = database.known.index.find(candidates.keys)  # each one's place among the known keywords, or -1

        # In the body of a paper a phrase needs three mentions, or fewer if it is a common keyword or has an acronym.
        self.entries = database.phrases.find(candidates.keys)  # each candidate's place in the phrase table
        counts = database.phrases.at(self.entries)
        support = candidates.counts + np.minimum(counts[CHOSEN] / 4, 2)
        is_worthwhile = (candidates.zones <= ABSTRACT) | (support >= 3)
        long_forms = self.acronyms[1]
        is_worthwhile[long_forms[long_forms >= 0]] = True
        ids = is_worthwhile.nonzero()[0]
        self.counts = counts.T.take(ids, axis=0).T
        features = first_features(candidates, ids, self.counts)
        self.rows = PhraseRows.of(ids, candidates.keys.take(ids), candidates.documents.take(ids), features)

    def probabilities(self, rankers: Sequence[StageRanker], rows: PhraseRows) -> Values:
        """Each row's, from the ranker for its document's extent."""
        extents = set(self.words.extents.tolist())
        if len(extents) == 1:
            return rankers[int(extents.pop())].rate(rows.features)
        found, row_extents = np.empty(len(rows.ids), np.float32), self.words.extents.take(rows.documents)
        for extent in extents:
            own = (row_extents == extent).nonzero()[0]
            found[own] = rankers[extent].rate(rows.features.take(own, axis=1))
        return found
