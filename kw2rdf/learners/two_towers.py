"""Dense vectors for terms and classes, learnt so that a text lies near its own classes (Huang and others, 2013).

A text is the sum of its terms' vectors. A class is the sum of those of its label, plus a vector of its own.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.keys import Indices, group

# Chosen on held-out records of TIB-SID's train part.
_DIMENSIONS = 96
_STEP_TEXTS = 1024  # the classes of the other texts in a step serve as wrong answers
_SHARPNESS = 12  # times a cosine gives a logit
_TERM_STEP, _CLASS_STEP = 0.12, 0.03


class TwoTowers:
    """`labels` is (n_classes, n_terms). `learn` may be called again with further texts."""

    def __init__(self, labels: csr_array) -> None:
        self._labels, self._random = labels.astype(np.float32), np.random.default_rng(0)
        n_classes, n_terms = labels.shape
        self.terms = 0.1 * self._random.standard_normal((n_terms, _DIMENSIONS), np.float32)
        self._offsets = np.zeros((n_classes, _DIMENSIONS), np.float32)
        self._term_squares, self._class_squares = (np.full(size, 1e-3, np.float32) for size in (n_terms, n_classes))

    def classes(self) -> Numbers:
        """(n_classes, n_dimensions), of unit length."""
        return _unit(self._labels @ self.terms + self._offsets)[0]

    def learn(self, texts: csr_array, right: csr_array, passes: int) -> None:
        """From texts (n_texts, n_terms) of about unit length, and (n_texts, n_classes) with 1 for their classes."""
        for _ in range(passes):
            for rows in np.array_split(self._random.permutation(texts.shape[0]), texts.shape[0] // _STEP_TEXTS + 1):
                self._step(texts[rows], right[rows])

    def _step(self, texts: csr_array, right: csr_array) -> None:
        """One step down the gradient of the softmax loss."""
        size = texts.shape[0]
        classes, class_of = group(right.indices.astype(np.intp))
        both = vstack([texts, self._labels[classes]], "csr")
        terms, term_of = group(both.indices.astype(np.intp))
        both = csr_array((both.data, term_of, both.indptr), (both.shape[0], len(terms)))
        sums = both @ self.terms.take(terms, axis=0)
        sums[size:] += self._offsets[classes]
        points, lengths = _unit(sums)

        errors = np.exp(_SHARPNESS * points[:size] @ points[size:].T)
        errors /= errors.sum(axis=1, keepdims=True)
        counts = np.diff(right.indptr)
        errors[np.arange(size).repeat(counts), class_of] -= 1 / counts.repeat(counts)
        pulls = np.concatenate([errors @ points[size:], errors.T @ points[:size]])
        pulls = (pulls - points * (pulls * points).sum(axis=1, keepdims=True)) / lengths
        _adagrad(self.terms, self._term_squares, terms, both.T @ pulls, _TERM_STEP)
        _adagrad(self._offsets, self._class_squares, classes, pulls[size:], _CLASS_STEP)


def _unit(vectors: Numbers) -> tuple[Numbers, Numbers]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return vectors / lengths, lengths


def _adagrad(vectors: Numbers, squares: Numbers, rows: Indices, gradients: Numbers, step: float) -> None:
    squares[rows] += np.einsum("ij,ij->i", gradients, gradients) / gradients.shape[1]
    gradients *= (step / np.sqrt(squares[rows]))[:, None]
    vectors[rows] -= gradients
