"""Turning a learner's scores into probabilities."""

from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np

from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State


@dataclass(frozen=True, slots=True)
class Calibrator:
    """A rising broken line from scores to probabilities. It keeps the order of the scores."""

    scores: Floats
    probabilities: Floats

    @classmethod
    def fit(cls, scores: Numbers, right: Numbers) -> Self:
        """Isotonic regression of `right` (true or false) on at least one score, best of held-out documents."""
        from scipy.optimize import isotonic_regression

        # Bins of about √n scores keep a few lucky ones at the top from claiming certainty.
        edges = np.unique(np.sort(scores)[:: isqrt(len(scores))])
        bins = np.searchsorted(edges, scores, side="right") - 1
        sizes = np.bincount(bins)
        rates = (np.bincount(bins, right) + (np.sum(right) + 0.5) / (len(right) + 1)) / (sizes + 1)
        fitted = isotonic_regression(rates, weights=sizes)
        # One knot in the middle of each level step, so that the line always rises.
        starts = fitted.blocks[:-1]
        knots = np.add.reduceat(np.bincount(bins, scores), starts) / np.add.reduceat(sizes, starts)
        reach = float(np.ptp(scores)) or 1.0
        return cls(np.r_[knots[0] - reach, knots, knots[-1] + reach], np.r_[0.0, fitted.x[starts], 1.0])

    def predict(self, scores: Numbers) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.probabilities))

    def state(self) -> State:
        return State(arrays={"scores": self.scores, "probabilities": self.probabilities})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.arrays["scores"], state.arrays["probabilities"])
