"""The keyword database: all that the rankers know of words and phrases beyond the document in hand."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kw2rdf.keywords.cascade.candidates import LONGEST
from kw2rdf.keywords.cascade.counts import Counts, Values
from kw2rdf.keywords.cascade.words import DOCUMENTS, WordRates
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys

# The columns of the phrase table: documents that have the phrase, those of them that chose it as a keyword, the same
# two where it is prominent, and all that chose it.
PRESENT, CHOSEN_PRESENT, PROMINENT, CHOSEN_PROMINENT, CHOSEN = range(5)
LEAST_KNOWN = 3  # documents that must have chosen a keyword for it to be known

_HALF = np.uint64(32)
_HIGH_HALF = np.uint64(0xFFFFFFFF00000000)


def pair_keys(cues: Keys, keywords: Keys) -> Keys:
    """The upper half of each key, so that the pairs of one cue lie together."""
    return cues & _HIGH_HALF | keywords >> _HALF


def find_cues(pairs: Keys, among: Keys) -> Indices:
    """The position of each pair's cue among sorted keys, or -1."""
    return KeyIndex(among & _HIGH_HALF).find(pairs & _HIGH_HALF)


def find_keywords(pairs: Keys, among: Keys) -> Indices:
    return find_cues(pairs << _HALF, among)


def vote_chances(together: Values, seen: Values) -> Values:
    """The chance of a keyword given its cue, from their counts. Small counts overstate it."""
    return (together - 1) / (seen + 5)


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
class CuePairs:
    """Pairs of a phrase, the cue, and a known keyword that documents with that phrase chose. In order of cue."""

    sizes: NDArray[np.uint8]  # the number of pairs of each row of the phrase table, and a spare zero
    keywords: NDArray[np.unsignedinteger]
    counts: NDArray[np.unsignedinteger]  # a document counts twice if the cue is prominent in it

    @staticmethod
    def of(pairs: Counts, phrases: Counts, known: KnownKeywords) -> "CuePairs":
        sizes = np.bincount(find_cues(pairs.keys, phrases.keys), minlength=len(phrases.keys) + 1)
        keywords, counts = (
            values.astype(np.min_scalar_type(int(values.max(initial=0))))
            for values in (find_keywords(pairs.keys, known.keys), pairs.values[0])
        )
        return CuePairs(sizes.astype(np.uint8), keywords, counts)

    @cached_property
    def starts(self) -> Indices:
        return np.concatenate([[0], self.sizes[:-1].cumsum(dtype=np.intp)])


@dataclass(frozen=True)
class KeywordDatabase:
    words: Counts
    phrases: Counts
    known: KnownKeywords
    associations: CuePairs

    @staticmethod
    def empty() -> "KeywordDatabase":
        """That of a model that knows no words, and so serves any language."""
        keys, none = np.zeros(0, np.uint64), np.zeros(0, np.uint8)
        words, phrases = (Counts(keys, np.zeros((last + 1, 0), np.float32)) for last in (DOCUMENTS, CHOSEN))
        known = KnownKeywords(keys, np.zeros((0, LONGEST), np.uint64), [])
        return KeywordDatabase(words, phrases, known, CuePairs(np.zeros(1, np.uint8), none, none))

    @cached_property
    def word_rates(self) -> WordRates:
        return WordRates(self.words)

    def pairs(self) -> Counts:
        """The associations as a table that can be added to."""
        cues = self.phrases.keys.repeat(self.associations.sizes[:-1])
        return Counts.summed(pair_keys(cues, self.known.keys[self.associations.keywords]), [self.associations.counts])

    def state(self) -> State:
        tables = {name: State(arrays=asdict(getattr(self, name))) for name in ("words", "phrases", "associations")}
        known = State({"texts": list(self.known.texts)}, {"keys": self.known.keys, "stems": self.known.stems})
        return State.join({**tables, "known": known})

    @staticmethod
    def from_state(state: State) -> "KeywordDatabase":
        known = state.part("known")
        return KeywordDatabase(
            Counts(**state.part("words").arrays),
            Counts(**state.part("phrases").arrays),
            KnownKeywords(**known.arrays, texts=known.settings["texts"]),
            CuePairs(**state.part("associations").arrays),
        )
