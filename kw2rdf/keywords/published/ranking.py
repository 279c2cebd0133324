"""What the published methods do alike: rank phrases by a learner's score, and turn that into a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, TypeVar, cast

import numpy as np

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.options import read_options
from kw2rdf.keywords.published.phrases import Mask, Phrases, batches
from kw2rdf.language.batch import Batch
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.ranker import CalibratedRanker, load_parts
from kw2rdf.support.archive import State
from kw2rdf.support.progress import Progress

_CALIBRATED_RANKS = 15
_CALIBRATION_SHARE = 10  # one document in this many,
_CALIBRATION_DOCUMENTS = 10, 500  # if that makes at least the first number, and up to the second


@dataclass(frozen=True, slots=True)
class Ranking:
    phrases: Phrases
    best: list[dict[int, float]]  # for each document, its best phrases in order, with the learner's scores


class PhraseRanker(Protocol):
    @classmethod
    def fit(cls, documents: Sequence[Document], language: str, options: dict[str, str], progress: Progress) -> Self: ...

    def rank(self, batch: Batch, limit: int) -> Ranking: ...

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...


R = TypeVar("R", bound=PhraseRanker)


@dataclass(frozen=True)
class CalibratedMethod(CalibratedRanker[R]):
    """A method that consists of a ranker and its calibration."""

    name: ClassVar[str]
    ranker_class: ClassVar[type[PhraseRanker]]
    known_options: ClassVar[Mapping[str, Sequence[str] | float]] = {}

    threshold: float

    @classmethod
    def train(cls, documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> Self:
        if settings.start_from is not None:
            raise UsageError(f"the method {cls.name} cannot adapt a trained model; train it from scratch")
        options = read_options(settings.options, cls.name, cls.known_options)
        learning, held_out = hold_out(documents)
        ranker = cls.ranker_class.fit(learning, settings.language, options, progress)
        return cls(cast(R, ranker), *calibrate(ranker, held_out, settings.language, progress))

    def select(self, batch: Batch, *, limit: int, threshold: float, evidence: bool) -> list[list[Keyword]]:
        ranking = self.learner.rank(batch, limit)
        found = []
        for best in ranking.best:
            scores = self.calibrator.predict(np.array(list(best.values()))).round(3).tolist()
            chosen = [(phrase, score) for phrase, score in zip(best, scores, strict=True) if score >= threshold]
            found.append([ranking.phrases.keyword(phrase, score, evidence) for phrase, score in chosen])
        return found

    def state(self) -> State:
        return State.join({**self.parts(), "cut": State({"threshold": self.threshold})})

    @classmethod
    def from_state(cls, state: State) -> Self:
        learner, calibrator = load_parts(state, cls.ranker_class.from_state)
        return cls(cast(R, learner), calibrator, state.part("cut").settings["threshold"])


def hold_out(documents: Sequence[Document]) -> tuple[Sequence[Document], Sequence[Document]]:
    """Documents to learn from, and others to calibrate on. Where they are too few to divide, all serve for both."""
    least, most = _CALIBRATION_DOCUMENTS
    if len(documents) < least * _CALIBRATION_SHARE:
        return documents, documents
    step = max(_CALIBRATION_SHARE, len(documents) // most)
    return [document for index, document in enumerate(documents) if index % step], documents[::step]


def calibrate(
    ranker: PhraseRanker, documents: Sequence[Document], language: str, progress: Progress
) -> tuple[Calibrator, float]:
    """How likely a phrase of some score is to be a keyword, and the probability from which F1 is highest."""
    answers = []
    for batch in batches(documents, language, "Calibrating", progress):
        ranking = ranker.rank(batch, _CALIBRATED_RANKS)
        answers += [(score, ranking.phrases.given[phrase]) for best in ranking.best for phrase, score in best.items()]
    if not answers:
        raise ModelError("the method finds no candidate in these documents; train on more, or use the method cascade")
    scores, right = map(np.array, zip(*sorted(answers, key=lambda answer: -answer[0]), strict=True))
    calibrator = Calibrator.fit(scores, right)
    f1 = right.cumsum() / (np.arange(1, len(right) + 1) + sum(len(document.keywords) for document in documents))
    return calibrator, float(calibrator.predict(scores).round(3)[f1.argmax()])


def check_both_classes(positive: Mask, method: str) -> None:
    if not positive.any():
        raise ModelError(f"no keyword is among the candidates of {method}; train on documents whose text has them")
    if positive.all():
        raise ModelError(f"every candidate of {method} is a keyword, which teaches nothing; train on more documents")
