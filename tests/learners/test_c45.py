from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.naive_bayes import CategoricalNB

from kw2rdf.learners.bayes import NaiveBayes, discretise
from kw2rdf.learners.c45 import DecisionTree, Leaf, Split, best_test, expected_errors, grow, prune, soften
from kw2rdf.learners.entropy import Cuts, entropy
from kw2rdf.learners.tuning import choose_gamma_and_sigma

# Quinlan's fourteen days of golf.
TEMPERATURE = np.array([64, 65, 68, 69, 70, 71, 72, 72, 75, 75, 80, 81, 83, 85])
PLAY = np.array([1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 0], dtype=bool)


def cases(*groups):
    """Rows and labels from (row, positives, negatives)."""
    X = np.array([row for row, yes, no in groups for _ in range(yes + no)], dtype=float)
    return X, np.array([index < yes for _, yes, no in groups for index in range(yes + no)])


def hard(feature, threshold, low, high):
    return Split(feature, threshold, low, high, threshold, threshold)


def test_information_of_the_golf_days():
    assert entropy(9, 14) == pytest.approx(0.940, abs=5e-4)
    cuts = Cuts.of(TEMPERATURE, PLAY)
    assert len(cuts.midpoints) == 11
    assert entropy(9, 14) - cuts.gains[cuts.midpoints == 71.5] == pytest.approx(0.939, abs=5e-4)


def test_a_cut_must_pay_for_the_bits_that_name_it():
    assert grow(TEMPERATURE[:, None], PLAY) == Leaf(14, 9)


def test_the_sunny_days_divide_by_humidity():
    # Temperature and humidity. Humidity has two cuts with two days on either side, and one is perfect.
    X = np.array([[75, 70], [80, 90], [85, 85], [72, 95], [69, 70]])
    play = np.array([True, False, False, False, True])
    test = best_test(X, play)
    assert (test.feature, test.midpoint) == (1, 77.5)
    assert test.gain == pytest.approx(0.971 - log2(2) / 5, abs=1e-3)
    assert test.gain_ratio == pytest.approx(0.771 / 0.971, abs=1e-3)
    assert grow(X, play) == hard(1, 70, Leaf(2, 2), Leaf(3, 0))


def test_gain_ratio_decides_among_tests_of_at_least_average_gain():
    # Of 50 positives and 50 negatives, feature 0 splits off 40 + 10: gain 0.278, ratio 0.278.
    # Feature 1 splits off 20 + 0: gain 0.236, ratio 0.328. Feature 2 splits off 30 + 20: gain 0.029.
    index = np.arange(100)
    X = np.column_stack([(index < 40) | (index >= 90), index < 20, (index < 30) | (index >= 80)]).astype(float)
    chosen = best_test(X, index < 50)
    assert (chosen.feature, round(chosen.gain, 3), round(chosen.gain_ratio, 3)) == (1, 0.236, 0.328)
    assert best_test(X[:, :2], index < 50).feature == 0  # now feature 1 is below the average


@pytest.mark.parametrize(("errors", "size", "limit"), [(0, 6, 0.206), (0, 9, 0.143), (0, 1, 0.750), (1, 16, 0.157)])
def test_confidence_limits_of_quinlans_pruning_example(errors, size, limit):
    assert expected_errors(Leaf(size, errors)) / size == pytest.approx(limit, abs=5e-4)


def test_quinlans_subtree_is_pruned_to_a_leaf():
    # Leaves of 6, 1 and 9 cases expect 3.273 errors; one leaf with 1 error in 16 expects 2.512.
    X, y = cases(([0], 6, 0), ([1], 0, 1), ([2], 9, 0))
    tree = hard(0, 0, Leaf(6, 6), hard(0, 1, Leaf(1, 0), Leaf(9, 9)))
    assert prune(tree, X, y) == (Leaf(16, 15), pytest.approx(2.512, abs=0.01))


def test_pruning_raises_a_branch_that_serves_all_cases():
    X, y = cases(([0, 0], 10, 0), ([0, 1], 0, 10), ([1, 0], 2, 0), ([1, 1], 0, 2))
    tree = hard(0, 0, hard(1, 0, Leaf(10, 10), Leaf(10, 0)), hard(1, 0, Leaf(2, 2), Leaf(2, 0)))
    assert prune(tree, X, y)[0] == hard(1, 0, Leaf(12, 12), Leaf(12, 0))


def test_soft_thresholds_blend_the_branches():
    # 4 errors in 20 have a deviation of 1.8, which moving the threshold past two right cases exceeds.
    X = np.arange(1.0, 21)[:, None]
    y = (X[:, 0] > 10) ^ np.isin(X[:, 0], [1, 2, 19, 20])
    tree = soften(hard(0, 10, Leaf(10, 2), Leaf(10, 8)), X, y)
    assert (tree.soft_from, tree.soft_to) == (9, 12)
    assert_allclose(tree.predict(np.array([[0], [9], [10], [11], [12], [99]])), [0.25, 0.25, 0.5, 0.625, 0.75, 0.75])


@pytest.mark.parametrize("learner", [DecisionTree, NaiveBayes])
def test_a_noisy_rule_is_learnt_and_survives_saving(learner):
    random = np.random.default_rng(0)
    X = random.random((4000, 3))
    rule = (X[:, 0] > 0.6) & (X[:, 1] < 0.5)
    fitted = learner.fit(X[:3000], (rule ^ (random.random(4000) < 0.05))[:3000])
    assert np.mean((fitted.predict(X[3000:]) > 0.5) == rule[3000:]) > 0.97
    assert_array_equal(learner.from_state(fitted.state()).predict(X), fitted.predict(X))


@pytest.mark.parametrize("learner", [DecisionTree, NaiveBayes])
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2), st.booleans()), min_size=1, max_size=60))
def test_any_rows_give_probabilities(learner, rows):
    table = np.array(rows, dtype=float)
    scores = learner.fit(table[:, :2], table[:, 2] > 0).predict(np.r_[table[:, :2], [[-9, 9], [2.5, 0.5]]])
    assert np.all((scores > 0) & (scores < 1))


def test_discretising_keeps_real_boundaries_only():
    values = np.arange(90.0)
    assert discretise(values, (values >= 30) & (values < 60)) == [29.5, 59.5]
    assert discretise(TEMPERATURE, PLAY) == []


def test_bayes_agrees_with_scikit_learn_on_its_intervals():
    random = np.random.default_rng(1)
    X = random.random((2000, 2))
    y = random.random(2000) < X[:, 0] * X[:, 1]
    ours = NaiveBayes.fit(X, y)
    intervals = np.column_stack([np.searchsorted(edges, values) for edges, values in zip(ours.edges, X.T, strict=True)])
    assert_allclose(ours.predict(X), CategoricalNB().fit(intervals, y).predict_proba(intervals)[:, 1], atol=1e-3)


def test_cross_validation_rejects_a_kernel_that_only_memorises():
    X = np.random.default_rng(0).uniform(-3, 3, (100, 2))
    y = np.sign(X[:, 0] * X[:, 1])
    # Each row has a copy in its group, which would make memorising perfect if groups were divided.
    groups = np.arange(100).repeat(2)
    _, sigma = choose_gamma_and_sigma(X[groups], y[groups], np.ones(200), groups)
    assert sigma > 0.01
