"""What a library's indexed documents say about each concept. It is kept by IRI, so the vocabulary may change."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.pairs import Pairs, totals
from kw2rdf.concepts.wording import Wording
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.thesaurus import Thesaurus

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_WORDS_PER_CONCEPT = 50


class IndexedDocument(NamedTuple):
    """One indexed document."""

    stems: Keys  # distinct
    counts: Floats
    mentioned: Indices  # positions in the list of IRIs
    assigned: Indices


@dataclass(frozen=True, slots=True)
class Memory:
    iris: Sequence[str]
    documents: int
    counts: NDArray[np.int32]  # (n_iris, 3): the documents that mention it, were given it, and both
    stems: Keys  # sorted
    rarities: NDArray[np.float32]  # of each stem
    concepts: Links  # that each stem points to, as positions in `iris`
    weights: NDArray[np.float32]  # of each of those links

    @classmethod
    def learn(cls, iris: Sequence[str], lessons: Sequence[IndexedDocument]) -> Self:
        """A concept's words are those whose TF-IDF is higher in its documents than overall (Rocchio, 1971)."""
        from scipy.sparse import csr_array

        def incidence(lists: list[Indices]) -> csr_array:
            starts = np.cumsum([0, *map(len, lists)])
            return csr_array((np.ones(starts[-1]), np.concatenate(lists), starts), (len(lessons), len(iris)))

        mentioned, assigned = (
            incidence([own.mentioned for own in lessons]),
            incidence([own.assigned for own in lessons]),
        )
        counts = np.column_stack([table.sum(axis=0) for table in (mentioned, assigned, mentioned * assigned)])

        stems, words, frequencies = np.unique(
            np.concatenate([lesson.stems for lesson in lessons]), return_inverse=True, return_counts=True
        )
        rarities = np.log((len(lessons) + 1) / frequencies)
        owners = np.arange(len(lessons)).repeat([len(lesson.stems) for lesson in lessons])
        values = _unit_vectors(owners, np.concatenate([own.counts for own in lessons]), rarities[words], len(lessons))
        vectors = csr_array((values, (owners, words)), (len(lessons), len(stems)))
        sources, targets, weights = _profiles(assigned.T.tocsr(), vectors)
        kept, sources = np.unique(sources, return_inverse=True)
        return cls(
            iris,
            len(lessons),
            counts.astype(np.int32),
            stems[kept],
            rarities[kept].astype(np.float32),
            Links.from_pairs(sources, targets, len(kept)),
            weights[np.lexsort([targets, sources])].astype(np.float32),
        )

    def state(self) -> State:
        arrays: dict[str, NDArray[Any]] = {
            "counts": self.counts,
            "stems": self.stems,
            "rarities": self.rarities,
            "weights": self.weights,
        }
        return State({"iris": list(self.iris), "documents": self.documents}, arrays | self.concepts.arrays("concepts"))

    @classmethod
    def from_state(cls, state: State) -> Self:
        settings, arrays = state.settings, state.arrays
        words = (arrays["stems"], arrays["rarities"], Links.from_arrays(arrays, "concepts"), arrays["weights"])
        return cls(settings["iris"], settings["documents"], arrays["counts"], *words)


class Recollection:
    """A memory in the numbering of one thesaurus. Concepts that it no longer has are forgotten."""

    def __init__(self, memory: Memory, thesaurus: Thesaurus) -> None:
        self._memory = memory
        self._stems = KeyIndex(memory.stems)
        found = [thesaurus.number(iri) for iri in memory.iris]
        self._numbers = np.array([-1 if number is None else number for number in found], np.intp)
        is_known = self._numbers >= 0
        self.knows_any = bool(memory.counts[is_known, 1].any())
        mentioned, assigned, both = (
            totals(self._numbers[is_known], column[is_known], len(thesaurus)) for column in memory.counts.T
        )
        usual = both.sum() / max(mentioned.sum(), 1)
        self.popularity: Floats = np.sqrt(assigned / (memory.documents + 1))
        self.mention_rate: Floats = np.sqrt(mentioned / (memory.documents + 1))
        self.reliability: Floats = (both + 2 * usual) / (mentioned + 2) - usual
        self.tacit_use: Floats = np.sqrt((assigned - both) / (np.maximum(memory.documents - mentioned, 0) + 2))

    def associations(self, wording: Wording) -> tuple[Pairs, Floats]:
        """How strongly each document's words point to each concept."""
        _, words = wording.occurrences(self._stems)
        rarities = self._memory.rarities.take(words.numbers)
        values = _unit_vectors(words.documents, words.sums(), rarities, wording.size)
        at, links = expand(self._memory.concepts.starts, words.numbers)
        concepts = self._numbers.take(self._memory.concepts.targets.take(links))
        kept = (concepts >= 0).nonzero()[0]
        at, links, concepts = at.take(kept), links.take(kept), concepts.take(kept)
        pairs = Pairs(words.documents.take(at), concepts)
        return pairs, pairs.sums(values.take(at) * self._memory.weights.take(links))

    def telling_stems(self, concept: int) -> Keys:
        """The stems that point to a concept, the strongest first."""
        links = np.flatnonzero(self._numbers.take(self._memory.concepts.targets) == concept)
        links = links[np.argsort(-self._memory.weights[links], kind="stable")]
        return self._memory.stems[self._memory.concepts.starts.searchsorted(links, side="right") - 1]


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
