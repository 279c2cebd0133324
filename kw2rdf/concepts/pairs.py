"""Sets of (document, number) pairs: the rows that all whole-batch steps of concept mapping work on.

Any other number below 2³¹, such as a sentence's, may stand for the document.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, constant, group, paired, positions_in, unpaired

Flags = NDArray[np.bool_]

_ZERO = np.zeros(1)
_TINY: Floats = constant(1e-12, np.float64)


class Pairs:
    """The distinct pairs among those given, ordered by document and number. `rows` says where each given one went."""

    def __init__(self, documents: Indices, numbers: Indices) -> None:
        self._keys, self.rows = group(paired(documents, numbers))
        self.documents, self.numbers = unpaired(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, documents: Indices, numbers: Indices) -> Indices:
        """The row of each pair, or -1."""
        return positions_in(self._keys, paired(documents, numbers))

    def sums(self, values: NDArray[Any] | None = None) -> Floats:
        """For each row, the sum of the values of the pairs that were given. Without values, their number."""
        return totals(self.rows, values, len(self._keys))


def totals(groups: Indices, values: NDArray[Any] | None, size: int) -> Floats:
    return np.asarray(np.bincount(groups, values, size), np.float64)


def maxima(groups: Indices, values: NDArray[Any], size: int) -> Floats:
    """Each group's greatest value, and at least 0."""
    greatest = np.zeros(size)
    np.maximum.at(greatest, groups, np.asarray(values, np.float64))
    return greatest


def marked(rows: Indices, size: int) -> Flags:
    """True in these rows."""
    flags = np.zeros(size, np.bool_)
    flags[rows] = True
    return flags


def shares(groups: Indices, values: Floats, size: int) -> Floats:
    """Each value as a share of the greatest in its group."""
    found: Floats = values / (maxima(groups, values, size) + _TINY)[groups]
    return found


def at_rows(values: NDArray[Any], rows: Indices) -> Floats:
    """`values[rows]`, with 0 for the row -1."""
    found: Floats = np.concatenate([values, _ZERO])[rows]
    return found
