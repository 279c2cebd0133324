"""What reviews teach about keywords: a small LS-SVM for the house style, and counts of each keyword's verdicts.

Both are sums over lessons, so a lesson can be added or taken back at any time, and the result is that of fitting
all standing lessons at once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kw2rdf.annotation import Keyword
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import LSSVM, Numbers, RadialBasis
from kw2rdf.learners.nystrom import NystromSolver
from kw2rdf.review.learning.features import FEATURES, describe
from kw2rdf.review.learning.verdicts import Counts, Verdicts, count_verdicts, reordered, with_votes

_UNSEEN_WEIGHT = 0.5
_LANDMARKS = 128
_WIDTH = 1.5  # of the kernel; every feature runs from 0 to 1
GAMMA = 0.2
# The rows of one paper are not independent, so the LS-SVM's weight grows with papers, not rows. It is a half at:
_HALF_WEIGHT_PAPERS = 5


@dataclass(frozen=True, slots=True)
class KeywordLesson:
    verdicts: Mapping[str, bool]  # by stem key
    rows: Numbers  # (n_candidates, n_features + 2): features, the verdict as 1 or 0 less the score, and a weight


@dataclass(frozen=True, slots=True)
class KeywordCorrection:
    machine: LSSVM  # predicts the model's error
    trust: float  # how much of that is applied
    counts: Counts

    def corrected(self, batch: Batch, document: int, keywords: list[Keyword]) -> list[Keyword]:
        if not keywords or not self.counts:
            return keywords
        texts, scores = [keyword.text for keyword in keywords], np.array([keyword.score for keyword in keywords])
        if self.trust:
            scores += self.trust * self.machine.predict(describe(batch, document, texts, scores))
        return reordered(keywords, with_votes(scores, self.counts, map(batch.analyser.stem_key, texts)))


class KeywordSums:
    """The running sums over the lessons."""

    def __init__(self) -> None:
        # No data exists yet to draw landmarks from, so Weyl's sequence spreads them over the features' unit cube.
        centres = np.outer(np.arange(1, _LANDMARKS + 1), np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31])) % 1
        basis = RadialBasis(centres.astype(np.float64), np.full(len(FEATURES), _WIDTH))
        self._solver = NystromSolver(LSSVM(basis, np.zeros(_LANDMARKS), 0.0))
        self._papers = 0
        self._counts: Counts = {}

    def add(self, lesson: KeywordLesson, times: int = 1) -> None:
        """Take in a lesson; -1 times takes it back."""
        count_verdicts(self._counts, lesson.verdicts, times)
        if len(rows := lesson.rows.astype(np.float64)):
            self._papers += times
            self._solver.add(rows[:, :-2], rows[:, -2], rows[:, -1] * times)

    def correction(self) -> KeywordCorrection:
        trust = self._papers / (self._papers + _HALF_WEIGHT_PAPERS)
        return KeywordCorrection(self._solver.solve(GAMMA), trust, dict(self._counts))


def keyword_lesson(batch: Batch, best: Callable[[], Sequence[Keyword]], verdicts: Verdicts) -> KeywordLesson:
    """For the one document of `batch`. `best` gives the model's keywords for it."""
    stem_key = batch.analyser.stem_key
    decided = {stem_key(text): verdict for text, verdict in verdicts.accepted.items()}
    undecided = {stem_key(text) for text in verdicts.undecided}
    # A few verdicts say much about those keywords and nothing about style. Learnt as style, they would move all others.
    if len(decided) < max(len(undecided), 2):
        return KeywordLesson(decided, np.zeros((0, len(FEATURES) + 2)))
    keywords = best()
    texts, scores = [keyword.text for keyword in keywords], np.array([keyword.score for keyword in keywords])
    keys = list(map(stem_key, texts))
    # Candidates that were never shown count as wrong, by the share of the paper's keywords that is decided. Without
    # them the only low scores in a lesson would be those of keywords that a reviewer added, which are all right.
    unseen = _UNSEEN_WEIGHT * len(decided) / (len(decided) + len(undecided))
    errors = np.array([decided.get(key, False) for key in keys]) - scores
    weights = [1.0 if key in decided else unseen * (key not in undecided) for key in keys]
    return KeywordLesson(decided, np.column_stack([describe(batch, 0, texts, scores), errors, weights]))
