"""The LS-SVMs that turn a candidate's features into a probability."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from kw2rdf.concepts.candidates.associations import WordProfiles
from kw2rdf.concepts.candidates.scope import Scope
from kw2rdf.concepts.candidates.source import Columns
from kw2rdf.concepts.text import BatchText
from kw2rdf.errors import ModelError
from kw2rdf.language import ENGLISH
from kw2rdf.learners.kernel import LSSVM, Floats
from kw2rdf.learners.ranker import CalibratedRanker, load_parts
from kw2rdf.support.archive import State, load_archive
from kw2rdf.support.keys import Indices

PART = "concepts"  # of a model of release 1
KIND = "concept ranker"
FORMAT = 1  # rankers name their features, so a new feature needs no new format, but a changed one does

# A text's extent goes by its number of tokens, whichever fields they are in.
EXTENTS = ("title", "abstract", "fulltext")
EXTENT_BOUNDS = (40, 1000)
_BOUNDS = np.array(EXTENT_BOUNDS)


def extents_of(text: BatchText) -> Indices:
    """Each document's extent, as a position in `EXTENTS`."""
    return _BOUNDS.searchsorted(text.lengths)


@dataclass(frozen=True)
class ConceptRanker(CalibratedRanker[LSSVM]):
    names: tuple[str, ...]  # of its features
    threshold: float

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


@dataclass(frozen=True, slots=True)
class ConceptModel:
    """A ranker for each extent of text that was learnt from, and what was learnt of the concepts themselves."""

    rankers: Mapping[str, ConceptRanker]
    associations: WordProfiles | None = None
    scope: Scope | None = None
    language: str = ""  # of the texts that it serves; empty for all
    discounts_verbs: bool = True  # see `WordUsage.plausibility`; the models of release 1 score without it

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
