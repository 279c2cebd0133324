"""One document's nearest rows of a catalogue, and the local LS-SVM on them: by shared terms, or in a dense space."""

from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.catalogue.index import CatalogueIndex
from kw2rdf.concepts.catalogue.space import BYTE, Points, Space
from kw2rdf.concepts.catalogue.vectors import UNIT
from kw2rdf.concepts.pairs import Flags
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.learners.local import LinearKernel, SparseRows, local_weights
from kw2rdf.support.keys import Indices, group, paired, positions_in

_NEIGHBOURS = 110
_NEAREST_LABELS = 20  # which join the neighbours however many records are nearer
_EDITION = 0.45  # the rough similarity from which a record is taken for another edition
_RIDGE = 0.5
_BY_LOCAL_SCORE, _BY_VOTES = 40, 20  # how many candidates each gives
_DENSE_NEIGHBOURS = 50
_DENSE_SHARPNESS = 5  # of the kernel exp(sharpness * (cosine - 1))
_BY_DENSE_SCORE, _BY_COSINE = 12, 10


class Query(NamedTuple):
    language: str
    terms: Indices  # all that the lexicon knows, as columns, in order
    counts: Indices  # (n_terms,)
    in_title: Flags  # (n_terms,)
    strong_terms: Numbers  # its vector's columns
    weights: Numbers  # (n_strong_terms,)
    own_rows: range  # if it is itself a record of the catalogue
    without_editions: bool  # whether records that are nearly the same are then left out too
    title_meaning: Points | None


class Nearest:
    """Some rows of the index. `rows`, `similarities` and the local LS-SVM's `weights` are (n_neighbours,)."""

    def __init__(self, index: CatalogueIndex, rows: Indices, similarities: Floats, kernel: Floats) -> None:
        self.index, self.rows, self.similarities = index, rows, similarities
        self.is_record: Flags = rows < len(index.records)
        self.weights = local_weights(kernel, similarities, _RIDGE)
        # For each concept of each neighbour: the neighbour, and the concept.
        self.link_neighbours, self.link_concepts = index.concepts.follow(rows)

    def having(self, concepts: Indices) -> Floats:
        """(n_concepts, n_neighbours), with 1 where a neighbour has one of these concepts, which are in order."""
        has = np.zeros((len(concepts) + 1, len(self.rows)))  # the last row takes the other concepts
        has[positions_in(concepts, self.link_concepts), self.link_neighbours] = 1
        return has[:-1]

    def leading(self, votes: Floats, count: int) -> Indices:
        """The concepts with the most of these votes (n_neighbours,)."""
        concepts, concept_of = group(self.link_concepts)
        return concepts.take(
            (-np.bincount(concept_of, votes.take(self.link_neighbours))).argsort(kind="stable")[:count]
        )

    def records_with(self, concept: int) -> list[tuple[int, float]]:
        """The rows and similarities of the records that have the concept, the most similar first."""
        neighbours = self.link_neighbours[self.link_concepts == concept]
        neighbours = neighbours[self.is_record.take(neighbours)]
        found = zip(self.rows.take(neighbours).tolist(), self.similarities.take(neighbours).tolist(), strict=True)
        return sorted(found, key=lambda one: -one[1])


class Neighbourhood(Nearest):
    """The records and labels that share most terms with a query, of those that a search has `found`."""

    def __init__(
        self, index: CatalogueIndex, query: Query, found: Numbers, products: Numbers, kernel: LinearKernel
    ) -> None:
        self.query = query
        is_label = found >= len(index.records)
        self.left_out: Indices = np.array(query.own_rows, np.intp)  # the rows that are treated as absent
        if query.own_rows:
            if query.without_editions:
                self.left_out = np.union1d(self.left_out, found[~is_label & (products >= _EDITION * UNIT**2)])
            is_other = positions_in(self.left_out, found.astype(np.intp)) < 0
            found, products, is_label = found[is_other], products[is_other], is_label[is_other]
        self._nearest_labels = _best(found[is_label], products[is_label], _NEAREST_LABELS)
        rows = np.append(_best(found[~is_label], products[~is_label], _NEIGHBOURS), self._nearest_labels)
        entries = SparseRows.of(index.vectors, rows)
        gram, products, shared = kernel.with_query(entries, len(rows), query.strong_terms, query.weights)
        super().__init__(index, rows, products / UNIT**2, gram / UNIT**2)
        self.has_term: Flags = (shared > 0) & self.is_record  # (n_strong_terms, n_neighbours)

    def absent_uses(self, concepts: Indices) -> Indices:
        """How many of the records that are left out have each concept."""
        if not len(self.left_out):
            return np.zeros(len(concepts), np.intp)
        counts: Indices = (concepts[:, None] == self.index.concepts.follow(self.left_out)[1]).sum(axis=1)
        return counts

    def best_concepts(self) -> Indices:
        """Those worth scoring. Some may repeat."""
        by_score, by_votes = self.leading(self.weights, _BY_LOCAL_SCORE), self.leading(self.similarities**2, _BY_VOTES)
        return np.concatenate([by_score, by_votes, self.index.concepts.follow(self._nearest_labels)[1]])


class DenseNeighbourhood(Nearest):
    """The records and concepts that are nearest to a query's `point`, by its products with all of each."""

    def __init__(
        self, near: Neighbourhood, space: Space, point: Points, with_records: Numbers, with_concepts: Numbers
    ) -> None:
        self.space, self.point, self._left_out = space, point / BYTE, near.left_out
        with_records[near.left_out] = 0
        rows = _greatest(with_records, _DENSE_NEIGHBOURS)
        concepts = space.concepts.take(_greatest(with_concepts, _BY_COSINE))
        if space is not near.index.meanings:
            # A concept of the absent records alone would have no learnt point, and would give the answer away.
            concepts = concepts[near.index.uses.take(concepts) > near.absent_uses(concepts)]
        self._nearest_concepts = concepts
        points = space.records.take(rows, axis=0).astype(np.float32)
        super().__init__(near.index, rows, _dense_kernel(with_records.take(rows)), _dense_kernel(points @ points.T))

    def best_concepts(self) -> Indices:
        return np.append(self.leading(self.weights, _BY_DENSE_SCORE), self._nearest_concepts)

    def summed_points(self, concepts: Indices) -> Numbers:
        """(n_concepts, n_dimensions): of the records that have each, in unit lengths, without those left out."""
        sums = self.index.summed_points(self.space, concepts)
        for row in self._left_out.tolist():
            sums[np.isin(concepts, self.index.concepts[row])] -= self.space.records[row]
        return sums / BYTE


def _dense_kernel(products: Numbers) -> Floats:
    kernel: Floats = np.exp(_DENSE_SHARPNESS * (products.astype(np.float64) / BYTE**2 - 1))
    return kernel


def _greatest(products: Numbers, count: int) -> Indices:
    """`_best` of all rows with a positive product. A sample of them shows which are too small to count."""
    sample = products[::8]
    least = np.partition(sample, -count)[-count] if len(sample) > count else 0
    rows = (products >= max(least, 1)).nonzero()[0]
    return _best(rows, products.take(rows), count)


def _best(rows: Numbers, products: Numbers, count: int) -> Indices:
    """The rows with the greatest products, the greatest first. Their numbers settle ties."""
    keys = paired(-products.astype(np.intp), rows)
    if len(keys) > count:
        keys.partition(count)
    return np.sort(keys[:count]) & 0xFFFFFFFF
