"""An LS-SVM on a learnt kernel.

A plain radial kernel weighs all features alike, and needs about a thousand landmarks to make up for that. Here the
features are projected onto the directions that matter, and the landmarks are moved to where they help. Then a
hundred do as well, at a tenth of the cost.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import LSSVM, Floats, Numbers, RadialBasis
from kw2rdf.learners.nystrom import NystromSolver
from kw2rdf.support.archive import State

_METRIC_ROUNDS = 2
_METRIC_ROWS = 150_000
_GRADIENT_ROWS = 10_000
_BLOCK_ROWS = 50_000
_CACHE_CELLS = 1 << 16  # a block of features that stays in the processor's cache
_STEP_ROWS = 1024
_MOST_STEPS = 15_000
_STEP_SIZE = 0.02
_STIFF_GAMMA = 0.02  # regularises strongly, because gradient steps are unstable where the weights are large


@dataclass(frozen=True, slots=True)
class KernelSize:
    landmarks: int
    directions: int
    passes: int = 10  # over the rows, to refine the kernel
    gamma: float = 10.0


@dataclass(frozen=True, slots=True)
class LearntKernelSVM:
    """A sum of machines, each on its own projection. Each adaptation adds one, which corrects the others."""

    terms: tuple[tuple[Floats, LSSVM], ...] = ()  # each with its projection, (n_directions, n_features)

    def predict(self, X: Numbers) -> Numbers:
        """For X (n_rows, n_features). In single precision, as the last bits of a product vary with the batch size."""
        scores = np.zeros(len(X))
        for start in range(0, len(scores), step := _CACHE_CELLS // X.shape[1]):
            block = X[start : start + step].T.astype(np.float64)
            for projection, machine in self.terms:
                scores[start : start + step] += machine.predict((projection @ block).T)
        return scores.astype(np.float32)

    def improved(self, X: Numbers, right: NDArray[np.bool_], size: KernelSize, seed: int) -> Self:
        """This sum plus a machine that is fitted to its errors."""
        random = np.random.default_rng(seed)
        errors: Numbers = right - self.predict(X)
        chances = np.where(right, 1 / max(right.sum(), 1), 1 / max((~right).sum(), 1))
        landmarks = X[random.choice(len(X), min(size.landmarks, len(X)), replace=False, p=chances / chances.sum())]
        sample = random.permutation(len(X))[:_METRIC_ROWS]
        projection = _learn_metric(X[sample], errors[sample], landmarks, size)
        centres = landmarks @ projection.T
        if size.passes:
            rough = _fit(X[sample], errors[sample], centres, projection, _STIFF_GAMMA)
            steps = min(size.passes * len(X) // _STEP_ROWS, _MOST_STEPS)
            projection, centres = _refine(X, errors, projection, rough, steps, random)
        return type(self)((*self.terms, (projection, _fit(X, errors, centres, projection, size.gamma))))

    def state(self) -> State:
        machines = State.join({str(at): machine.state() for at, (_, machine) in enumerate(self.terms)})
        projections = {f"projection{at}": projection for at, (projection, _) in enumerate(self.terms)}
        return State({**machines.settings, "terms": len(self.terms)}, {**machines.arrays, **projections})

    @classmethod
    def from_state(cls, state: State) -> Self:
        terms = range(state.settings["terms"])
        return cls(tuple((state.arrays[f"projection{at}"], LSSVM.from_state(state.part(str(at)))) for at in terms))


def _learn_metric(X: Numbers, y: Numbers, landmarks: Numbers, size: KernelSize) -> Floats:
    """The directions (n_directions, n_features) in which a fitted machine changes most.

    This is the average gradient outer product of Radhakrishnan and others' recursive feature machines.
    """
    spread = X.std(axis=0, dtype=np.float64)
    scale = 1 / np.where(spread > 1e-6, spread, np.inf)
    projection: Floats = np.diag(scale) / np.sqrt(len(scale))
    for _ in range(_METRIC_ROUNDS):
        machine = _fit(X, y, landmarks @ projection.T, projection, size.gamma)
        points = X[:_GRADIENT_ROWS] @ projection.T
        pulls = machine.basis.kernel(points) * machine.weights
        gradients = (pulls @ machine.basis.centres - pulls.sum(axis=1)[:, None] * points) @ projection * spread
        values, vectors = np.linalg.eigh(gradients.T @ gradients)
        projection = (vectors * np.maximum(values, 0) ** 0.25).T[::-1][: size.directions] * scale
        projection /= np.sqrt((X[:_GRADIENT_ROWS] @ projection.T).var(axis=0).sum()) or 1
    return projection


def _refine(
    X: Numbers, y: Numbers, projection: Floats, machine: LSSVM, steps: int, random: "np.random.Generator"
) -> tuple[Floats, Floats]:
    """Move the projection and the landmarks down the gradient of the squared error, by Adam's rule."""
    mean, spread = X[:_METRIC_ROWS].mean(axis=0), X[:_METRIC_ROWS].std(axis=0)
    spread[spread < 1e-6] = 1
    standard = np.subtract(X, mean, order="C")
    standard /= spread
    start = ((projection * spread).T, machine.basis.centres - projection @ mean, machine.weights, [machine.bias])
    directions, centres, weights, bias = parameters = [np.array(values, np.float32) for values in start]
    scales = (2 * np.abs(directions).mean(), 2 * np.abs(centres).mean(), 0.1 * np.abs(weights).mean(), 0.01)
    moments = [np.zeros((2, *values.shape), np.float32) for values in parameters]
    for step in range(steps):
        rows = random.integers(len(X), size=_STEP_ROWS)
        inputs = standard.take(rows, axis=0)
        points = inputs @ directions
        kernel = np.exp(points @ centres.T - (points**2).sum(axis=1)[:, None] / 2 - (centres**2).sum(axis=1) / 2)
        errors = kernel @ weights + bias - y.take(rows)
        pulls = kernel * weights * errors[:, None]
        gradients = (
            inputs.T @ (pulls @ centres - pulls.sum(axis=1)[:, None] * points),
            pulls.T @ points - pulls.sum(axis=0)[:, None] * centres,
            errors @ kernel,
            errors.sum(),
        )
        step_size = _STEP_SIZE * min(1, (step + 1) / 200, 2 * (1 - step / steps))
        for values, gradient, (drift, power), scale in zip(parameters, gradients, moments, scales, strict=True):
            drift += 0.1 * (gradient - drift)
            power += 0.01 * (gradient**2 - power)
            values -= step_size * scale * drift / (np.sqrt(power) + 1e-9)
    projection = (directions.T / spread).astype(np.float64)
    return projection, centres + projection @ mean


def _fit(X: Numbers, y: Numbers, centres: Floats, projection: Floats, gamma: float) -> LSSVM:
    solver = NystromSolver(RadialBasis(centres, np.ones(len(projection))))
    for start in range(0, len(X), _BLOCK_ROWS):
        solver.add(X[start : start + _BLOCK_ROWS] @ projection.T, y[start : start + _BLOCK_ROWS])
    return solver.solve(gamma)
