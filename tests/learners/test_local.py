import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from kw2rdf.learners.local import LinearKernel, SparseRows, local_weights
from kw2rdf.learners.network import Network


def test_the_local_machine_agrees_with_ridge_regression_on_the_neighbours():
    random, kernel = np.random.default_rng(0), LinearKernel(60)
    for _ in range(10):
        X = random.integers(20, size=(30, 60)) * (random.random((30, 60)) < 0.1)
        rows, y, query = random.choice(29, 12, replace=False), random.random(12), X[-1]
        columns = query.nonzero()[0]
        gram, products, shared = kernel.with_query(SparseRows.of(csr_array(X), rows), 12, columns, query[columns])
        assert_array_equal(gram, X[rows] @ X[rows].T)
        assert_array_equal(shared, X[rows][:, columns].T)
        expected = Ridge(50, fit_intercept=False).fit(X[rows], y).predict([query])[0]
        assert_allclose(local_weights(gram, products, 50) @ y, expected, atol=1e-9)


def test_the_network_finds_the_probabilities_of_an_interaction_and_does_not_extrapolate():
    random = np.random.default_rng(0)
    X = random.uniform(-1, 1, (20_000, 3))
    truth = 1 / (1 + np.exp(-6 * X[:, 0] * X[:, 1]))
    network = Network.fit(X.astype(np.float32), random.random(len(X)) < truth, np.ones(len(X)))
    assert np.abs(Network.from_state(network.state()).predict(X) - truth).mean() < 0.04
    assert_allclose(*network.predict(np.array([[1, 1, 1], [1, 1, 1000.0]])))
