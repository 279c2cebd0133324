"""A large catalogue's terms and concepts as dense vectors.

Neighbours need words in common. These vectors also join words that only go with the same concepts, as synonyms and
translations do.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, positions_in
from kw2rdf.support.links import Links

BYTE = 127


@dataclass(frozen=True)
class Embedding:
    columns: Indices  # of the terms that have a vector, in order
    term_vectors: NDArray[np.int8]  # (n_columns, n_dimensions)
    concepts: Indices  # that have one, in order
    concept_vectors: NDArray[np.int8]  # (n_concepts, n_dimensions), of the length `BYTE`

    def of_text(self, columns: Numbers, weights: Numbers) -> Floats:
        rows = positions_in(self.columns, columns.astype(np.intp))
        return unit((weights * (rows >= 0)).astype(np.float64) @ self.term_vectors.take(rows, axis=0))

    def of_concepts(self, concepts: Indices) -> Floats:
        """(n_concepts, n_dimensions): of unit length, or 0 for a concept without a vector."""
        rows = positions_in(self.concepts, concepts)
        vectors: Floats = self.concept_vectors.take(rows, axis=0) * ((rows >= 0) / BYTE)[:, None]
        return vectors

    def renumbered(self, columns: Numbers, successors: Links) -> "Embedding":
        """With each old column's new one. A concept that succeeds several takes the first one's vector."""
        rows, concepts = successors.follow(self.concepts)
        concepts, firsts = np.unique(concepts, return_index=True)
        moved = columns.take(self.columns).astype(np.intp)
        return Embedding(moved, self.term_vectors, concepts, self.concept_vectors[rows[firsts]])

    def state(self) -> State:
        return State(arrays=vars(self))

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**state.arrays)


def unit(vector: Floats) -> Floats:
    scaled: Floats = vector / (np.sqrt(vector @ vector) + 1e-9)
    return scaled
