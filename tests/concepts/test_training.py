import random
from dataclasses import replace

import pytest

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.concepts.training import train_concepts
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.keywords.model import Model
from kw2rdf.vocabulary import Vocabulary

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
    train_concepts(PAPERS, vocabulary(folder, LABELS), Model.default()).save(folder / "model")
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


def test_the_order_of_the_documents_does_not_matter(model, tmp_path):
    assert train_concepts(PAPERS[::-1], vocabulary(tmp_path, LABELS), Model.default()).fingerprint == model.fingerprint


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (PAPERS[:3], "only 3 documents"),
        ([replace(document, concepts=("urn:x:other",)) for document in PAPERS], "none of the documents' concepts"),
        ([Document(title=f"word{number}", concepts=(EX + "a",)) for number in range(9)], "can be told from their text"),
    ],
)
def test_nothing_to_learn(tmp_path, documents, message):
    with pytest.raises(ModelError, match=message):
        train_concepts(documents, vocabulary(tmp_path, LABELS), Model.default())
