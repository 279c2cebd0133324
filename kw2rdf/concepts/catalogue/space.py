"""Records and concepts as dense vectors, among which a text finds those that share no word with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, positions_in
from kw2rdf.support.links import Links

# Vectors of the length `BYTE`, a row for each. Their products are exact, and so the same in every batch.
Points = NDArray[np.int8]
BYTE = 127

_QUERIES, _ROWS = 64, 8192  # that are multiplied at a time


@dataclass(frozen=True, eq=False)
class Space:
    records: Points
    concepts: Indices  # that have a point, in order
    concept_points: Points

    def search(self, queries: Points) -> Iterator[tuple[Numbers, Numbers]]:
        """Each query's products with all `records`, and with all `concept_points`."""
        for start in range(0, len(queries), _QUERIES):
            some = queries[start : start + _QUERIES].astype(np.float32)
            yield from zip(_products(some, self.records), _products(some, self.concept_points), strict=True)

    def of_concepts(self, concepts: Indices) -> Floats:
        """(n_concepts, n_dimensions): of unit length, or 0 for a concept without a point."""
        rows = positions_in(self.concepts, concepts)
        vectors: Floats = self.concept_points.take(rows, axis=0) * ((rows >= 0) / BYTE)[:, None]
        return vectors

    def renumbered(self, successors: Links) -> "Space":
        """A concept that succeeds several takes the first one's point."""
        rows, concepts = successors.follow(self.concepts)
        concepts, firsts = np.unique(concepts, return_index=True)
        return Space(self.records, concepts, self.concept_points[rows[firsts]])

    def state(self) -> State:
        return State(arrays=vars(self))

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**state.arrays)


def unit(vectors: Numbers) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def as_points(vectors: Numbers) -> Points:
    return (unit(vectors) * BYTE).round().astype(np.int8)


def _products(queries: NDArray[np.float32], points: Points) -> NDArray[np.float32]:
    products = np.empty((len(queries), len(points)), np.float32)
    for rows in (slice(start, start + _ROWS) for start in range(0, len(points), _ROWS)):
        np.matmul(queries, points[rows].astype(np.float32).T, out=products[:, rows])
    return products
