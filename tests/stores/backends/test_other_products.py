"""An older Oxigraph's folder, and servers that cannot run here, for which a proxy before Oxigraph stands in."""

import shlex
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from kw2rdf.stores import QueryTimeoutError, open_store
from kw2rdf.stores.backends.server.products import QLEVER_DEFAULT_GRAPH
from tests.annotations import annotation
from tests.helpers import EXAMPLES, invoke
from tests.stores.test_contract import content, fresh

FUSEKI = {"Fuseki-Request-Id": "1"}
TITLE = '<urn:item:{}> <http://purl.org/dc/terms/title> "Linked data for libraries" .'


def test_no_command_upgrades_an_older_oxigraphs_folder(tmp_path):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*")}

    # One title, written by pyoxigraph 0.4.
    with tarfile.open(Path(__file__).with_name("oxigraph-0.4.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "library"
    before = files()
    for command in (
        ("annotate", EXAMPLES / "papers/records.jsonl", "--store", folder),
        ("enrich", folder, "--store", folder),
        ("serve", folder, "--port", 0),
        ("remove", folder, "--all"),
        ("review", "reset", folder),
        ("query", folder, "ASK {}"),
    ):
        message = invoke(*command, status=1).stderr
        assert "older Oxigraph" in message
        assert files() == before
    _, *upgrade = shlex.split(message.partition("with: ")[2])
    subprocess.run([sys.executable, *upgrade], check=True)
    assert "1 annotated" in invoke("enrich", folder, "--store", folder).stderr


def merging(headers, renamed=lambda name: name):
    """A server whose default graph shows all graphs, and that refuses a form of over 20 kB."""

    def rule(handler, body):
        if handler.path != "/query":
            return None
        if len(body) > 20_000:
            return 400, headers, b"Form too large"
        form = [(name, renamed(value)) for name, value in parse_qsl(body.decode())]
        if len(form) == 1:
            form.append(("union-default-graph", ""))
        return 200, headers, handler.forward(urlencode(form).encode())[2]

    return rule


def test_dspaces_fuseki_with_a_graph_for_each_item(proxy, oxigraph_server):
    graphs = (f"GRAPH <urn:{'long' * 200}:{number}> {{ {TITLE.format(number)} }}" for number in range(25))
    oxigraph_server.update(f"INSERT DATA {{ {' '.join(graphs)} }}")
    proxy.rule = merging(FUSEKI)
    assert "25 annotated" in invoke("enrich", proxy.url, "--store", proxy.url, "--top", 1).stderr
    assert invoke("query", proxy.url, "ASK { ?item dcterms:title ?title ; dc:subject ?keyword }").stdout == "true\n"
    lines = invoke("export", proxy.url, "--format", "nt").stdout.splitlines()
    assert len(lines) == len(set(lines))
    assert not any("urn:kw2rdf:ledger" in line for line in lines)


def test_a_query_that_fuseki_stopped_is_not_sent_again(proxy):
    proxy.rule = merging(FUSEKI)
    with open_store(proxy.url, mode="read") as store:
        proxy.rule = lambda handler, body: (503, FUSEKI, b"Query timed out") if b"slow" in body else None
        with pytest.raises(QueryTimeoutError, match="time limit"):
            store.ask("ASK { ?slow ?p ?o }")
    assert sum(b"slow" in body for _, _, body in proxy.seen) == 1


def test_a_server_with_one_address_that_confirms_a_write_as_blazegraph_does(proxy):
    def rule(handler, body):
        if handler.path != "/query":
            return 404, {}, b""
        if handler.headers["Content-Type"] == "application/sparql-update":
            handler.path = "/update"
            assert handler.forward(body)[0] == 204
            return 200, {"Content-Type": "text/html"}, b"<p>COMMIT: totalElapsed=3ms, commitTime=1, mutationCount=9</p>"
        return None

    proxy.rule = rule
    with open_store(proxy.url) as store:
        store.replace([annotation()])
        assert content(store) == fresh(annotation())


def test_qlevers_unlisted_default_graph_is_enriched_again(proxy, oxigraph_server, monkeypatch):
    monkeypatch.setattr("kw2rdf.stores.backends.server.endpoint.recognize", lambda *_: "other")
    oxigraph_server.load(TITLE.format(1), "urn:hidden")
    unlisted = "GRAPH ?g { ?s ?p ?o } FILTER (?g != <urn:hidden>)"
    proxy.rule = merging(
        {}, lambda text: text.replace(QLEVER_DEFAULT_GRAPH, "urn:hidden").replace("GRAPH ?g { ?s ?p ?o }", unlisted)
    )
    assert "1 annotated" in invoke("enrich", proxy.url, "--store", proxy.url).stderr
    assert "1 unchanged" in invoke("enrich", proxy.url, "--store", proxy.url).stderr
