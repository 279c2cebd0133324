import pytest

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES


@pytest.fixture(scope="session")
def annotator():
    return Annotator(vocabulary=Vocabulary.load(EXAMPLES / "thesaurus.ttl"), settings=Settings(top=10))
