"""Section counts and an LS-SVM.

Wu, Marchese, Jiang, Ivanyukovich and Liang, *Machine Learning-Based Keywords Extraction for Scientific Literature*,
Journal of Universal Computer Science 13(10), 2007.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.gold import Gold
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.options import read_options
from kw2rdf.keywords.published.phrases import Mask, Phrases, batches
from kw2rdf.keywords.published.ranking import CalibratedMethod, Ranking, calibrate, check_both_classes, hold_out
from kw2rdf.language.batch import ABSTRACT, BODY, CONCLUSION, INTRODUCTION, TITLE, Batch
from kw2rdf.language.tokens import ACRONYM, LETTER, NUMBER, STOP
from kw2rdf.learners.dual import fit_dual
from kw2rdf.learners.kernel import LSSVM, Floats, Numbers
from kw2rdf.learners.tuning import choose_gamma_and_sigma
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys
from kw2rdf.support.progress import Progress, silent

GAMMA, SIGMA, REPEATS = 5000, 0.01, 8
OPTIONS: dict[str, Sequence[str] | float] = {
    "gamma": GAMMA,
    "sigma": SIGMA,
    "tune": ("no", "yes"),
    "balance": ("repeat", "weights", "none"),
    "counts": ("raw", "log"),
    "max-rows": 14_000,  # distinct ones, whose kernel matrix takes 1.6 GB
}

_COUNTED_ZONES = ([TITLE], [ABSTRACT], [INTRODUCTION, BODY], [CONCLUSION])
_LONGEST_KEYWORD = 8
_TUNING_ROWS = 6000


@dataclass(frozen=True, slots=True)
class Samples:
    """A row for each keyword of the database in each document that mentions it."""

    counts: Indices  # (n_rows, 4): in the title, abstract, body and conclusion
    positive: Mask
    documents: Indices

    def take(self, rows: Numbers) -> "Samples":
        return Samples(self.counts[rows], self.positive[rows], self.documents[rows])

    @property
    def labels(self) -> Floats:
        return np.where(self.positive, 1.0, -1.0)

    def rate_rows(self) -> dict[str, Mask]:
        """The rows over which each of the paper's three correct rates is taken."""
        return {"CR(+)": self.positive, "CR(-)": ~self.positive, "CR": np.ones_like(self.positive)}

    def weights(self, balance: str) -> Floats:
        """Repeating a row and weighting it are the same to an LS-SVM. Class weights make the classes exactly equal."""
        ratio = (~self.positive).sum() / self.positive.sum()
        return np.where(self.positive, {"repeat": REPEATS, "weights": ratio, "none": 1}[balance], 1.0)


class WuDatabase:
    """The distinct keywords of some documents, which are the only candidates."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._index = KeyIndex(keys)

    @classmethod
    def of(cls, documents: Sequence[Document], language: str) -> Self:
        return cls(np.unique(Gold(documents, language).keys))

    def find(self, batch: Batch) -> tuple[Phrases, Indices]:
        """The candidates that occur, and their four counts."""
        # Or the keywords "IT" and "A*" would be found in every sentence.
        trivial = batch.tokens.has(STOP | NUMBER | LETTER) & ~batch.tokens.has(ACRONYM)

        def is_known(firsts: Indices, lasts: Indices, keys: Keys) -> Mask:
            known: Mask = (self._index.find(keys) >= 0) & ~(trivial[firsts] & (firsts == lasts))
            return known

        phrases = Phrases(batch, _LONGEST_KEYWORD, is_known)
        zones = batch.token_zones[phrases.mention_firsts]
        return phrases, np.column_stack([phrases.count(np.isin(zones, counted)) for counted in _COUNTED_ZONES])

    def samples(self, documents: Sequence[Document], language: str, progress: Progress = silent) -> Samples:
        found = []
        done = 0
        for batch in batches(documents, language, "Counting keywords", progress):
            phrases, counts = self.find(batch)
            found.append((counts, phrases.given, done + phrases.documents))
            done += len(batch.documents)
        return Samples(*map(np.concatenate, zip(*found, strict=True)))


@dataclass(frozen=True, slots=True)
class Classifier:
    """The method as published, without probabilities: a candidate is a keyword where f > 0."""

    database: WuDatabase
    machine: LSSVM
    options: dict[str, str]

    @classmethod
    def fit(cls, documents: Sequence[Document], language: str, options: dict[str, str], progress: Progress) -> Self:
        database = WuDatabase.of(documents, language)
        samples = database.samples(documents, language, progress)
        check_both_classes(samples.positive, Wu.name)
        _check_size(samples, float(options["max-rows"]))
        if options["tune"] == "yes":
            options = options | _tuned(samples, options, progress)
        progress("Solving the LS-SVM", 0, None)
        X, weights = _features(samples.counts, options), samples.weights(options["balance"])
        gamma, sigma = float(options["gamma"]), float(options["sigma"])
        return cls(database, fit_dual(X, samples.labels, gamma=gamma, sigma=sigma, weights=weights), options)

    def f(self, counts: Indices) -> Floats:
        distinct, rows = np.unique(counts, axis=0, return_inverse=True)
        # Rounded, because rows that tie in theory must not be ordered by noise that varies with the batch.
        return self.machine.predict(_features(distinct, self.options)).round(3)[rows.ravel()]

    def rank(self, batch: Batch, limit: int) -> Ranking:
        phrases, counts = self.database.find(batch)
        scores = self.f(counts)
        order = np.lexsort((-phrases.counts, -scores, phrases.documents))
        best = [own[:limit] for own in phrases.by_document(order)]
        return Ranking(phrases, [dict(zip(own.tolist(), scores[own].tolist(), strict=True)) for own in best])

    def correct_rates(
        self, documents: Sequence[Document], language: str, progress: Progress
    ) -> list[dict[str, tuple[int, int]]]:
        """For each document and each of the paper's rates: the candidates classified correctly, and all."""
        samples = self.database.samples(documents, language, progress)
        correct = (self.f(samples.counts) > 0) == samples.positive

        def by_document(rows: Mask) -> list[int]:
            counts: list[int] = np.bincount(samples.documents[rows], minlength=len(documents)).tolist()
            return counts

        rates = {name: (by_document(rows & correct), by_document(rows)) for name, rows in samples.rate_rows().items()}
        return [{name: (hits[at], sizes[at]) for name, (hits, sizes) in rates.items()} for at in range(len(documents))]

    def state(self) -> State:
        return State.join({"own": State(self.options, {"keys": self.database.keys}), "machine": self.machine.state()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        own = state.part("own")
        return cls(WuDatabase(own.arrays["keys"]), LSSVM.from_state(state.part("machine")), dict(own.settings))


def _features(counts: Indices, options: dict[str, str]) -> Numbers:
    return np.log1p(counts) if options["counts"] == "log" else counts


def _check_size(samples: Samples, most: float) -> None:
    rows = len(np.unique(samples.counts, axis=0))
    if rows > most:
        raise ModelError(
            f"these documents give {rows:,} distinct rows, past the limit of {most:,.0f} for the exact LS-SVM;"
            f" train on fewer, or allow {8e-9 * rows**2:.1f} GB with `options` max-rows={rows}"
        )


def _tuned(samples: Samples, options: dict[str, str], progress: Progress) -> dict[str, str]:
    """The best gamma and sigma for evenly spread documents, which give about as many rows as the paper had."""
    groups = np.unique(samples.documents, return_inverse=True)[1]
    if groups.max() == 0:
        raise ModelError("choosing gamma and sigma takes several documents; train on more, or leave out tune=yes")
    chosen = groups % np.clip(len(groups) // _TUNING_ROWS, 1, groups.max()) == 0
    X, weights = _features(samples.counts[chosen], options), samples.weights(options["balance"])[chosen]
    gamma, sigma = choose_gamma_and_sigma(X, samples.labels[chosen], weights, groups[chosen], progress)
    return {"gamma": str(gamma), "sigma": str(sigma), "tune": "no"}


class Wu(CalibratedMethod[Classifier]):
    name: ClassVar[str] = "wu"
    ranker_class = Classifier

    @classmethod
    def train(cls, documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> Self:
        if settings.start_from is not None:
            raise UsageError("the method wu cannot adapt a trained model; train it from scratch")
        options = read_options(settings.options, cls.name, OPTIONS)
        classifier = Classifier.fit(documents, settings.language, options, progress)
        # A document's own keywords are always in the database, so only others can show how far to trust f.
        learning, held_out = hold_out(documents)
        blind = Classifier.fit(learning, settings.language, classifier.options, silent)
        calibrator, _ = calibrate(blind, held_out, settings.language, progress)
        where_f_is_zero = float(calibrator.predict(np.zeros(1)).round(3)[0])
        return cls(classifier, calibrator, where_f_is_zero)
