"""Naive Bayes on discretised features, as in Kea (Witten, Paynter, Frank, Gutwin and Nevill-Manning, 1999)."""

from dataclasses import dataclass
from math import log2
from typing import Self

import numpy as np

from kw2rdf.learners.entropy import Cuts, entropy
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State


@dataclass(frozen=True, slots=True)
class NaiveBayes:
    prior: float  # as log odds
    edges: list[Floats]  # of each feature's intervals
    evidence: list[Floats]  # the log likelihood ratio of each interval

    @classmethod
    def fit(cls, X: Numbers, positive: Numbers) -> Self:
        """Fit to X (n_rows, n_features) and booleans (n_rows,). Counts start at one, after Laplace."""
        edges = [np.array(discretise(values, positive)) for values in X.T]
        evidence = []
        for values, bounds in zip(X.T, edges, strict=True):
            intervals = np.searchsorted(bounds, values)
            yes, no = (np.bincount(intervals[side], minlength=len(bounds) + 1) + 1 for side in (positive, ~positive))
            evidence.append(np.log(yes / yes.sum()) - np.log(no / no.sum()))
        return cls(float(np.log((positive.sum() + 1) / ((~positive).sum() + 1))), edges, evidence)

    def predict(self, X: Numbers) -> Floats:
        """The probability that each row is positive."""
        log_odds = np.full(len(X), self.prior)
        for values, bounds, ratios in zip(X.T, self.edges, self.evidence, strict=True):
            log_odds += ratios[np.searchsorted(bounds, values)]
        probabilities: Floats = 1 / (1 + np.exp(-log_odds))
        return probabilities

    def state(self) -> State:
        edges, evidence = ([column.tolist() for column in table] for table in (self.edges, self.evidence))
        return State({"prior": self.prior, "edges": edges, "evidence": evidence})

    @classmethod
    def from_state(cls, state: State) -> Self:
        edges, evidence = ([np.array(column) for column in state.settings[name]] for name in ("edges", "evidence"))
        return cls(state.settings["prior"], edges, evidence)


def discretise(values: Numbers, positive: Numbers) -> list[float]:
    """Cut again and again, while a cut saves more bits than it takes to describe (Fayyad and Irani, 1993)."""
    cuts = Cuts.of(values, positive)
    if not len(cuts.gains):
        return []
    best = cuts.gains.argmax()
    low = values <= cuts.midpoints[best]
    description = log2(len(values) - 1) + log2(3**2 - 2)
    description += _class_bits(positive[low]) + _class_bits(positive[~low]) - _class_bits(positive)
    if cuts.gains[best] * len(values) <= description:
        return []
    midpoint = float(cuts.midpoints[best])
    return [*discretise(values[low], positive[low]), midpoint, *discretise(values[~low], positive[~low])]


def _class_bits(positive: Numbers) -> float:
    """The entropy times the number of classes present; where that is one, the entropy is zero."""
    return 2 * float(entropy(positive.sum(), len(positive)))
