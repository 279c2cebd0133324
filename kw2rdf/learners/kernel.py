"""The function that both LS-SVM solvers produce: a weighted sum of radial basis functions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.archive import State

Floats = NDArray[np.float64]
Numbers = NDArray[Any]  # of any real type

_CACHE_CELLS = 1 << 15  # a block of kernel values that stays in the processor's cache


@dataclass(frozen=True)
class RadialBasis:
    """The kernel exp(-|x - c|² / 2) around each centre c, with every feature measured in its own `widths`."""

    centres: Floats  # (n_centres, n_features), in the features' own units
    widths: Floats  # (n_features,): the papers' σ, times the feature's spread where features are standardised

    def kernel(self, X: Numbers) -> Floats:
        """(n_rows, n_centres) for X (n_rows, n_features)."""
        return next(self.blocks(X, len(X)))[1] if len(X) else np.empty((0, len(self.centres)))

    def blocks(self, X: Numbers, size: int) -> Iterator[tuple[slice, Floats]]:
        """The kernel of `size` rows at a time, so that all of it is never in memory at once."""
        # Padded with their squared norms, rows and centres give the whole exponent in one product.
        # It is in double precision because single-precision products change with the batch size.
        origin, norm_weights, centres = self._prepared
        points = np.empty((len(X), len(centres)), order="F")
        offsets = np.subtract(X, origin, out=points[:, :-2])
        points[:, -2], points[:, -1] = (offsets * offsets) @ norm_weights, 1
        for start in range(0, len(X), size):
            rows = slice(start, start + size)
            exponent = points[rows] @ centres
            yield rows, np.exp(exponent, out=exponent)

    @cached_property
    def _prepared(self) -> tuple[Floats, Floats, Floats]:
        """The centres' mean, each feature's weight in a norm, and the padded centres (n_features + 2, n_centres)."""
        origin, norm_weights = self.centres.mean(axis=0), -0.5 / self.widths**2
        offsets = self.centres - origin
        padding = np.ones(len(offsets)), offsets**2 @ norm_weights
        return origin, norm_weights, np.vstack([(-2 * norm_weights * offsets).T, *padding])


@dataclass(frozen=True, slots=True)
class LSSVM:
    """A trained least-squares support vector machine: f(x) = Σ weightᵢ K(x, centreᵢ) + bias."""

    basis: RadialBasis
    weights: Floats  # (n_centres,)
    bias: float

    def predict(self, X: Numbers) -> Floats:
        """f of each row of X (n_rows, n_features)."""
        scores = np.empty(len(X))
        for rows, kernel in self.basis.blocks(X, max(128, _CACHE_CELLS // len(self.weights))):
            scores[rows] = kernel @ self.weights
        return scores + self.bias

    def classify(self, X: Numbers, classes: Numbers) -> Numbers:
        """Of the class numbers that were regressed on, the nearest to f (Jiang, Wu and Liang, 2005)."""
        nearest: Numbers = classes[np.abs(self.predict(X)[:, None] - classes).argmin(axis=1)]
        return nearest

    def state(self) -> State:
        arrays = {"centres": self.basis.centres, "widths": self.basis.widths, "weights": self.weights}
        return State({"bias": self.bias}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        basis = RadialBasis(state.arrays["centres"], state.arrays["widths"])
        return cls(basis, state.arrays["weights"], state.settings["bias"])
