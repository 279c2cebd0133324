"""A ranker with its calibration, and how the two are fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kw2rdf.keywords.cascade.counts import Mask, Values
from kw2rdf.keywords.cascade.ranker import Ranker, Shape
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices

_PARTS = 4
_ENOUGH_HELD_OUT = 5_000  # documents
_EARLIER_DOCUMENTS = 500  # what an earlier calibration is worth when adapting


@dataclass(frozen=True, slots=True)
class Scorer:
    ranker: Ranker
    calibrator: Calibrator
    # The range of each feature in training, (2, n_features, 1). Far outside it a radial kernel knows nothing,
    # and would score a phrase that a book has a thousand times like one that it has once.
    bounds: Values

    def probabilities(self, features: Values) -> Values:
        bounded = np.maximum(features, self.bounds[0])
        np.minimum(bounded, self.bounds[1], out=bounded)
        return self.calibrator.predict(self.ranker.score(bounded)).astype(np.float32)

    def state(self) -> State:
        state = State.join({"ranker": self.ranker.state(), "calibrator": self.calibrator.state()})
        return State(state.settings, {**state.arrays, "bounds": self.bounds})

    @classmethod
    def from_state(cls, state: State) -> Self:
        ranker, calibrator = Ranker.from_state(state.part("ranker")), Calibrator.from_state(state.part("calibrator"))
        return cls(ranker, calibrator, state.arrays["bounds"])


class Scorers(NamedTuple):
    """Those for one extent of text."""

    first: Scorer  # makes the shortlist
    present: Scorer  # ranks it
    absent: Scorer  # ranks the keywords that the text lacks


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
    """How a scorer did on documents that its ranker had not seen."""

    probabilities: Values
    right: Mask
    documents: Indices


def fit_scorer(examples: Examples, shape: Shape, earlier: Scorer | None, seed: int) -> tuple[Scorer, HeldOut]:
    """Fit a scorer, or a correction to an `earlier` one, and calibrate it by cross-validation over documents."""
    features, right = examples.features, examples.right
    if not right.any():
        never = Calibrator(np.zeros(1), np.zeros(1))
        scorer = earlier or Scorer(Ranker(), never, np.zeros((2, len(features), 1), np.float32))
        return scorer, HeldOut(scorer.probabilities(features), right, examples.documents)
    bounds = earlier.bounds if earlier else np.array([features.min(axis=1), features.max(axis=1)])[:, :, None]
    np.clip(features, *bounds, out=features)
    start = earlier.ranker if earlier else Ranker()

    parts = examples.documents % _PARTS
    held_parts = min(_PARTS, -(-_PARTS * _ENOUGH_HELD_OUT // len(examples.keyword_counts)))
    scores = np.zeros(len(right), np.float32)
    for part in range(held_parts):
        held = parts == part
        ranker = start.improved(features[:, ~held], right[~held], shape, seed) if right[~held].any() else start
        scores[held] = ranker.score(features[:, held])
    held = parts < held_parts
    calibrator = Calibrator.fit(scores[held], right[held])
    if earlier:
        calibrator = _blended(calibrator, earlier.calibrator, own_share(len(examples.keyword_counts)))
    probabilities = calibrator.predict(scores[held]).astype(np.float32)
    scorer = Scorer(start.improved(features, right, shape, seed), calibrator, bounds)
    return scorer, HeldOut(probabilities, right[held], examples.documents[held])


def own_share(documents: int) -> float:
    """How far to trust what so many documents say against an earlier model."""
    return documents / (documents + _EARLIER_DOCUMENTS)


def _blended(own: Calibrator, earlier: Calibrator, share: float) -> Calibrator:
    knots = np.union1d(own.scores, earlier.scores)
    return Calibrator(knots, share * own.predict(knots) + (1 - share) * earlier.predict(knots))
