import json
from dataclasses import replace

import pytest

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.evaluation import score_keywords
from kw2rdf.evaluation.runs import cross_validate, evaluate
from kw2rdf.keywords.model import Model
from kw2rdf.readers.records.document_json import to_json
from kw2rdf.support.archive import State
from kw2rdf.training import train
from tests.helpers import invoke
from tests.keywords.invented import TOPICS, papers


def save(path, documents):
    path.write_text("".join(json.dumps(to_json(document, "urn:test:")) + "\n" for document in documents))
    return path


def run(*arguments, status=0):
    return invoke("evaluate", *arguments, status=status)


def report(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save(tmp_path_factory.mktemp("corpus") / "papers.jsonl", papers(20, start=500))


@pytest.fixture(scope="module")
def wu(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "_wu$1$.kw2rdf"
    train(papers(30), method="wu").save(path)
    return path


class Cheat:
    name, threshold = "cheat", 0.5

    def select(self, batch, **_):
        return [[Keyword(text, 1) for text in document.keywords] for document in batch.documents]

    def state(self):
        return State()


def test_the_own_keywords_are_hidden():
    assert evaluate(papers(3), Model({"en": Cheat()})).keywords.figure("R@10").mean == 0


def test_an_inferred_keyword_must_pass_the_same_higher_bar_as_in_annotate():
    class Guess(Cheat):
        def select(self, batch, **_):
            return [[Keyword("graphs", 0.9), Keyword("yeast", 0.6, "inferred")] for _ in batch.documents]

    document = Document(title="On the mining of graphs", keywords=("graphs",))
    assert evaluate([document], Model({"en": Guess()})).keywords.figure("P@threshold").mean == 100


def test_figures_at_the_threshold_are_those_of_annotate(tmp_path):
    documents = [*papers(4), Document(title="A remark on a lemma", keywords=("lemma", "remark"))]
    corpus = save(tmp_path / "papers.jsonl", documents)
    output = invoke("annotate", corpus, "--no-author-keywords", "--vocab", "none", "--format", "jsonl").stdout
    given = [[Keyword(each["text"], 1) for each in json.loads(line)["keywords"]] for line in output.splitlines()]
    expected = score_keywords(documents, given, threshold=0).figure("F1@threshold").mean
    assert report(corpus)["models"][0]["keywords"]["figures"]["F1@threshold"]["mean"] == round(expected, 3)


def test_models_side_by_side_with_wus_rates_where_they_apply(corpus, wu):
    found = report(corpus, "--model", "default", "--model", wu)
    assert "own keywords hidden" in found["protocol"]
    first, second = (model["keywords"]["figures"] for model in found["models"])
    assert second.keys() - first.keys() == {"CR(+)", "CR(-)", "CR", "F1@5 gain", "F1@10 gain"}
    assert second["F1@5 gain"]["mean"] == pytest.approx(second["F1@5"]["mean"] - first["F1@5"]["mean"], abs=0.002)
    # Every paper has two keywords and four other candidates.
    assert second["CR"]["mean"] == pytest.approx((second["CR(+)"]["mean"] + 2 * second["CR(-)"]["mean"]) / 3, abs=0.002)
    assert second["CR(+)"]["mean"] == second["R@threshold"]["mean"] > 90


def test_the_table_and_the_plot(corpus, wu, tmp_path):
    result = run(corpus, "--model", wu, "--threshold", 1, "--plot", tmp_path / "curves.svg")
    assert "20 documents" in result.stdout and "Protocol:" in result.stdout
    assert "Selecting keywords" in result.stderr
    drawing = (tmp_path / "curves.svg").read_text()
    assert "Calibration" in drawing and wu.name in drawing


def test_cross_validation_tests_each_paper_once_and_never_on_a_copy():
    documents = papers(9) + [replace(document, id="copy") for document in papers(9)]
    seen = []

    def fit(training):
        seen.append([document.title for document in training])
        return Model({"en": Cheat()})

    assert cross_validate(documents, fit, 3).keywords.documents == 18
    assert [(len(titles), len(set(titles))) for titles in seen] == [(12, 6)] * 3
    assert len({title for titles in seen for title in titles}) == 9


def test_methods_by_cross_validation(corpus):
    found = report(corpus, "--folds", 2, "--method", "kea", "--method", "chains")
    assert found["protocol"].startswith("2-fold")
    assert [(model["model"], model["keywords"]["documents"]) for model in found["models"]] == [
        ("kea", 20),
        ("chains", 20),
    ]
    assert found["models"][0]["keywords"]["figures"]["R@5"]["mean"] > 90


def test_concepts_of_a_vocabulary(tmp_path):
    def iri(topic):
        return f"https://example.org/{topic.replace(' ', '-')}"

    statements = (f'<{iri(topic)}> a skos:Concept ; skos:prefLabel "{topic}"@en .\n' for topic in TOPICS)
    (tmp_path / "topics.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n" + "".join(statements)
    )
    indexed = [replace(paper, keywords=(), concepts=tuple(map(iri, paper.keywords))) for paper in papers(5)]
    corpus = save(tmp_path / "indexed.jsonl", indexed)
    [model] = report(corpus, "--vocab", tmp_path / "topics.ttl")["models"]
    assert "keywords" not in model
    assert model["concepts"]["figures"]["R@5"]["mean"] == 100
    assert "--vocab" in run(corpus, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--folds", 21], 2, "cannot make 21 folds"),
        (["--folds", 2, "--model", "default"], 2, "--method in place of --model"),
        (["--method", "wu"], 2, "go with --folds"),
        (["--folds", 2, "--option", "sigma"], 2, "NAME=VALUE"),
        (["--plot", "curves.docx"], 2, "must end in"),
        (["--model", "missing"], 1, "cannot open the model"),
    ],
)
def test_wrong_usage(corpus, arguments, status, message):
    assert message in run(corpus, *arguments, status=status).stderr


def test_a_bad_input_is_named_and_the_rest_is_scored(corpus, wu):
    result = run(corpus, "missing.pdf", "--model", wu, status=1)
    assert "missing.pdf" in result.stderr and "F1@5" in result.stdout


def test_documents_without_keywords(tmp_path):
    corpus = save(tmp_path / "bare.jsonl", [replace(paper, keywords=()) for paper in papers(2)])
    assert "no document has keywords" in run(corpus, status=1).stderr
