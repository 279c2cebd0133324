"""What a model has learnt from a catalogue: the index and the ranker, with the thesaurus that they are for."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.source import Columns
from kw2rdf.concepts.catalogue.index import CatalogueIndex
from kw2rdf.concepts.catalogue.neighbours import Neighbours
from kw2rdf.concepts.catalogue.records import record_key
from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.ranking.selection import Scored
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.learners.kernel import Floats
from kw2rdf.learners.network import Network
from kw2rdf.learners.ranker import CalibratedRanker, load_parts
from kw2rdf.support.archive import State
from kw2rdf.support.keys import run_starts
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.semantic import MULTILINGUAL_ENCODER
from kw2rdf.vocabulary.thesaurus import Thesaurus

logger = logging.getLogger(__name__)

FORMAT = 2  # raise it whenever a term or a feature changes


@dataclass(frozen=True, eq=False)
class Catalogue:
    """It selects its thesaurus's concepts, as a `Selector` does for a thesaurus without indexed records."""

    thesaurus: Thesaurus
    index: CatalogueIndex
    features: tuple[str, ...]
    ranker: CalibratedRanker[Network]
    threshold: float
    _releases: dict[str, "Catalogue | None"] = field(default_factory=dict, init=False)

    @property
    def is_semantic(self) -> bool:
        return self.index.meanings is not None

    @property
    def size(self) -> tuple[int, int]:
        """How many concepts it has seen used, and in how many documents."""
        return int(np.count_nonzero(self.index.uses)), len(run_starts(self.index.records.keys))

    def candidates(self, text: BatchText) -> BatchCandidates:
        return BatchCandidates(text, self.thesaurus, extra=partial(Neighbours, index=self.index))

    def score(self, candidates: BatchCandidates) -> Scored:
        """Probabilities with three decimals, ordered by document and concept."""
        probabilities = self.ranker.probabilities(feature_table(candidates.features(), self.features))
        return Scored(candidates.shortlist.documents, candidates.shortlist.concepts, probabilities.round(3))

    def passes(self, scores: Scored, _: BatchCandidates) -> Flags:
        return scores.probabilities >= self.threshold

    def has_learnt(self, document: Document) -> bool:
        return bool(self.index.records.rows_of(record_key(document)))

    def uses(self, iri: str) -> int:
        """How many of the records have the concept."""
        return sum(int(self.index.uses[number]) for number in self.thesaurus.successors(iri))

    def for_thesaurus(self, thesaurus: Thesaurus) -> "Catalogue | None":
        """This catalogue for its own thesaurus or for another release of it. None for a different vocabulary."""
        if thesaurus.fingerprint not in self._releases:
            found = self._releases[thesaurus.fingerprint] = self._moved_to(thesaurus)
            if found and thesaurus.is_semantic and not self.is_semantic:
                logger.warning("the model learnt %s without `semantic`; to use that, train with it", thesaurus.name)
        if self.is_semantic:
            MULTILINGUAL_ENCODER.load()
        return self._releases[thesaurus.fingerprint]

    def _moved_to(self, thesaurus: Thesaurus) -> "Catalogue | None":
        if thesaurus.fingerprint.partition("+")[0] == self.thesaurus.fingerprint.partition("+")[0]:
            return replace(self, thesaurus=thesaurus)
        from kw2rdf.concepts.catalogue.indexing import renumbered

        successors = Links.from_lists([thesaurus.successors(iri) for iri in self.thesaurus.iris])
        if not self.index.uses[successors.counts > 0].any():
            return None
        self._report_changes(thesaurus, successors)
        return replace(self, thesaurus=thesaurus, index=renumbered(self.index, successors, thesaurus))

    def _report_changes(self, thesaurus: Thesaurus, successors: Links) -> None:
        old, new = self.thesaurus.iris, thesaurus.iris
        kept = set(old).intersection(new)
        gone = [number for number in np.flatnonzero(self.index.uses).tolist() if old[number] not in kept]
        changes = {
            "learnt concepts that pass to their successors": [old[n] for n in gone if successors[n]],
            "learnt concepts that are deleted, and no longer given": [old[n] for n in gone if not successors[n]],
            "new concepts, which are found by their labels": [iri for iri in new if iri not in kept],
        }
        told = [f"{what}: {len(iris):,}, such as {iris[0]}" for what, iris in changes.items() if iris]
        if told:
            logger.warning("%s has changed since the model was trained (%s)", thesaurus.name, "; ".join(told))

    def state(self) -> State:
        about = State({"format": FORMAT, "features": self.features, "threshold": self.threshold})
        parts = {"about": about, "thesaurus": self.thesaurus.state(), "index": self.index.state()}
        return State.join(parts | self.ranker.parts())

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Raises `ModelError` for another format."""
        about = state.settings["about"]
        try:
            if about["format"] != FORMAT:
                raise ValueError(f"its catalogue has format {about['format']}, and this release reads format {FORMAT}")
            thesaurus = Thesaurus.from_state(state.part("thesaurus"))
        except ValueError as error:
            raise ModelError(f"cannot use the model: {error}; train it again with this release") from error
        ranker = CalibratedRanker(*load_parts(state, Network.from_state))
        index = CatalogueIndex.from_state(state.part("index"))
        return cls(thesaurus, index, tuple(about["features"]), ranker, about["threshold"])


def feature_table(columns: Columns, names: Iterable[str]) -> Floats:
    """(n_candidates, n_names). A source that has nothing to say about a batch leaves 0."""
    nothing = np.zeros(len(next(iter(columns.values()))))
    return np.array([columns.get(name, nothing) for name in names], np.float64).T
