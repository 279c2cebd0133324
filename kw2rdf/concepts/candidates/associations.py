"""Candidates from the words that went with each concept in a library's indexed documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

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

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_WORDS_PER_CONCEPT = 50


class IndexedDocument(NamedTuple):
    stems: Keys  # distinct
    counts: Floats
    mentioned: Indices  # positions in the list of IRIs
    assigned: Indices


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

    @classmethod
    def learn(cls, iris: Sequence[str], indexed: Sequence[IndexedDocument]) -> Self:
        """A concept's words are those whose TF-IDF is higher in its documents than overall (Rocchio, 1971)."""
        from scipy.sparse import csr_array

        def incidence(lists: list[Indices]) -> csr_array:
            starts = np.cumsum([0, *map(len, lists)])
            return csr_array((np.ones(starts[-1]), np.concatenate(lists), starts), (len(indexed), len(iris)))

        mentioned = incidence([own.mentioned for own in indexed])
        assigned = incidence([own.assigned for own in indexed])
        counts = np.column_stack([table.sum(axis=0) for table in (mentioned, assigned, mentioned * assigned)])

        stems, words, frequencies = np.unique(
            np.concatenate([own.stems for own in indexed]), return_inverse=True, return_counts=True
        )
        rarities = np.log((len(indexed) + 1) / frequencies)
        owners = np.arange(len(indexed)).repeat([len(own.stems) for own in indexed])
        values = _unit_vectors(owners, np.concatenate([own.counts for own in indexed]), rarities[words], len(indexed))
        vectors = csr_array((values, (owners, words)), (len(indexed), len(stems)))
        sources, targets, weights = _profiles(assigned.T.tocsr(), vectors)
        kept, sources = np.unique(sources, return_inverse=True)
        return cls(
            iris,
            len(indexed),
            counts.astype(np.int32),
            stems[kept],
            rarities[kept].astype(np.float32),
            Links.from_pairs(sources, targets, len(kept)),
            weights[np.lexsort([targets, sources])].astype(np.float32),
        )

    def state(self) -> State:
        arrays = {name: getattr(self, name) for name in ("counts", "stems", "rarities", "weights")}
        return State({"iris": list(self.iris), "documents": self.documents}, arrays | self.concepts.arrays("concepts"))

    @classmethod
    def from_state(cls, state: State) -> Self:
        settings, arrays = state.settings, state.arrays
        words = (arrays["stems"], arrays["rarities"], Links.from_arrays(arrays, "concepts"), arrays["weights"])
        return cls(settings["iris"], settings["documents"], arrays["counts"], *words)


class NumberedProfiles:
    """Associations in the numbering of one thesaurus. Concepts that it no longer has are left out."""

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
        values = _unit_vectors(words.documents, words.sums(), learnt.rarities.take(words.numbers), self._text.size)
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


def _profiles(documents: "csr_array", vectors: "csr_array") -> tuple[Indices, Indices, Floats]:
    """The words of each concept, as (word, concept, weight). `documents` has a row for each concept."""
    overall = totals(vectors.indices.astype(np.intp), vectors.data, vectors.shape[1]) / vectors.shape[0]
    links: list[tuple[Indices, Indices, Floats]] = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    for concept, (start, end) in enumerate(pairwise(documents.indptr.tolist())):
        if end - start < 2:
            continue
        own = vectors[documents.indices[start:end]]
        words, at, uses = np.unique(own.indices.astype(np.intp), return_inverse=True, return_counts=True)
        excess = (totals(at, own.data, len(words)) - (end - start) * overall[words]) / (end - start + 2)
        excess[uses < 2] = 0  # a word of one document says nothing of the next
        best = np.argsort(-excess, kind="stable")[:_WORDS_PER_CONCEPT]
        best = best[excess[best] > 0]
        links.append((words[best], np.full(len(best), concept), excess[best]))
    words, concepts, weights = map(np.concatenate, zip(*links, strict=True))
    return words, concepts, weights


def _unit_vectors(documents: Indices, counts: Floats, rarities: NDArray[np.floating], size: int) -> Floats:
    values = np.log1p(counts) * rarities
    unit: Floats = values / np.sqrt(totals(documents, values**2, size) + 1e-9).take(documents)
    return unit
