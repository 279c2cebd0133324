"""The exact LS-SVM (Suykens and Vandewalle, 1999). It needs 8 n² bytes for n distinct rows."""

import numpy as np

from kw2rdf.errors import ModelError
from kw2rdf.learners.kernel import LSSVM, Floats, Numbers, RadialBasis

_MOST_ROUNDING = 0.05  # in K(x, x), which should be 1


def fit_dual(X: Numbers, y: Numbers, *, gamma: float, sigma: float, weights: Numbers | None = None) -> LSSVM:
    """Minimise |w|² + gamma Σ weightᵢ (yᵢ - f(xᵢ))² for X (n_rows, n_features); y and weights are (n_rows,).

    A weight of k is the same as k copies of the row.
    """
    from scipy.linalg import cho_factor, cho_solve

    centres, targets, masses = merge_equal_rows(X, y, weights)
    basis = RadialBasis(centres, np.full(X.shape[1], float(sigma)))
    # The bordered system is indefinite. Eliminating the bias leaves A = K + I / gamma,
    # which is positive definite, so one Cholesky factor serves both solves.
    with np.errstate(all="ignore"):
        system = basis.kernel(centres)
    if not np.allclose(system.diagonal(), 1, atol=_MOST_ROUNDING):
        raise ModelError(f"at sigma = {sigma:g} rounding errors drown the kernel; choose a larger one")
    np.fill_diagonal(system, 1 + 1 / (gamma * masses))
    try:
        factor = cho_factor(system.T, overwrite_a=True, check_finite=False)  # transposed, LAPACK needs no copy
    except np.linalg.LinAlgError as error:
        raise ModelError(f"at gamma = {gamma:g} the LS-SVM has no stable solution; choose a smaller one") from error
    for_ones, for_targets = cho_solve(factor, np.column_stack([np.ones_like(targets), targets]), check_finite=False).T
    bias = float(for_targets.sum() / for_ones.sum())
    return LSSVM(basis, for_targets - bias * for_ones, bias)


def merge_equal_rows(X: Numbers, y: Numbers, weights: Numbers | None = None) -> tuple[Floats, Floats, Floats]:
    """The distinct rows, with their mean targets and total weights. Least squares has the same solution on these."""
    weights = np.ones(len(X)) if weights is None else weights
    counted = weights > 0
    rows, group = np.unique(X[counted], axis=0, return_inverse=True)
    masses = np.bincount(group.ravel(), weights[counted]).astype(np.float64)
    return rows.astype(np.float64), np.bincount(group.ravel(), (weights * y)[counted]) / masses, masses
