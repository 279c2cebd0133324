"""With the real multilingual encoder, which is downloaded once."""

import pickle

import pytest

from kw2rdf import Annotator, Document, Model, Settings, Vocabulary, read, train
from kw2rdf.errors import MissingExtraError, ServiceError
from kw2rdf.vocabulary.semantic import MULTILINGUAL_ENCODER
from tests.helpers import EXAMPLES

THESAURUS = EXAMPLES / "catalogue" / "thesaurus.ttl"
# In languages that neither the catalogue nor the thesaurus has.
NEW = {
    "Beekeeping": Document(title="Пчёлы, ульи и мёд", language="ru"),
    "Flood control": Document(title="Las inundaciones del río y cómo contenerlas", language="es"),
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    try:
        MULTILINGUAL_ENCODER.load()
    except (MissingExtraError, ServiceError) as error:
        pytest.skip(str(error))
    path = tmp_path_factory.mktemp("semantic") / "model"
    with pytest.MonkeyPatch.context() as patch:  # so that it learns an embedding too
        patch.setattr("kw2rdf.concepts.catalogue.training._MOST_EXAMPLES", 30)
        patch.setattr("kw2rdf.concepts.catalogue.training._FEWEST_EMBEDDED", 10)
        records = read(path=EXAMPLES / "catalogue" / "indexed.mrk")
        train(records, vocabulary=Vocabulary.load(THESAURUS, semantic=True)).save(path)
    return Model.load(path)


def test_a_model_uses_meanings_without_being_told_and_names_its_reasons(model):
    annotator = pickle.loads(pickle.dumps(Annotator(model, settings=Settings(top=1, detail="evidence"))))
    found = annotator.annotate_batch(list(NEW.values()))
    assert [annotation.concepts[0].label for annotation in found] == list(NEW)
    assert all(annotation.concepts[0].similar for annotation in found)
    assert found == [annotator.annotate(document) for document in NEW.values()]


def test_meanings_follow_a_newer_release(model, tmp_path):
    added = '<http://example.org/a> a skos:Concept ; skos:prefLabel "Volcanoes"@en .'
    (tmp_path / "release.ttl").write_text(THESAURUS.read_text(encoding="utf-8") + added, encoding="utf-8")
    annotator = Annotator(model, Vocabulary.load(tmp_path / "release.ttl"), Settings(top=9))
    assert [found.concepts[0].label for found in annotator.annotate_all(NEW.values())] == list(NEW)
    found = annotator.annotate(Document(title="Извержения вулканов", language="ru"))
    assert "Volcanoes" in [subject.label for subject in found.concepts]
