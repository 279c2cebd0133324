"""Figures over documents, with bootstrap intervals."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kw2rdf.learners.kernel import Floats

RESAMPLES = 1000
HEADLINE = ("nDCG@5", "F1@5", "F1@10")
_FEWEST_PUBLISHED = 10  # a precision of fewer answers is luck

# One document's numerator and denominator of a figure. Each is summed over the documents before dividing, so that
# denominators of 1 give a mean over documents.
Ratio = tuple[float, float]
_NOTHING = (0, 0)


@dataclass(frozen=True, slots=True)
class Result:
    """How one document fared."""

    ratios: Mapping[str, Ratio]
    answers: tuple[tuple[float, bool], ...]  # the score of each keyword or concept given, and whether it is right
    gold: int  # how many right answers there are
    language: str = ""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval, in percent."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} ({self.low:.1f} to {self.high:.1f})"


class Publishable(NamedTuple):
    """What can be published unreviewed at some precision."""

    threshold: float  # the score that finds most while the precision holds
    share: float  # of the documents' own subjects that are then found, in percent


class Scores:
    """The results of some documents."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.results = tuple(results)

    @property
    def documents(self) -> int:
        return len(self.results)

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        """Every figure that some document has, by name, such as "F1@5" and "present R@10"."""
        names = list(dict.fromkeys(name for result in self.results for name in result.ratios))
        names = [name for name in names if any(result.ratios.get(name, _NOTHING)[1] for result in self.results)]
        return dict(zip(names, _bootstrap(*self._fractions(names)), strict=True)) if names else {}

    def figure(self, name: str) -> Estimate:
        return self.figures[name]

    def gain_over(self, other: "Scores", name: str) -> Estimate:
        """The difference from another model on the same documents. Pairing them narrows the interval."""
        numerators, denominators = self._fractions([name])
        return _bootstrap(numerators - other._fractions([name])[0], denominators)[0]

    def summary(self) -> str:
        return ", ".join(f"{name} {self.figure(name)}" for name in HEADLINE if name in self.figures)

    def by_language(self) -> dict[str, "Scores"]:
        """The commonest language first."""
        counts = Counter(result.language for result in self.results)
        languages = sorted(counts, key=lambda language: (-counts[language], language))
        return {own: Scores(result for result in self.results if result.language == own) for own in languages}

    def answers(self) -> tuple[Floats, Floats]:
        """The score of every answer, and 1 where it is right."""
        scores, right = np.array([answer for result in self.results for answer in result.answers]).reshape(-1, 2).T
        return scores, right

    def curve(self) -> tuple[Floats, Floats, Floats]:
        """Thresholds from the highest score down, with the recall and precision of all answers together at each."""
        scores, right = self.answers()
        negated, rank, given = np.unique(-scores, return_inverse=True, return_counts=True)
        found = np.bincount(rank, right).cumsum(dtype=np.float64)
        return -negated, found / sum(result.gold for result in self.results), found / given.cumsum()

    def publishable(self, precision: float) -> Publishable | None:
        """None if no threshold reaches the precision, which is from 0 to 1."""
        thresholds, recalls, precisions = self.curve()
        found = recalls * sum(result.gold for result in self.results)
        reached = np.flatnonzero((precisions >= precision) & (found >= _FEWEST_PUBLISHED * precisions - 1e-9))
        if not len(reached):
            return None
        best = reached[recalls[reached].argmax()]  # a still lower score would only add wrong answers
        return Publishable(float(thresholds[best]), 100 * float(recalls[best]))

    def _fractions(self, names: Sequence[str]) -> tuple[Floats, Floats]:
        """Numerators and denominators, each (n_documents, n_names)."""
        rows = [[result.ratios.get(name, _NOTHING) for name in names] for result in self.results]
        table = np.array(rows, dtype=float)
        return table[:, :, 0].copy(), table[:, :, 1].copy()


def _bootstrap(numerators: Floats, denominators: Floats) -> list[Estimate]:
    """Percentile intervals for each column of (n_documents, n_figures), by drawing documents again."""
    random = np.random.default_rng(0)
    size = len(numerators)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    with np.errstate(invalid="ignore"):  # a draw may miss every document that has some figure
        resampled = [(times @ numerators) / (times @ denominators) for times in draws]
    lows, highs = np.nanpercentile(resampled, [2.5, 97.5], axis=0)
    means = numerators.sum(axis=0) / denominators.sum(axis=0)
    return [Estimate(*row) for row in (100 * np.column_stack([means, lows, highs])).tolist()]
