"""Candidates from the words that went with each concept in some indexed documents.

The built-in model for CSO has these, and so have the models that release 1 trained.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import shares, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.thesaurus import Thesaurus


@dataclass(frozen=True, slots=True)
class WordProfiles:
    """Kept by IRI, so the vocabulary may change after training."""

    iris: Sequence[str]
    documents: int
    counts: NDArray[np.int32]  # (n_iris, 3): the documents that mention it, were given it, and both
    stems: Keys  # sorted
    rarities: NDArray[np.float32]  # of each stem
    concepts: Links  # that each stem points to, as positions in `iris`
    weights: NDArray[np.float32]  # of each of those links

    def state(self) -> State:
        arrays = {name: getattr(self, name) for name in ("counts", "stems", "rarities", "weights")}
        return State({"iris": list(self.iris), "documents": self.documents}, arrays | self.concepts.arrays("concepts"))

    @classmethod
    def from_state(cls, state: State) -> Self:
        settings, arrays = state.settings, state.arrays
        words = (arrays["stems"], arrays["rarities"], Links.from_arrays(arrays, "concepts"), arrays["weights"])
        return cls(settings["iris"], settings["documents"], arrays["counts"], *words)


class NumberedProfiles:
    """Profiles in the numbering of one thesaurus. Concepts that it no longer has are left out."""

    def __init__(self, learnt: WordProfiles, thesaurus: Thesaurus) -> None:
        numbers = thesaurus.numbers(learnt.iris)
        is_known, targets = numbers >= 0, numbers[learnt.concepts.targets]
        links = (targets >= 0).nonzero()[0]
        self.stems, self.stem_index, self.rarities = learnt.stems, KeyIndex(learnt.stems), learnt.rarities.astype(float)
        self.concepts = Links(links.searchsorted(learnt.concepts.starts), targets[links])
        self.weights = learnt.weights[links].astype(float)
        self.knows_any = bool(learnt.counts[is_known, 1].any())
        mentioned, assigned, both = (
            totals(numbers[is_known], column[is_known], len(thesaurus)) for column in learnt.counts.T
        )
        usual = both.sum() / max(mentioned.sum(), 1)
        # Each (n_concepts,). The last two: how often the concept was assigned when it was mentioned, and when not.
        self.popularity: Floats = np.sqrt(assigned / (learnt.documents + 1))
        self.mention_rate: Floats = np.sqrt(mentioned / (learnt.documents + 1))
        self.reliability: Floats = (both + 2 * usual) / (mentioned + 2) - usual
        self.tacit_use: Floats = np.sqrt((assigned - both) / (np.maximum(learnt.documents - mentioned, 0) + 2))


class AssociatedWords(CandidateSource):
    def __init__(self, text: BatchText, profiles: NumberedProfiles) -> None:
        self._text, self._profiles = text, profiles

    def proposals(self) -> dict[str, Proposals]:
        profiles = self._profiles
        _, words = self._text.occurrences(profiles.stem_index)
        values = unit_vectors(words.documents, words.sums(), profiles.rarities[words.numbers], self._text.size)
        at, links = expand(profiles.concepts.starts, words.numbers)
        strengths = values[at] * profiles.weights[links]
        return {"associated": Proposals(words.documents[at], profiles.concepts.targets[links], strengths)}

    def priority(self, pool: Pool) -> Floats:
        return 10.0 * pool.support["associated"] + 3.0 * self._profiles.tacit_use[pool.numbers]

    def features(self, shortlist: Shortlisted) -> Columns:
        profiles, concepts, associated = self._profiles, shortlist.concepts, shortlist.support["associated"]
        return {
            "popularity": profiles.popularity[concepts],
            "reliability": profiles.reliability[concepts] * np.sign(shortlist.support["mentioned"]),
            "mention_rate": profiles.mention_rate[concepts],
            "tacit_use": profiles.tacit_use[concepts],
            "association": np.sqrt(associated),
            "association_share": shares(shortlist.documents, associated, self._text.size),
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        profiles = self._profiles
        links = np.flatnonzero(profiles.concepts.targets == concept)
        strongest_first = links[np.argsort(-profiles.weights[links], kind="stable")]
        words = profiles.concepts.starts.searchsorted(strongest_first, side="right") - 1
        yield self._text.first_uses(document, profiles.stems[words])


def unit_vectors(documents: Indices, counts: Floats, rarities: NDArray[np.floating], size: int) -> Floats:
    values = np.log1p(counts) * rarities
    unit: Floats = values / np.sqrt(totals(documents, values * values, size) + 1e-9)[documents]
    return unit
