import json
import zipfile
from dataclasses import replace

import pytest

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.readers.records.document_json import to_json
from kw2rdf.training import hold_back, train
from tests.helpers import invoke
from tests.keywords.invented import papers


@pytest.fixture(scope="module")
def model():
    return train(papers(40))


def best(model, documents, limit=2):
    found = model.method.select(Batch(documents, model.language), limit=limit, threshold=0, evidence=False)
    return [{keyword.text for keyword in own} for own in found]


def write(path, documents):
    path.write_text("".join(json.dumps(to_json(document, "urn:test:")) + "\n" for document in documents))
    return path


def test_a_model_finds_the_keywords_of_new_papers(model):
    new = papers(10, start=100)
    assert best(model, new) == [set(paper.keywords) for paper in new]


def test_the_order_of_documents_and_their_copies_do_not_matter(model):
    assert train(papers(40)[::-1] + papers(5)).fingerprint == model.fingerprint


def test_a_saved_model_is_the_same_model(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model")
    assert replace(loaded).fingerprint == loaded.fingerprint == model.fingerprint
    assert best(loaded, papers(5), 10) == best(model, papers(5), 10)
    assert all(name.endswith((".json", ".npy")) for name in zipfile.ZipFile(tmp_path / "model").namelist())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "damaged"),
        ({"kind": "model", "format": 99}, "format 99"),
        ({"kind": "model", "format": 1, "parts": {}}, "incomplete"),
    ],
)
def test_a_bad_model_file_is_refused_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "model"
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif content:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("header.json", json.dumps(content))
    with pytest.raises(ModelError, match=cause):
        Model.load(path)


def test_adapting_learns_a_house_term_and_keeps_what_was_known():
    library = [replace(paper, keywords=(*paper.keywords, "municipal studies")) for paper in papers(40)]
    adapted = train(library, start_from=Model.default())
    assert "municipal studies" in best(adapted, papers(1, start=100), 3)[0]
    assert "collaborative filtering" in best(adapted, [Document(title="Fast Collaborative Filtering")], 3)[0]
    with pytest.raises(ModelError, match="has not seen"):
        train(library, start_from=adapted)


def test_another_language():
    topics = ["neuronale Netze", "digitale Bibliotheken", "formale Sprachen", "verteilte Systeme", "offene Daten"]

    def paper(number):
        topic = topics[number % len(topics)]
        abstract = f"Wir untersuchen {topic} in der Praxis. Das Ergebnis ist, dass {topic} sich lohnen. " * 3
        return Document(title=f"Über {topic}, Teil {number}", abstract=abstract, keywords=(topic,))

    model = train(map(paper, range(30)), language="de-AT")
    assert model.language == "de"
    assert best(model, [paper(100), paper(101)], 1) == [{topics[0]}, {topics[1]}]
    with pytest.raises(UsageError, match="no stemmer"):
        train([paper(0)], language="tlh")


def test_held_back_papers_have_no_copy_among_the_others():
    learnt, held = hold_back(papers(50) + papers(50))
    assert (len(learnt), len(held)) == (90, 10)
    assert not {paper.id for paper in learnt} & {paper.id for paper in held}


def test_the_command_says_what_it_learnt_and_how_well(tmp_path):
    source = write(tmp_path / "papers.jsonl", [*papers(40), Document(title="No keywords here")])
    report = invoke("train", source, "-o", tmp_path / "model", "--from-scratch").stderr
    assert "80 keywords of 40 documents" in report
    assert "Passed over 1 " in report
    assert "4 held-back documents: F1@5 57.1" in report
    assert best(Model.load(tmp_path / "model"), papers(1)) == [set(papers(1)[0].keywords)]


@pytest.mark.parametrize(
    ("documents", "reason"),
    [
        ([], "no "),
        ([replace(paper, keywords=()) for paper in papers(5)], "none of the 5 documents has keywords"),
        ([replace(paper, keywords=("basket weaving",)) for paper in papers(5)], "no keyword occurs in the text"),
        (papers(2), "at least 3"),
    ],
)
def test_a_failed_training_gives_a_reason_and_keeps_the_old_model(tmp_path, documents, reason):
    (tmp_path / "papers").mkdir()
    if documents:
        write(tmp_path / "papers" / "all.jsonl", documents)
    (tmp_path / "model").write_text("old")
    assert reason in invoke("train", tmp_path / "papers", "-o", tmp_path / "model", status=1).stderr
    assert (tmp_path / "model").read_text() == "old"


def test_the_model_does_not_replace_an_input(tmp_path):
    source = write(tmp_path / "papers.jsonl", papers(5))
    assert "is an input" in invoke("train", source, "-o", source, status=2).stderr
