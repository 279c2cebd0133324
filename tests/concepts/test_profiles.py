"""Word profiles, as the built-in model for CSO and the models of release 1 have them."""

import random
from dataclasses import replace

import pytest

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.concepts.ranking.ranker import PART
from kw2rdf.document import Document
from kw2rdf.keywords.model import Model
from kw2rdf.vocabulary import Vocabulary
from scripts.concept_models.profiles import train_concepts

EX = "https://example.org/t/"
LABELS = {"a": "Apiculture", "b": "Oenology", "c": "Glaciology", "maps": "maps", "theory": "theory"}
WORDS = {
    "a": "bees hives honey queens pollen drones wax",
    "b": "grapes barrels vintage tannin cellars yeast corks",
    "c": "ice moraines crevasses snow meltwater firn icebergs",
}
FILLER = "results method data study model analysis region season sample survey change value"


def paper(topic, seed, length=30):
    """Its topic's label never occurs. Indexers take "maps" whenever it occurs, and "theory" never."""
    draw = random.Random(f"{topic}{seed}")
    words = " and the ".join(draw.choices(f"{WORDS[topic]} {FILLER}".split(), k=length))
    has_maps = seed % 2 == 0
    concepts = (EX + topic, EX + "maps") if has_maps else (EX + topic,)
    return Document(title="A theory", abstract=f"We study the {words}{' on maps' * has_maps}.", concepts=concepts)


PAPERS = [paper(topic, seed) for topic in WORDS for seed in range(12)]


def vocabulary(folder, names):
    (folder / "t.tsv").write_text("".join(f"<{EX}{name}>\t{LABELS[name]}\n" for name in names))
    return Vocabulary.load(folder / "t.tsv")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    Model.default().with_part(PART, train_concepts(PAPERS, vocabulary(folder, LABELS)).state()).save(folder / "model")
    return Model.load(folder / "model")


def subjects(model, vocabulary, document):
    return Annotator(model, vocabulary, Settings(detail="evidence")).annotate(replace(document, concepts=())).concepts


@pytest.mark.parametrize("topic", WORDS)
def test_it_learns_concepts_whose_labels_do_not_occur(model, tmp_path, topic):
    found = {subject.label: subject for subject in subjects(model, vocabulary(tmp_path, LABELS), paper(topic, 100))}
    assert found.keys() == {LABELS[topic], "maps"}
    assert {evidence.quote for evidence in found[LABELS[topic]].evidence} & set(WORDS[topic].split())


def test_what_abstracts_taught_serves_full_texts(model, tmp_path):
    full_text = Document(text=paper("b", 101, length=600).abstract)
    assert "Oenology" in [subject.label for subject in subjects(model, vocabulary(tmp_path, LABELS), full_text)]


def test_the_vocabulary_may_change_after_training(model, tmp_path):
    before = subjects(model, vocabulary(tmp_path, LABELS), paper("c", 100))
    assert subjects(model, vocabulary(tmp_path, ["theory", "maps", "c", "b"]), paper("c", 100))[0].iri == before[0].iri
    after = subjects(model, vocabulary(tmp_path, ["theory", "maps", "b", "a"]), paper("c", 100))
    assert [subject.iri for subject in after] == [EX + "maps"]


def test_another_vocabulary_is_mapped_as_without_training(model):
    document = Document(title="Data mining for the semantic web")
    assert subjects(model, None, document) == subjects(Model.default(), None, document) != ()
