import csv
import io
import json
import logging
import pickle
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kw2rdf import Annotator, Document, Model, Settings, Vocabulary, train
from kw2rdf.concepts.catalogue import catalogues_of
from kw2rdf.concepts.catalogue.checking import check_catalogue
from kw2rdf.concepts.text import BatchText
from kw2rdf.errors import ModelError
from kw2rdf.evaluation.runs import evaluate
from kw2rdf.language.batch import Batch
from kw2rdf.training import train_and_score
from tests.helpers import invoke

EXAMPLE = Path(__file__).parents[3] / "examples" / "catalogue"
CLASS = "https://example.org/class/"
LABELS = {str(number): f"Class {number}" for number in range(8)}


def words_of(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choice("bdgklmnprt") + chance.choice("aiou") for _ in range(4)) for _ in range(count)]


def record(number, topic=None):
    """A record whose class can be told only from invented words that no label has."""
    chance, topic = random.Random(number), number % len(LABELS) if topic is None else topic
    own, common = chance.sample(words_of(topic, 12), 5), chance.sample(words_of("common", 60), 6)
    abstract = f"This is the {' and the '.join(own[2:] + common)}."
    return Document(
        id=str(number), title=f"The {own[0]} of the {own[1]}", abstract=abstract, concepts=(f"{CLASS}{topic}",)
    )


def scheme(path, labels, more=""):
    prefixes = f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix c: <{CLASS}> .\n"
    concepts = "".join(f'c:{name} a skos:Concept ; skos:prefLabel "{label}"@fr .\n' for name, label in labels.items())
    path.write_text(prefixes + concepts + more)
    return Vocabulary.load(path)


CATALOGUE = [record(number) for number in range(96)]
NEW = [record(number) for number in range(1000, 1016)]


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    return scheme(tmp_path_factory.mktemp("scheme") / "classes.ttl", LABELS)


@pytest.fixture(scope="module")
def model(vocabulary):
    return train(iter(CATALOGUE), vocabulary=vocabulary)


def given(annotator, documents):
    return [tuple(subject.iri for subject in found.concepts) for found in annotator.annotate_all(documents)]


def test_a_saved_model_classifies_without_being_given_its_vocabulary(model, tmp_path):
    model.save(tmp_path / "model")
    annotator = pickle.loads(pickle.dumps(Annotator(Model.load(tmp_path / "model"))))
    assert given(annotator, NEW) == [document.concepts for document in NEW]
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert not any(words_of(0, 1)[0].encode() in archive.read(name) for name in archive.namelist())


def test_the_order_of_the_catalogue_and_the_batch_do_not_matter(model, vocabulary):
    assert train(CATALOGUE[::-1], vocabulary=vocabulary).fingerprint == model.fingerprint
    annotator = Annotator(model, settings=Settings(top=8, detail="evidence"))
    documents = [*NEW, Document(title="?"), Document(keywords=("x",)), Document(text=NEW[0].abstract * 300)]
    assert annotator.annotate_batch(documents) == [annotator.annotate(document) for document in documents]


def test_a_concept_names_the_most_similar_records_that_have_it(model):
    subject = Annotator(model, settings=Settings(detail="evidence")).annotate(replace(CATALOGUE[3], id="")).concepts[0]
    assert [int(one.id) % len(LABELS) for one in subject.similar] == [3, 3, 3]
    assert subject.similar[0].id == "3"
    assert subject.similar[0].similarity > 0.9 > subject.similar[1].similarity
    assert {mention.quote for mention in subject.evidence} & set(words_of(3, 12))


def test_held_back_scores_are_those_of_chance_where_the_text_says_nothing(vocabulary):
    """Any trace of a record's own concepts in its features would show here."""
    chance = random.Random(0)
    shuffled = [replace(record(number), concepts=(f"{CLASS}{chance.randrange(8)}",)) for number in range(240)]
    scores = train_and_score(shuffled, vocabulary=vocabulary).scores.concepts
    assert scores.figure("nDCG@5").mean < 45  # a random order gives 37
    assert abs(np.mean(scores.answers()[0]) - 1 / 8) < 0.03


def test_a_newer_release_is_followed(model, tmp_path, caplog):
    labels = {name: label for name, label in LABELS.items() if name not in "01"} | {"a": "Class A", "b": "Zeppelins"}
    replaced = """c:0 a skos:Concept ; skos:prefLabel "Class 0"@fr ; <http://www.w3.org/2002/07/owl#deprecated> true ;
        <http://purl.org/dc/terms/isReplacedBy> c:a ."""
    with caplog.at_level(logging.WARNING):
        annotator = Annotator(model, scheme(tmp_path / "classes.ttl", labels, replaced), Settings(top=1))
    found = given(annotator, [*NEW[:3], Document(title="The history of the Zeppelins")])
    assert (found[0], found[2], found[3]) == ((f"{CLASS}a",), (f"{CLASS}2",), (f"{CLASS}b",))
    assert found[1] != (f"{CLASS}1",)
    assert f"successors: 1, such as {CLASS}0" in caplog.text
    assert f"no longer given: 1, such as {CLASS}1" in caplog.text
    assert "by their labels: 2" in caplog.text


def test_the_check_finds_a_wrong_heading_and_the_one_that_is_missing(vocabulary):
    catalogue = [*CATALOGUE, replace(record(500, topic=2), concepts=(f"{CLASS}5",))]
    doubts = check_catalogue(catalogue, train(catalogue, vocabulary=vocabulary))
    assert [(one.finding, one.id, one.concept.iri) for one in doubts] == [
        ("missing", "500", f"{CLASS}2"),
        ("wrong", "500", f"{CLASS}5"),
    ]
    with pytest.raises(ModelError, match="no catalogue"):
        check_catalogue(catalogue, Model.default())


def test_evaluation_knows_how_often_a_concept_was_seen(model, caplog):
    figures = evaluate([*NEW, replace(NEW[0], concepts=("urn:unknown",))], model).concepts.figures
    assert (figures["R@5, seen 5 to 19 times"].mean, figures["R@5, seen never"].mean) == (100, 0)
    assert "flatters" not in caplog.text
    evaluate(CATALOGUE[:2], model)
    assert "trained on 2 of these" in caplog.text


def test_a_few_keywords_do_not_stop_a_catalogue_and_a_few_records_are_refused(vocabulary, caplog):
    model = train([replace(CATALOGUE[0], keywords=("absent",)), *CATALOGUE[1:24]], vocabulary=vocabulary)
    assert "no keywords are learnt" in caplog.text
    assert given(Annotator(model, settings=Settings(top=1)), NEW[:1]) == [NEW[0].concepts]
    with pytest.raises(ModelError, match="only 4 documents"):
        train(CATALOGUE[:4], vocabulary=vocabulary)


def test_from_marc_headings_in_two_languages_to_new_subjects_and_a_sheet(tmp_path):
    indexed, path = EXAMPLE / "indexed.mrk", tmp_path / "model"
    report = invoke("train", indexed, "--vocab", EXAMPLE / "thesaurus.ttl", "-o", path).stderr
    assert "8 concepts of thesaurus from 48 documents" in report
    assert "nDCG@5, de (13)" in report
    lines = invoke("annotate", EXAMPLE / "new.mrk", "--model", path, "--format", "jsonl").stdout.splitlines()
    assert [{concept["label"] for concept in json.loads(line)["concepts"]} for line in lines] == [
        {"Beekeeping"},
        {"Flood control", "Public finance"},
        {"Bodenfruchtbarkeit"},
    ]
    rows = list(csv.DictReader(io.StringIO(invoke("check", indexed, "--model", path).stdout)))
    assert ("missing", "1048", "History") in [(row["finding"], row["id"], row["heading"]) for row in rows]
    assert "does not fit" in invoke("annotate", EXAMPLE / "new.mrk", "--model", path, "--vocab", "cso").stderr
    assert "is an input" in invoke("check", indexed, "--model", path, "-o", path, status=2).stderr
    assert (
        "48 documents have subject headings; to learn those, name their --vocab"
        in invoke("train", indexed, "-o", path, status=1).stderr
    )


def test_keywords_that_are_all_labels_are_the_indexing(vocabulary):
    def plain(documents):
        return [replace(one, concepts=(), keywords=(f"Class {one.concepts[0][-1]}",)) for one in documents]

    model = train(plain(CATALOGUE[:40]), vocabulary=vocabulary)
    assert not model.languages
    assert evaluate(plain(NEW), model).concepts.figure("nDCG@5").mean > 95


def test_a_large_catalogue_learns_word_vectors_that_survive_saving_and_a_new_release(vocabulary, monkeypatch, tmp_path):
    monkeypatch.setattr("kw2rdf.concepts.catalogue.training._MOST_EXAMPLES", 40)
    monkeypatch.setattr("kw2rdf.concepts.catalogue.training._FEWEST_EMBEDDED", 40)
    monkeypatch.setattr("kw2rdf.concepts.catalogue.training._HELD_BACK", 16)
    train(CATALOGUE, vocabulary=vocabulary).save(tmp_path / "model")
    release = scheme(tmp_path / "classes.ttl", {"00": "Aardvarks"} | LABELS)
    [catalogue] = catalogues_of(Model.load(tmp_path / "model"))
    moved = catalogue.for_thesaurus(release.thesauri[0])
    candidates = moved.candidates(BatchText(Batch(NEW), [[] for _ in NEW]))
    nearest = candidates.shortlist.concepts[candidates.features()["embedded_gap"] == 0]
    assert [(moved.thesaurus.iris[concept],) for concept in nearest] == [document.concepts for document in NEW]
    annotator = Annotator(Model.load(tmp_path / "model"), release, Settings(top=1))
    assert given(annotator, NEW) == [document.concepts for document in NEW]
    assert annotator.annotate_batch(NEW) == [annotator.annotate(document) for document in NEW]


@pytest.mark.parametrize(
    ("language", "joint", "topics"),
    [
        ("ja", "と", ["恒星 銀河 惑星 望遠鏡 軌道 彗星 星雲", "裁判所 契約 判事 訴訟 弁護士 法律 憲法"]),
        ("uk", " і ", ["зірка галактика планета телескоп орбіта", "суддя договір позов адвокат конституція"]),
    ],
)
def test_a_language_needs_no_stemmer_and_no_spaces(vocabulary, language, joint, topics):
    def titled(number):
        words = random.Random(number).sample(topics[number % 2].split(), 4)
        return Document(id=str(number), title=joint.join(words), language=language, concepts=(f"{CLASS}{number % 2}",))

    annotator, new = Annotator(train(map(titled, range(20)), vocabulary=vocabulary)), list(map(titled, range(50, 54)))
    assert given(annotator, new) == [document.concepts for document in new]


def test_stray_keywords_leave_the_built_in_keywords_alone(vocabulary, caplog):
    strays = [replace(one, keywords=(one.title.split()[1], "Paperback")) for one in CATALOGUE[:12]]
    assert not train_and_score([*strays, *CATALOGUE[12:24]], vocabulary=vocabulary).model.languages
    assert "only 12 documents have any" in caplog.text
