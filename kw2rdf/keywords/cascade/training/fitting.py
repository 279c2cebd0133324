"""Fitting and calibrating the ranker of one stage."""

from dataclasses import dataclass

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
class StageRows:
    features: Values  # (n_features, n_rows)
    right: Mask
    documents: Indices
    keyword_counts: Indices  # by document

    @staticmethod
    def joined(some: list["StageRows"]) -> "StageRows":
        """The list is emptied, as these are the largest arrays of the whole training."""
        offsets = np.cumsum([0, *(len(examples.keyword_counts) for examples in some)])
        features = np.hstack([examples.features for examples in some])
        columns = (
            (own.right, own.documents + offset, own.keyword_counts) for own, offset in zip(some, offsets, strict=False)
        )
        joined = StageRows(features, *map(np.concatenate, zip(*columns, strict=True)))
        some.clear()
        return joined


# The probabilities of rows whose documents the ranker had not seen, which of them are right, and those documents.
HeldOut = tuple[Values, Mask, Indices]


def fit_ranker(
    examples: StageRows, size: KernelSize, earlier: StageRanker | None, seed: int
) -> tuple[StageRanker, HeldOut]:
    """Fit a ranker, or a correction to an `earlier` one, and calibrate it by cross-validation over documents."""
    features, right = examples.features[: earlier.bounds.shape[1] if earlier else None], examples.right
    if not right.any():
        never = Calibrator(np.zeros(1), np.zeros(1))
        ranker = earlier or StageRanker(LearntKernelSVM(), never, np.zeros((2, len(features), 1), np.float32))
        return ranker, (ranker.rate(features), right, examples.documents)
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
    return ranker, (probabilities, right[held], examples.documents[held])


def own_share(documents: int) -> float:
    """How far to trust what so many documents say against an earlier model."""
    return documents / (documents + _EARLIER_DOCUMENTS)


def _blended(own: Calibrator, earlier: Calibrator, share: float) -> Calibrator:
    knots = np.union1d(own.scores, earlier.scores)
    return Calibrator(knots, share * own.predict(knots) + (1 - share) * earlier.predict(knots))
