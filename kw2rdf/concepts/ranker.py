"""The LS-SVMs that turn a candidate's features into a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.archive import State, load_archive
from kw2rdf.concepts.features import Columns
from kw2rdf.concepts.memory import Memory
from kw2rdf.concepts.pairs import Flags, totals
from kw2rdf.errors import ModelError
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import LSSVM, Floats
from kw2rdf.learners.nystrom import NystromSolver, choose_landmarks
from kw2rdf.text.keys import Indices

PART = "concepts"  # of a model
KIND = "concept ranker"
FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "data" / "concepts.kw2rdf"

# A text's extent goes by its number of tokens, whichever fields they are in.
EXTENTS = ("title", "abstract", "fulltext")
EXTENT_BOUNDS = (40, 1000)

LANDMARKS = 96
SIGMA = 12.0
GAMMA = 3.0
_FOLDS = 5


class Examples(NamedTuple):
    """Candidates of indexed documents, a row for each."""

    names: tuple[str, ...]
    features: Floats
    is_right: Flags
    documents: Indices  # positions in the next two
    papers: Indices  # several documents may be views of one paper
    wanted: Indices  # how many concepts each document was given

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        offsets = np.cumsum([0, *(len(part.wanted) for part in parts)])
        return Examples(
            parts[0].names,
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.is_right for part in parts]),
            np.concatenate([part.documents + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.papers for part in parts]),
            np.concatenate([part.wanted for part in parts]),
        )


@dataclass(frozen=True, slots=True)
class Ranker:
    names: tuple[str, ...]  # of its features
    machine: LSSVM
    calibrator: Calibrator
    threshold: float

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        """The calibration and the threshold come from papers that the machine that scores them has not seen."""
        features, targets = examples.features, examples.is_right.astype(np.float64)
        chances = np.where(examples.is_right, 1 / max(targets.mean(), 1e-3), 1.0)
        basis = choose_landmarks(features, LANDMARKS, sigma=SIGMA, weights=chances)

        def solved(rows: Flags) -> LSSVM:
            solver = NystromSolver(basis)
            solver.add(features[rows], targets[rows])
            return solver.solve(GAMMA)

        folds = np.unique(examples.papers.take(examples.documents), return_inverse=True)[1] % _FOLDS
        held_out = np.zeros(len(targets))
        for fold in np.unique(folds):
            held_out[folds == fold] = solved(folds != fold).predict(features[folds == fold])
        calibrator = Calibrator.fit(held_out, examples.is_right)
        threshold = _best_threshold(calibrator.predict(held_out), examples)
        return cls(examples.names, solved(folds >= 0), calibrator, threshold)

    def probabilities(self, columns: Columns, rows: Indices) -> Floats:
        features = np.array([columns[name] for name in self.names], np.float64).T
        return self.calibrator.predict(self.machine.predict(features if len(rows) == len(features) else features[rows]))


def _best_threshold(probabilities: Floats, examples: Examples) -> float:
    """For calibrated scores, F1 is greatest at a threshold of half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""

    def mean_f1(threshold: float) -> float:
        chosen, size = probabilities >= threshold, len(examples.wanted)
        hits, given = (
            totals(examples.documents, chosen & examples.is_right, size),
            totals(examples.documents, chosen, size),
        )
        return float(np.mean(2 * hits / (given + examples.wanted)))

    return round(max(*map(mean_f1, np.arange(0.02, 0.9, 0.02)), 0.1) / 2, 3)


@dataclass(frozen=True, slots=True)
class Expertise:
    """A ranker for each extent of text that was learnt from, and what was learnt of the concepts themselves."""

    rankers: Mapping[str, Ranker]
    memory: Memory | None = None

    def state(self) -> State:
        states = {"memory": self.memory.state()} if self.memory else {}
        for extent, ranker in self.rankers.items():
            states[extent] = State({"features": list(ranker.names), "threshold": ranker.threshold})
            states[f"{extent}-machine"] = ranker.machine.state()
            states[f"{extent}-calibrator"] = ranker.calibrator.state()
        return State(
            {"format": FORMAT} | {part: dict(state.settings) for part, state in states.items()},
            {f"{part}.{name}": array for part, state in states.items() for name, array in state.arrays.items()},
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        if (found := state.settings.get("format")) != FORMAT:
            raise ModelError(
                f"the model's concept ranker has format {found}, and this release reads format {FORMAT}; train it again"
            )

        def part(name: str) -> State:
            arrays: dict[str, NDArray[Any]] = {
                key.removeprefix(f"{name}."): array for key, array in state.arrays.items() if key.startswith(f"{name}.")
            }
            return State(state.settings[name], arrays)

        rankers = {
            extent: Ranker(
                tuple(state.settings[extent]["features"]),
                LSSVM.from_state(part(f"{extent}-machine")),
                Calibrator.from_state(part(f"{extent}-calibrator")),
                state.settings[extent]["threshold"],
            )
            for extent in EXTENTS
            if extent in state.settings
        }
        return cls(rankers, Memory.from_state(part("memory")) if "memory" in state.settings else None)


@cache
def shipped() -> dict[str, Expertise]:
    """The "general" expertise, which suits any vocabulary, and the one for "cso"."""
    return {name: Expertise.from_state(state) for name, state in load_archive(SHIPPED, KIND, FORMAT).items()}
