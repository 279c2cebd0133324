"""Logistic regression on hashed features (Weinberger et al., 2009). It holds weights and no words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, Keys, constant

_MIXER: Keys = constant(0xD6E8FEB86659FD93, np.uint64)  # any large odd number spreads the low bits over the high ones


def slots(keys: Keys, bits: int) -> Indices:
    """Which of `2 ** bits` weights each feature has."""
    mixed: Keys = keys * _MIXER >> constant(64 - bits, np.uint64)
    return mixed.view(np.intp)


def logistic(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits * 0.5)


@dataclass(frozen=True, slots=True)
class HashedWeights:
    steps: NDArray[np.int8]  # (2 ** bits,): each weight, in units of `step`
    step: float
    bias: float

    def of(self, keys: Keys) -> Floats:
        """The weight of each feature, in the shape of `keys`."""
        return self.steps.take(slots(keys, len(self.steps).bit_length() - 1)) * np.float64(self.step)

    def state(self) -> State:
        return State({"step": self.step, "bias": self.bias}, {"steps": self.steps})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.arrays["steps"], state.settings["step"], state.settings["bias"])
