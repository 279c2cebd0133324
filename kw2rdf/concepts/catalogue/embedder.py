"""Learning a catalogue's `Embedding`."""

import numpy as np
from scipy.sparse import csr_array

from kw2rdf.concepts.catalogue.embedding import BYTE, Embedding
from kw2rdf.concepts.catalogue.index import CatalogueIndex, incidence
from kw2rdf.concepts.catalogue.vectors import UNIT, unit_rows
from kw2rdf.learners.two_towers import TwoTowers
from kw2rdf.support.links import Links

_LEAST_USES = 4  # of a term
_MOST_TERMS = 120_000
_PASSES = 4


class Embedder:
    """`texts` are the vectors of the index's records, without their concepts' labels."""

    def __init__(self, index: CatalogueIndex, texts: csr_array) -> None:
        uses = np.bincount(texts.indices, minlength=texts.shape[1])
        self._columns = np.sort((-uses).argsort(kind="stable")[: min(_MOST_TERMS, (uses >= _LEAST_USES).sum())])
        self._concepts = np.flatnonzero(index.uses)
        self._texts = texts[:, self._columns].astype(np.float32)
        self._texts.data /= UNIT
        self._right = incidence(index.assigned, index.n_concepts)[:, self._concepts]
        first, n_labels = len(index.records), index.vectors.shape[0] - len(index.records)
        labels_of = incidence(Links(index.label_starts - first, np.arange(n_labels)), n_labels)[self._concepts]
        self._towers = TwoTowers(unit_rows(labels_of @ index.vectors[first:][:, self._columns]))

    def learn(self, rows: slice) -> Embedding:
        """The embedding after these records too."""
        self._towers.learn(self._texts[rows], self._right[rows], _PASSES)
        terms, concepts = self._towers.terms, self._towers.classes()
        terms = (terms * (BYTE / np.abs(terms).max())).round().astype(np.int8)
        return Embedding(self._columns, terms, self._concepts, (concepts * BYTE).round().astype(np.int8))
