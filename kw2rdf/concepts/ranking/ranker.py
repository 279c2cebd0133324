"""The LS-SVMs that turn a candidate's features into a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from kw2rdf.concepts.candidates.associations import WordProfiles
from kw2rdf.concepts.candidates.gathering import SALIENCE
from kw2rdf.concepts.candidates.source import Columns
from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.ranking.scope import Scope
from kw2rdf.concepts.text import BatchText
from kw2rdf.errors import ModelError
from kw2rdf.language import ENGLISH
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import LSSVM, Floats
from kw2rdf.learners.nystrom import NystromSolver, choose_landmarks
from kw2rdf.learners.ranker import CalibratedRanker, f1_by_document, held_out_scores, load_parts
from kw2rdf.support.archive import State, load_archive
from kw2rdf.support.keys import Indices

PART = "concepts"  # of a model
KIND = "concept ranker"
FORMAT = 1  # raise it whenever a feature changes

# A text's extent goes by its number of tokens, whichever fields they are in.
EXTENTS = ("title", "abstract", "fulltext")
EXTENT_BOUNDS = (40, 1000)

# Short texts gain nothing from more landmarks, and they come in the millions.
_LANDMARKS = {"title": 24, "abstract": 64, "fulltext": 192}
_SALIENCE_WEIGHT = 3  # how many times those features count in the kernel
_FOLDS = 5


# The LS-SVM's (sigma, gamma). A ranker that must carry over to other vocabularies has to be nearly linear.
FOR_ANY_VOCABULARY, FOR_ONE_VOCABULARY = (20, 0.3), (16, 3)


def extents_of(text: BatchText) -> Indices:
    """Each document's extent, as a position in `EXTENTS`."""
    return np.array(EXTENT_BOUNDS).searchsorted(text.lengths)


class Samples(NamedTuple):
    """Candidates of indexed documents, a row for each."""

    names: tuple[str, ...]
    features: Floats  # (n_candidates, n_features)
    is_right: Flags
    documents: Indices  # positions in the next two
    papers: Indices  # several documents may be views of one paper
    wanted: Indices  # how many concepts each document was given

    @classmethod
    def joined(cls, parts: Sequence["Samples"]) -> "Samples":
        offsets = np.cumsum([0, *(len(part.wanted) for part in parts)])
        return Samples(
            parts[0].names,
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.is_right for part in parts]),
            np.concatenate([part.documents + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.papers for part in parts]),
            np.concatenate([part.wanted for part in parts]),
        )


@dataclass(frozen=True)
class ConceptRanker(CalibratedRanker[LSSVM]):
    names: tuple[str, ...]  # of its features
    threshold: float

    @classmethod
    def fit(cls, examples: Samples, extent: str, sigma: float, gamma: float) -> Self:
        """The calibration and the threshold come from papers that the machine that scores them has not seen."""
        features, targets = examples.features, examples.is_right.astype(np.float64)
        chances = np.where(examples.is_right, 1 / max(targets.mean(), 1e-3), 1.0)
        basis = choose_landmarks(features, _LANDMARKS[extent], sigma=sigma, weights=chances)
        basis = replace(basis, widths=basis.widths / np.where(np.isin(examples.names, SALIENCE), _SALIENCE_WEIGHT, 1))

        def solved(rows: Flags) -> LSSVM:
            solver = NystromSolver(basis)
            solver.add(features[rows], targets[rows])
            return solver.solve(gamma)

        folds = np.unique(examples.papers.take(examples.documents), return_inverse=True)[1] % _FOLDS
        held_out = held_out_scores(solved, features, folds)
        calibrator = Calibrator.fit(held_out, examples.is_right)
        threshold = _best_threshold(calibrator.predict(held_out), examples)
        return cls(solved(folds >= 0), calibrator, examples.names, threshold)

    def score(self, columns: Columns, rows: Indices) -> Floats:
        features = np.array([columns[name] for name in self.names], np.float64).T
        return self.probabilities(features if len(rows) == len(features) else features[rows])

    def state(self) -> State:
        about = State({"features": list(self.names), "threshold": self.threshold})
        return State.join({"about": about} | self.parts("machine"))

    @classmethod
    def from_state(cls, state: State) -> Self:
        about = state.part("about").settings
        return cls(*load_parts(state, LSSVM.from_state, "machine"), tuple(about["features"]), about["threshold"])


def _best_threshold(probabilities: Floats, examples: Samples) -> float:
    """For calibrated scores, F1 is greatest at a threshold of half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""
    choices = (probabilities >= threshold for threshold in np.arange(0.02, 0.9, 0.02))
    f1s = [f1_by_document(chosen, examples.is_right, examples.documents, examples.wanted).mean() for chosen in choices]
    return round(float(max(*f1s, 0.1)) / 2, 3)


@dataclass(frozen=True, slots=True)
class ConceptModel:
    """A ranker for each extent of text that was learnt from, and what was learnt of the concepts themselves."""

    rankers: Mapping[str, ConceptRanker]
    associations: WordProfiles | None = None
    scope: Scope | None = None
    language: str = ""  # of the texts that it serves; empty for all

    def state(self) -> State:
        parts = {extent: ranker.state() for extent, ranker in self.rankers.items()}
        if self.associations:
            parts["memory"] = self.associations.state()
        if self.scope:
            parts["scope"] = self.scope.state()
        return State.join(parts | {"about": State({"format": FORMAT})})

    @classmethod
    def from_state(cls, state: State) -> Self:
        if (found := state.settings.get("about", {}).get("format")) != FORMAT:
            raise ModelError(
                f"the model's concept ranker has format {found}, and this release reads format {FORMAT}; train it again"
            )
        return cls(
            {extent: ConceptRanker.from_state(state.part(extent)) for extent in EXTENTS if extent in state.settings},
            WordProfiles.from_state(state.part("memory")) if "memory" in state.settings else None,
            Scope.from_state(state.part("scope")) if "scope" in state.settings else None,
        )


def shipped_path(*, semantic: bool) -> Path:
    return Path(__file__).parents[2] / "data" / f"concepts{'-semantic' * semantic}.kw2rdf"


@cache
def shipped(*, semantic: bool) -> list[ConceptModel]:
    """The built-in models: those of particular vocabularies, and last the general one."""
    parts = load_archive(shipped_path(semantic=semantic), KIND, FORMAT)
    general = ConceptModel.from_state(parts.pop("general"))
    particular = [replace(ConceptModel.from_state(state), language=ENGLISH) for _, state in sorted(parts.items())]
    if semantic:  # the scopes are the same, and are kept once
        pairs = zip(particular, shipped(semantic=False), strict=False)
        particular = [replace(model, scope=plain.scope) for model, plain in pairs]
    return [*particular, general]
