"""The calibrated rankers of the cascade's three stages."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.learners.learnt_kernel import LearntKernelSVM
from kw2rdf.learners.ranker import CalibratedRanker, load_parts
from kw2rdf.support.archive import State


@dataclass(frozen=True)
class StageRanker(CalibratedRanker[LearntKernelSVM]):
    # The range of each feature in training, (2, n_features, 1). Far outside it a radial kernel knows nothing,
    # and would score a phrase that a book has a thousand times like one that it has once.
    bounds: Values

    def rate(self, features: Values) -> Values:
        """The probabilities (n_rows,) for features (n_features, n_rows)."""
        lowest, highest = self.bounds
        known = features[: len(lowest)]  # an older ranker knows fewer features
        return self.probabilities(known.clip(lowest, highest).T).astype(np.float32)

    def state(self) -> State:
        state = State.join(self.parts())
        return State(state.settings, {**state.arrays, "bounds": self.bounds})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(*load_parts(state, LearntKernelSVM.from_state), state.arrays["bounds"])


class StageRankers(NamedTuple):
    """Those for one extent of text."""

    first: StageRanker  # makes the shortlist
    present: StageRanker  # ranks it
    absent: StageRanker  # ranks the keywords that the text lacks
