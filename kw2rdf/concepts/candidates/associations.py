"""Candidates from the words that went with each concept in some indexed documents.

The built-in model for CSO has these, and so have the models that release 1 trained.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import Pairs, shares, totals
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
        self.learnt = learnt
        self.stems = KeyIndex(learnt.stems)
        self.numbers = thesaurus.numbers(learnt.iris)
        is_known = self.numbers >= 0
        self.knows_any = bool(learnt.counts[is_known, 1].any())
        mentioned, assigned, both = (
            totals(self.numbers[is_known], column[is_known], len(thesaurus)) for column in learnt.counts.T
        )
        usual = both.sum() / max(mentioned.sum(), 1)
        # Each (n_concepts,). The last two: how often the concept was assigned when it was mentioned, and when not.
        self.popularity: Floats = np.sqrt(assigned / (learnt.documents + 1))
        self.mention_rate: Floats = np.sqrt(mentioned / (learnt.documents + 1))
        self.reliability: Floats = (both + 2 * usual) / (mentioned + 2) - usual
        self.tacit_use: Floats = np.sqrt((assigned - both) / (np.maximum(learnt.documents - mentioned, 0) + 2))


class AssociatedWords(CandidateSource):
    def __init__(self, text: BatchText, associations: NumberedProfiles) -> None:
        self._text, self._associations, self._learnt = text, associations, associations.learnt

    def proposals(self) -> dict[str, Proposals]:
        learnt = self._learnt
        _, words = self._text.occurrences(self._associations.stems)
        values = unit_vectors(words.documents, words.sums(), learnt.rarities.take(words.numbers), self._text.size)
        at, links = expand(learnt.concepts.starts, words.numbers)
        concepts = self._associations.numbers.take(learnt.concepts.targets.take(links))
        kept = (concepts >= 0).nonzero()[0]
        at, links, concepts = at.take(kept), links.take(kept), concepts.take(kept)
        pairs = Pairs(words.documents.take(at), concepts)
        strengths = pairs.sums(values.take(at) * learnt.weights.take(links))
        return {"associated": Proposals(pairs.documents, pairs.numbers, strengths)}

    def priority(self, pool: Pool) -> Floats:
        return 10 * pool.support["associated"] + 3 * self._associations.tacit_use.take(pool.numbers)

    def features(self, shortlist: Shortlisted) -> Columns:
        associations, concepts, associated = self._associations, shortlist.concepts, shortlist.support["associated"]
        return {
            "popularity": associations.popularity.take(concepts),
            "reliability": associations.reliability.take(concepts) * (shortlist.mentioned_rows >= 0),
            "mention_rate": associations.mention_rate.take(concepts),
            "tacit_use": associations.tacit_use.take(concepts),
            "association": np.sqrt(associated),
            "association_share": shares(shortlist.documents, associated, self._text.size),
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        learnt = self._learnt
        links = np.flatnonzero(self._associations.numbers.take(learnt.concepts.targets) == concept)
        strongest_first = links[np.argsort(-learnt.weights[links], kind="stable")]
        words = learnt.concepts.starts.searchsorted(strongest_first, side="right") - 1
        yield self._text.first_uses(document, learnt.stems[words])


def unit_vectors(documents: Indices, counts: Floats, rarities: NDArray[np.floating], size: int) -> Floats:
    values = np.log1p(counts) * rarities
    unit: Floats = values / np.sqrt(totals(documents, values**2, size) + 1e-9).take(documents)
    return unit
