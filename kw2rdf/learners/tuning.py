"""Choosing the exact LS-SVM's settings by cross-validation."""

from itertools import product

import numpy as np

from kw2rdf.learners.dual import fit_dual
from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.progress import Progress, silent

# The range of Wu et al., in steps of about a power of ten, with their own choice among them.
GAMMAS = (1, 10, 100, 5000, 60_000)
SIGMAS = (0.01, 0.3, 1, 3, 10, 100)
FOLDS = 10


def choose_gamma_and_sigma(
    X: Numbers, y: Numbers, weights: Numbers, groups: Numbers, progress: Progress = silent
) -> tuple[float, float]:
    """The pair with the most weight of rows on the right side of zero, for y of +1 and -1.

    Rows of one group, such as a document, stay in one fold. There must be two groups or more.
    """
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    grid = list(product(GAMMAS, SIGMAS))
    correct = np.zeros(len(grid))
    for index, (gamma, sigma) in enumerate(grid):
        for fold in np.unique(folds):
            test = folds == fold
            machine = fit_dual(X[~test], y[~test], gamma=gamma, sigma=sigma, weights=weights[~test])
            correct[index] += weights[test] @ ((machine.predict(X[test]) > 0) == (y[test] > 0))
        progress("Choosing gamma and sigma", index + 1, len(grid))
    return grid[correct.argmax()]
