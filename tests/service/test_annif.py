"""Requests and answers are held to the OpenAPI file of the `annif` package, which is never imported."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import jsonschema
import pytest
import yaml
from fastapi.testclient import TestClient

from kw2rdf.annotator import Annotator
from kw2rdf.service.app import create_app
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES
from tests.review.library import DOCUMENT, SVM, UNRELATED, annotations

TEXT = DOCUMENT.abstract
PROJECT = "/projects/{project_id}"
JSON = {"content-type": "application/json"}
HALF_AN_EMOJI = rb'{"documents": [{"text": "Data mining \ud83d", "document_id": "\ud83d"}]}'
CASES = [
    ("get", "/", "", {}, 200),
    ("get", "/vocabs", "", {}, 200),
    ("get", "/projects", "", {}, 200),
    ("get", PROJECT, "cso", {}, 200),
    ("get", PROJECT, "nothing", {}, 404),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": TEXT, "language": "en", "metadata_other": "x"}}, 200),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": ""}}, 200),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": TEXT, "limit": 2**31 - 1}}, 200),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": " " * 1_100_000 + TEXT}}, 200),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": "x" * 5_000_001}}, 413),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"limit": 3}}, 400),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": TEXT, "threshold": "nan"}}, 400),
    ("post", f"{PROJECT}/suggest", "cso", {"data": {"text": TEXT, "language": "xx"}}, 400),
    ("post", f"{PROJECT}/suggest", "nothing", {"data": {"text": TEXT}}, 404),
    ("post", f"{PROJECT}/suggest-batch", "cso", {"json": {"documents": [{"text": TEXT}, {"text": ""}]}}, 200),
    ("post", f"{PROJECT}/suggest-batch", "cso", {"json": {"documents": []}}, 200),
    ("post", f"{PROJECT}/suggest-batch", "cso", {"json": {"documents": [{"text": "x"}] * 33}}, 400),
    ("post", f"{PROJECT}/suggest-batch", "cso", {"content": b"{"}, 400),
    ("post", f"{PROJECT}/suggest-batch", "cso", {"content": HALF_AN_EMOJI, "headers": JSON}, 200),
    ("post", f"{PROJECT}/learn", "cso", {"json": [{}]}, 204),
    ("post", f"{PROJECT}/learn", "cso", {"json": [{"text": TEXT, "subjects": [{"uri": "urn:unknown"}]}]}, 400),
    ("post", f"{PROJECT}/learn", "cso", {"json": [{"text": "x", "subjects": [{}]}]}, 400),
    ("post", f"{PROJECT}/learn", "cso", {"json": [], "headers": {"origin": "https://other.example"}}, 403),
    ("post", f"{PROJECT}/learn", "nothing", {"json": []}, 404),
]


@cache
def description():
    package = find_spec("annif") or pytest.skip("the annif package, which holds the OpenAPI file, is absent")
    return as_json_schema(yaml.safe_load((Path(package.origin).parent / "openapi" / "annif.yaml").read_text()))


def as_json_schema(node):
    if not isinstance(node, dict):
        return list(map(as_json_schema, node)) if isinstance(node, list) else node
    nullable = {"type": [node["type"], "null"]} if node.get("nullable") and "type" in node else {}
    return {key: as_json_schema(value) for key, value in node.items()} | nullable


@pytest.mark.parametrize(("method", "path", "project", "given", "status"), CASES)
def test_answers_fit_annifs_description(client, method, path, project, given, status):
    response = client.request(method, "/v1" + path.format(project_id=project), **given)
    assert response.status_code == status, response.text

    described = description()["paths"][path][method]["responses"][str(status)]
    described = description()["components"]["responses"].get(described.get("$ref", "").rpartition("/")[2], described)
    media_type = response.headers["content-type"].partition(";")[0]
    schema = described["content"][media_type].get("schema", {}) | {"components": description()["components"]}
    jsonschema.Draft4Validator(schema).validate(
        response.json() if response.content and "json" in media_type else response.text
    )


def suggest(client, **form):
    return client.post("/v1/projects/cso/suggest", data={"text": TEXT, **form}).json()["results"]


def test_limit_threshold_and_batches_agree(client):
    results = suggest(client)
    assert SVM in [result["uri"] for result in results[:3]]
    assert suggest(client, limit=2) == results[:2]
    assert suggest(client, limit=0) == []
    assert suggest(client, threshold=results[1]["score"]) == [
        one for one in results if one["score"] >= results[1]["score"]
    ]
    batch = client.post(
        "/v1/projects/cso/suggest-batch?limit=2", json={"documents": [{"text": TEXT, "document_id": "a"}]}
    )
    assert batch.json() == [{"results": results[:2], "document_id": "a"}]


def test_simultaneous_requests_get_their_own_answers(client):
    forms = [{"text": one.document.abstract, "limit": limit} for one in annotations() for limit in (1, 3, 3)]
    with ThreadPoolExecutor(len(forms)) as threads:
        together = list(threads.map(lambda form: suggest(client, **form), forms))
    assert together == [suggest(client, **form) for form in forms]


def test_learning_changes_the_suggestions(own_client):
    before = suggest(own_client)
    subjects = [{"uri": before[-1]["uri"]}, {"uri": UNRELATED}, {"uri": "https://example.org/unknown"}]
    texts = [{"text": f"{TEXT} Part {number}.", "subjects": subjects} for number in range(12)]
    assert own_client.post("/v1/projects/cso/learn", json=texts).status_code == 204
    assert suggest(own_client)[0]["uri"] == before[-1]["uri"]
    own_client.delete("/learning")
    assert suggest(own_client) == before


def test_each_vocabulary_is_a_project_even_without_a_store():
    app = create_app(Annotator(vocabulary=Vocabulary.load("cso", EXAMPLES / "thesaurus.ttl")))
    client = TestClient(app, "http://localhost")
    assert [project["project_id"] for project in client.get("/v1/projects").json()["projects"]] == ["cso", "thesaurus"]
    results = client.post("/v1/projects/thesaurus/suggest", data={"text": TEXT}).json()["results"]
    assert results and not any("cso" in result["uri"] for result in results)
    assert client.post("/v1/projects/cso/learn", json=[]).status_code == 403
    assert "has no store" in client.get("/review").json()["detail"]
