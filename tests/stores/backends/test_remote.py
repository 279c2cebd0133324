"""Remote stores when things go wrong: real servers, and a proxy in front of a real Oxigraph for what they do not do."""

import base64
import json
from urllib.parse import parse_qs

import pytest

from kw2rdf.errors import QueryError, StoreError, UsageError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.stores import open_store
from kw2rdf.stores.backends.server.products import write_addresses
from kw2rdf.stores.errors import CutResultError
from tests.annotations import CHAINS, GRAPHS, annotation, paper
from tests.helpers import invoke
from tests.stores.test_contract import LIBRARY, LIBRARY_GRAPH, content, fresh

NUMBERS = "".join(f'<urn:n:{number}> <urn:is> "{number}" .\n' for number in range(10_500))


def papers(count, *more):
    return [annotation(str(number), [CHAINS, f"topic {number}", *more]) for number in range(count)]


@pytest.mark.parametrize(
    ("product", "query", "update", "graph_store"),
    [
        ("oxigraph", "/query", "/update", "/store"),
        ("virtuoso", "/sparql/", "/sparql-auth", "/sparql-graph-crud-auth"),
        ("fuseki", "/books/sparql", "/books/update", "/books/data"),
        ("fuseki", "/books", "/books/update", "/books/data"),
        ("other", "/books/query", "/books/update", "/books/data"),
        ("graphdb", "/repositories/b", "/repositories/b/statements", "/repositories/b/rdf-graphs/service"),
    ],
)
def test_the_addresses_for_writing_follow_from_the_query_endpoint(product, query, update, graph_store):
    host = "https://example.org"
    assert write_addresses(host + query, product) == (host + update, host + graph_store)


def test_a_killed_server_is_mended_by_running_again(server):
    server.load(LIBRARY, LIBRARY_GRAPH)
    library, changed = server.quads(), papers(30)
    with open_store(server.url) as store:
        store.replace([annotation(str(number), ["old"], [GRAPHS], detail="evidence") for number in range(30)])
        endpoint = store._backend._endpoint
        update = endpoint.update
        endpoint.update = lambda text: (update(text), server.kill())
        with pytest.raises(StoreError, match="run again"):
            store.replace(changed)
    server.start()
    with open_store(server.url) as store:
        store.replace(changed)
        ours = {quad[:3] for quad in server.quads() - library if not quad[3].startswith("<urn:kw2rdf:ledger/")}
        assert ours == fresh(*changed)
        store.remove()
    assert server.quads() == library


def test_50_000_triples_reach_a_server_that_refuses_large_bodies(proxy, oxigraph_server):
    proxy.rule = lambda handler, body: len(body) > 100_000 and (413, {}, b"too large")
    many = papers(1500)
    with open_store(proxy.url) as store:
        store.replace(many)
        store.ledger.record([PaperVersion(each.iri) for each in many])
    count = (
        "SELECT (COUNT(*) AS ?n) { VALUES ?g { <urn:kw2rdf:annotations> <urn:kw2rdf:concepts> } GRAPH ?g { ?s ?p ?o } }"
    )
    assert int(oxigraph_server.select(count)[0]["n"]) == len(fresh(*many)) >= 50_000


def test_updates_stand_in_for_a_missing_graph_store_and_a_rerun_writes_nothing(proxy):
    proxy.rule = lambda handler, body: handler.path.startswith("/store") and (404, {}, b"")
    with open_store(proxy.url) as store:
        store.replace(papers(40))
        assert content(store) == fresh(*papers(40))
        proxy.seen.clear()
        store.replace(papers(40))
    assert not any(b" DATA " in body for _, _, body in proxy.seen)


def test_virtuosos_row_limit_is_noticed_and_paged_past(virtuoso_server):
    virtuoso_server.load(NUMBERS)
    with open_store(virtuoso_server.url) as store:
        with pytest.raises(CutResultError) as error:
            store.select("SELECT * { ?s <urn:is> ?o }")
        assert error.value.rows == len(store.select("SELECT * { ?s <urn:is> ?o } LIMIT 10000")) == 10_000
        assert len(content(store, "library")) == 10_500


def cutting(rows):
    def cut(handler, body):
        status, _, reply = handler.forward(body)
        if not reply.startswith(b"{"):
            return status, {}, reply
        document = json.loads(reply)
        del document.get("results", {"bindings": []})["bindings"][rows:]
        return 200, {}, json.dumps(document).encode()

    return cut


@pytest.mark.parametrize("rows", [7, 100])
def test_a_silent_cut_and_a_broken_answer_are_noticed(proxy, oxigraph_server, rows):
    oxigraph_server.load(NUMBERS[: NUMBERS.index("<urn:n:150>")])
    with open_store(proxy.url) as store:
        proxy.rule = cutting(rows)
        assert len(store.select("SELECT * { ?s ?p '1' }")) == 1
        for _ in range(2):
            with pytest.raises(CutResultError, match=f"at {rows} rows"):
                store.select("SELECT * { ?s ?p ?o }")
        proxy.rule = lambda handler, body: (200, {}, handler.forward(body)[2][:-50])
        with pytest.raises(StoreError, match="whole SPARQL result"):
            store.select("SELECT * { ?s ?p ?o }")


def test_enrich_and_search_miss_nothing_on_a_server_that_cuts_silently(proxy, oxigraph_server):
    record = '<urn:p:{}> <http://purl.org/dc/terms/title> "Notes"; <http://purl.org/dc/terms/subject> "ontologies" .'
    oxigraph_server.load("".join(map(record.format, range(30))), LIBRARY_GRAPH)
    proxy.rule = cutting(13)
    assert "30 annotated" in invoke("enrich", proxy.url, "--store", proxy.url).stderr
    assert "30 unchanged" in invoke("enrich", proxy.url, "--store", proxy.url).stderr
    assert len(json.loads(invoke("search", proxy.url, "ontologies", "--format", "json").stdout)) == 30


@pytest.mark.parametrize("address", ["htp://me:secret@127.0.0.1/query", "me:secret@127.0.0.1:7878/query"])
def test_a_mistyped_address_is_not_taken_for_a_folder(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="not a valid URL") as error:
        open_store(address)
    assert "secret" not in str(error.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("product", ["oxigraph", "other"])
@pytest.mark.parametrize("graphs", [[None], [LIBRARY_GRAPH], [None, LIBRARY_GRAPH]])
def test_the_library_is_seen_in_the_default_graph_and_in_named_ones(oxigraph_server, graphs, product, monkeypatch):
    monkeypatch.setattr("kw2rdf.stores.backends.server.endpoint.recognize", lambda *_: product)
    for line, graph in zip(LIBRARY.splitlines(), (graphs[0], graphs[-1]), strict=True):
        oxigraph_server.load(line, graph)
    with open_store(oxigraph_server.url) as store:
        for _ in range(2):
            rows = store.select("SELECT ?t ?k { ?p dcterms:title ?t ; dc:subject ?k }", scope="library")
            assert [(row["t"].value, row["k"].value) for row in rows] == [("Their title", "lexical chains")]
            store.replace([annotation()])
        assert store.ask("ASK { ?p dcterms:title 'Their title' ; dcterms:subject ?c }")


def test_fuseki_is_asked_for_its_default_graph_and_the_named_ones(proxy, oxigraph_server):
    proxy.rule = lambda handler, body: (200, {"Fuseki-Request-Id": "1"}, handler.forward(body)[2])
    oxigraph_server.load(LIBRARY, LIBRARY_GRAPH)
    with open_store(proxy.url) as store:
        assert store.ask("ASK { ?p dcterms:title ?t }")
    assert parse_qs(proxy.seen[-1][2].decode())["default-graph-uri"] == ["urn:x-arq:DefaultGraph", LIBRARY_GRAPH]


@pytest.mark.parametrize("source", ["environment", "netrc", "address", "token"])
def test_logins_are_sent_when_asked_for_and_never_shown(proxy, source, monkeypatch, tmp_path):
    expected = "Bearer s3cret" if source == "token" else "Basic " + base64.b64encode(b"ann:s3cret").decode()
    refusal = (401, {"WWW-Authenticate": expected.split()[0]}, b"")
    proxy.rule = lambda handler, body: handler.headers["Authorization"] != expected and refusal
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with pytest.raises(StoreError, match=r"needs a login.*KW2RDF_STORE_USER"):
        open_store(proxy.url)
    variables = {"environment": {"USER": "ann", "PASSWORD": "s3cret"}, "token": {"TOKEN": "s3cret"}}.get(source, {})
    for name, value in variables.items():
        monkeypatch.setenv(f"KW2RDF_STORE_{name}", value)
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ann password s3cret" if source == "netrc" else "")
    proxy.seen.clear()
    with open_store(proxy.url.replace("//", "//ann:s3cret@") if source == "address" else proxy.url) as store:
        assert "Authorization" not in proxy.seen[0][1]
        store.replace([annotation()])
        assert store.statements(paper())
        proxy.rule = lambda handler, body: (500, {}, b"no room for ann:s3cret")
        with pytest.raises(StoreError, match="no room") as error:
            store.remove()
    assert "s3cret" not in str(error.value) + store.location


def test_a_wrong_digest_login_is_explained(virtuoso_server, monkeypatch):
    monkeypatch.setenv("KW2RDF_STORE_PASSWORD", "wrong")
    with open_store(virtuoso_server.url) as store, pytest.raises(StoreError, match="refused the login"):
        store.replace([annotation()])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>"), "web page"),
        ((302, {"Location": "/login"}, b""), "redirects to"),
    ],
)
def test_a_write_that_ends_at_a_login_page_is_no_success(proxy, answer, message):
    proxy.rule = lambda handler, body: handler.path != "/query" and answer
    with open_store(proxy.url) as store, pytest.raises(StoreError, match=message):
        store.replace([annotation()])


def test_a_query_that_could_call_out_is_not_sent(proxy):
    with open_store(proxy.url) as store:
        proxy.seen.clear()
        for query in (
            f"ASK {{ SERVICE <{proxy.url}> {{}} }}",
            "SELECT (<urn:extension>(1) AS ?x) {}",
            "define x:y 1 ASK {}",
        ):
            with pytest.raises(QueryError):
                store.query(query)
    assert proxy.seen == []
