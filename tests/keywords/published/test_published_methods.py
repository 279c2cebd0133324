"""One contract for wu, chains and kea, and then what is particular to each."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kw2rdf.document import Document, Section
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.evaluation import score_keywords
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.published.kea import DocumentFrequencies, KeaCandidates
from kw2rdf.keywords.published.wu import WuDatabase
from kw2rdf.keywords.registry import method_class
from kw2rdf.language.batch import Batch
from kw2rdf.support.progress import silent
from tests.keywords.invented import papers

UNSEEN = papers(12, start=1000)
VARIANTS = [
    "wu",
    "wu balance=weights counts=log sigma=2",
    "wu tune=yes",
    "chains",
    "chains learner=bayes",
    "chains chain-score=no",
    "kea",
]
every_variant = pytest.mark.parametrize("variant", VARIANTS)
every_method = pytest.mark.parametrize("variant", ["wu", "chains", "kea"])


def train(variant, documents, **settings):
    name, *options = variant.split()
    options = dict(option.split("=") for option in options)
    return method_class(name).train(documents, TrainingSettings(options=options, **settings), silent)


@cache
def trained(variant):
    return train(variant, papers(100))


def select(method, documents, limit=10, threshold=0):
    return method.select(Batch(documents), limit=limit, threshold=threshold, evidence=True)


@every_variant
def test_it_learns_and_survives_saving(variant, tmp_path):
    method = trained(variant)
    assert score_keywords(UNSEEN, select(method, UNSEEN), method.threshold).figure("F1@threshold").mean > 85
    Model({"en": method}).save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model").method
    assert (select(loaded, UNSEEN), loaded.threshold) == (select(method, UNSEEN), method.threshold)


@every_method
def test_a_result_depends_on_neither_the_batch_nor_the_own_keywords(variant):
    alone = [select(trained(variant), [replace(document, keywords=())])[0] for document in UNSEEN]
    assert alone == select(trained(variant), UNSEEN)


@every_method
def test_limit_and_threshold_cut_one_ranking(variant):
    method = trained(variant)
    for whole, top, sure in zip(*(select(method, UNSEEN, *cut) for cut in [(10, 0), (3, 0), (10, 0.5)]), strict=True):
        assert [keyword.score for keyword in whole] == sorted((keyword.score for keyword in whole), reverse=True)
        assert top == whole[:3]
        assert sure == [keyword for keyword in whole if keyword.score >= 0.5]


@every_method
@settings(max_examples=25)
@given(st.lists(st.lists(st.text(max_size=5) | st.sampled_from(["graph partition", "the", "ﬁgure"])), max_size=3))
def test_any_text_gives_keywords_with_exact_evidence(variant, texts):
    documents = [Document(title=" ".join(pieces)) for pieces in texts]
    for document, keywords in zip(documents, select(trained(variant), documents), strict=True):
        for keyword in keywords:
            assert 0 <= keyword.score <= 1 and keyword.evidence
            assert all(document.title[each.start : each.end] == each.quote for each in keyword.evidence)


@every_method
def test_keywords_that_occur_in_no_text_are_a_plain_error(variant):
    with pytest.raises(ModelError, match="no keyword is among the candidates"):
        train(variant, [replace(document, keywords=("zebra",)) for document in papers(3)])


@pytest.mark.parametrize(
    ("variant", "settings", "message"),
    [
        ("wu sigma=0", {}, "positive number"),
        ("wu gamma=nan", {}, "positive number"),
        ("wu learner=bayes", {}, "no option 'learner'"),
        ("chains learner=cart", {}, "c45 or bayes"),
        ("chains", {"language": "de"}, "English"),
        ("kea depth=3", {}, "it has none"),
        ("kea", {"start_from": object()}, "from scratch"),
    ],
)
def test_wrong_settings_are_refused(variant, settings, message):
    with pytest.raises(UsageError, match=message):
        train(variant, papers(3), **settings)


def test_wu_refuses_a_kernel_matrix_past_its_limit():
    with pytest.raises(ModelError, match="`options` max-rows="):
        train("wu max-rows=3", papers(20))


def test_wu_counts_in_four_sections():
    document = Document(
        title="Heuristic search",
        abstract="Heuristic searches, and it is heuristic search.",
        sections=(
            Section("Introduction", "introduction", "Heuristic search. Heuristic. Search. Planning."),
            Section("Method", "body", "Heuristic-search and heuristic search."),
            Section("Outlook", "conclusion", "Planning."),
            Section("References", "references", "Planning by heuristic search."),
        ),
        keywords=("heuristic search",),
    )
    database = WuDatabase.of([document, Document(keywords=("Planning", "IT", "logic"))], "en")
    samples = database.samples([document], "en")
    rows = sorted(zip(samples.counts.tolist(), samples.labels.tolist(), strict=True))
    assert rows == [([0, 0, 1, 1], -1), ([1, 2, 3, 0], 1)]


def test_wu_balances_by_repetition_or_by_class_weights():
    samples = WuDatabase.of(papers(30), "en").samples(papers(30), "en")
    assert set(samples.weights("repeat")[samples.positive]) == {8}
    assert samples.weights("weights") @ samples.labels == pytest.approx(0)
    assert trained("wu").learner.options.items() >= {("gamma", "5000"), ("sigma", "0.01"), ("balance", "repeat")}


def test_wu_proposes_only_known_keywords():
    [keywords] = select(trained("wu"), [Document(title="Zebra stripes and graph partition")])
    assert [keyword.text for keyword in keywords] == ["graph partition"]


def test_kea_candidates_and_features():
    found = KeaCandidates(Batch([Document(abstract="Cuts of graphs, by Smith: graph cut")]))
    texts = [found.phrases.keyword(phrase, 1, False).text for phrase in found.kept]
    features = zip(7 * found.frequencies, 7 * found.first_positions, strict=True)
    assert dict(zip(texts, features, strict=True)) == {
        "cut": (2, 0),
        "Cuts of graphs": (1, 0),
        "graphs": (2, 2),
        "graph cut": (1, 5),
    }


def test_kea_leaves_a_training_document_out_of_its_own_frequencies():
    keys = np.array([5, 9], np.uint64)
    table = DocumentFrequencies.of(keys[[0, 0, 0, 1]], 7)
    assert_allclose(table.idf(keys), np.log2([8 / 4, 8 / 1]))
    assert_allclose(table.idf(keys, own_counted=True), np.log2([7 / 3, 7 / 1]))
