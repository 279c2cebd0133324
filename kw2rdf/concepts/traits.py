"""What is known of a token or a mention, as the bits of one number, so that a rule on several takes one step.

The lowest bits are the token's flags, and the next are those of a `LabelIndex`'s patterns.
A mention has the traits of its first token and of its pattern, and some of its own.
"""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.pairs import Flags
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, constant

# What changes the weight of a mention. `Factors` needs these close to each other, and to a pattern's `LOOSE`.
BY_MODEL = 1 << 21  # in a keyword that is not the author's. It repeats the text, and so is no further mention.
PHRASE = 1 << 22  # of several tokens
PART = 1 << 23  # of a compound
NESTED = 1 << 24  # in a longer mention
DOUBTFUL = 1 << 25  # it counts only beside a mention of a neighbouring concept

# How a mention names its concept.
EXACT = 1 << 26  # by the label's very words, but for case and an English plural
LABEL = 1 << 27  # by those words, perhaps inflected
CONTEXTUAL = 1 << 28  # in another document the same words could mean another concept

# Where a token or a mention is.
IN_TITLE = 1 << 29  # or in the first line or so of a text that has none
IN_SUMMARY = 1 << 30  # a title, an abstract, the opening of a text, or a keyword
IN_ABSTRACT = 1 << 31
IN_INTRODUCTION = 1 << 32
IN_BODY = 1 << 33
IN_CONCLUSION = 1 << 34
IN_KEYWORD = 1 << 35
INFERRED = 1 << 36  # in a keyword that the text lacks, which may add a concept
WEAK = 1 << 37  # in a keyword under the threshold, which may name a concept but has no say in which are chosen
OPENS_KEYWORD = 1 << 38
CLOSES_KEYWORD = 1 << 39
WHOLE_KEYWORD = OPENS_KEYWORD | CLOSES_KEYWORD


def have(traits: Indices, every: int = 0, but_no: int = 0) -> Flags:
    """Which have every one of the first traits, and none of the second."""
    found: Flags = traits & constant(every | but_no) == constant(every)
    return found


def have_any(traits: Indices, wanted: int) -> Flags:
    found: Flags = (traits & constant(wanted)).astype(np.bool_)
    return found


def rows_with(traits: Indices, every: int = 0, but_no: int = 0) -> Indices:
    return have(traits, every, but_no).nonzero()[0]


class Having(NamedTuple):
    """The arguments of `have`."""

    every: int = 0
    but_no: int = 0


class Conditions:
    """Several calls of `have` at once."""

    def __init__(self, *conditions: Having) -> None:
        self._wanted = np.array([[own.every] for own in conditions])
        self._masks = np.array([[own.every | own.but_no] for own in conditions])

    def __call__(self, traits: Indices) -> Flags:
        """(n_conditions, n_traits)"""
        found: Flags = traits & self._masks == self._wanted
        return found


class Factors:
    """The product of some factors, each of which applies to what has any of its traits."""

    def __init__(self, factors: Mapping[int, float]) -> None:
        used = reduce(or_, factors)
        self._lowest = (used & -used).bit_length() - 1
        combinations = np.arange(1 << used.bit_length() - self._lowest) << self._lowest
        self._products: Floats = np.prod([np.where(combinations & own, factors[own], 1.0) for own in factors], axis=0)

    def __call__(self, traits: Indices) -> Floats:
        products: Floats = self._products[traits >> constant(self._lowest) & constant(len(self._products) - 1)]
        return products
