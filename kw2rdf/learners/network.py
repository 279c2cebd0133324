"""Logistic regression plus a small neural network. With few rows the penalty leaves little but the former."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State

# Chosen on held-out records of the train parts of the concept corpora, from 30 records to 90,000.
_UNITS = (96, 32)
_PASSES = 12
_FEWEST_STEPS = 300
_STEP_ROWS = 1024
_SAMPLE_ROWS = 200_000  # for the features' means and spreads
_STEP_SIZE = 0.005
_PENALTY, _LINEAR_PENALTY = 0.015, 0.025  # on the squared weights, against the mean loss of `_USUAL_EXAMPLES`
_USUAL_EXAMPLES = 10_000
# With more examples the penalties fall by this power. With fewer they rise in proportion, up to this factor.
_PENALTY_FALL, _MOST_PENALTY_RISE = 1.25, 2


@dataclass(frozen=True, slots=True)
class Network:
    ranges: Floats  # (4, n_features): each feature's least and greatest value, mean and spread in training
    weights: tuple[Numbers, ...]  # two hidden layers with their biases; the output's for units, features and bias

    @classmethod
    def fit(cls, X: Numbers, right: Numbers, importance: Numbers) -> Self:
        """Minimise the log loss on X (n_rows, n_features) by Adam's rule.

        `right` and `importance` are (n_rows,). The latter says how many examples each row counts for.
        """
        random = np.random.default_rng(0)
        sample = X[:: len(X) // _SAMPLE_ROWS + 1]
        mean, spread = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
        ranges = np.array([X.min(axis=0), X.max(axis=0), mean, np.where(spread > 1e-6, spread, 1)])
        scaling = ranges.astype(X.dtype)
        total, share_right = float(importance.sum()), float(np.average(right, weights=importance))
        right, importance = right.astype(np.float32), (importance / importance.mean()).astype(np.float32)
        weights = _initial_weights(X.shape[1], share_right, random)
        penalties = np.array([_PENALTY, 0, _PENALTY, 0, _PENALTY, _LINEAR_PENALTY, 0], np.float32)
        penalties *= min((_USUAL_EXAMPLES / total) ** _PENALTY_FALL, _USUAL_EXAMPLES / total, _MOST_PENALTY_RISE)
        moments = [np.zeros((2, *values.shape), np.float32) for values in weights]
        steps = max(_PASSES * len(X) // _STEP_ROWS, _FEWEST_STEPS)
        for step in range(1, steps + 1):
            rows = random.integers(len(X), size=_STEP_ROWS)
            inputs = _standardised(X.take(rows, axis=0), scaling)
            gradients = _gradients(weights, inputs, right.take(rows), importance.take(rows))
            step_size = _STEP_SIZE * min(step / 30, 1 - step / steps) * (1 - 0.99**step) ** 0.5
            for values, gradient, penalty, (drift, power) in zip(weights, gradients, penalties, moments, strict=True):
                slope = gradient + penalty * values
                drift += 0.1 * (slope - drift)
                power += 0.01 * (slope**2 - power)
                values -= step_size * drift / (np.sqrt(power) + 1e-8)
                values[np.abs(values) < 1e-12] = 0  # subnormal numbers would slow every product
        return cls(ranges, weights)

    def predict(self, X: Numbers) -> Floats:
        """The probability of each row. It is in double precision, since single products change with the batch."""
        probabilities = np.empty(len(X))
        for start in range(0, len(X), _STEP_ROWS):
            rows = slice(start, start + _STEP_ROWS)
            probabilities[rows] = _forward(self.weights, _standardised(X[rows], self.ranges))[-1]
        return probabilities

    def state(self) -> State:
        return State(arrays={"ranges": self.ranges} | {str(at): values for at, values in enumerate(self.weights)})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.arrays["ranges"], tuple(state.arrays[str(at)] for at in range(len(state.arrays) - 1)))


def _standardised(X: Numbers, ranges: Numbers) -> Numbers:
    """Clipped to what training has seen, beyond which a network's output means nothing."""
    least, greatest, mean, spread = ranges
    inputs: Numbers = X.clip(least, greatest)
    inputs -= mean
    inputs /= spread
    return inputs


def _initial_weights(n_features: int, share_right: float, random: np.random.Generator) -> tuple[Numbers, ...]:
    first, second = _UNITS
    weights = (
        random.normal(0, n_features**-0.5, (n_features, first)),
        np.zeros(first),
        random.normal(0, first**-0.5, (first, second)),
        np.zeros(second),
        random.normal(0, 0.1, second),
        np.zeros(n_features),
        np.log([(share_right + 1e-3) / (1 - share_right + 1e-3)]),
    )
    return tuple(values.astype(np.float32) for values in weights)


def _forward(weights: tuple[Numbers, ...], inputs: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Both hidden layers, and the probabilities."""
    first, first_bias, second, second_bias, output, linear, bias = weights
    lower = np.maximum(inputs @ first + first_bias, 0)
    upper = np.maximum(lower @ second + second_bias, 0)
    return lower, upper, 0.5 + 0.5 * np.tanh((upper @ output + inputs @ linear + bias) / 2)


def _gradients(weights: tuple[Numbers, ...], inputs: Numbers, right: Numbers, importance: Numbers) -> list[Numbers]:
    lower, upper, probabilities = _forward(weights, inputs)
    errors = (probabilities - right) * importance / len(inputs)
    upper_errors = np.outer(errors, weights[4]) * (upper > 0)
    lower_errors = upper_errors @ weights[2].T * (lower > 0)
    hidden = [inputs.T @ lower_errors, lower_errors.sum(axis=0), lower.T @ upper_errors, upper_errors.sum(axis=0)]
    return [*hidden, errors @ upper, errors @ inputs, errors.sum(keepdims=True)]
