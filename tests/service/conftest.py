from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from kw2rdf.service.app import create_app
from kw2rdf.stores import open_store
from tests.review.library import annotations, annotator


@contextmanager
def serving(folder):
    with open_store(folder) as store:
        store.replace(annotations())
        with TestClient(create_app(annotator(), store), "http://localhost") as client:
            yield client


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """For tests that change nothing."""
    with serving(tmp_path_factory.mktemp("store")) as client:
        yield client


@pytest.fixture
def own_client(tmp_path):
    with serving(tmp_path / "store") as client:
        yield client
