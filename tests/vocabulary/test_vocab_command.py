import io
import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rdflib import SKOS, Graph, URIRef

from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.stores import open_store
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES, invoke

EX = "https://example.org/thesaurus/"


def vocab(*arguments, status=0):
    return invoke("vocab", *arguments, status=status)


def test_info_reports_size_languages_and_problems(tmp_path):
    (tmp_path / "t.ttl").write_text(f"""@prefix : <{EX}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :a a skos:Concept; skos:prefLabel "hens"@en, "Hühner"@de; skos:broader :b .
        :b a skos:Concept; skos:prefLabel "eggs"@en; skos:altLabel "Hens"@en; skos:broader :a, :lost .
        :c a skos:Concept; skos:prefLabel "Stall"@de . :d a skos:Concept .""")
    [report] = json.loads(vocab("info", tmp_path / "t.ttl", "--format", "json").stdout)
    assert (report["concepts"], report["languages"]) == (3, {"de": 2, "en": 2})
    assert list(report["problems"].values()) == [
        ["hens / eggs"],
        [f"hens: {EX}a {EX}b"],
        [EX + "d"],
        [EX + "c"],
        [EX + "lost"],
    ]
    assert "cycles of broader concepts: 1" in vocab("info", tmp_path / "t.ttl").stdout
    assert "11176" in vocab("info").stdout


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A local web server in place of the publisher's."""
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_fetch_keeps_a_good_copy_and_the_built_in_one(publisher, tmp_path):
    topic = "https://cso.kmi.open.ac.uk/topics/federated_learning"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(
            "CSO.csv", f'"<{topic}>","<http://www.w3.org/2000/01/rdf-schema#label>","federated learning"@en .'
        )
    (tmp_path / "cso.zip").write_bytes(packed.getvalue())
    (tmp_path / "login.html").write_text("<html>Please log in</html>")

    assert "--vocab cso-latest" in vocab("fetch", "cso", "--url", publisher + "cso.zip").stderr
    assert "did not send the vocabulary" in vocab("fetch", "cso", "--url", publisher + "login.html", status=1).stderr
    assert "HTTP 404" in vocab("fetch", "cso", "--url", publisher + "gone.zip", status=1).stderr
    assert topic in Vocabulary.load("cso-latest") and topic not in Vocabulary.load("cso")
    assert "agrovoc" in vocab("fetch").stdout


def filled(location):
    keywords = [("spiking neural networks", "ontologies")] * 3 + [("shape constraints", "SPARQL")] * 2 + [("rare",)]
    papers = [Document(title=f"{number}", keywords=own) for number, own in enumerate(keywords)]
    annotator = Annotator(vocabulary=Vocabulary.load(EXAMPLES / "thesaurus.ttl"))
    with open_store(location) as store:
        store.replace(annotator.annotate_batch(papers))
    return location


def gaps(*arguments):
    rows = json.loads(vocab("gaps", *arguments, "--format", "json").stdout)
    return [(row["keyword"], row["papers"], row["parent"], row["reason"]) for row in rows]


GAPS = [("spiking neural network", 3, "Neural networks", "label"), ("shape constraint", 2, "SPARQL", "papers")]


def test_gaps_of_an_embedded_store(tmp_path):
    assert gaps(filled(tmp_path / "store")) == GAPS


def test_gaps_of_a_server(server):
    assert gaps(filled(server.url)) == GAPS


def test_gaps_as_skos_close_once_they_are_in_the_vocabulary(tmp_path):
    store = filled(tmp_path / "store")
    proposals = vocab("gaps", store, "--format", "skos", "--limit", 1).stdout
    assert list(Graph().parse(data=proposals).objects(None, SKOS.broader)) == [URIRef(EX + "neural-networks")]
    (tmp_path / "edited.ttl").write_text((EXAMPLES / "thesaurus.ttl").read_text() + proposals)
    assert gaps(store, "--vocab", tmp_path / "edited.ttl") == GAPS[1:]
