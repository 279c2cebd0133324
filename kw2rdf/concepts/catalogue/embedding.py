"""A large catalogue's terms as dense vectors, with the space that they span.

Neighbours need words in common. These vectors also join words that only go with the same concepts, as synonyms and
translations do.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.catalogue.space import Points, Space, as_points
from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, positions_in
from kw2rdf.support.links import Links

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Embedding:
    """A text's point is the sum of its terms' vectors and, with the sentence encoder, a projection of its meaning."""

    space: Space
    columns: Indices  # of the terms that have a vector, in order
    term_vectors: NDArray[np.int8]  # (n_columns, n_dimensions)
    projection: NDArray[np.int32]  # (n_dimensions of a meaning, or 0, n_dimensions)

    def of_texts(self, texts: "csr_array", meanings: Points) -> Points:
        """In whole numbers, so that a text's point does not depend on its batch."""
        rows = positions_in(self.columns, texts.indices.astype(np.intp))
        weights = (texts.data * (rows >= 0)).astype(np.float64)
        entries = (slice(*bounds) for bounds in pairwise(texts.indptr.tolist()))
        sums = np.array([weights[own] @ self.term_vectors.take(rows[own], axis=0) for own in entries])
        return as_points(sums + meanings @ self.projection.astype(np.float64))

    def renumbered(self, columns: Numbers, successors: Links) -> "Embedding":
        """With each old column's new one."""
        return replace(self, space=self.space.renumbered(successors), columns=columns[self.columns].astype(np.intp))

    def state(self) -> State:
        arrays = {name: value for name, value in vars(self).items() if name != "space"}
        return State.join({"space": self.space.state(), "terms": State(arrays=arrays)})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Space.from_state(state.part("space")), **state.part("terms").arrays)
