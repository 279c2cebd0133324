"""A learner whose scores are calibrated to probabilities. Keywords and concepts are both ranked by one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.archive import State


class Saveable(Protocol):
    def state(self) -> State: ...


class Predictor(Saveable, Protocol):
    def predict(self, X: Numbers) -> Numbers:
        """A score (n_rows,) for each row of X (n_rows, n_features)."""


S = TypeVar("S", bound=Saveable, covariant=True)


@dataclass(frozen=True)
class CalibratedRanker(Generic[S]):
    learner: S
    calibrator: Calibrator

    def probabilities(self: "CalibratedRanker[Predictor]", X: Numbers) -> Floats:
        """(n_rows,) for X (n_rows, n_features)."""
        return self.calibrator.predict(self.learner.predict(X))

    def parts(self, name: str = "ranker") -> dict[str, State]:
        """For `State.join`, with the learner under `name`."""
        return {name: self.learner.state(), "calibrator": self.calibrator.state()}


def load_parts(state: State, load_learner: Callable[[State], S], name: str = "ranker") -> tuple[S, Calibrator]:
    return load_learner(state.part(name)), Calibrator.from_state(state.part("calibrator"))


def held_out_scores(fit: Callable[[NDArray[np.bool_]], Predictor], X: Numbers, folds: Numbers) -> Floats:
    """Each row's score by a learner that was fitted to the rows of the other folds, for calibrating on.

    `fit` takes a mask of rows. `folds` is (n_rows,); the rows of a negative fold are only learnt from, and score 0.
    """
    scores = np.zeros(len(X))
    for fold in np.unique(folds[folds >= 0]):
        scores[folds == fold] = fit(folds != fold).predict(X[folds == fold])
    return scores


def f1_by_document(chosen: NDArray[np.bool_], right: NDArray[np.bool_], documents: Numbers, wanted: Numbers) -> Floats:
    """The F1 (n_documents,) of the chosen rows. `wanted` is how many right answers each document has in all."""
    hits, given = (np.bincount(documents, rows, len(wanted)) for rows in (chosen & right, chosen))
    f1: Floats = 2 * hits / (given + wanted)
    return f1
