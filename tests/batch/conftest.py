import pytest

from kw2rdf.annotator import Annotator
from kw2rdf.stores import open_store
from kw2rdf.vocabulary import Vocabulary
from tests.batch.helpers import record, write
from tests.helpers import EXAMPLES


@pytest.fixture(scope="session")
def annotator():
    return Annotator(vocabulary=Vocabulary.load(EXAMPLES / "thesaurus.ttl"))


@pytest.fixture
def dump(tmp_path):
    return write(tmp_path / "dump.jsonl", map(record, range(140)))


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as store:
        yield store
