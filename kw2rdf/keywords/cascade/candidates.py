"""The phrases of a batch that could be keywords."""

import numpy as np
from numpy.typing import NDArray

from kw2rdf.keywords.cascade.counts import Mask, Values
from kw2rdf.keywords.cascade.words import MAY_BEGIN, MAY_END, MAY_PASS, BatchWords, WordRates
from kw2rdf.language.batch import ABSTRACT, TITLE
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, LETTER, NUMBER, PUNCTUATION, STOP, has_any, word_key
from kw2rdf.support.keys import Indices, Keys, extend, group, in_document

LONGEST = 4
_ET = word_key("et")


class CandidatePhrases:
    """Each document's distinct phrases, in order of document and then of key, and their mentions."""

    def __init__(self, words: BatchWords, rates: WordRates) -> None:
        self.words = words
        self._rates, self._rate_rows = rates.table, rates.rows(words.keys)
        self.mention_firsts, self.mention_lengths, keys = _mentions(words, rates.places.take(self._rate_rows))
        self.mention_lasts = self.mention_firsts + self.mention_lengths - 1
        distinct, self.mention_ids = group(in_document(keys, words.documents.take(self.mention_firsts)))

        earliest = np.full(len(distinct), len(keys))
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

    def rates(self, tokens: Indices) -> Values:
        """Those of these tokens' words, with the rates along a new first axis."""
        return self._rates.take(self._rate_rows.take(tokens.T), axis=0).T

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


def _mentions(words: BatchWords, places: NDArray[np.uint16]) -> tuple[Indices, Indices, Keys]:
    """The first token, length and key of every mention, in order of length and then of place."""
    tokens = words.tokens
    # A function word or a number may be the outer part of a compound: "on-line", "3-way", "plug-in".
    joined_before = words.has(JOINED)
    joined_after = np.concatenate([joined_before[1:], joined_before[:1]])
    may_begin = words.is_content & ~words.has(NUMBER) & has_any(places, MAY_BEGIN)
    may_begin |= joined_after & ~joined_before & words.has(STOP | NUMBER | LETTER)
    may_end = (words.is_content | joined_before & ~joined_after) & has_any(places, MAY_END)
    may_pass = ~words.has(PUNCTUATION) & (has_any(places, MAY_PASS) | joined_before)
    may_end[:-1] &= tokens.forms[1:] != _ET  # a cited author
    if words.batch.analyser.capitalises_nouns:  # unless a text is all in lower case
        has_capitals = (tokens.count_by_text(tokens.has(CAPITAL)) > 1).take(tokens.text_ids)
        may_end &= tokens.has(CAPITAL | ACRONYM | NUMBER) | ~has_capitals
    may_stand_alone = may_end & words.is_content & ~words.has(NUMBER | LETTER)

    firsts = may_begin.nonzero()[0]
    keys = tokens.stems.take(firsts)
    ended = may_stand_alone.take(firsts).nonzero()[0]
    found_firsts, found_keys = [firsts.take(ended)], [keys.take(ended)]
    for more in range(1, LONGEST):
        going_on = may_pass[more:].take(firsts).nonzero()[0]
        firsts = firsts.take(going_on)
        keys = extend(keys.take(going_on), tokens.stems[more:].take(firsts))
        ended = may_end[more:].take(firsts).nonzero()[0]
        found_firsts.append(firsts.take(ended))
        found_keys.append(keys.take(ended))
    lengths = np.arange(1, LONGEST + 1).repeat([len(found) for found in found_firsts])
    return np.concatenate(found_firsts), lengths, np.concatenate(found_keys)
