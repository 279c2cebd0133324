"""A vocabulary in two languages, and a store whose set-up changes while it is served."""

import lxml.html
import pytest
from fastapi.testclient import TestClient

from kw2rdf.annotator import Annotator
from kw2rdf.service.app import create_app
from kw2rdf.store_setup import save_setup
from kw2rdf.stores import open_store
from kw2rdf.vocabulary import Vocabulary
from tests.review.library import annotator

WAGES = "http://example.org/v/wages"
THESAURUS = f"""@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<{WAGES}> a s:Concept ; s:prefLabel "Minimum wage"@en, "Mindestlohn"@de .
<http://example.org/v/unions> a s:Concept ; s:prefLabel "Trade unions"@en, "Gewerkschaften"@de ."""
RECORD = {
    "title": "Der Mindestlohn in Deutschland",
    "abstract": "Wir untersuchen, wie sich der Mindestlohn auf die Beschäftigung in kleinen Betrieben auswirkt.",
    "translations": [{"language": "en", "abstract": "We study how the minimum wage affects the jobs in small firms."}],
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bilingual")
    (folder / "work.ttl").write_text(THESAURUS)
    with (
        open_store(folder / "store") as store,
        TestClient(create_app(annotator(), store), "http://localhost") as client,
    ):
        save_setup(store, Annotator(vocabulary=Vocabulary.load(folder / "work.ttl")))  # as `reindex` does
        client.paper = client.post("/papers", json=RECORD).json()["iri"]
        yield client


def test_a_page_marks_both_languages_and_can_be_given_one_for_its_labels(client):
    def shown(**asked):
        return lxml.html.fromstring(client.get("/paper", params={"iri": client.paper, **asked}).text)

    label = f"//li[@data-key='{WAGES}']//*[@class='label']/text()"
    assert (shown().xpath(label), shown(lang="en").xpath(label)) == (["Mindestlohn"], ["Minimum wage"])
    for language, words in [("de", "Mindestlohn"), ("en", "minimum wage")]:
        assert words in " ".join(shown().xpath(f"//p[@lang='{language}']/mark/text()"))
    assert "Mindestlohn" in client.get("/subjects?lang=de").text.partition("Top concepts")[2].partition("</ul>")[0]


def test_a_reviewer_adds_in_the_papers_language(client):
    for subject in ("Gewerkschaften", "Kleinbetriebe"):
        client.post(
            "/decisions", json={"paper": client.paper, "subject": subject, "verdict": "accepted", "reviewer": "A"}
        )
    triples = client.get("/paper", params={"iri": client.paper, "format": "nt"}).text
    assert '"Kleinbetriebe"@de' in triples and "v/unions" in triples


def test_autocomplete_and_annif_take_any_language_and_answer_in_the_one_asked_for(client):
    for language, label in [("en", "Minimum wage"), ("de", "Mindestlohn")]:
        completed = client.get("/reconcile/suggest/entity", params={"prefix": "mindest", "lang": language}).json()
        suggested = client.post(
            "/v1/projects/work/suggest", data={"text": RECORD["abstract"], "language": language}
        ).json()
        assert completed["result"][0]["name"] == label and label in [one["label"] for one in suggested["results"]]


def test_the_report_is_a_page_or_json(client):
    assert client.get("/report", headers={"accept": "application/json"}).json()["papers"] == 1
    assert lxml.html.fromstring(client.get("/report").text).xpath("//table//td[1]/text()")[0] == "de"
