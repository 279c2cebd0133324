"""How often a word, between the words around it, is a subject: "lead poisoning" often is, and "can lead to" never."""

from functools import cache
from pathlib import Path

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Shortlisted
from kw2rdf.concepts.hashed import HashedWeights, logistic
from kw2rdf.concepts.pairs import at_rows, maxima
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, PLURAL, PUNCTUATION
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import load_archive
from kw2rdf.support.keys import Indices, Keys, extend

PATH = Path(__file__).parents[2] / "data" / "word-usage.kw2rdf"  # `scripts/build_concept_ranker.py` makes it
KIND, FORMAT = "table of word usage", 1

_LIMIT = 6  # of a logit, either way
# Set by reading logits: verbs and idioms are mostly under -0.5, and nouns in their own sense over 0.2.
_LEAST_LOGIT, _STEEPNESS = -0.2, 6


@cache
def shipped_usage() -> dict[str, HashedWeights]:
    """By language. Their biases are such that a typical word has the logit 0."""
    return {language: HashedWeights.from_state(state) for language, state in load_archive(PATH, KIND, FORMAT).items()}


def usage_features(text: BatchText, positions: Indices) -> Keys:
    """(n_features, n_positions): the word, its shape and its neighbours, alone and in pairs."""
    around = positions + np.arange(-2, 3)[:, None]
    shapes = text.flags.take(around, mode="clip") & (PLURAL | CAPITAL | ACRONYM | JOINED)
    _, before, word, after, _ = words = text.forms.take(around, mode="clip") + (shapes & PLURAL)
    # A passage begins and ends with a separator, and what lies beyond that may be another document's.
    far_before, far_after = words[0] * (before != text.forms[0]), words[4] * (after != text.forms[0])
    ending = text.batch.tokens.endings.take(positions).astype(np.uint64) << 16 | shapes[2]
    ending_after = (text.batch.tokens.endings.take(positions + 1).astype(np.uint64) << 16) | shapes[3]
    alone = [text.forms.take(positions), word, before, after, ending, ending_after]
    pairs = [(before, word), (word, after), (before, after), (far_before, before), (after, far_after)]
    pairs.append((extend(before, word), after))
    keys = np.array([*alone, *(extend(*pair) for pair in pairs)])
    return extend(np.arange(1, len(keys) + 1, dtype=np.uint64)[:, None], keys * np.uint64(3))


class WordUsage(CandidateSource):
    """Judges the concepts that the text mentions by one word."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        text, mentions, mentioned = labels.text, labels.mentions, labels.mentioned
        logits = np.zeros(len(mentions.firsts))
        is_word = (mentions.firsts == mentions.lasts) & (mentions.firsts < text.text_end)
        if weights := shipped_usage().get(text.language):
            found = weights.of(usage_features(text, mentions.firsts[is_word])).sum(axis=0) + weights.bias
            logits[is_word] = found.clip(-_LIMIT, _LIMIT)
        counts = mentioned.sums(is_word)
        # Each (n_mentioned,), over the mentions by one word.
        self._best = np.where(counts, maxima(mentioned.rows, (logits + _LIMIT) * is_word, len(mentioned)) - _LIMIT, 0)
        self._mean = mentioned.sums(logits) / np.maximum(counts, 1)
        is_in_list = text.has(mentions.firsts - 1, PUNCTUATION) & text.has(mentions.firsts + 1, PUNCTUATION)
        is_plain = is_word & ~text.has(mentions.firsts, CAPITAL | ACRONYM) & ~is_in_list
        self._has_other_reason = mentioned.sums(~is_plain & ~text.in_model_keyword.take(mentions.firsts)) > 0
        self._has_other_reason |= (counts == 0) | (weights is None)

    def features(self, shortlist: Shortlisted) -> Columns:
        return self._labels.shortlisted({"best_usage": self._best, "mean_usage": self._mean}, shortlist)

    def plausibility(self, shortlist: Shortlisted) -> Floats:
        """For each: near 0 if only words in lower case speak for it, all used as verbs or in idioms. Else near 1.

        A nearly linear ranker cannot learn that such a word is no mention at all, however often it occurs.
        """
        doubts = logistic(-_STEEPNESS * (self._best - _LEAST_LOGIT)) * ~self._has_other_reason
        return 1 - at_rows(doubts, shortlist.mentioned_rows)
