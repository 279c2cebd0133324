"""The phrases of a batch that could be keywords."""

import numpy as np

from kw2rdf.keywords.cascade.counts import Mask, Values
from kw2rdf.keywords.cascade.words import BEGINS, ENDS, WITHIN, BatchWords
from kw2rdf.language.batch import ABSTRACT, TITLE
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, LETTER, NUMBER, PUNCTUATION, STOP, word_key
from kw2rdf.support.keys import Indices, Keys, extend, group, in_document

LONGEST = 4
# Words that take such a place in a keyword less often than this are not tried there.
_LEAST_EDGE_RATE = np.log(0.002)
_LEAST_INNER_RATE = np.log(0.001)
_ET = word_key("et")


class CandidatePhrases:
    """Each document's distinct phrases, in order of document and then of key, and their mentions."""

    def __init__(self, words: BatchWords, rates: Values) -> None:
        self.words = words
        self.rates = rates
        self.mention_firsts, self.mention_lengths, keys = _mentions(words, rates)
        self.mention_lasts = self.mention_firsts + self.mention_lengths - 1
        self.local_keys, self.mention_ids = group(in_document(keys, words.documents.take(self.mention_firsts)))

        earliest = np.full(len(self.local_keys), len(keys))
        np.minimum.at(earliest, self.mention_ids, np.arange(len(keys)))
        self.keys = keys.take(earliest)
        self.firsts = self.mention_firsts.take(earliest)  # the first token of the first mention
        self.lengths = self.mention_lengths.take(earliest)
        self.lasts = self.mention_lasts.take(earliest)
        self.documents = words.documents.take(self.firsts)
        self.counts = np.bincount(self.mention_ids, minlength=len(earliest))
        self.zones = words.zones.take(self.firsts)  # of the first mention

        self._at = np.full((LONGEST + 1, len(words.tokens)), -1, np.int32)
        self._at[self.mention_lengths, self.mention_firsts] = self.mention_ids

    def __len__(self) -> int:
        return len(self.keys)

    def at(self, firsts: Indices, lengths: Indices) -> Indices:
        """The candidate that these tokens mention, or -1."""
        return self._at.take(lengths * self._at.shape[1] + firsts).astype(np.intp)

    @property
    def is_present(self) -> Mask:
        """More than a passing mention in the body of a paper."""
        return (self.zones <= ABSTRACT) | (self.counts > 2)

    @property
    def is_prominent(self) -> Mask:
        in_fulltext = self.words.extents.take(self.documents) == 2
        prominent: Mask = (self.zones == TITLE) | (self.zones == ABSTRACT) & (self.counts > 1 + 4 * in_fulltext)
        return prominent


def _mentions(words: BatchWords, rates: Values) -> tuple[Indices, Indices, Keys]:
    """The first token, length and key of every mention, in order of length and then of place."""
    tokens = words.tokens
    # A function word or a number may be the outer part of a compound: "on-line", "3-way", "plug-in".
    joined_before = words.has(JOINED)
    joined_after = np.concatenate([joined_before[1:], joined_before[:1]])
    may_begin = words.is_content & ~words.has(NUMBER) & (rates[:, BEGINS] > _LEAST_EDGE_RATE)
    may_begin |= joined_after & ~joined_before & words.has(STOP | NUMBER | LETTER)
    may_end = (words.is_content | joined_before & ~joined_after) & (rates[:, ENDS] > _LEAST_EDGE_RATE)
    may_pass = ~words.has(PUNCTUATION) & ((rates[:, WITHIN] > _LEAST_INNER_RATE) | joined_before)
    may_end[:-1] &= tokens.forms[1:] != _ET  # a cited author
    if words.batch.analyser.capitalises_nouns:  # unless a text is all in lower case
        has_capitals = (tokens.count_by_text(tokens.has(CAPITAL)) > 1).take(tokens.text_ids)
        may_end &= tokens.has(CAPITAL | ACRONYM | NUMBER) | ~has_capitals
    may_stand_alone = may_end & words.is_content & ~words.has(NUMBER | LETTER)

    firsts = may_begin.nonzero()[0]
    keys = tokens.stems.take(firsts)
    ended = may_stand_alone.take(firsts)
    found_firsts, found_keys = [firsts.compress(ended)], [keys.compress(ended)]
    for more in range(1, LONGEST):
        going_on = may_pass[more:].take(firsts).nonzero()[0]
        firsts = firsts.take(going_on)
        keys = extend(keys.take(going_on), tokens.stems[more:].take(firsts))
        ended = may_end[more:].take(firsts).nonzero()[0]
        found_firsts.append(firsts.take(ended))
        found_keys.append(keys.take(ended))
    lengths = np.arange(1, LONGEST + 1).repeat([len(found) for found in found_firsts])
    return np.concatenate(found_firsts), lengths, np.concatenate(found_keys)
