import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kw2rdf.annotation import Concept, Keyword, Subject
from kw2rdf.document import Document
from kw2rdf.evaluation import Scores, score_concepts, score_keywords
from kw2rdf.evaluation.plot import calibration
from kw2rdf.evaluation.scores import Result
from tests.helpers import SHARED, needs_shared


def ranked(*texts):
    return [Keyword(text, 0.9 - index / 10) for index, text in enumerate(texts)]


def means(scores, *names):
    return [round(scores.figure(name).mean, 1) for name in names]


def test_two_right_of_four():
    document = Document(title="Graphs and trees", keywords=("graph", "tree", "forest", "path"))
    scores = score_keywords([document], [ranked("Graphs", "trees")], threshold=0.85)
    assert means(scores, "P@5", "R@5", "F1@5", "F1@10") == [40, 50, 44.4, 28.6]
    assert means(scores, "P@threshold", "R@threshold", "F1@threshold") == [100, 25, 40]
    assert means(scores, "present R@5", "present F1@5") == [100, 57.1]


def test_variants_count_once_and_documents_without_gold_not_at_all():
    documents = [Document(title="x", keywords=("Ontology", "ontologies")), Document(title="y", keywords=("?",))]
    scores = score_keywords(documents, [ranked("ontology", "Ontologies"), ranked("y")], threshold=0)
    assert (scores.documents, means(scores, "P@5", "F1@threshold")) == (1, [20, 100])
    assert "present F1@5" not in scores.figures


def test_another_language_has_its_own_stems():
    scores = score_keywords([Document(keywords=("Bibliothek",))], [ranked("Bibliotheken")], 0, "de")
    assert means(scores, "R@5") == [100]


def test_concepts_match_by_iri():
    subjects = [Subject(Concept("urn:a", "same"), 0.9), Subject(Concept("urn:x", "same"), 0.2)]
    scores = score_concepts([Document(concepts=("urn:a", "urn:b"))], [subjects], threshold=0.5)
    assert means(scores, "F1@5", "F1@threshold") == [28.6, 66.7]


def scores_of(values):
    return Scores(Result({"x": (value, 1)}, (), 1) for value in values)


def test_the_interval_agrees_with_the_normal_approximation_and_pairing_narrows_it():
    values = np.random.default_rng(0).random(400)
    estimate = scores_of(values).figure("x")
    mean, margin = 100 * values.mean(), 196 * values.std() / 20
    assert_allclose([estimate.low, estimate.mean, estimate.high], [mean - margin, mean, mean + margin], atol=0.3)
    assert str(scores_of(values + 0.01).gain_over(scores_of(values), "x")) == "1.0 (1.0 to 1.0)"


def test_curves():
    answers = ((0.9, True), (0.5, False), (0.5, True), (0.1, False))
    scores = Scores([Result({}, answers, 4)])
    assert_allclose(scores.curve(), [[0.9, 0.5, 0.1], [0.25, 0.5, 0.5], [1, 2 / 3, 0.5]])
    assert_allclose(calibration(scores), [[0.1, 0.5, 0.9], [0, 0.5, 1]])


WORDS = st.sampled_from(["dying", "die", "Skies", "sky", "C++", "analogy", "analog", "as", "a", "naïve", "3-way"])
PHRASES = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)


@needs_shared
@given(st.lists(st.tuples(PHRASES, st.lists(PHRASES, min_size=1), st.lists(PHRASES, max_size=10)), min_size=1))
def test_agrees_with_the_independent_scorer(cases):
    theirs = runpy.run_path(SHARED / "tools/score.py")["score"](
        [{"id": n, "title": title, "keywords": gold} for n, (title, gold, _) in enumerate(cases)],
        {n: {"keywords": given} for n, (*_, given) in enumerate(cases)},
    )
    documents = [Document(title=title, keywords=tuple(gold)) for title, gold, _ in cases]
    ours = score_keywords(documents, [ranked(*given) for *_, given in cases], threshold=0)
    assert {name: ours.figure(name).mean for name in theirs} == pytest.approx(theirs, abs=0.051)


def test_ndcg_discounts_by_place():
    subjects = [Subject(Concept(iri, ""), 0.5) for iri in ("urn:x", "urn:a", "urn:y", "urn:b")]
    scores = score_concepts([Document(concepts=("urn:a", "urn:b", "urn:c"))], [subjects], threshold=0)
    assert means(scores, "nDCG@5") == [49.8]  # (1/log 3 + 1/log 5) / (1 + 1/log 3 + 1/2)


def test_the_publishable_share_is_at_the_lowest_threshold_that_keeps_the_precision():
    answers = [(0.9, True)] * 12 + [(0.7, True), (0.7, False)] * 4 + [(0.2, False)] * 9
    scores = Scores([Result({}, tuple(answers), 40)])
    assert (scores.publishable(0.9), scores.publishable(0.8)) == ((0.9, 30), (0.7, 40))
    assert scores.publishable(0.5) == (0.7, 40)
    assert Scores([Result({}, ((0.9, True),), 1)]).publishable(0.8) is None
