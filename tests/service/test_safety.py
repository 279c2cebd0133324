import gzip
import socket

import pytest
from fastapi.testclient import TestClient

from kw2rdf.service.app import create_app
from kw2rdf.service.guard import Access
from kw2rdf.stores import memory_store
from tests.review.library import annotator

READING_POSTS = ("/annotate", "/sparql", "/reconcile", "/suggest", "/suggest-batch")


def client_with(store=None, **rules):
    return TestClient(create_app(annotator(), store or memory_store(), access=Access(**rules)), "http://localhost")


def statuses_of_writes(client, **given):
    """Taken from the API's own description, so that a new route cannot be forgotten."""
    return {
        client.request(method, path.format(project_id="cso"), **given).status_code
        for path, operations in client.app.openapi()["paths"].items()
        for method in operations
        if method != "get" and not path.endswith(READING_POSTS)
    }


@pytest.fixture
def bystander():
    """A URL of our own that nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/data"
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_public_server_writes_only_with_its_token():
    assert statuses_of_writes(client_with(public=True), headers={"authorization": "Bearer "}) == {403}
    client = client_with(public=True, token="sésame")
    assert statuses_of_writes(client) == statuses_of_writes(client, auth=("annif", "wrong")) == {401}
    assert client.post("/papers", json={"title": "Graphs"}, auth=("annif", "sésame")).status_code == 201
    headers = {"authorization": "Bearer sésame".encode(), "host": "library.example"}
    assert client.post("/papers", json={"title": "Neural networks"}, headers=headers).status_code == 201
    assert client.post("/annotate", json={"title": "Neural networks"}).is_success


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"origin": "http://localhost:3000"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_cannot_write(client, headers):
    assert statuses_of_writes(client, headers=headers) == {403}


def test_another_site_cannot_read_the_store(client):
    assert (
        "access-control-allow-origin"
        not in client.get("/decisions.csv", headers={"origin": "https://o.example"}).headers
    )
    assert client.get("/review", headers={"host": "rebound.example:8000"}).status_code == 421
    assert client.get("/health", headers={"host": "[::1]:8000"}).is_success


def test_a_large_request_is_refused_with_advice():
    client = client_with(megabytes=0.001)
    for path in ("/annotate", "/v1/projects/cso/suggest-batch"):
        for content in (b"x" * 1001, iter([b"x" * 600] * 2)):
            response = client.post(path, content=content)
            assert response.status_code == 413 and "send a smaller one" in response.text
    assert client.post("/annotate", content=b"x" * 1001).json()["status"] == 413
    assert client.post("/annotate", content=gzip.compress(b"x " * 1000)).status_code == 413


def test_a_path_or_a_url_is_only_ever_text(client, tmp_path, bystander):
    secret = tmp_path / "secret.txt"
    secret.write_text("Zebrafish genomes and more zebrafish genomes.")
    tei = f"""<!DOCTYPE TEI [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{bystander}">]>
        <TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div><p>&a; &b;</p></div></body></text></TEI>"""
    for place in (str(secret), bystander):
        for given in (
            {"data": {"text": place}},
            {"data": {"file": place, "path": place, "url": place}},
            {"content": place},
            {"files": {"file": (place, b"")}},
            {"files": {"file": (place, tei.encode())}},
        ):
            response = client.post("/annotate", **given)
            assert response.status_code in (200, 400) and "zebrafish" not in response.text.lower()


def test_sparql_neither_writes_nor_calls_out(client, bystander):
    update = "INSERT DATA { <urn:a> <urn:b> <urn:c> }"
    assert client.post("/sparql", data={"update": update}).status_code == 403
    assert (
        client.post("/sparql", content=update, headers={"content-type": "application/sparql-update"}).status_code == 403
    )
    for query in (update, f"ASK {{ SERVICE <{bystander}> {{}} }}", f"ASK {{ ?s ?p 1sErViCe<{bystander}>{{}} }}"):
        assert client.post("/sparql", data={"query": query}).status_code == 400
    assert client.post("/sparql", data={"query": f"ASK FROM <{bystander}> {{ ?s ?p ?o }}"}).json()["boolean"] is False


def test_a_long_query_is_stopped(client):
    hasty = client_with(client.app.state.service.desk.store, query_seconds=0.3)
    response = hasty.post("/sparql", data={"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"})
    assert response.status_code == 503 and "narrow the query" in response.json()["detail"]
