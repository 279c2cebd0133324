import shutil

import pytest


@pytest.fixture
def store(annotated, tmp_path):
    """A copy of the module's `annotated` store, which a test may change."""
    return shutil.copytree(annotated, tmp_path / "store")
