"""Verdicts on keywords or concepts, and how their counts move a score."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from kw2rdf.annotation import Keyword, Subject
from kw2rdf.learners.kernel import Floats

_MODEL_VOTES = 4  # how many decisions on one subject weigh as much as the model's score

Counts = dict[str, tuple[int, int]]  # by stem key or concept IRI: how often it was accepted, and decided
Suggestion = TypeVar("Suggestion", Keyword, Subject)


@dataclass(frozen=True, slots=True)
class Verdicts:
    """What was said about a paper's keywords, by their text, or about its concepts, by their IRI."""

    accepted: Mapping[str, bool] = field(default_factory=dict)
    undecided: Collection[str] = ()  # shown to the reviewer, and left open


def count_verdicts(counts: Counts, verdicts: Mapping[str, bool], times: int = 1) -> None:
    for key, verdict in verdicts.items():
        accepted, decided = counts.pop(key, (0, 0))
        if decided + times:
            counts[key] = (accepted + verdict * times, decided + times)


def with_votes(scores: Floats, counts: Counts, keys: Iterable[str], worth: Floats | float = 1) -> Floats:
    """Each score, drawn towards the share of times that its key was accepted. An acceptance is `worth` that score."""
    accepted, decided = np.array([counts.get(key, (0, 0)) for key in keys]).reshape(-1, 2).T
    drawn: Floats = (_MODEL_VOTES * scores + worth * accepted) / (_MODEL_VOTES + decided)
    return drawn


def reordered(suggestions: Sequence[Suggestion], scores: Floats) -> list[Suggestion]:
    """With their new scores, best first."""
    shown = scores.clip(0.001, 0.999).round(3).tolist()
    return [replace(suggestions[at], score=shown[at]) for at in np.argsort(-scores.round(9), kind="stable")]
