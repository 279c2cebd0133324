"""Fitting and calibrating the ranker of one stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kw2rdf.keywords.cascade.counts import Mask, Values
from kw2rdf.keywords.cascade.rankers import StageRanker
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.learnt_kernel import KernelSize, LearntKernelSVM
from kw2rdf.learners.ranker import held_out_scores
from kw2rdf.support.keys import Indices

_FOLDS = 4
_ENOUGH_HELD_OUT = 5_000  # documents; once so many are scored, the remaining folds are skipped
_EARLIER_DOCUMENTS = 500  # when adapting, an earlier calibration weighs as much as this many documents


@dataclass(frozen=True, slots=True)
class Examples:
    features: Values  # (n_features, n_rows)
    right: Mask
    documents: Indices
    keyword_counts: Indices  # by document

    @staticmethod
    def joined(some: Sequence["Examples"]) -> "Examples":
        offsets = np.cumsum([0, *(len(examples.keyword_counts) for examples in some)])
        return Examples(
            np.hstack([examples.features for examples in some]),
            np.concatenate([examples.right for examples in some]),
            np.concatenate([examples.documents + offset for examples, offset in zip(some, offsets, strict=False)]),
            np.concatenate([examples.keyword_counts for examples in some]),
        )


class HeldOut(NamedTuple):
    """How a ranker did on documents that it had not seen."""

    probabilities: Values
    right: Mask
    documents: Indices


def fit_ranker(
    examples: Examples, size: KernelSize, earlier: StageRanker | None, seed: int
) -> tuple[StageRanker, HeldOut]:
    """Fit a ranker, or a correction to an `earlier` one, and calibrate it by cross-validation over documents."""
    features, right = examples.features, examples.right
    if not right.any():
        never = Calibrator(np.zeros(1), np.zeros(1))
        ranker = earlier or StageRanker(LearntKernelSVM(), never, np.zeros((2, len(features), 1), np.float32))
        return ranker, HeldOut(ranker.rate(features), right, examples.documents)
    bounds = earlier.bounds if earlier else np.array([features.min(axis=1), features.max(axis=1)])[:, :, None]
    np.clip(features, *bounds, out=features)
    start = earlier.learner if earlier else LearntKernelSVM()

    def fit(rows: Mask) -> LearntKernelSVM:
        return start.improved(features[:, rows].T, right[rows], size, seed) if right[rows].any() else start

    folds = examples.documents % _FOLDS
    held = folds < np.ceil(_FOLDS * _ENOUGH_HELD_OUT / len(examples.keyword_counts))
    scores = held_out_scores(fit, features.T, np.where(held, folds, -1)).astype(np.float32)
    calibrator = Calibrator.fit(scores[held], right[held])
    if earlier:
        calibrator = _blended(calibrator, earlier.calibrator, own_share(len(examples.keyword_counts)))
    probabilities = calibrator.predict(scores[held]).astype(np.float32)
    ranker = StageRanker(start.improved(features.T, right, size, seed), calibrator, bounds)
    return ranker, HeldOut(probabilities, right[held], examples.documents[held])


def own_share(documents: int) -> float:
    """How far to trust what so many documents say against an earlier model."""
    return documents / (documents + _EARLIER_DOCUMENTS)


def _blended(own: Calibrator, earlier: Calibrator, share: float) -> Calibrator:
    knots = np.union1d(own.scores, earlier.scores)
    return Calibrator(knots, share * own.predict(knots) + (1 - share) * earlier.predict(knots))
