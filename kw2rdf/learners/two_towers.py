"""Dense vectors for texts and classes, learnt so that a text lies near its own classes (Huang and others, 2013).

A text is the sum of its terms' vectors and a projection of its dense features. A class is the same of its label, plus
a vector of its own.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.keys import Indices, group

# Chosen on held-out records of TIB-SID's train part.
_DIMENSIONS = 96
_STEP_TEXTS = 1024  # the classes of the other texts in a step serve as wrong answers
_SHARPNESS = 12  # times a cosine gives a logit
_TERM_STEP, _CLASS_STEP, _PROJECTION_STEP = 0.12, 0.03, 0.03


class Inputs(NamedTuple):
    """Texts or labels. The rows of both parts are of about unit length, in single precision."""

    terms: csr_array  # (n_rows, n_terms)
    dense: Numbers  # (n_rows, n_features)

    @classmethod
    def of_terms(cls, terms: csr_array) -> Self:
        return cls(terms, np.zeros((terms.shape[0], 0), np.float32))


class _Vectors:
    """A table that learns by Adagrad, with a step size for each row."""

    def __init__(self, size: int, spread: float, step: float, random: np.random.Generator) -> None:
        self.values = spread * random.standard_normal((size, _DIMENSIONS), np.float32)
        self._squares, self._step = np.full(size, 1e-3, np.float32), step

    def descend(self, rows: Indices | slice, gradients: Numbers) -> None:
        self._squares[rows] += np.einsum("ij,ij->i", gradients, gradients) / _DIMENSIONS
        gradients *= (self._step / np.sqrt(self._squares[rows]))[:, None]
        self.values[rows] -= gradients


class TwoTowers:
    """`labels` has a row for each class. `learn` may be called again with further texts."""

    def __init__(self, labels: Inputs) -> None:
        self._labels, self._random = labels, np.random.default_rng(0)
        self._terms = _Vectors(labels.terms.shape[1], 0.1, _TERM_STEP, self._random)
        self._projection = _Vectors(labels.dense.shape[1], 0.1, _PROJECTION_STEP, self._random)
        self._offsets = _Vectors(len(labels.dense), 0, _CLASS_STEP, self._random)
        self.terms, self.projection = self._terms.values, self._projection.values

    def texts(self, texts: Inputs) -> Numbers:
        """(n_texts, n_dimensions)"""
        sums: Numbers = texts.terms @ self.terms + texts.dense @ self.projection
        return sums

    def classes(self) -> Numbers:
        """(n_classes, n_dimensions)"""
        sums: Numbers = self.texts(self._labels) + self._offsets.values
        return sums

    def learn(self, texts: Inputs, right: csr_array, rows: Indices, passes: int) -> None:
        """From these rows of the texts. `right` is (n_texts, n_classes), with 1 for their classes."""
        for _ in range(passes):
            for some in np.array_split(self._random.permutation(rows), len(rows) // _STEP_TEXTS + 1):
                self._step(Inputs(texts.terms[some], texts.dense[some]), right[some])

    def _step(self, texts: Inputs, right: csr_array) -> None:
        """One step down the gradient of the softmax loss."""
        size = len(texts.dense)
        classes, class_of = group(right.indices.astype(np.intp))
        both = vstack([texts.terms, self._labels.terms[classes]], "csr")
        terms, term_of = group(both.indices.astype(np.intp))
        both = csr_array((both.data, term_of, both.indptr), (both.shape[0], len(terms)))
        dense = np.concatenate([texts.dense, self._labels.dense[classes]])
        sums = both @ self.terms.take(terms, axis=0) + dense @ self.projection
        sums[size:] += self._offsets.values[classes]
        lengths = np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6
        points = sums / lengths

        errors = np.exp(_SHARPNESS * points[:size] @ points[size:].T)
        errors /= errors.sum(axis=1, keepdims=True)
        counts = np.diff(right.indptr)
        errors[np.arange(size).repeat(counts), class_of] -= 1 / counts.repeat(counts)
        pulls = np.concatenate([errors @ points[size:], errors.T @ points[:size]])
        pulls = (pulls - points * (pulls * points).sum(axis=1, keepdims=True)) / lengths
        self._terms.descend(terms, both.T @ pulls)
        self._projection.descend(slice(None), dense.T @ pulls)
        self._offsets.descend(classes, pulls[size:])
