"""C4.5 for numeric features and two classes, with its default settings.

Quinlan, *C4.5: Programs for Machine Learning*, 1993, with the penalty on numeric cuts from
*Improved Use of Continuous Attributes in C4.5*, 1996.
"""

from dataclasses import asdict, dataclass, replace
from math import log2, sqrt
from typing import Any, Self

import numpy as np

from kw2rdf.learners.entropy import Cuts, entropy
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State

_LEAST_CASES = 2
_CONFIDENCE = 0.25
_DEVIATE = 0.6925  # the normal deviate of that confidence, as C4.5 interpolates it
_PRUNING_SLACK = 0.1  # the simpler tree may be expected to make this many more errors
_DEEPEST = 100  # keeps the recursion, and the nesting of the saved tree, in bounds


@dataclass(frozen=True, slots=True)
class Leaf:
    cases: int
    positives: int

    @property
    def errors(self) -> int:
        return min(self.positives, self.cases - self.positives)

    def predict(self, X: Numbers) -> Floats:
        # After Laplace, so that a large pure leaf ranks above a small one.
        return np.full(len(X), (self.positives + 1) / (self.cases + 2))


@dataclass(frozen=True, slots=True)
class Split:
    feature: int
    threshold: float
    low: "Node"  # for values up to the threshold
    high: "Node"
    soft_from: float  # between these two, a case goes down both branches
    soft_to: float

    @property
    def errors(self) -> int:
        return self.low.errors + self.high.errors

    def goes_low(self, X: Numbers) -> Numbers:
        return X[:, self.feature] <= self.threshold

    def predict(self, X: Numbers) -> Floats:
        values = X[:, self.feature]
        share = np.interp(values, [self.soft_from, self.threshold, self.soft_to], [1, 0.5, 0])
        share[values <= self.soft_from] = 1
        scores = np.zeros(len(X))
        for branch, weights in ((self.low, share), (self.high, 1 - share)):
            if (reached := weights > 0).any():
                scores[reached] += weights[reached] * branch.predict(X[reached])
        return scores


Node = Leaf | Split


@dataclass(frozen=True, slots=True)
class DecisionTree:
    root: Node

    @classmethod
    def fit(cls, X: Numbers, positive: Numbers) -> Self:
        """Fit to X (n_rows, n_features) and booleans (n_rows,)."""
        pruned, _ = prune(grow(X, positive), X, positive)
        return cls(soften(pruned, X, positive))

    def predict(self, X: Numbers) -> Floats:
        """The probability that each row is positive."""
        return self.root.predict(X)

    def state(self) -> State:
        return State({"root": asdict(self.root)})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(_node(state.settings["root"]))


def _node(saved: dict[str, Any]) -> Node:
    if "cases" in saved:
        return Leaf(**saved)
    return replace(Split(**saved), low=_node(saved["low"]), high=_node(saved["high"]))


def _leaf(positive: Numbers) -> Leaf:
    return Leaf(len(positive), int(positive.sum()))


def grow(X: Numbers, positive: Numbers) -> Node:
    """The unpruned tree, with hard thresholds."""
    seen = [np.unique(values) for values in X.T]

    def subtree(X: Numbers, positive: Numbers, depth: int) -> Node:
        leaf = _leaf(positive)
        test = best_test(X, positive) if leaf.errors and depth < _DEEPEST else None
        if test is None:
            return leaf
        # A threshold is a value that occurs in the training set: the greatest up to the midpoint.
        values = seen[test.feature]
        threshold = float(values[np.searchsorted(values, test.midpoint, side="right") - 1])
        low = X[:, test.feature] <= threshold
        branches = subtree(X[low], positive[low], depth + 1), subtree(X[~low], positive[~low], depth + 1)
        split = Split(test.feature, threshold, *branches, threshold, threshold)
        return split if split.errors < leaf.errors else leaf

    return subtree(X, positive, 0)


@dataclass(frozen=True, slots=True)
class Test:
    feature: int
    midpoint: float
    gain: float
    gain_ratio: float


def best_test(X: Numbers, positive: Numbers) -> Test | None:
    """Of each feature's best cut, that with the highest gain ratio among those of at least average gain."""
    size = len(X)
    least = min(max(size / 20, _LEAST_CASES), 25)
    tests = []
    for feature, values in enumerate(X.T):
        cuts = Cuts.of(values, positive, least)
        if not len(cuts.gains):
            continue
        best = cuts.gains.argmax()
        gain = cuts.gains[best] - log2(len(cuts.gains)) / size  # less the bits that name the cut
        if gain > 0:
            tests.append(Test(feature, cuts.midpoints[best], gain, gain / entropy(cuts.below[best], size)))
    eligible = [test for test in tests if test.gain >= np.mean([other.gain for other in tests]) - 1e-9]
    return max(eligible, key=lambda test: test.gain_ratio, default=None)


def expected_errors(leaf: Leaf) -> float:
    """The leaf's cases times the upper confidence limit of its error rate."""
    cases, errors = leaf.cases, leaf.errors + 0.5
    if not leaf.errors:
        return cases * (1 - float(_CONFIDENCE ** (1 / max(cases, 1))))
    spread = _DEVIATE * sqrt(errors * (1 - errors / cases) + _DEVIATE**2 / 4)
    return cases * (errors + _DEVIATE**2 / 2 + spread) / (cases + _DEVIATE**2)


def prune(node: Node, X: Numbers, positive: Numbers) -> tuple[Node, float]:
    """From the leaves up, replace a subtree by a leaf or by its larger branch unless more errors are expected."""
    leaf = _leaf(positive)
    as_leaf = expected_errors(leaf)
    if isinstance(node, Leaf):
        return leaf, as_leaf
    goes_low = node.goes_low(X)
    low, low_errors = prune(node.low, X[goes_low], positive[goes_low])
    high, high_errors = prune(node.high, X[~goes_low], positive[~goes_low])
    as_tree = low_errors + high_errors
    larger = low if 2 * goes_low.sum() > len(X) else high
    as_branch = _expected_errors_on(larger, X, positive)
    if as_leaf <= min(as_tree, as_branch) + _PRUNING_SLACK:
        return leaf, as_leaf
    if as_branch <= as_tree + _PRUNING_SLACK:
        return prune(larger, X, positive)
    return replace(node, low=low, high=high), as_tree


def _expected_errors_on(node: Node, X: Numbers, positive: Numbers) -> float:
    if isinstance(node, Leaf):
        return expected_errors(_leaf(positive))
    low = node.goes_low(X)
    return _expected_errors_on(node.low, X[low], positive[low]) + _expected_errors_on(
        node.high, X[~low], positive[~low]
    )


def soften(node: Node, X: Numbers, positive: Numbers) -> Node:
    """Widen each threshold, on either side, to where moving it would add one standard deviation of errors."""
    if isinstance(node, Leaf):
        return node
    values, low = X[:, node.feature], node.goes_low(X)
    wrong_low, wrong_high = ((branch.predict(X) > 0.5) != positive for branch in (node.low, node.high))
    errors = wrong_low[low].sum() + wrong_high[~low].sum()
    deviation = sqrt((errors + 0.5) * (len(X) - errors - 0.5) / (len(X) + 1))
    harm_of_going_high = wrong_high.astype(int) - wrong_low
    return replace(
        node,
        low=soften(node.low, X[low], positive[low]),
        high=soften(node.high, X[~low], positive[~low]),
        soft_from=min(-_reach(-values[low], harm_of_going_high[low], deviation), node.threshold),
        soft_to=_reach(values[~low], -harm_of_going_high[~low], deviation),
    )


def _reach(values: Numbers, harm: Numbers, allowed: float) -> float:
    """The least value at which the harm summed so far passes what is allowed, or else the greatest."""
    distinct, group = np.unique(values, return_inverse=True)
    passed = np.cumsum(np.bincount(group, harm)) > allowed
    return float(distinct[passed.argmax() if passed.any() else -1])
