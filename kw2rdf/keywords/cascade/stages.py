"""The way from a batch to the rows that each ranker scores. Training and selecting both take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.database import CHOSEN, KeywordDatabase
from kw2rdf.keywords.cascade.features import (
    CandidateMentions,
    Features,
    acronym_features,
    acronym_pairs,
    are_fragments,
    first_features,
    mention_features,
    rival_features,
    setting_features,
    word_features,
)
from kw2rdf.keywords.cascade.rankers import StageRanker
from kw2rdf.keywords.cascade.votes import Votes
from kw2rdf.keywords.cascade.words import BatchWords
from kw2rdf.language.batch import ABSTRACT, Batch
from kw2rdf.support.keys import Indices, Keys, ranks

# By extent: title, abstract, full text.
_SHORTLIST = np.array([16, 24, 48])
_ABSENT = np.array([10, 5, 4])
_CUES = 24  # the best phrases, which vote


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

    def by_extent(
        self,
        method: Callable[[StageRanker, Values], Values],
        rankers: Sequence[StageRanker],
        values: Values,
        documents: Indices,
    ) -> Values:
        """For each row of `values` (..., n_rows), what the ranker for its document's extent makes of it."""
        extents = set(self.words.extents.tolist())
        if len(extents) == 1:
            return method(rankers[extents.pop()], values)
        results, row_extents = np.empty(len(documents), np.float32), self.words.extents.take(documents)
        for extent in extents:
            own = (row_extents == extent).nonzero()[0]
            results[own] = method(rankers[extent], values.take(own, axis=-1))
        return results


class PhraseShortlist:
    """The candidates with the best first scores, and the absent keywords that they suggest."""

    def __init__(self, pool: CandidatePool, rankers: Sequence[StageRanker]) -> None:
        """`rankers` has the first ranker of each extent."""
        candidates, rows = pool.candidates, pool.rows
        first_scores = pool.by_extent(StageRanker.scores, rankers, rows.features, rows.documents)
        places = ranks(rows.documents, first_scores)
        kept = (places < _SHORTLIST.take(pool.words.extents).take(rows.documents)).nonzero()[0]
        ids, documents, places = rows.ids.take(kept), rows.documents.take(kept), places.take(kept)
        scores = pool.by_extent(StageRanker.calibrated, rankers, first_scores.take(kept), documents)

        is_cue = places < _CUES
        cues = ids[is_cue]
        votes = Votes(pool.database, pool.entries.take(cues), candidates, cues, scores[is_cue])
        mentions = CandidateMentions(candidates, ids)
        features = {
            **dict(zip(rows.names, rows.features.take(kept, axis=1), strict=True)),
            **mention_features(candidates, ids, mentions),
            **word_features(candidates, ids, pool.counts.T.take(kept, axis=0).T),
            **rival_features(candidates, ids, mentions, scores, places),
            **acronym_features(candidates, ids, pool.acronyms),
            **votes.present_features(ids),
            **setting_features(candidates, ids, mentions),  # last, as the rankers of format 1 lack them
        }
        self.present = PhraseRows.of(ids, rows.keys.take(kept), documents, features)
        self.is_fragment = are_fragments(features)

        pairs, absent_places = votes.absent(_ABSENT.take(pool.words.extents))
        keywords = votes.keywords.take(pairs)
        keys, documents = pool.database.known.keys.take(keywords), votes.documents.take(pairs)
        self.absent = PhraseRows.of(
            keywords, keys, documents, votes.absent_features(pairs, absent_places, _strengths(candidates, ids, scores))
        )


def _strengths(candidates: CandidatePhrases, ids: Indices, scores: Values) -> Values:
    """For each stem of each document, the best score of a phrase that begins or ends with it."""
    stem_ids = candidates.words.stem_ids
    strengths = np.zeros(len(candidates.words.stem_counts), np.float32)
    np.maximum.at(strengths, stem_ids.take(candidates.firsts.take(ids)), scores)
    np.maximum.at(strengths, stem_ids.take(candidates.lasts.take(ids)), scores)
    strengths[-1] = 0  # for function words
    return strengths
