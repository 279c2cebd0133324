"""A public server shows titles and subjects, and nothing else without its token."""

import io
from dataclasses import replace

import pyoxigraph
import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from kw2rdf.annotator import Settings
from kw2rdf.document import Section
from kw2rdf.review.desk import Desk
from kw2rdf.service.app import create_app
from kw2rdf.service.guard import Access
from kw2rdf.service.permissions import OPEN_ENDPOINTS
from kw2rdf.stores import memory_store, open_store
from tests.review.library import CSO, DOCUMENT, PAPER, SVM, UNRELATED, annotator

TOKEN = "sésame 芝麻"
QUOTE = "sUPPORT vECTOR mACHINES"  # so that a quotation can be told from a label
THESIS = replace(DOCUMENT, sections=(Section("Results", "body", f"{QUOTE} sort the quokkas by neural networks."),))
REJECTED = CSO + "neural_networks"
SECRETS = (QUOTE, "quokkas", "their backlog", "Rosalind", "Embargoed", "accepted", "rejected", "withheld", "#added")
EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
OPEN = {"/", "/docs", "/health", "/subjects", "/concept", "/paper", "/search", "/annotate", "/sparql", "/session"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    own = f'<{PAPER}> <http://purl.org/ontology/bibo/content> "Embargoed" ; <urn:x:any> "Embargoed" .'
    own += ' <urn:kw2rdf:decision/1> <http://purl.org/dc/elements/1.1/creator> "Rosalind" .'
    pyoxigraph.Store(folder).load(io.StringIO(own), pyoxigraph.RdfFormat.TURTLE)
    with open_store(folder) as store:
        store.replace([annotator().using(settings=Settings(detail="evidence", top=10)).annotate(THESIS)])
        desk = Desk(store, annotator())
        for subject, verdict in [(UNRELATED, "rejected"), (UNRELATED, "accepted"), (REJECTED, "rejected")]:
            desk.decide(PAPER, subject, verdict, "Rosalind")
        yield store


@pytest.fixture
def client(store):
    with TestClient(create_app(annotator(), store, access=Access(True, TOKEN)), "http://library.example") as client:
        yield client


def leaks(response):
    return [secret for secret in SECRETS if secret in response.text]


def test_every_route_needs_the_token_or_tells_nothing_private(client):
    asked = {"iri": PAPER, "paper": PAPER, "id": SVM, "q": "text", "query": EVERYTHING}
    routes = list(iter_route_contexts(client.app.routes))
    assert len(routes) > 30
    for route in routes:
        path = route.path.format(project_id="cso")
        if path in ("/static", "/openapi.json"):
            continue
        is_open = route.endpoint in OPEN_ENDPOINTS
        assert is_open == (path in OPEN or (path.startswith(("/reconcile", "/v1")) and "learn" not in path)), path
        for method in route.methods:
            for accept in ("text/html", "text/turtle, */*;q=0.1"):
                given = asked | {"iri": SVM} if path == "/concept" else asked
                response = client.request(method, path, params=given, headers={"accept": accept})
                assert (response.status_code != 401) == is_open, path
                assert path == "/docs" or not leaks(response), path
                assert "private" in response.headers["cache-control"] or "no-store" in response.headers["cache-control"]


def test_a_new_route_is_private():
    app = create_app(annotator(), memory_store(), access=Access(True, TOKEN))
    app.get("/new")(lambda: "secret")
    assert TestClient(app).get("/new").status_code == 401
    assert TestClient(app).get("/new", auth=("", TOKEN)).json() == "secret"


@pytest.mark.parametrize("format", ["html", "turtle", "jsonld", "rdfxml", "nt", "nquads"])
def test_a_paper_shows_its_title_and_subjects_to_all_and_the_rest_for_the_token(client, format):
    asked = {"iri": PAPER, "format": format}
    response = client.get("/paper", params=asked)
    assert DOCUMENT.title in response.text and "cryptography" in response.text
    assert not leaks(response) and "neural networks" not in response.text
    assert "sUPPORT" in client.get("/paper", params=asked, auth=("", TOKEN)).text


def test_sparql_cannot_reach_what_is_private_by_any_dataset(client):
    def ask(query, auth=None, **dataset):
        return client.post("/sparql", data={"query": query, **dataset}, auth=auth)

    public = ask(EVERYTHING)
    assert DOCUMENT.title in public.text and SVM in public.text and not leaks(public)
    assert not ask(f"ASK {{ ?node oa:hasBody <{REJECTED}> }}").json()["boolean"]
    assert not leaks(ask("SELECT * FROM <urn:kw2rdf:decisions> { ?s ?p ?o }"))
    assert not leaks(ask(EVERYTHING, **{"named-graph-uri": "urn:kw2rdf:decisions"}))
    assert {QUOTE, "Rosalind", "Embargoed"} <= set(leaks(ask(EVERYTHING, ("", TOKEN))))
    assert ask(EVERYTHING, ("", "mistyped")).status_code == 401


def test_a_strangers_paper_is_not_told_which_reviewed_papers_are_like_it(client):
    paper = {"title": DOCUMENT.title, "abstract": DOCUMENT.abstract, "detail": "evidence"}
    for path in ("/annotate", "/"):
        assert "10.5555" not in client.post(path, data=paper).text
        assert "10.5555" in client.post(path, data=paper, auth=("", TOKEN)).text


def test_the_open_triples_follow_the_store(client):
    def has_subject():
        return client.get("/sparql", params={"query": "ASK { ?paper dc:subject 'atlases'@en }"}).json()["boolean"]

    decision = {"paper": PAPER, "subject": "atlases", "verdict": "accepted", "reviewer": "Rosalind"}
    assert not has_subject()
    assert client.post("/decisions", json=decision, auth=("", TOKEN)).is_success
    assert has_subject()


def test_a_remote_store_is_as_private(store, oxigraph_server):
    with open_store(oxigraph_server.url) as remote:
        remote.replace([annotator().using(settings=Settings(detail="evidence")).annotate(THESIS)])
        remote.decide(store.decisions())
        with TestClient(create_app(annotator(), remote, access=Access(public=True))) as client:
            answer = client.get("/sparql", params={"query": EVERYTHING})
            assert DOCUMENT.title in answer.text and not leaks(answer)
            assert client.get("/decisions.csv").status_code == 403


def test_a_browser_trades_the_token_for_a_cookie(client):
    assert client.post("/session", json={"token": "mistyped"}).status_code == 401
    cookie = client.post("/session", json={"token": TOKEN}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "sésame" not in cookie
    assert "Rosalind" in client.get("/decisions.csv").text
    assert client.delete("/learning", headers={"sec-fetch-site": "cross-site"}).status_code == 403
    client.delete("/session")
    assert client.get("/decisions.csv").status_code == 401


def test_a_proxy_gets_nothing_from_a_server_that_is_not_public(store):
    client = TestClient(create_app(annotator(), store), "http://localhost")
    assert client.get("/decisions.csv", headers={"x-forwarded-for": "192.0.2.1"}).status_code == 421
