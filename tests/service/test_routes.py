import io
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from zipfile import ZipFile

import lxml.html
import pytest
from rdflib import DCTERMS, SKOS, Graph, URIRef

from kw2rdf.rdf.results import result
from kw2rdf.retrieval.queries import ready_made
from kw2rdf.service.routes import publishing
from tests.helpers import EXAMPLES
from tests.review.library import CSO, DOCUMENT, HOSTILE, ITEM, PAPER, SVM, annotations

BROWSER = {"accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
FORM = {"content-type": "application/x-www-form-urlencoded"}
TITLE_QUERY = f"SELECT ?title {{ <{PAPER}> dcterms:title ?title }}"
PDF = (EXAMPLES / "papers" / "digital-libraries.pdf").read_bytes()


def test_annotate_takes_a_record_a_form_or_a_file(client):
    record = {name: getattr(DOCUMENT, name) for name in ("id", "title", "abstract", "keywords", "identifiers")}
    answer, expected = client.post("/annotate", json=record).json(), result(annotations()[0])
    assert [answer[name] for name in ("iri", "keywords", "concepts")] == [
        expected[name] for name in ("iri", "keywords", "concepts")
    ]

    answer = client.post("/annotate?top=2", data={"text": DOCUMENT.abstract, "detail": "evidence"}).json()
    assert len(answer["keywords"]) == 2 and answer["concepts"][0]["evidence"]
    assert client.post("/annotate", content=DOCUMENT.abstract).json()["keywords"]

    as_file = client.post("/annotate", files={"file": ("paper.pdf", PDF)}, headers={"accept": "text/turtle"})
    assert (None, DCTERMS.subject, None) in Graph().parse(data=as_file.text, format="turtle")
    assert client.post("/annotate?format=turtle", content=PDF).text == as_file.text


def test_annotate_takes_what_curl_sends(client):
    assert (
        client.post("/annotate", content="title=Naïve+Bayes&top=".encode(), headers=FORM).json()["title"]
        == "Naïve Bayes"
    )
    assert "Content-Type" in client.post("/annotate", content=PDF, headers=FORM).json()["detail"]
    record = {"abstract": DOCUMENT.abstract, "top": 1}
    assert len(client.post("/annotate", json=record | {"format": "print"}).json()["keywords"]) == 1
    assert client.post("/annotate", json=record | {"format": "turtle"}).text.startswith("@prefix")


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"json": {"title": 3}},
        {"data": {"text": " "}},
        {"data": {"text": "x", "top": 0}},
        {"data": {"text": "x", "format": "marc"}},
        {"data": {"file": "paper.pdf"}},
        {"files": {"file": ("cut.pdf", PDF[:300])}},
        {"files": {"file": ("cut.txt.gz", b"\x1f\x8b\x08")}},
        {"files": {"file": ("two.jsonl", b'{"title": "a"}\n{"title": "b"}\n')}},
        {"files": {"file": ("program.ps", b"%!PS\n")}},
        {"content": b"x", "headers": {"content-type": "multipart/form-data; boundary=y"}},
    ],
)
def test_bad_papers_get_a_problem(client, given):
    response = client.post("/annotate", **given)
    assert (response.status_code, response.headers["content-type"]) == (400, "application/problem+json")


@pytest.mark.parametrize("media_type", ["text/turtle", "application/ld+json", "application/rdf+xml"])
@pytest.mark.parametrize(("path", "iri"), [("/paper", PAPER), ("/concept", SVM)])
def test_papers_and_concepts_answer_in_rdf(client, path, iri, media_type):
    response = client.get(path, params={"iri": iri}, headers={"accept": f"text/html;q=0.5, {media_type}"})
    assert response.headers["content-type"].startswith(media_type)
    graph = Graph().parse(data=response.text, format=media_type)
    assert (URIRef(PAPER), DCTERMS.subject / (SKOS.broader * "*"), URIRef(CSO + "computer_science")) in graph


def test_what_is_not_there_is_told(client):
    assert client.get("/paper", params={"iri": "no iri>"}).status_code == 404
    assert client.get("/paper", params={"iri": SVM}).status_code == 404
    assert "neither in the store" in client.get("/concept", params={"iri": PAPER}, headers=BROWSER).text
    assert client.get("/paper", params={"iri": PAPER}, headers={"accept": "image/png"}).status_code == 406


@pytest.mark.parametrize(
    "path",
    ["/", "/subjects", "/subjects?q=<b>", "/review", "/publish", "/sparql", "/docs", f"/paper?iri={HOSTILE.iri}"],
)
def test_pages_keep_text_as_text_and_load_only_from_here(client, path):
    response = client.get(path, headers=BROWSER)
    page = lxml.html.fromstring(response.text)
    assert response.status_code == 200 and "default-src 'self'" in response.headers["content-security-policy"]
    assert not page.xpath("//img | //b | //script[not(@src)] | //a[starts-with(@href, 'javascript')]")
    assert all(client.get(source).is_success for source in page.xpath("//@src | //link/@href") if source[0] == "/")
    assert all(source.startswith("/static/") for source in page.xpath("//@src | //link/@href"))
    if path.startswith("/paper"):
        assert page.find(".//h1").text_content() == HOSTILE.title


def test_decisions_reach_the_pages_and_the_exports(own_client):
    given = {"paper": PAPER, "subject": SVM, "verdict": "accepted", "reviewer": "Ann"}
    assert own_client.post("/decisions", json=given | {"reviewer": " "}).status_code == 400
    decided = [one for one in own_client.post("/decisions", json=given).json()["subjects"] if one["decision"]]
    assert [(one["subject"], one["decision"]["reviewer"]) for one in decided] == [(SVM, "Ann")]
    assert SVM in own_client.get("/export?format=marcxml&min_score=").text
    assert "metadata export" in own_client.get("/export?format=dspace").json()["detail"]

    saved = own_client.get("/decisions.csv").content
    assert own_client.post("/decisions", json=given | {"verdict": "rejected", "seen": ""}).status_code == 409
    own_client.post("/decisions", json=given | {"verdict": "rejected"})
    assert PAPER not in own_client.get("/concept", params={"iri": SVM, "format": "nt"}).text
    assert own_client.request("DELETE", "/decisions", json=given).is_success
    assert own_client.request("DELETE", "/decisions", json=given).status_code == 404
    assert own_client.post("/decisions.csv", files={"file": ("d.csv", saved)}).json()["rows"][0]["status"] == "older"
    history = own_client.get("/decisions/history", params={"paper": "10.5555/svm"}).json()["changes"]
    assert [change["action"] for change in history] == ["accepted", "rejected", "withdrawn"]
    assert own_client.get("/health").json()["learnt_from"] == 0


def test_dspace_gets_a_zip_of_files_that_it_takes(own_client, monkeypatch):
    monkeypatch.setattr(publishing, "DSpace", partial(publishing.DSpace, rows=1))
    items = f"id,collection,dc.identifier.doi\n{ITEM[:-1]}0,1/1,10.5555/svm\n{ITEM[:-1]}1,1/1,10.5555/invented.102\n"
    response = own_client.post("/export/dspace", data={"min_score": 0}, files={"file": ("items.csv", items)})
    assert sorted(ZipFile(io.BytesIO(response.content)).namelist()) == ["subjects.csv", "subjects.part2.csv"]
    refused = own_client.post("/export/dspace", files={"file": ("ours.csv", "title\nA\n")}).json()["detail"]
    assert refused.startswith("ours.csv")


@pytest.mark.parametrize(("typed", "first"), [("neural-network", "neural networks"), ("IR", "information retrieval")])
def test_the_search_forgives_hyphens_and_puts_whole_words_first(own_client, typed, first):
    own_client.post(
        "/papers", json={"title": "Wireless Networks", "keywords": ["information retrieval", "wireless networks"]}
    )
    found = lxml.html.fromstring(own_client.get("/subjects", params={"q": typed}).text)
    assert found.xpath("//main//a[starts-with(@href, '/concept')]/text()")[0] == first


def test_the_search_finds_a_paper_by_title_author_or_identifier(client):
    for typed in ("vector classification", "example ada", "doi:10.5555/svm"):
        assert DOCUMENT.title in client.get("/search", params={"q": typed}).text, typed


def test_a_list_names_its_pages_and_a_paper_without_a_title(own_client):
    for number in range(25):
        own_client.post("/papers", json={"doi": f"10.5555/{number}", "abstract": f"Graph theory, part {number}."})
    second = own_client.get("/subjects?page=2").text
    assert "Page 2 of 2" in second and "Untitled paper" in second
    assert own_client.get("/subjects?page=99999999999999999999").status_code == 400


def test_the_reference_describes_every_parameter_and_no_other(client):
    def named(method, path):
        operation = page.xpath(f"//details[summary/span = '{method}' and summary/code = '{path}']")[0]
        return set(operation.xpath(".//td[1]/code/text()"))

    page = lxml.html.fromstring(client.get("/docs").text)
    assert all(cell.text_content().strip() not in ("", "Required.") for cell in page.xpath("//td[3]"))
    assert named("get", "/sparql") == named("post", "/sparql") >= {"query", "default-graph-uri"}
    assert named("get", "/reconcile") == {"queries"} and "top" in named("post", "/annotate") - named("post", "/papers")


def test_simultaneous_decisions_are_all_kept_and_each_gets_its_own_answer(own_client):
    def decide(pair):
        paper, subject = pair
        given = {"paper": paper, "subject": subject, "verdict": "accepted", "reviewer": "Ann"}
        return own_client.post("/decisions", json=given).json()

    wanted = [(one.iri, subject) for one in annotations()[:4] for subject in ("atlases", "?!", "globes")]
    with ThreadPoolExecutor(len(wanted)) as threads:
        for (paper, subject), answer in zip(wanted, threads.map(decide, wanted), strict=True):
            if subject == "?!":
                assert answer["status"] == 400
            else:
                assert answer["paper"] == paper and subject in [one["label"] for one in answer["subjects"]]
    assert len(own_client.app.state.service.desk.store.decisions()) == 8


def test_sparql_protocol(client):
    by_url = client.get("/sparql", params={"query": TITLE_QUERY})
    assert by_url.json()["results"]["bindings"][0]["title"]["value"] == DOCUMENT.title
    by_form = client.post("/sparql", data={"query": TITLE_QUERY}, headers={"accept": "text/csv"})
    assert by_form.text.splitlines() == ["title", DOCUMENT.title]
    headers = {"content-type": "application/sparql-query"}
    elsewhere = client.post("/sparql?default-graph-uri=urn:kw2rdf:concepts", content=TITLE_QUERY, headers=headers)
    assert elsewhere.json()["results"]["bindings"] == []
    assert Graph().parse(data=client.get("/sparql", params={"query": f"DESCRIBE <{SVM}>"}).text, format="turtle")
    assert client.get("/sparql").status_code == client.get("/sparql?query=SELEKT").status_code == 400


def test_ready_made_queries_are_offered_with_values_filled_in(client):
    store = client.app.state.service.desk.store
    for name in ready_made():
        query = lxml.html.fromstring(client.get(f"/sparql?ready={name}", headers=BROWSER).text).find(".//textarea").text
        assert not any(f"${parameter}" in query for parameter in ready_made()[name].parameters)
        assert store.select(query).variables


def test_reconciliation(client):
    manifest = client.get("/reconcile", headers={"origin": "http://127.0.0.1:3333"})
    assert manifest.headers["access-control-allow-origin"] == "*"
    manifest = manifest.json()
    assert (manifest["versions"], manifest["identifierSpace"]) == (["0.2"], CSO)

    queries = {
        "a": {"query": "Support Vector Machines"},
        "b": {"query": "suport vector machine", "limit": 1},
        "c": {"query": SVM},
        "d": {"query": None},
        "e": {"query": 1999},
    }
    answer = client.post("/reconcile", data={"queries": json.dumps(queries)}).json()
    firsts = [[(one["id"], one["match"]) for one in answer[name]["result"][:1]] for name in "abcd"]
    assert firsts == [[(SVM, True)], [(SVM, False)], [(SVM, True)], []]
    assert client.get("/reconcile", params={"queries": json.dumps(queries)}).json() == answer
    assert client.post("/reconcile", data={"queries": "[1"}).status_code == 400

    url = manifest["suggest"]["entity"]["service_url"] + manifest["suggest"]["entity"]["service_path"]
    first, later = (client.get(url, params={"prefix": "support vec", "cursor": at}).json()["result"] for at in (0, 1))
    assert SVM in [one["id"] for one in first] and later[0] == first[1]
    preview = client.get(manifest["preview"]["url"].replace("{{id}}", SVM))
    assert (
        "support vector machine" in preview.text and "frame-ancestors" not in preview.headers["content-security-policy"]
    )
