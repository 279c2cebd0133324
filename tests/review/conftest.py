import pytest

from kw2rdf.review.desk import Desk
from kw2rdf.stores import open_store
from tests.review.library import annotations, annotator


@pytest.fixture
def desk(tmp_path):
    with open_store(tmp_path / "store") as store:
        store.replace(annotations())
        yield Desk(store, annotator())
