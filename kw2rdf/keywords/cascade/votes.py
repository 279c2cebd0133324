"""The keywords that went with a document's phrases in training. They back its own phrases and suggest absent ones."""

import numpy as np

from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.database import CHOSEN, CHOSEN_PRESENT, PRESENT, PROMINENT, vote_chances
from kw2rdf.keywords.cascade.features import Features, log
from kw2rdf.keywords.cascade.pool import CandidatePool
from kw2rdf.support.keys import Indices, constant, group_numbers, in_document, positions_in, ranges, ranks

_LEAST_VOTES = 0.004


class Votes:
    """Each pair of a document and a known keyword that some of its phrases, the cues, vote for."""

    def __init__(self, pool: CandidatePool, cues: Indices, scores: Values) -> None:
        self._database = database = pool.database
        self._words = pool.words
        associations, entries, documents = database.associations, pool.entries.take(cues), pool.candidates.documents
        sizes, counts = associations.sizes.take(entries).astype(np.intp), database.phrases.at(entries)
        pairs = ranges(associations.starts.take(entries), sizes)
        seen = (counts[PRESENT] + counts[PROMINENT]).repeat(sizes)
        chances = vote_chances(associations.counts.take(pairs).astype(np.float32), seen)
        weights = np.sqrt(scores + 0.01)

        # A pair's number has the document in its high bits, and the keyword in its low ones.
        bits = constant(len(database.known.keys).bit_length())
        high_bits, known = documents << bits, (pool.known >= 0).nonzero()[0]
        numbers, groups = group_numbers(high_bits.take(cues).repeat(sizes) | associations.keywords.take(pairs))
        self.documents = numbers >> bits
        self.keywords = numbers ^ self.documents << bits
        self._candidate_pairs = np.full(len(documents), -1)
        self._candidate_pairs[known] = positions_in(numbers, (high_bits | pool.known).take(known))

        size = len(numbers)
        self._totals = np.zeros((4, size + 1), np.float32)  # one more column, of zeros, for the position -1
        self._totals[0] = np.bincount(groups, chances * weights.repeat(sizes), size + 1)
        self._totals[1] = np.bincount(groups, chances, size + 1)
        self._totals[2] = np.bincount(groups, minlength=size + 1)
        np.maximum.at(self._totals[3], groups, chances)
        self._document_votes = np.bincount(self.documents, self._totals[0, :-1], len(pool.words.lengths))

    def present_features(self, ids: Indices) -> Features:
        """The votes for these candidates."""
        return self._features(self._candidate_pairs.take(ids))

    def absent(self, limits: Indices) -> tuple[Indices, Indices]:
        """The pairs with most votes whose keyword is no candidate, up to each document's limit, and their places."""
        is_absent = self._totals[0] > _LEAST_VOTES
        is_absent[self._candidate_pairs] = False
        pairs = is_absent.nonzero()[0]
        documents = self.documents.take(pairs)
        places = ranks(documents, self._totals[0].take(pairs))
        kept = (places < limits.take(documents)).nonzero()[0]
        return pairs.take(kept), places.take(kept)

    def absent_features(self, pairs: Indices, places: Indices, strengths: Values) -> Features:
        """`strengths` is, for each stem of each document, the best first score of a phrase that has it."""
        words, known = self._words, self._database.known
        documents, keywords = self.documents.take(pairs), self.keywords.take(pairs)
        counts = self._database.phrases.get(known.keys.take(keywords))
        stems = known.stems.take(keywords, axis=0).T
        is_word = stems != 0
        lengths = np.maximum(is_word.sum(axis=0), 1)
        stem_ids = np.where(is_word, positions_in(words.stem_keys, in_document(stems, documents)), -1)
        is_found = stem_ids >= 0
        found = is_found.sum(axis=0)
        return {
            **self._features(pairs),
            "place": log(places),
            "document votes": log(self._document_votes.take(documents), 0.1),
            "chosen": log(counts[CHOSEN]),
            "chosen unseen": log(counts[CHOSEN] - counts[CHOSEN_PRESENT]),
            "keyphraseness": log((counts[CHOSEN_PRESENT] + 0.1) / (counts[PRESENT] + 3), 0.002),
            "length": lengths,
            "words found": found / lengths,
            "words missing": lengths - found,
            "first found": is_found[0],
            "word counts": log(words.stem_counts.take(stem_ids)).sum(axis=0) / lengths,
            "word strength": strengths.take(stem_ids).sum(axis=0) / lengths,
            "document length": log(words.lengths.take(documents)),
        }

    def _features(self, pairs: Indices) -> Features:
        weighted, plain, voters, surest = self._totals.take(pairs, axis=1)
        return {
            "weighted votes": log(weighted, 0.01),
            "votes": log(plain, 0.02),
            "voters": log(voters),
            "surest vote": np.sqrt(surest),
        }
