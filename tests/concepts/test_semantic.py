"""With the real model, which is downloaded once."""

import pickle

import pytest

from kw2rdf.annotator import Annotator
from kw2rdf.concepts import ConceptMapper
from kw2rdf.concepts.ranking.ranker import PART
from kw2rdf.document import Document
from kw2rdf.errors import MissingExtraError, ServiceError, UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.semantic import ENGLISH_ENCODER
from scripts.concept_models.profiles import train_concepts
from tests.helpers import EXAMPLES

THESAURUS = EXAMPLES / "thesaurus.ttl"
PAPER = Document(title="Keeping old file formats readable in long-term archives")


@pytest.fixture(scope="module")
def vocabulary():
    try:
        ENGLISH_ENCODER.load()
    except (MissingExtraError, ServiceError) as error:
        pytest.skip(str(error))
    return Vocabulary.load(THESAURUS, semantic=True)


def test_it_finds_a_concept_that_shares_no_word_with_the_text(vocabulary):
    def subjects(vocabulary, *documents):
        mapper = pickle.loads(pickle.dumps(ConceptMapper(vocabulary, Model.default())))
        return mapper.map(Batch(documents), [[]] * len(documents), top=3, threshold=None, evidence=True)[-1][1]

    found = {subject.label: subject for subject in subjects(vocabulary, PAPER)}
    assert [evidence.quote for evidence in found["Digital preservation"].evidence] == [PAPER.title]
    assert subjects(vocabulary, Document(title="Maps"), PAPER) == list(found.values())
    plain = Vocabulary.load(THESAURUS)
    assert subjects(plain, PAPER) == [] and plain.fingerprint != vocabulary.fingerprint


def test_a_model_that_learnt_with_it_needs_it(vocabulary):
    iri = vocabulary.find("metadata")[0].iri
    papers = [Document(title=f"Metadata in archive number {number}", concepts=(iri,)) for number in range(6)]
    model = Model.default().with_part(PART, train_concepts(papers, vocabulary).state())
    assert Annotator(model, vocabulary).annotate(Document(title="Metadata in archives")).concepts[0].iri == iri
    with pytest.raises(UsageError, match="with `semantic`"):
        Annotator(model, Vocabulary.load(THESAURUS))


def test_a_text_in_another_language_goes_by_its_words(vocabulary):
    def subjects(vocabulary):
        batch = Batch([Document(title="Abfragen mit SPARQL")], "de")
        return ConceptMapper(vocabulary, Model.default()).map(batch, [[]], top=3, threshold=None, evidence=False)[0][1]

    assert subjects(vocabulary) == subjects(Vocabulary.load(THESAURUS)) != []
