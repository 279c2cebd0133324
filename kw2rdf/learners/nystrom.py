"""The LS-SVM in the primal, on Nyström features (Williams and Seeger, 2001). Memory is independent of the rows."""

import numpy as np

from kw2rdf.learners.kernel import LSSVM, Numbers, RadialBasis

_BLOCK_ROWS = 2048
_SMALLEST_EIGENVALUE = 1e-9  # relative to the largest; below it a direction is rounding noise


def choose_landmarks(
    X: Numbers, count: int, *, sigma: float | None = None, weights: Numbers | None = None, seed: int = 0
) -> RadialBasis:
    """Up to `count` distinct rows of X, drawn in proportion to `weights`, as centres.

    `sigma` is in standard deviations of each feature. Its default, the root of the number of features,
    gives a typical pair of rows a kernel value of 1/e.
    """
    chances = None if weights is None else weights / weights.sum()
    available = len(X) if weights is None else int(np.count_nonzero(weights))
    drawn = np.random.default_rng(seed).choice(len(X), min(count, available), replace=False, p=chances)
    spread = X.std(axis=0, dtype=np.float64)
    widths = np.where(spread > 1e-6, spread, 1.0) * (sigma or np.sqrt(X.shape[1]))
    return RadialBasis(np.unique(X[drawn], axis=0).astype(np.float64), widths)


class NystromSolver:
    """Accumulates the normal equations. `add` and `solve` may alternate, to learn online.

    Given a trained machine in place of a basis, it learns a correction that shrinks towards that machine,
    which adapts it without its training data.
    """

    def __init__(self, start: RadialBasis | LSSVM) -> None:
        self._adapting = isinstance(start, LSSVM)
        self._start = start if isinstance(start, LSSVM) else LSSVM(start, np.zeros(len(start.centres)), 0.0)
        size = len(self._start.weights) + 1  # the last column is the bias
        self._gram = np.zeros((size, size))
        self._moments = np.zeros(size)

    def add(self, X: Numbers, y: Numbers, weights: Numbers | None = None) -> None:
        """Take in X (n_rows, n_features), with targets and weights (n_rows,). A negative weight takes a row back."""
        weights = np.ones(len(X)) if weights is None else weights
        for rows, kernel in self._start.basis.blocks(X, _BLOCK_ROWS):
            residuals = y[rows] - kernel @ self._start.weights - self._start.bias
            design = np.column_stack([kernel, np.ones(len(kernel))])
            self._moments += (residuals * weights[rows]) @ design
            # A matrix times its own transpose takes half the work of any other product.
            design *= np.sqrt(np.abs(weights[rows, None]), dtype=np.float64)
            self._gram += design.T @ design
            if len(taken_back := design[weights[rows] < 0]):
                self._gram -= 2 * (taken_back.T @ taken_back)

    def solve(self, gamma: float) -> LSSVM:
        """Minimise |w|² + gamma Σ weightᵢ (yᵢ - f(xᵢ))² over all rows so far."""
        # Nyström features are the kernel values times K^-1/2 of the landmarks. That map is linear,
        # so it is applied once to the sums, and folded back into the weights.
        basis = self._start.basis
        values, vectors = np.linalg.eigh(basis.kernel(basis.centres))
        kept = values > values[-1] * _SMALLEST_EIGENVALUE
        whiten = np.zeros((len(values) + 1, kept.sum() + 1))
        whiten[:-1, :-1] = vectors[:, kept] / np.sqrt(values[kept])
        whiten[-1, -1] = 1
        penalty = np.full(whiten.shape[1], 1 / gamma)
        penalty[-1] *= self._adapting  # a new machine's bias is free
        solution = whiten @ np.linalg.solve(whiten.T @ self._gram @ whiten + np.diag(penalty), self._moments @ whiten)
        return LSSVM(basis, self._start.weights + solution[:-1], self._start.bias + float(solution[-1]))
