"""The way from a batch to the rows that each ranker scores. Training and selecting both take it."""

from dataclasses import dataclass

import numpy as np

from kw2rdf.keywords.cascade.candidates import Candidates
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.database import CHOSEN, KeywordDatabase
from kw2rdf.keywords.cascade.features import (
    Mentions,
    acronym_features,
    acronym_pairs,
    are_fragments,
    first_features,
    matrix,
    mention_features,
    rival_features,
    word_features,
)
from kw2rdf.keywords.cascade.votes import Votes
from kw2rdf.keywords.cascade.words import Words
from kw2rdf.text.batch import ABSTRACT, Batch
from kw2rdf.text.keys import Indices, Keys, ranks

# By extent: title, abstract, full text.
_SHORTLIST = np.array([16, 30, 60])
_ABSENT = np.array([10, 5, 4])
_CUES = 30  # the best phrases, which vote


@dataclass(frozen=True, slots=True)
class Rows:
    """Phrases for a ranker to score, in order of document."""

    ids: Indices  # among the candidates or, if absent from the text, among the known keywords
    keys: Keys
    documents: Indices
    features: Values  # (n_features, n_rows)
    names: tuple[str, ...]


class Pool:
    """All the candidates of a batch."""

    def __init__(self, batch: Batch, database: KeywordDatabase) -> None:
        self.database = database
        self.words = Words(batch)
        self.candidates = candidates = Candidates(self.words, database.word_rates.of(self.words.keys))
        self.acronyms = acronym_pairs(candidates)
        counts = database.phrases.get(candidates.keys)
        is_worthwhile = np.append(
            (candidates.zones <= ABSTRACT) | (candidates.counts + np.minimum(counts[CHOSEN] / 4, 2) >= 3), False
        )
        is_worthwhile[self.acronyms[1]] = True
        ids = is_worthwhile[:-1].nonzero()[0]
        self.counts = counts.take(ids, axis=1)
        features = first_features(candidates, ids, self.counts)
        self.rows = Rows(
            ids, candidates.keys.take(ids), candidates.documents.take(ids), matrix(features), tuple(features)
        )


class Shortlist:
    """The candidates with the best first scores, and the absent keywords that they suggest."""

    def __init__(self, pool: Pool, scores: Values) -> None:
        candidates, words, rows = pool.candidates, pool.words, pool.rows
        places = ranks(rows.documents, scores)
        kept = (places < _SHORTLIST.take(words.extents).take(rows.documents)).nonzero()[0]
        ids, documents, scores, places = (column.take(kept) for column in (rows.ids, rows.documents, scores, places))

        is_cue = places < _CUES
        votes = Votes(pool.database, candidates, ids[is_cue], scores[is_cue])
        mentions = Mentions(candidates, ids)
        features = {
            **dict(zip(rows.names, rows.features.take(kept, axis=1), strict=True)),
            **mention_features(candidates, ids, mentions),
            **word_features(candidates, ids, pool.counts.take(kept, axis=1)),
            **rival_features(candidates, ids, mentions, scores, places),
            **acronym_features(candidates, ids, pool.acronyms),
            **votes.backing(ids),
        }
        self.present = Rows(ids, rows.keys.take(kept), documents, matrix(features), tuple(features))

        self.is_fragment = are_fragments(features)
        strengths = np.zeros(len(words.stem_counts), np.float32)
        firsts = candidates.firsts.take(ids)
        np.maximum.at(strengths, words.stem_ids.take(firsts), scores)
        np.maximum.at(strengths, words.stem_ids.take(firsts + candidates.lengths.take(ids) - 1), scores)
        strengths[-1] = 0
        pairs = votes.absent(_ABSENT.take(words.extents))
        keywords, features = votes.keywords.take(pairs), votes.absent_features(pairs, strengths)
        self.absent = Rows(
            keywords,
            pool.database.known.keys.take(keywords),
            votes.documents.take(pairs),
            matrix(features),
            tuple(features),
        )
