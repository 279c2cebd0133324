"""The best candidates of a batch and the absent keywords that they suggest, as the second rankers see them."""

import numpy as np

from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.features import (
    CandidateMentions,
    acronym_features,
    are_fragments,
    mention_features,
    rival_features,
    setting_features,
    word_features,
)
from kw2rdf.keywords.cascade.pool import CandidatePool, PhraseRows
from kw2rdf.keywords.cascade.votes import Votes
from kw2rdf.support.keys import Indices, ranks

# By extent: title, abstract, full text.
_SHORTLIST = np.array([16, 24, 48])
_ABSENT = np.array([10, 5, 4])
_CUES = 24  # the best phrases, which vote


class PhraseShortlist:
    """The candidates with the best first scores, and the absent keywords that they suggest."""

    def __init__(self, pool: CandidatePool, first_scores: Values) -> None:
        candidates, rows = pool.candidates, pool.rows
        places = ranks(rows.documents, first_scores)
        kept = (places < _SHORTLIST.take(pool.words.extents).take(rows.documents)).nonzero()[0]
        ids, scores, places = rows.ids.take(kept), first_scores.take(kept), places.take(kept)

        is_cue = places < _CUES
        votes = Votes(pool, ids[is_cue], scores[is_cue])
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
        self.present = PhraseRows.of(ids, rows.keys.take(kept), rows.documents.take(kept), features)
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
