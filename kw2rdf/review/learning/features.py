"""What the corrector sees of a suggestion: the model's score, and the traits in which house styles differ."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language.batch import TITLE, Batch
from kw2rdf.language.tokens import ACRONYM, PLURAL, PUNCTUATION, STOP
from kw2rdf.learners.kernel import Floats
from kw2rdf.review.mentions import find_mentions

FEATURES = (
    "score",
    "share of the best score",
    "words",
    "mentioned",
    "in the title",
    "follows a boundary",
    "precedes a boundary",
    "stands between boundaries",
    "holds a stop word",
    "plural",
    "acronym",
)
_BOUNDARY = PUNCTUATION | STOP


def describe(batch: Batch, document: int, phrases: Sequence[str], scores: Floats) -> Floats:
    """(n_phrases, n_features), each from 0 to 1, for one document's suggestions.

    Nothing here depends on earlier decisions, so that the order in which they are learnt does not matter.
    """
    which, firsts, lasts = find_mentions(batch, document, phrases)
    counts = np.bincount(which, minlength=len(phrases))
    flags = batch.tokens.flags

    def share(of_mentions: NDArray[np.bool_]) -> Floats:
        return np.bincount(which[of_mentions], minlength=len(phrases)) / np.maximum(counts, 1)

    follows, precedes = flags[firsts - 1] & _BOUNDARY > 0, flags[lasts + 1] & _BOUNDARY > 0
    words = np.array([len(phrase.replace("-", " ").split()) for phrase in phrases])
    return np.column_stack(
        [
            np.sqrt(scores),
            np.sqrt(scores / scores.max(initial=0.001)),
            1 - 1 / np.maximum(words, 1),
            counts / (counts + 1),
            share(batch.token_zones[firsts] == TITLE) > 0,
            share(follows),
            share(precedes),
            share(follows & precedes) > 0,
            share(flags[(firsts + lasts) // 2] & STOP > 0),
            share(flags[lasts] & PLURAL > 0),
            share(flags[firsts] & ACRONYM > 0),
        ]
    )
