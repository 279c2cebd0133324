"""A local LS-SVM (Bottou and Vapnik, 1992): fitted anew for each query, to its nearest rows alone."""

from typing import TYPE_CHECKING, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.support.keys import Indices
from kw2rdf.support.links import expand

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class SparseRows(NamedTuple):
    """The non-zero entries of a few rows of a wide matrix. Each array is (n_entries,)."""

    rows: Numbers
    columns: Numbers
    values: Numbers

    @classmethod
    def of(cls, matrix: "csr_array", rows: Indices) -> Self:
        """These rows, numbered from 0. It is several times as quick as indexing the matrix."""
        positions, entries = expand(cast("Indices", matrix.indptr), rows)
        return cls(positions, matrix.indices.take(entries), matrix.data.take(entries))


class LinearKernel:
    """Products of a few sparse rows with each other. It keeps a workspace, so each thread needs its own."""

    def __init__(self, n_columns: int) -> None:
        self._last_entry = np.empty(n_columns, np.int32)

    def __call__(self, entries: SparseRows, n_rows: int) -> Floats:
        """(n_rows, n_rows). For small whole numbers it is exact, and so the same on every machine."""
        return _products(self._shared_columns(entries, n_rows)[0], entries)

    def with_query(
        self, entries: SparseRows, n_rows: int, columns: Numbers, values: Numbers
    ) -> tuple[Floats, Floats, Numbers]:
        """The rows' kernel; their products with a query; and their values in its columns, (n_columns, n_rows)."""
        query = np.full(len(columns), n_rows), columns, values
        joined = SparseRows(*map(np.concatenate, zip(entries, query, strict=True)))
        shared, places = self._shared_columns(joined, n_rows + 1)
        kernel = _products(shared, joined)
        return kernel[:-1, :-1], kernel[-1, :-1].copy(), shared[places[len(entries.rows) :], :-1]

    def _shared_columns(self, entries: SparseRows, n_rows: int) -> tuple[NDArray[np.float32], Indices]:
        """The columns that two rows or more have, which are few enough to be dense, and each entry's place there.

        The table is (1 + n_shared, n_rows). Its place 0 stands for all other columns, and is empty.
        """
        positions = np.arange(len(entries.columns), dtype=np.int32)
        self._last_entry[entries.columns] = positions
        last = self._last_entry.take(entries.columns).astype(np.intp)
        is_shared = np.zeros(len(last), np.bool_)
        is_shared[last.compress(last != positions)] = True
        shared = is_shared.nonzero()[0]
        places = np.zeros(len(last), np.intp)
        places[shared] = np.arange(1, len(shared) + 1)
        places = places.take(last)
        dense = np.zeros((len(shared) + 1) * n_rows, np.float32)
        dense[places * n_rows + entries.rows] = entries.values
        dense[:n_rows] = 0
        return dense.reshape(len(shared) + 1, n_rows), places


def _products(shared: NDArray[np.float32], entries: SparseRows) -> Floats:
    kernel: Floats = (shared.T @ shared).astype(np.float64)
    np.fill_diagonal(kernel, np.bincount(entries.rows, np.square(entries.values, dtype=np.float64), len(kernel)))
    return kernel


def local_weights(kernel: Floats, products: Floats, ridge: float) -> Floats:
    """The weights a (n_rows,) for which a @ y is the prediction for the query, whatever the rows' targets y are.

    They solve (K + ridge I) a = k, where `products` k are the query's with the rows. Rows that are alike share one
    weight, so ten editions of a book count little more than one.
    """
    from scipy.linalg.lapack import dposv

    weights: Floats = dposv(kernel + ridge * np.eye(len(kernel)), products)[1] if len(products) else products
    return weights
