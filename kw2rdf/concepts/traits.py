"""What is known of a token or a mention, as the bits of one number, so that a rule on several takes one step.

The lowest bits are the token's flags, and the next are those of a `LabelIndex`'s patterns.
A mention has the traits of its first token and of its pattern, and some of its own.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.pairs import Flags
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, constant

# Where a token is.
IN_TITLE = 1 << 24  # or in the first line or so of a text that has none
IN_SUMMARY = 1 << 25  # a title, an abstract, the opening of a text, or a keyword
IN_ABSTRACT = 1 << 26
IN_INTRODUCTION = 1 << 27
IN_BODY = 1 << 28
IN_CONCLUSION = 1 << 29
IN_KEYWORD = 1 << 30
BY_MODEL = 1 << 31  # in a keyword that is not the author's. It repeats the text, and so is no further mention.
INFERRED = 1 << 32  # in a keyword that the text lacks, which may add a concept
WEAK = 1 << 33  # in a keyword under the threshold, which may name a concept but has no say in which are chosen
OPENS_KEYWORD = 1 << 34

# What a mention is.
CLOSES_KEYWORD = 1 << 35
WHOLE_KEYWORD = OPENS_KEYWORD | CLOSES_KEYWORD
PHRASE = 1 << 36  # of several tokens
EXACT = 1 << 37  # the label's very words, but for case and an English plural
LABEL = 1 << 38  # those words, perhaps inflected
PART = 1 << 39  # of a compound
NESTED = 1 << 40  # in a longer mention
DOUBTFUL = 1 << 41  # it counts only beside a mention of a neighbouring concept
CONTEXTUAL = 1 << 42  # in another document the same words could mean another concept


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
        self._masks, self._factors = (np.array(list(own))[:, None] for own in (factors, factors.values()))

    def __call__(self, traits: Indices) -> Floats:
        product: Floats = np.multiply.reduce(np.where(traits & self._masks, self._factors, 1.0))
        return product
