"""One document's nearest rows of a catalogue, and the local LS-SVM on them."""

from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.catalogue.index import CatalogueIndex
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


class Query(NamedTuple):
    language: str
    terms: Indices  # all that the lexicon knows, as columns, in order
    counts: Indices  # (n_terms,)
    in_title: Flags  # (n_terms,)
    strong_terms: Numbers  # its vector's columns
    weights: Numbers  # (n_strong_terms,)
    own_rows: range  # if it is itself a record of the catalogue
    without_editions: bool  # whether records that are nearly the same are then left out too


class Neighbourhood:
    """`rows`, `similarities` and `weights` are (n_neighbours,). The weights are the local LS-SVM's."""

    def __init__(
        self, index: CatalogueIndex, query: Query, found: Numbers, products: Numbers, kernel: LinearKernel
    ) -> None:
        self.index, self.query = index, query
        is_label = found >= len(index.records)
        self.left_out: Indices = np.array(query.own_rows, np.intp)  # the rows that are treated as absent
        if query.own_rows:
            if query.without_editions:
                self.left_out = np.union1d(self.left_out, found[~is_label & (products >= _EDITION * UNIT**2)])
            is_other = positions_in(self.left_out, found.astype(np.intp)) < 0
            found, products, is_label = found[is_other], products[is_other], is_label[is_other]
        self._nearest_labels = _best(found[is_label], products[is_label], _NEAREST_LABELS)
        self.rows: Indices = np.append(_best(found[~is_label], products[~is_label], _NEIGHBOURS), self._nearest_labels)
        self.is_record: Flags = self.rows < len(index.records)

        entries = SparseRows.of(index.vectors, self.rows)
        gram, products, shared = kernel.with_query(entries, len(self.rows), query.strong_terms, query.weights)
        self.similarities: Floats = products / UNIT**2
        self.weights = local_weights(gram / UNIT**2, self.similarities, _RIDGE)
        self.has_term: Flags = (shared > 0) & self.is_record  # (n_strong_terms, n_neighbours)
        # For each concept of each neighbour: the neighbour, and the concept.
        self.link_neighbours, self.link_concepts = index.concepts.follow(self.rows)

    def best_concepts(self) -> Indices:
        """Those worth scoring. Some may repeat."""
        concepts, concept_of = group(self.link_concepts)
        scores = np.bincount(concept_of, self.weights.take(self.link_neighbours))
        votes = np.bincount(concept_of, self.similarities.take(self.link_neighbours) ** 2)
        by_score = concepts.take((-scores).argsort(kind="stable")[:_BY_LOCAL_SCORE])
        by_votes = concepts.take((-votes).argsort(kind="stable")[:_BY_VOTES])
        return np.concatenate([by_score, by_votes, self.index.concepts.follow(self._nearest_labels)[1]])

    def records_with(self, concept: int) -> list[tuple[int, float]]:
        """The rows and similarities of the records that have the concept, the most similar first."""
        neighbours = self.link_neighbours[self.link_concepts == concept]
        neighbours = neighbours[self.is_record.take(neighbours)]
        found = zip(self.rows.take(neighbours).tolist(), self.similarities.take(neighbours).tolist(), strict=True)
        return sorted(found, key=lambda one: -one[1])


def _best(rows: Numbers, products: Numbers, count: int) -> Indices:
    """The rows with the greatest products, the greatest first. Their numbers settle ties."""
    keys = paired(-products.astype(np.intp), rows)
    if len(keys) > count:
        keys.partition(count)
    return np.sort(keys[:count]) & 0xFFFFFFFF
