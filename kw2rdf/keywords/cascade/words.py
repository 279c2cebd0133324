"""The words of a batch, and what training has taught about each: where in a keyword it tends to stand."""

from functools import cached_property

import numpy as np

from kw2rdf.keywords.cascade.counts import Counts, Mask, Values
from kw2rdf.language.batch import ABSTRACT, TITLE, Batch
from kw2rdf.language.normalize import fold
from kw2rdf.language.tokens import (
    ACRONYM,
    ENDINGS,
    LETTER,
    NUMBER,
    PUNCTUATION,
    SENTENCE_END,
    STOP,
    ending_of,
    has_any,
    word_key,
)
from kw2rdf.support.keys import Indices, Keys, constant, group, in_document, ranges

# The columns of the word table. Each document that has the word adds 1 to `DOCUMENTS`, and to each of the others the
# share of its mentions that do this:
BEGINS = 0  # begin a keyword
ENDS = 1
WITHIN = 2  # lie anywhere in one
ALONE = 3  # are one
PRECEDES = 4  # stand just before one
FOLLOWS = 5
TOPICAL = 6  # share their stem with a word of some keyword
VERBATIM = 7  # are such a word, inflection and all
MIDSENTENCE = 8
CAPITALISED = 9  # have a capital in mid-sentence
DOCUMENTS = 10
# `WordRates` has the first eight as rates, and then these.
PROPER = 8  # has a capital in mid-sentence
RARITY = 9  # one over its documents

EXTENTS = ("title", "abstract", "fulltext")
# The most tokens of a title and of an abstract. Saved rankers were trained on texts divided at these bounds, so they
# cannot follow the concept rankers, for which a full text begins at 1,000.
_LONGEST_TITLE, _LONGEST_ABSTRACT = 40, 900
_EXTENT_LIMITS = np.array([_LONGEST_TITLE, _LONGEST_ABSTRACT])
_OPENING_TOKENS = 200
_SHAPES = 2 * ENDINGS  # a word's ending, and whether it is an acronym
_SHAPE_BITS: Keys = constant(_SHAPES - 1, np.uint64)
ACRONYM_BIT = np.uint64(ENDINGS)  # of a key in the word table
_PRIOR_WEIGHT = 3.0
# Words that begin a keyword, end one or lie within one less often than this are not tried there.
_LEAST_RATES = np.log([0.002, 0.002, 0.001])
MAY_BEGIN, MAY_END, MAY_PASS = 1, 2, 4


class BatchWords:
    """Facts about each token that need no training. `lengths` and `extents` are by document, the rest by token."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.tokens = tokens = batch.tokens
        self.documents = batch.token_documents
        self.lengths = batch.document_starts[1:] - batch.document_starts[:-1]
        self.lengths[-1:] -= 1  # the separator after the last text
        # By length, because a text file may hold a mere abstract.
        self.extents = _EXTENT_LIMITS.searchsorted(self.lengths)
        self.is_all_capitals = self._all_capitals()
        self.flags = tokens.flags & ~(self.is_all_capitals * np.uint16(ACRONYM))
        self.is_content = ~self.has(PUNCTUATION | STOP) | self.has(ACRONYM)
        self.zones = self._zones()

        content = self.is_content.nonzero()[0]
        self.stem_keys, groups = group(in_document(tokens.stems.take(content), self.documents.take(content)))
        self.stem_counts = np.bincount(groups, minlength=len(self.stem_keys) + 1)
        self.stem_ids = np.full(len(tokens), -1)  # function words get -1, so tables by stem have an extra last row
        self.stem_ids[content] = groups

    def has(self, flags: int) -> Mask:
        return has_any(self.flags, flags)

    def positions(self, tokens: Indices) -> Indices:
        """Where these tokens are in their documents."""
        return tokens - self.batch.document_starts.take(self.documents.take(tokens))

    @cached_property
    def keys(self) -> Keys:
        """Each token's key in the word table. Its lowest bits are the shape, by which an unknown word is judged."""
        shapes = self.tokens.endings + self.has(ACRONYM) * np.uint16(ENDINGS)
        return self.tokens.forms & ~_SHAPE_BITS | shapes

    @cached_property
    def is_midsentence(self) -> Mask:
        """Where a capital means something."""
        found: Mask = (self.zones != TITLE) & ~self.is_all_capitals
        found[1:] &= ~has_any(self.flags[:-1], SENTENCE_END)
        return found

    def _all_capitals(self) -> Mask:
        """Which tokens are in a part that is written in capitals."""
        tokens = self.tokens
        is_word = ~tokens.has(PUNCTUATION | NUMBER | LETTER)
        capitals, total = tokens.count_by_text(tokens.has(ACRONYM)), tokens.count_by_text(is_word)
        all_capitals: Mask = ((capitals >= 2) & (capitals > 0.8 * total)).take(tokens.text_ids)
        return all_capitals

    def _zones(self) -> Indices:
        """A very short text counts as a title, and the opening of a text that has no abstract as one."""
        zones = self.batch.token_zones.copy()
        lacks_abstract = np.array([not document.abstract for document in self.batch.documents], np.bool_)
        reach = np.where(self.extents == 2, _OPENING_TOKENS * lacks_abstract, self.lengths)
        opening = ranges(self.batch.document_starts[:-1], reach)
        highest = np.where(self.extents == 0, TITLE, ABSTRACT).repeat(reach)
        zones[opening] = np.minimum(zones.take(opening), highest)
        return zones


def word_table_key(word: str) -> Keys:
    """What `BatchWords.keys` has for a word that is no acronym and that its analyser leaves as it is, shape (1,)."""
    folded = fold(word)
    return np.array([word_key(folded) & ~_SHAPE_BITS | np.uint64(ending_of(folded))])


class WordRates:
    """The word table as smoothed logarithms of rates. A rare word leans on the words that end like it."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        shapes = (counts.keys % np.uint64(_SHAPES)).astype(np.intp)
        documents = counts.values[DOCUMENTS]
        events = counts.values[[*range(MIDSENTENCE), CAPITALISED]]
        chances = counts.values[[DOCUMENTS] * MIDSENTENCE + [MIDSENTENCE]]

        weights = 1 / (1 + documents / 4)  # a frequent word says little about new ones
        known, unknown = [], []
        for event, chance in zip(events, chances, strict=True):
            overall = ((event * weights).sum() + 1) / ((chance * weights).sum() + 2)
            prior = (np.bincount(shapes, event * weights, _SHAPES) + 10 * overall) / (
                np.bincount(shapes, chance * weights, _SHAPES) + 10
            )
            known.append((event + _PRIOR_WEIGHT * prior[shapes]) / (chance + _PRIOR_WEIGHT))
            unknown.append(prior)
        known.append(1 / (1 + documents))
        unknown.append(np.ones(_SHAPES))
        self.table: Values = np.log(np.hstack([known, unknown]).T + 1e-5).astype(np.float32, order="C")
        # For each row the flags `MAY_BEGIN`, `MAY_END` and `MAY_PASS`.
        are_usual = self.table[:, [BEGINS, ENDS, WITHIN]] > _LEAST_RATES
        self.places = are_usual @ np.array([MAY_BEGIN, MAY_END, MAY_PASS], np.uint16)

    def rows(self, keys: Keys) -> Indices:
        """Where these words are in `table` and `places`. An unknown word has the row of its shape."""
        rows = self._counts.find(keys)
        unknown = (rows < 0).nonzero()[0]
        rows[unknown] = (keys.take(unknown) & _SHAPE_BITS).view(np.intp) + len(self._counts.keys)
        return rows

    def of(self, keys: Keys) -> Values:
        """(n_keys, n_rates), in the order of the table's columns."""
        return self.table.take(self.rows(keys), axis=0)
