"""Terms as TF-IDF vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.catalogue.terms import HASH_BITS, KINDS, PAIR, TERM_BITS, Terms
from kw2rdf.concepts.pairs import Flags, totals
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys, group, ranks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RECORD_TERMS = 110  # the most that a record's vector keeps
UNIT = 255  # a stored vector has this length, so that each weight is a byte

# For stems, pairs and runs of letters: how many of a text's count, and their length in the vector, with the title's.
_MOST_TERMS = np.array([80, 30, 150])
_TEXT_LENGTHS = np.array([1.0, 0.6, 0.7])
_TITLE_LENGTHS = np.array([0.3, 0.1, 0.3])


@dataclass(frozen=True)
class Lexicon:
    """The terms that a catalogue or its vocabulary has. A term's position here is its column in the vectors."""

    terms: NDArray[np.int32]  # sorted
    frequencies: NDArray[np.uint16]  # how many texts have each, up to the type's limit
    in_label: Flags
    n_texts: int

    @classmethod
    def of(cls, frequencies: Numbers, n_texts: int) -> Self:
        """`frequencies` has a count for every possible term."""
        terms = frequencies.nonzero()[0]
        terms = terms[frequencies[terms] >= _least_frequency(terms)]
        counts = frequencies[terms].clip(max=np.iinfo(np.uint16).max).astype(np.uint16)
        return cls(terms.astype(np.int32), counts, np.zeros(len(terms), np.bool_), n_texts)

    def with_labels(self, label_terms: Indices) -> "Lexicon":
        terms, places = group(np.append(self.terms, label_terms).astype(np.intp))
        frequencies, in_label = np.zeros(len(terms), np.uint16), np.zeros(len(terms), np.bool_)
        frequencies[places[: len(self)]], in_label[places[len(self) :]] = self.frequencies, True
        return Lexicon(terms.astype(np.int32), frequencies, in_label, self.n_texts)

    def __len__(self) -> int:
        return len(self.terms)

    def known(self, found: Terms, *, left_out: bool = False) -> Terms:
        """With columns in place of terms. With `left_out`, as if the lexicon had never counted these texts."""
        columns = self._index.find(_keys(found.terms))
        kept = (columns >= 0).nonzero()[0]
        if left_out:
            own = columns.take(kept)
            is_shared = self.frequencies.take(own) > _least_frequency(found.terms.take(kept))
            kept = kept[is_shared | self.in_label.take(own)]
        return Terms(found.texts[kept], columns[kept], found.counts[kept], found.title_counts[kept])

    def kinds(self, columns: Numbers) -> Indices:
        first_pair, first_run = self._kind_starts
        kinds: Indices = (columns >= first_pair).astype(np.intp) + (columns >= first_run)
        return kinds

    def rarities(self, columns: Numbers, *, left_out: bool = False) -> Floats:
        others = np.maximum(self.frequencies.take(columns) - float(left_out), 0)
        rarities: Floats = np.log((self.n_texts + 2) / (others + 1))
        return rarities

    def vectors(self, known: Terms, n_texts: int, *, left_out: bool = False) -> "csr_array":
        """(n_texts, n_terms). Each kind of term is scaled apart, or the many runs of letters would drown the rest."""
        from scipy.sparse import csr_array

        kinds, rarities = self.kinds(known.terms), self.rarities(known.terms, left_out=left_out)
        blocks = known.texts * len(KINDS) + kinds
        in_text = (1 + np.log(known.counts + known.title_counts)) * rarities
        in_text *= ranks(blocks, in_text) < _MOST_TERMS.take(kinds)
        kept = (in_text + known.title_counts).nonzero()[0]
        kinds, blocks, in_title = kinds[kept], blocks[kept], (rarities * (known.title_counts > 0))[kept]
        weights = _normalised(blocks, in_text[kept]) * _TEXT_LENGTHS.take(kinds)
        weights += _normalised(blocks, in_title) * _TITLE_LENGTHS.take(kinds)
        starts = known.texts[kept].searchsorted(np.arange(n_texts + 1))
        return unit_rows(csr_array((weights, known.terms[kept], starts), (n_texts, len(self))))

    def state(self) -> State:
        arrays = State(arrays={"terms": self.terms, "frequencies": self.frequencies, "in_label": self.in_label}).arrays
        return State({"texts": self.n_texts}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(
            state.arrays["terms"], state.arrays["frequencies"], state.arrays["in_label"], state.settings["texts"]
        )

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(_keys(self.terms))

    @cached_property
    def _kind_starts(self) -> list[int]:
        starts: list[int] = self.terms.searchsorted(np.array(KINDS[1:], np.int32) << HASH_BITS).tolist()
        return starts


def unit_rows(vectors: "csr_array") -> "csr_array":
    return _with_weights(vectors, _normalised(row_of_entries(vectors), vectors.data))


def strongest(vectors: "csr_array", count: int) -> "csr_array":
    """With only the `count` greatest weights of each row."""
    vectors.sort_indices()  # so that equal weights are always cut in the same order
    return _with_weights(vectors, vectors.data * (ranks(row_of_entries(vectors), vectors.data) < count))


def as_bytes(vectors: "csr_array", length: float = 1) -> "csr_array":
    """Rows of `length` times `UNIT`, in whole numbers."""
    weights = _normalised(row_of_entries(vectors), vectors.data) * length * UNIT
    return _with_weights(vectors, weights.round().astype(np.uint8))


def row_of_entries(vectors: "csr_array") -> Indices:
    return np.arange(vectors.shape[0]).repeat(np.diff(vectors.indptr))


def _with_weights(vectors: "csr_array", weights: Numbers) -> "csr_array":
    kept = weights.nonzero()[0]
    starts = kept.searchsorted(vectors.indptr).astype(np.int32)
    return type(vectors)((weights.take(kept), vectors.indices.take(kept).astype(np.int32), starts), vectors.shape)


def _normalised(groups: Indices, weights: Numbers) -> Floats:
    normalised: Floats = weights / np.sqrt(totals(groups, weights**2, 0) + 1e-12).take(groups)
    return normalised


def _least_frequency(terms: Indices) -> Indices:
    """Most pairs of stems occur once and never again, and would only take the place of those that do."""
    least: Indices = 1 + (terms >> HASH_BITS == PAIR)
    return least


def _keys(terms: Numbers) -> Keys:
    return terms.astype(np.uint64) << np.uint64(64 - TERM_BITS)
