"""The keyword database: all that the rankers know of words and phrases beyond the document in hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kw2rdf.archive import State
from kw2rdf.keywords.cascade.counts import Counts, Values
from kw2rdf.keywords.cascade.words import WordRates
from kw2rdf.text.keys import Indices, KeyIndex, Keys

# The columns of the phrase table: documents that have the phrase, those of them that chose it as a keyword, the same
# two where it is prominent, and all that chose it.
PRESENT, CHOSEN_PRESENT, PROMINENT, CHOSEN_PROMINENT, CHOSEN = range(5)

_HALF = np.uint64(32)
_HIGH_HALF = np.uint64(0xFFFFFFFF00000000)


def pair_keys(cues: Keys, keywords: Keys) -> Keys:
    """Half of each key, so that the pairs of one cue lie together."""
    return cues & _HIGH_HALF | keywords >> _HALF


def pair_cues(pairs: Keys) -> Keys:
    return pairs & _HIGH_HALF


def pair_keywords(pairs: Keys) -> Keys:
    return pairs << _HALF


def vote_chances(together: Values, seen: Values) -> Values:
    """The chance of a keyword given its cue, from their weighted counts. Small counts overstate it."""
    return (together - 1) / (seen + 5)


def halved(keys: Keys) -> Keys:
    return keys & _HIGH_HALF


@dataclass(frozen=True)
class KnownKeywords:
    """The keywords that are common enough to be offered for a text that lacks them."""

    keys: Keys  # sorted
    stems: Keys  # (n_keywords, LONGEST): those of the content words, then zeros
    texts: Sequence[str]

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)


@dataclass(frozen=True)
class KeywordDatabase:
    words: Counts
    phrases: Counts
    pairs: Counts  # documents that have one phrase, the cue, and chose another; twice if the cue is prominent
    known: KnownKeywords

    @cached_property
    def word_rates(self) -> WordRates:
        return WordRates(self.words)

    @cached_property
    def associations(self) -> tuple[Indices, Indices, Indices, Values]:
        """By row of the phrase table, the first pair and the number of pairs; by pair, its keyword and its chance."""
        cues = pair_cues(self.pairs.keys)
        rows = KeyIndex(halved(self.phrases.keys)).find(cues)
        sizes = np.bincount(rows, minlength=len(self.phrases.keys) + 1)
        keywords = KeyIndex(halved(self.known.keys)).find(pair_keywords(self.pairs.keys))
        seen = self.phrases.values[PRESENT] + self.phrases.values[PROMINENT]
        return sizes.cumsum() - sizes, sizes, keywords, vote_chances(self.pairs.values[0], seen.take(rows))

    def state(self) -> State:
        arrays = {"known.keys": self.known.keys, "known.stems": self.known.stems}
        for name, table in {"words": self.words, "phrases": self.phrases, "pairs": self.pairs}.items():
            arrays |= {f"{name}.keys": table.keys, f"{name}.values": table.values}
        return State({"known": list(self.known.texts)}, arrays)

    @staticmethod
    def from_state(state: State) -> "KeywordDatabase":
        arrays = state.arrays
        words, phrases, pairs = (
            Counts(arrays[f"{n}.keys"], arrays[f"{n}.values"]) for n in ("words", "phrases", "pairs")
        )
        known = KnownKeywords(arrays["known.keys"], arrays["known.stems"], state.settings["known"])
        return KeywordDatabase(words, phrases, pairs, known)
