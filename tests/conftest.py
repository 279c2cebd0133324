import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["tests.servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["KW2RDF_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["KW2RDF_COMPANIONS"] = str(tmp_path_factory.mktemp("companions"))


@pytest.fixture(scope="session")
def grobid_url():
    """A real GROBID server's address, if the environment names one."""
    return _GROBID_URL or pytest.skip("GROBID_URL is not set")


# Taken out of the environment, or every test that reads a PDF would call that server.
_GROBID_URL = os.environ.pop("GROBID_URL", None)
