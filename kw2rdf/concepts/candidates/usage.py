"""How often a word, between the words around it, is a subject: "lead poisoning" often is, and "can lead to" never."""

from functools import cache, reduce
from pathlib import Path

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Shortlisted
from kw2rdf.concepts.hashed import HashedWeights, logistic
from kw2rdf.concepts.pairs import maxima, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import BY_MODEL, IN_KEYWORD, PHRASE, have, rows_with
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, PLURAL, PUNCTUATION
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import load_archive
from kw2rdf.support.keys import Indices, Keys, constant, extend

PATH = Path(__file__).parents[2] / "data" / "word-usage.kw2rdf"  # `scripts/build_concept_ranker.py` makes it
KIND, FORMAT = "table of word usage", 1

_LIMIT = 6.0  # of a logit, either way
# Set by reading logits: verbs and idioms are mostly under -0.5, and nouns in their own sense over 0.2.
_LEAST_LOGIT, _STEEPNESS = -0.2, 6.0

_AROUND = np.arange(-2, 3)[:, None]
_PARTS = ("far_before", "before", "word", "after", "far_after", "form", "ending", "next_ending", "shape", "next_shape")


def _multiples() -> Keys:
    """(n_features, n_parts). A key is a sum of multiples of its parts, so one product makes all the features' keys."""
    part = dict(zip(_PARTS, np.eye(len(_PARTS), dtype=np.uint64), strict=True))
    alone = [part[name] for name in ("form", "word", "before", "after")]
    endings = [part["ending"] << 16 | part["shape"], part["next_ending"] << 16 | part["next_shape"]]
    runs = ("before word", "word after", "before after", "far_before before", "after far_after", "before word after")
    return np.array([*alone, *endings, *(reduce(extend, map(part.__getitem__, run.split())) for run in runs)]) * 3


_MULTIPLES = _multiples()
_SALTS = extend(np.arange(1, len(_MULTIPLES) + 1, dtype=np.uint64), np.zeros(1, np.uint64))[:, None]


@cache
def shipped_usage() -> dict[str, HashedWeights]:
    """By language. Their biases are such that a typical word has the logit 0."""
    return {language: HashedWeights.from_state(state) for language, state in load_archive(PATH, KIND, FORMAT).items()}


def usage_features(text: BatchText, positions: Indices) -> Keys:
    """(n_features, n_positions): the word, its shape and its neighbours, alone and in pairs."""
    around = positions + _AROUND
    shapes = (text.traits.take(around, mode="clip") & constant(PLURAL | CAPITAL | ACRONYM | JOINED)).view(np.uint64)
    words = text.forms.take(around, mode="clip") + (shapes & constant(PLURAL, np.uint64))
    # A passage begins and ends with a separator, and what lies beyond that may be another document's.
    words[::4] *= words[1::2] != text.forms[:1]
    parts = [words, text.forms[around[2:3]], text.batch.tokens.endings[around[2:4]], shapes[2:4]]
    keys: Keys = _MULTIPLES @ np.concatenate(parts) + _SALTS
    return keys


class WordUsage(CandidateSource):
    """Judges the concepts that the text mentions by one word."""

    optional_features = frozenset({"best_usage", "mean_usage"})

    def __init__(self, labels: Labels) -> None:
        self._labels, self._weights = labels, shipped_usage().get(labels.text.language)

    def features(self, shortlist: Shortlisted) -> Columns:
        words = rows_with(self._labels.mentions.traits, but_no=PHRASE | IN_KEYWORD)
        rows, size, logits = self._labels.mentioned.rows[words], self._labels.size, self._logits(words)
        counts = totals(rows, None, size)
        best = np.where(counts, maxima(rows, logits + _LIMIT, size) - _LIMIT, 0)
        mean = totals(rows, logits, size) / np.maximum(counts, 1)
        return {"best_usage": best[shortlist.mentioned_rows], "mean_usage": mean[shortlist.mentioned_rows]}

    def plausibility(self) -> Floats:
        """(n_mentioned + 1,): near 0 if only words in lower case speak for it, all used as verbs or in idioms.

        A nearly linear ranker cannot learn that such a word is no mention at all, however often it occurs.
        """
        labels, text, mentions = self._labels, self._labels.text, self._labels.mentions
        around = text.traits[mentions.firsts - constant(1)] & text.traits[1:][mentions.firsts]
        is_plain = have(mentions.traits, but_no=PHRASE | IN_KEYWORD | CAPITAL | ACRONYM)
        is_plain &= have(around, but_no=PUNCTUATION)  # and so not an item of a list
        has_other_reason = labels.with_any(have(mentions.traits, but_no=BY_MODEL) & ~is_plain)
        words = (is_plain & ~has_other_reason[labels.mentioned.rows]).nonzero()[0]
        plausibility = np.ones(labels.size)
        if len(words) and self._weights:
            rows = labels.mentioned.rows[words]
            plausibility[rows] = 0
            np.maximum.at(plausibility, rows, logistic(_STEEPNESS * (self._logits(words) - _LEAST_LOGIT)))
        return plausibility

    def _logits(self, rows: Indices) -> Floats:
        """Of these mentions."""
        if not self._weights:
            return np.zeros(len(rows))
        keys = usage_features(self._labels.text, self._labels.mentions.firsts[rows])
        logits: Floats = np.add.reduce(self._weights.of(keys)) + self._weights.bias
        return np.minimum(np.maximum(logits, -_LIMIT), _LIMIT)
