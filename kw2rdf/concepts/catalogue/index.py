"""A catalogue as vectors that can be searched. It holds hashes and identifiers, and no text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import SimilarRecord
from kw2rdf.concepts.catalogue.embedding import Embedding
from kw2rdf.concepts.catalogue.space import Space
from kw2rdf.concepts.catalogue.vectors import Lexicon
from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, group, positions_in
from kw2rdf.support.links import Links

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Records:
    """What is kept of each record beside its vector. A record in two languages counts as two."""

    keys: Indices  # sorted
    languages: list[str]
    language_of: NDArray[np.uint8]  # positions in `languages`
    names: NDArray[np.uint8]  # each record's IRI, a space and its id, in UTF-8
    name_starts: Indices

    def __len__(self) -> int:
        return len(self.keys)

    def rows_of(self, key: int) -> range:
        return range(self.keys.searchsorted(key), self.keys.searchsorted(key, "right"))

    def similar(self, row: int, similarity: float) -> SimilarRecord:
        iri, _, own_id = self.names[self.name_starts[row] : self.name_starts[row + 1]].tobytes().decode().partition(" ")
        return SimilarRecord(iri, round(min(similarity, 1), 3), own_id)


@dataclass(frozen=True)
class CatalogueIndex:
    """Its rows are the records, and after them the labels, each as a short record that has only its own concept.

    Concepts have the numbers of one thesaurus.
    """

    lexicon: Lexicon
    records: Records
    vectors: "csr_array"  # (n_rows, n_terms), of bytes
    postings: "csr_array"  # (n_terms, n_rows): the strongest entries of `vectors`, for searching
    concepts: Links  # of each row; the labels are in the order of their concepts
    mentions: NDArray[np.int32]  # (2, n_concepts): how many records name the concept, and how many of those have it
    meanings: Space | None = None  # by the sentence encoder
    embedding: Embedding | None = None
    _uses_by_language: dict[str, Indices] = field(default_factory=dict, init=False)
    _sums_by_space: dict[Space, tuple[Indices, Numbers]] = field(default_factory=dict, init=False)

    @property
    def n_concepts(self) -> int:
        return int(self.mentions.shape[1])

    def search(self, queries: "csr_array") -> Iterator[tuple[Numbers, Numbers]]:
        """For each query, the rows that share a strong term with it, and their rough products with it."""
        terms, columns = group(queries.indices.astype(np.intp))
        narrow = type(queries)(
            (queries.data.astype(np.int32), columns.astype(np.int32), queries.indptr), (queries.shape[0], len(terms))
        )
        postings = self.postings[terms]
        postings.data = postings.data.astype(np.int32)
        products = narrow @ postings
        for start, end in pairwise(products.indptr.tolist()):
            yield products.indices[start:end], products.data[start:end]

    @cached_property
    def assigned(self) -> Links:
        """The concepts of the records alone."""
        starts = self.concepts.starts[: len(self.records) + 1]
        return Links(starts, self.concepts.targets[: starts[-1]])

    @cached_property
    def label_starts(self) -> Indices:
        """The first row of each concept's labels, and then the number of rows."""
        labels = self.concepts.targets[len(self.assigned.targets) :]
        return len(self.records) + labels.searchsorted(np.arange(self.n_concepts + 1))

    @cached_property
    def uses(self) -> Indices:
        """How many records have each concept."""
        return np.bincount(self.assigned.targets, minlength=self.n_concepts)

    def uses_in(self, language: str) -> Indices:
        if language not in self._uses_by_language:
            is_own = np.array([own == language for own in self.records.languages]).take(self.records.language_of)
            concepts = self.assigned.targets[is_own.repeat(self.assigned.counts)]
            self._uses_by_language[language] = np.bincount(concepts, minlength=self.n_concepts)
        return self._uses_by_language[language]

    def summed_points(self, space: Space, concepts: Indices) -> Numbers:
        """(n_concepts, n_dimensions): the sum of the points of the records that have each."""
        if space not in self._sums_by_space:
            used = np.flatnonzero(self.uses)
            sums = incidence(self.assigned, self.n_concepts)[:, used].T @ space.records
            self._sums_by_space[space] = used, np.vstack([sums, np.zeros_like(sums[:1])])  # the last is for the unused
        used, sums = self._sums_by_space[space]
        return sums.take(positions_in(used, concepts), axis=0)

    def state(self) -> State:
        records = {name: value for name, value in vars(self.records).items() if name != "languages"}
        return State.join(
            {
                "lexicon": self.lexicon.state(),
                "records": State({"languages": self.records.languages}, records),
                "vectors": _sparse_state(self.vectors),
                "postings": _sparse_state(self.postings),
                "concepts": State(arrays=self.concepts.arrays("of_rows") | {"mentions": self.mentions}),
            }
            | ({"meanings": self.meanings.state()} if self.meanings else {})
            | ({"embedding": self.embedding.state()} if self.embedding else {})
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        records, concepts = state.part("records"), state.part("concepts").arrays
        return cls(
            Lexicon.from_state(state.part("lexicon")),
            Records(languages=records.settings["languages"], **records.arrays),
            _sparse(state.part("vectors")),
            _sparse(state.part("postings")),
            Links.from_arrays(concepts, "of_rows"),
            concepts["mentions"],
            Space.from_state(state.part("meanings")) if "meanings" in state.settings else None,
            Embedding.from_state(state.part("embedding")) if "embedding" in state.settings else None,
        )


def incidence(links: Links, n_targets: int) -> "csr_array":
    """(n_sources, n_targets), with 1 for each link."""
    from scipy.sparse import csr_array

    parts = np.ones(len(links.targets), np.float32), links.targets.astype(np.int32), links.starts.astype(np.int32)
    return csr_array(parts, (len(links), n_targets))


def _sparse_state(matrix: "csr_array") -> State:
    """The columns are half of a model's file, and three bytes hold each as a rule."""
    high = (matrix.indices >> 16).astype(np.min_scalar_type(matrix.shape[1] >> 16))
    arrays = {"data": matrix.data, "low": matrix.indices.astype(np.uint16), "high": high, "starts": matrix.indptr}
    return State({"shape": matrix.shape}, arrays)


def _sparse(state: State) -> "csr_array":
    from scipy.sparse import csr_array

    arrays = state.arrays
    columns = np.left_shift(arrays["high"], 16, dtype=np.int32)
    columns |= arrays["low"]
    return csr_array((arrays["data"], columns, arrays["starts"]), tuple(state.settings["shape"]))
