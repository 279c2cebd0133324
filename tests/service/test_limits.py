"""The limits hold on every way in."""

import gzip
import json
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from kw2rdf.annotation import Subject
from kw2rdf.readers import Limits, ReadOptions
from kw2rdf.service.app import create_app
from kw2rdf.service.guard import Access
from kw2rdf.stores import open_store
from tests.annotations import annotation, topic
from tests.review.library import annotator

LONG = "graph theory " * 100
TEI = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><div><p>{LONG}</p></div></body></text></TEI>'
PAPERS = [
    {"data": {"text": LONG}},
    {"data": {"title": LONG}},
    {"data": {"record": json.dumps({"abstract": LONG})}},
    {"json": {"title": "Graphs", "sections": [{"heading": "", "role": "body", "text": LONG}]}},
    {"content": LONG},
    {"files": {"file": ("paper.txt.gz", gzip.compress(LONG.encode()))}},
    {"files": {"file": ("paper.tei", TEI)}},
    {"files": {"file": ("paper.ris", f"TY  - JOUR\nTI  - Graphs\nAB  - {LONG}\nER  - \n")}},
    {"files": {"file": ("paper.csv", f"title,abstract\nGraphs,{LONG}\n")}},
]
OTHERS = [
    ("/v1/projects/cso/suggest", {"data": {"text": LONG}}),
    ("/v1/projects/cso/suggest-batch", {"json": {"documents": [{"text": "", "metadata": {"title": LONG}}]}}),
    (
        "/v1/projects/cso/learn",
        {"json": [{"text": LONG, "subjects": [{"uri": "https://cso.kmi.open.ac.uk/topics/graph_theory"}]}]},
    ),
    ("/decisions.csv", {"files": {"file": ("d.csv.gz", gzip.compress(b"paper,verdict\n" * 10_000))}}),
    ("/sparql", {"content": gzip.compress(b"#" * 200_000), "headers": {"content-type": "application/sparql-query"}}),
    ("/reconcile", {"data": {"queries": "x" * 200_000}}),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("store")) as store:
        reading = ReadOptions(limits=Limits(characters=1000))
        app = create_app(annotator(), store, reading=reading, access=Access(megabytes=0.1))
        with TestClient(app, "http://localhost") as client:
            yield client


@pytest.mark.parametrize(
    ("path", "given"), [(path, paper) for path in ("/", "/annotate", "/papers") for paper in PAPERS] + OTHERS
)
def test_what_is_past_a_limit_is_refused_in_a_visitors_words(client, path, given):
    response = client.post(path, **given)
    assert response.status_code in (400, 413) and "past the limit" in response.text
    assert " --" not in response.text and "`" not in response.text


@pytest.mark.parametrize("path", ["/annotate", "/decisions", "/v1/projects/cso/suggest-batch", "/session"])
def test_deep_json_is_refused(client, path):
    assert client.post(path, content="[" * 50_000, headers={"content-type": "application/json"}).status_code == 400


def test_a_store_with_a_hierarchy_1200_deep_can_be_browsed(tmp_path):
    levels = [topic("level 0")]
    for number in range(1, 1200):
        levels.append(topic(f"level {number}", levels[-1]))
    deep = replace(annotation(), concepts=(Subject(levels[-1], 0.9, ancestors=tuple(levels[-2::-1])),))
    with open_store(tmp_path) as store, TestClient(create_app(annotator(), store), "http://localhost") as client:
        store.replace([deep])
        for path in (
            "/subjects",
            f"/concept?iri={levels[0].iri}",
            f"/concept?iri={levels[-1].iri}",
            f"/paper?iri={deep.iri}",
        ):
            assert "Paper 1" in client.get(path).text, path
        assert "level 0" in client.get(f"/concept?iri={levels[-1].iri}&format=nt").text
