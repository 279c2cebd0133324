import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kw2rdf.errors import ModelError
from kw2rdf.keywords.registry import method_class, method_names
from tests.helpers import run


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which pip has built and installed the package in extension/."""
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    package = Path(__file__).parent / "extension"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", folder, package], check=True)
    return folder


def test_an_installed_method_and_reader_serve_the_commands(site, tmp_path):
    installed = {"env": os.environ | {"PYTHONPATH": str(site)}}
    cards, model = tmp_path / "drawer.cards", tmp_path / "model"
    cards.write_text("a|The use of thesauri in the library|thesauri\nb|On the cataloguing of maps|cataloguing\n")
    run("train", cards, "--method", "longest", "-o", model, **installed)
    annotate = ["annotate", cards, "--model", model, "--no-author-keywords", "--vocab", "none", "--format", "jsonl"]
    results = map(json.loads, run(*annotate, **installed).stdout.splitlines())
    assert [[keyword["text"] for keyword in result["keywords"]] for result in results] == [
        ["thesauri"],
        ["cataloguing"],
    ]
    assert "install the package" in run(*annotate, status=1).stderr


def test_the_registry_lists_and_explains(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    assert method_names() == ["cascade", "wu", "chains", "kea", "broken", "longest"]
    with pytest.raises(ModelError, match="'broken' cannot be loaded"):
        method_class("broken")
    with pytest.raises(ModelError, match="no method 'yake'; choose one of cascade, wu"):
        method_class("yake")
