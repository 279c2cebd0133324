"""Tables of counts by key, which can be added up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.keys import Indices, KeyIndex, Keys, group

Values = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Counts:
    keys: Keys  # sorted and distinct
    values: Values  # (n_columns, n_keys)

    @staticmethod
    def summed(keys: Keys, columns: Sequence[NDArray[np.generic]] | Values) -> "Counts":
        """Sum the columns over equal keys."""
        distinct, groups = group(keys)
        sums = [np.bincount(groups, np.asarray(column, np.float64), len(distinct)) for column in columns]
        return Counts(distinct, np.array(sums, np.float32))

    @staticmethod
    def total(tables: Sequence["Counts"]) -> "Counts":
        return Counts.summed(np.concatenate([t.keys for t in tables]), np.hstack([t.values for t in tables]))

    def where(self, kept: Mask | Indices) -> "Counts":
        return Counts(self.keys[kept], self.values[:, kept])

    def times(self, weight: float) -> "Counts":
        return Counts(self.keys, self.values * np.float32(weight))

    def find(self, keys: Keys) -> Indices:
        """The position of each key, or -1."""
        return self._index.find(keys)

    def get(self, keys: Keys) -> Values:
        """(n_columns, n_keys), with zeros for the keys that the table lacks."""
        return self.at(self.find(keys))

    def at(self, positions: Indices) -> Values:
        return self._rows.take(positions, axis=0).T

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def _rows(self) -> Values:
        """Each key's counts side by side in memory, and then zeros for position -1."""
        rows = np.zeros((len(self.keys) + 1, len(self.values)), np.float32)
        rows[:-1] = self.values.T
        return rows
