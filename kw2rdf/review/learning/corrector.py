"""A library's correction of the frozen model: a small LS-SVM, and its own counts of keywords and concepts.

Both are sums over lessons, so a lesson can be added or taken back at any time, and the result is that of fitting
all standing lessons at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from kw2rdf.annotation import Keyword, Subject
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import LSSVM, Floats, RadialBasis
from kw2rdf.learners.nystrom import NystromSolver
from kw2rdf.review.learning.features import FEATURES, describe

CANDIDATES = 40  # of the model's best keywords, and of its best concepts, that are scored again
_LANDMARKS = 128
_WIDTH = 1.5  # of the kernel; every feature runs from 0 to 1
GAMMA = 0.2
# The rows of one paper are not independent, so the LS-SVM's weight grows with papers, not rows. It is a half at:
_HALF_WEIGHT_PAPERS = 5
_MODEL_VOTES = 4  # how many decisions on one phrase weigh as much as the model's score

Suggestion = TypeVar("Suggestion", Keyword, Subject)


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one paper's review teaches about keywords, or about concepts."""

    features: Floats  # (n_candidates, n_features)
    errors: Floats  # (n_candidates,): the verdict, as 1 or 0, less the model's score
    weights: Floats  # (n_candidates,)
    verdicts: Mapping[str, bool]  # by stem key or concept IRI


@dataclass(frozen=True, slots=True)
class Correction:
    machine: LSSVM  # predicts the model's error
    trust: float  # how much of that is applied
    counts: Mapping[str, tuple[int, int]]  # how often each key was accepted, and decided

    def rescored(
        self, batch: Batch, document: int, suggestions: Sequence[Suggestion], phrases: list[str], keys: list[str]
    ) -> list[Suggestion]:
        if not suggestions or not self.counts:
            return list(suggestions)
        scores = np.array([suggestion.score for suggestion in suggestions])
        scores += self.trust * self.machine.predict(describe(batch, document, phrases, scores))
        accepted, decided = np.array([self.counts.get(key, (0, 0)) for key in keys]).T
        scores = (_MODEL_VOTES * scores + accepted) / (_MODEL_VOTES + decided)
        shown = scores.clip(0.001, 0.999).round(3).tolist()
        return [replace(suggestions[at], score=shown[at]) for at in np.argsort(-scores.round(9), kind="stable")]


@dataclass(frozen=True, slots=True)
class LearntCorrector:
    """Give it to an `Annotator`, which then applies it to the model's best suggestions."""

    keywords: Correction
    concepts: Correction
    fingerprint: str
    candidates: int = CANDIDATES

    def correct_keywords(self, batch: Batch, keywords: list[list[Keyword]]) -> list[list[Keyword]]:
        corrected = []
        for document, own in enumerate(keywords):
            texts = [keyword.text for keyword in own]
            keys = [batch.analyser.stem_key(text) for text in texts]
            corrected.append(self.keywords.rescored(batch, document, own, texts, keys))
        return corrected

    def correct_concepts(self, batch: Batch, subjects: list[list[Subject]]) -> list[list[Subject]]:
        return [
            self.concepts.rescored(batch, document, own, [one.label for one in own], [one.iri for one in own])
            for document, own in enumerate(subjects)
        ]


class LessonSums:
    """The running sums over the lessons of one kind."""

    def __init__(self) -> None:
        # No data exists yet to draw landmarks from, so Weyl's sequence spreads them over the features' unit cube.
        centres = np.outer(np.arange(1, _LANDMARKS + 1), np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31])) % 1
        basis = RadialBasis(centres.astype(np.float64), np.full(len(FEATURES), _WIDTH))
        self._solver = NystromSolver(LSSVM(basis, np.zeros(_LANDMARKS), 0.0))
        self._lessons = 0
        self._counts: dict[str, tuple[int, int]] = {}

    def add(self, lesson: Lesson, times: int = 1) -> None:
        """Take in a lesson; -1 times takes it back."""
        self._lessons += times
        self._solver.add(lesson.features, lesson.errors, lesson.weights * times)
        for key, verdict in lesson.verdicts.items():
            accepted, decided = self._counts.pop(key, (0, 0))
            if decided + times:
                self._counts[key] = (accepted + verdict * times, decided + times)

    def correction(self) -> Correction:
        return Correction(
            self._solver.solve(GAMMA), self._lessons / (self._lessons + _HALF_WEIGHT_PAPERS), dict(self._counts)
        )
