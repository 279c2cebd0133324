import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from kw2rdf.errors import ModelError
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.dual import fit_dual
from kw2rdf.learners.kernel import LSSVM, RadialBasis
from kw2rdf.learners.nystrom import NystromSolver, choose_landmarks
from kw2rdf.support.archive import load_archive, save_archive


def sample(rows, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    return X, np.sign(X[:, 0] * X[:, 1] + 0.3) + 2, random.uniform(0.5, 3, rows)


def fit_primal(start, X, y, gamma, weights=None):
    solver = NystromSolver(start)
    solver.add(X, y, weights)
    return solver.solve(gamma)


UNSEEN = sample(50, seed=99)[0]


@given(st.integers(0, 1000), st.integers(1, 40), st.floats(0.1, 5000), st.floats(0.01, 3))
def test_dual_solves_the_published_bordered_system_even_with_equal_rows(seed, rows, gamma, sigma):
    X, y, _ = sample(rows, seed)
    X = X.round()

    def kernel(A):
        return np.exp(-cdist(A, X, "sqeuclidean") / (2 * sigma**2))

    bordered = np.block([[0, np.ones(rows)], [np.ones((rows, 1)), kernel(X) + np.eye(rows) / gamma]])
    bias, *alpha = np.linalg.solve(bordered, np.r_[0, y])
    queries = np.r_[X, UNSEEN]
    assert_allclose(
        fit_dual(X, y, gamma=gamma, sigma=sigma).predict(queries), kernel(queries) @ alpha + bias, atol=1e-6
    )


def test_a_weight_is_that_many_copies():
    X, y, _ = sample(30)
    copies = np.arange(30) % 4
    repeated = fit_dual(X.repeat(copies, axis=0), y.repeat(copies), gamma=3, sigma=1)
    assert_allclose(fit_dual(X, y, gamma=3, sigma=1, weights=copies).predict(UNSEEN), repeated.predict(UNSEEN))


def test_primal_with_every_row_as_a_landmark_is_the_dual():
    X, y, weights = sample(80)
    primal = fit_primal(RadialBasis(X, np.full(3, 0.8)), X, y, 10, weights)
    dual = fit_dual(X, y, gamma=10, sigma=0.8, weights=weights)
    assert_allclose(primal.predict(UNSEEN), dual.predict(UNSEEN), atol=1e-6)


def test_primal_agrees_with_ridge_on_scikit_learns_nystrom_features():
    X, y, weights = sample(5000)
    features = Nystroem(gamma=0.5, n_components=25, random_state=0).fit(X)
    ridge = Ridge(alpha=1 / 4).fit(features.transform(X), y, weights)
    ours = fit_primal(RadialBasis(features.components_, np.ones(3)), X, y, 4, weights)
    assert_allclose(ours.predict(UNSEEN), ridge.predict(features.transform(UNSEEN)), atol=1e-7)


def test_learning_in_steps_equals_learning_at_once():
    X, y, _ = sample(300)
    basis = choose_landmarks(X, 20)
    solver = NystromSolver(basis)
    for rows in np.array_split(np.arange(300), 7):
        solver.add(X[rows], y[rows])
        stepwise = solver.solve(5)
    assert_allclose(stepwise.predict(UNSEEN), fit_primal(basis, X, y, 5).predict(UNSEEN), atol=1e-7)


def test_negative_weights_take_rows_back():
    X, y, weights = sample(300)
    basis = choose_landmarks(X, 20)
    solver = NystromSolver(basis)
    solver.add(X, y, weights)
    solver.add(X[100:], y[100:], -weights[100:])
    without = fit_primal(basis, X[:100], y[:100], 5, weights[:100])
    assert_allclose(solver.solve(5).predict(UNSEEN), without.predict(UNSEEN), atol=1e-7)


def test_adapting_moves_a_machine_as_far_as_the_new_rows_justify():
    X, y, _ = sample(300)
    start = fit_primal(choose_landmarks(X, 30), X, y, 5)
    assert_allclose(NystromSolver(start).solve(1).predict(X), start.predict(X))
    assert_allclose(fit_primal(start, X, -y, 1e-7).predict(X), start.predict(X), atol=1e-3)
    assert np.corrcoef(fit_primal(start, X, -y, 100).predict(X), start.predict(X))[0, 1] < -0.95


def test_constant_features_and_equal_rows_do_no_harm():
    X = np.ones((10, 4), dtype=np.float32)
    assert_allclose(fit_primal(choose_landmarks(X, 96), X, np.arange(10), 1).predict(X), 4.5)


def test_several_classes_by_regression():
    classes = np.array([1, 2, 3])
    y = classes.repeat(20)
    X = np.array([[0, 0], [4, 0], [0, 4]])[y - 1] + np.random.default_rng(0).normal(0, 0.3, (60, 2))
    machine = fit_dual(X[::2], y[::2], gamma=100, sigma=1.5)
    assert_array_equal(machine.classify(X[1::2], classes), y[1::2])


@pytest.mark.parametrize("size", [1, 7, 333])
def test_a_score_does_not_depend_on_the_batch(size):
    X, y, _ = sample(1000)
    X = X.astype(np.float32)
    machine = fit_primal(choose_landmarks(X, 200), X, y, 100)
    apart = np.concatenate([machine.predict(X[start : start + size]) for start in range(0, 1000, size)])
    assert_allclose(apart, machine.predict(X), rtol=0, atol=1e-8)
    assert machine.predict(X[:0]).shape == (0,)


def test_a_saved_machine_predicts_the_same(tmp_path):
    X, y, _ = sample(40)
    machine = fit_dual(X, y, gamma=2, sigma=1)
    save_archive(tmp_path / "m", "test", 1, {"svm": machine.state()})
    assert_array_equal(LSSVM.from_state(load_archive(tmp_path / "m", "test", 1)["svm"]).predict(X), machine.predict(X))


def test_importing_the_learners_leaves_scipy_out():
    imports = "import sys, kw2rdf.learners.calibration, kw2rdf.learners.dual, kw2rdf.learners.nystrom"
    subprocess.run([sys.executable, "-c", f"{imports}; assert 'scipy' not in sys.modules"], check=True)


def test_calibration_recovers_the_true_probability():
    random = np.random.default_rng(0)
    scores = random.uniform(0, 1, 40_000)
    calibrator = Calibrator.from_state(Calibrator.fit(scores, random.random(40_000) < scores**3).state())
    probes = np.linspace(0.05, 0.95, 10)
    assert_allclose(calibrator.predict(probes), probes**3, atol=0.04)


@given(st.lists(st.tuples(st.integers(-20, 20), st.booleans()), min_size=1))
def test_calibration_gives_probabilities_in_the_order_of_the_scores(pairs):
    scores, right = map(np.array, zip(*pairs, strict=True))
    probabilities = Calibrator.fit(scores, right).predict(np.unique(scores))
    assert np.all(np.diff(probabilities) > 0)
    assert probabilities[0] >= 0 and probabilities[-1] <= 1


@pytest.mark.parametrize(("gamma", "sigma", "named"), [(1e30, 1e4, "gamma"), (5000, 1e-9, "sigma")])
def test_settings_that_rounding_would_spoil_are_refused(gamma, sigma, named):
    X = np.random.default_rng(0).integers(50, size=(200, 4))
    with pytest.raises(ModelError, match=named):
        fit_dual(X, np.sign(X[:, 0] - 24.5), gamma=gamma, sigma=sigma)
