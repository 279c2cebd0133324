"""Cutting a numeric feature where it best separates two classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kw2rdf.learners.kernel import Floats, Numbers


def entropy(part: Numbers | float, whole: Numbers | float) -> Floats:
    """The bits needed to tell whether a case is in `part` of `whole`."""
    shares = np.stack([np.divide(part, whole), 1 - np.divide(part, whole)])
    bits: Floats = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=0)
    return bits


@dataclass(frozen=True, slots=True)
class Cuts:
    """Every place between two distinct values of a feature."""

    midpoints: Floats
    below: Numbers  # how many cases lie under each cut
    gains: Floats  # of information, in bits a case

    @classmethod
    def of(cls, values: Numbers, positive: Numbers, least: float = 1) -> Self:
        """The cuts that leave at least `least` cases on either side."""
        order = np.argsort(values)
        ordered, size, positives = values[order], len(values), positive.sum()
        below = np.flatnonzero(ordered[1:] > ordered[:-1]) + 1
        below = below[(below >= least) & (size - below >= least)]
        positives_below = np.cumsum(positive[order])[below - 1]
        above = size - below
        remaining = below * entropy(positives_below, below) + above * entropy(positives - positives_below, above)
        gains = entropy(positives, size) - remaining / size
        return cls((ordered[below - 1] + ordered[below]) / 2, below, gains)
