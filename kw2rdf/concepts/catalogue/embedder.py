"""Learning a catalogue's `Embedding`."""

import numpy as np
from scipy.sparse import csr_array

from kw2rdf.concepts.catalogue.embedding import Embedding
from kw2rdf.concepts.catalogue.index import CatalogueIndex, incidence
from kw2rdf.concepts.catalogue.space import BYTE, Space, as_points
from kw2rdf.concepts.catalogue.vectors import UNIT, unit_rows
from kw2rdf.learners.two_towers import Inputs, TwoTowers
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
        self._right = incidence(index.assigned, index.n_concepts)[:, self._concepts]
        first, n_labels = len(index.records), index.vectors.shape[0] - len(index.records)
        labels_of = incidence(Links(index.label_starts - first, np.arange(n_labels)), n_labels)[self._concepts]
        labels = unit_rows(labels_of @ index.vectors[first:][:, self._columns]).astype(np.float32)
        texts = texts[:, self._columns].astype(np.float32)
        texts.data /= UNIT
        if meanings := index.meanings:
            self._texts = Inputs(texts, meanings.records / np.float32(BYTE))
            self._towers = TwoTowers(Inputs(labels, meanings.of_concepts(self._concepts).astype(np.float32)))
        else:
            self._texts, self._towers = Inputs.of_terms(texts), TwoTowers(Inputs.of_terms(labels))

    def learn(self, rows: slice) -> Embedding:
        """The embedding after these records too."""
        towers = self._towers
        towers.learn(self._texts, self._right, np.arange(self._right.shape[0])[rows], _PASSES)
        space = Space(as_points(towers.texts(self._texts)), self._concepts, as_points(towers.classes()))
        scale = BYTE / np.abs(towers.terms).max()
        projection = (towers.projection * scale * UNIT / BYTE).round().astype(np.int32)
        return Embedding(space, self._columns, (towers.terms * scale).round().astype(np.int8), projection)
