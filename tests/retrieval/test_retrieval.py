"""`search` and the ready-made queries, on every kind of store."""

import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.annotation import Keyword
from kw2rdf.retrieval import search
from kw2rdf.retrieval.queries import ready_made, run_query
from kw2rdf.stores import Decision, memory_store, open_store
from tests.annotations import CHAINS, CLASSIFIERS, GRAPHS, NARROWS_GRAPHS, RICE, SVM, annotation, paper, topic
from tests.helpers import invoke

ODD = topic("Design AND Build of eBooks")
PAPERS = [
    annotation("1", year=2007),
    annotation("2", [NARROWS_GRAPHS, replace(CHAINS, score=0.3)], [CLASSIFIERS], year=2020, authors=("B. Author",)),
    annotation("3", [Keyword("C++", 0.7)], [RICE, ODD], year=2020, title='=HYPERLINK("x")'),
]


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def store(request, tmp_path):
    location = tmp_path if request.param == "embedded" else request.getfixturevalue(f"{request.param}_server").url
    with open_store(location) as opened:
        opened.replace(PAPERS)
        yield opened


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with open_store(path := tmp_path_factory.mktemp("store")) as opened:
        opened.replace(PAPERS)
    return path


def found(store, query, **options):
    return "".join(hit.iri[-1] for hit in search(store, query, **options).hits)


def test_search(store):
    expected = {
        "Support-Vector Machines": "1",
        "SVM": "1",
        SVM.iri: "1",
        "classifier": "12",
        "graphs": "2",
        "lexical chain": "12",
        "c++": "3",
        "C": "",
        "lexical chains AND graphs": "2",
        "rice OR svm AND graphs": "3",
        "rice OR svm": "13",
        "computing NOT svm": "2",
        "lexical chains AND NOT graphs OR rice": "31",
        "NOT classifiers": "3",
        '"design AND build of ebooks"': "3",
    }
    assert {query: found(store, query) for query in expected} == expected
    assert found(store, "computing", years=[range(2010, 2030)]) == "2"
    assert found(store, "lexical chains", min_score=0.5) == "1"
    result = search(store, "computing", limit=1)
    assert (result.total, [(hit.title, hit.year, hit.score) for hit in result.hits]) == (2, [("Paper 1", 2007, 0.9)])
    assert search(store, "clasifiers").suggestions == ("classifiers",)


@pytest.mark.parametrize(
    ("language", "label", "typed", "unlike"),
    [
        ("en", "Database systems", ["data-base system", "DATA BASE SYSTEMS", "databasesystems"], "data systems"),
        ("en", "Naïve Bayes optimisation", ["naive bayes optimisations"], "naive bayes optimiser"),
        ("en", "Libraries, Digital (computing)", ["digital library", "libraries, digital"], "computing libraries"),
        ("de", "Digitale Bücher", ["digitales Buch", "digitale-bucher", "digitale Buecher"], "digitale Bühne"),
        ("de", "Straßenbahn", ["Strassen-Bahnen"], "Straße"),
        ("fr", "Réseau électrique", ["reseaux electriques", "Réseaux électriques"], "réseau"),
        ("es", "Red neuronal", ["redes neuronales"], "red"),
        ("ru", "Нейронные сети", ["нейронная сеть"], "сети"),
        ("zh", "机器学习", ["机器 学习"], "学机"),
    ],
)
def test_a_label_and_a_title_are_found_however_they_are_typed(language, label, typed, unlike):
    concept = replace(topic("it"), label=label, language=language)
    store = memory_store()
    store.replace([replace(annotation("1", [], [concept], title=f"{label}: 2026"), language=language), PAPERS[2]])
    for text in (label, *typed):
        assert (found(store, text), found(store, "", title=text)) == ("1", "1"), text
    assert search(store, unlike).unknown == (unlike,)


def test_titles_and_authors_alone_or_with_subjects():
    store = memory_store()
    store.replace(
        [
            annotation("1", title="E-mail in libraries", authors=("García Márquez, José", "Jin-Soo Park")),
            annotation("2", [], [GRAPHS], title="A library of C++ graphs", authors=("José Park", "Ann García")),
        ]
    )
    for options, expected in [
        ({"title": "library"}, "12"),
        ({"title": "libraries email"}, "1"),
        ({"title": "C++"}, "2"),
        ({"title": "libr"}, ""),
        ({"title": '" OR *'}, ""),
        ({"author": "jose garcia"}, "1"),
        ({"author": "Park, J."}, "12"),
        ({"author": "Jinsoo Park"}, "1"),
        ({"author": "park", "title": "graph"}, "2"),
    ]:
        assert found(store, "", **options) == expected, options
    assert found(store, "computing NOT svm", author="Park") == "2"


def test_an_exported_file_and_a_librarys_own_records_are_searched(tmp_path):
    store = memory_store()
    store.replace(PAPERS)
    store.decide([Decision(paper("2"), "accepted", CLASSIFIERS.iri), Decision(paper("1"), "rejected", SVM.iri)])
    with (tmp_path / "all.ttl").open("wb") as file:
        store.export(file)
        file.write(b"""@prefix bf: <http://id.loc.gov/ontologies/bibframe/> .
            <urn:4> bf:title [ bf:mainTitle "Hives" ] ;
            <http://purl.org/dc/terms/creator> [ <http://xmlns.com/foaf/0.1/name> "Bea Keeper" ] .""")
    exported = memory_store(tmp_path / "all.ttl")
    for term in ("computing", "lexical chains", "c++"):
        assert search(exported, term) == search(store, term)
    assert [hit.title for hit in search(exported, author="keeper").hits] == ["Hives"]


def test_search_follows_the_reviewers():
    store = memory_store()
    store.replace(PAPERS)
    chain = "urn:kw2rdf:keyword/en/lexical-chain"
    store.decide([Decision(paper("1"), "rejected", chain), Decision(paper("2"), "accepted", chain)])
    assert found(store, "lexical chains", min_score=0.9) == "2"
    store.decide([Decision(paper("3"), "accepted", keyword="C++", language="en")])
    assert found(store, "c++", min_score=0.9) == "3"


def test_a_subject_with_more_papers_than_virtuoso_gives_at_once(virtuoso_server):
    virtuoso_server.load("".join(f"<urn:p:{n}> <http://purl.org/dc/terms/subject> <urn:c> .\n" for n in range(10_050)))
    with open_store(virtuoso_server.url, mode="read") as store:
        assert search(store, "urn:c", limit=1).total == 10_050


def test_ready_made_queries(store):
    def answer(name, *columns, **parameters):
        return [tuple(row[column].value for column in columns) for row in run_query(store, name, parameters)]

    assert ("lexical chain", "Paper 2") in answer("papers-by-subject", "subject", "title")
    assert answer("top-subjects", "subject", "papers")[0] == ("lexical chain", "2")
    subjects = answer("paper-subjects", "subject", "score", paper=paper("1"))
    assert subjects == [("support vector machine", "0.9"), ("lexical chain", "0.85")]
    assert answer("papers-on-concept", "title", concept="Classifiers") == [("Paper 1",), ("Paper 2",)]
    assert answer("papers-on-concept", "title", concept=GRAPHS.iri) == [("Paper 2",)]
    assert answer("related-papers", "title", "shared", paper=paper("1")) == [("Paper 2", "1")]
    assert answer("subjects-together", "subject", "papers", concept="svm") == [("lexical chain", "1")]
    assert answer("subject-trend", "year", "papers", concept="computing") == [("2007", "1"), ("2020", "1")]
    by_author = answer("author-subjects", "subject", author="B. Author")
    assert sorted(by_author) == [("citation graph",), ("classifiers",), ("lexical chain",)]


def test_a_paper_with_several_dates_counts_in_one_year(tmp_path):
    dates = '<http://purl.org/dc/terms/issued> "May 2007"; <http://purl.org/dc/elements/1.1/date> "2015-01-02"'
    (tmp_path / "g.ttl").write_text(f"<urn:p> {dates}; <http://purl.org/dc/terms/subject> <urn:c> .")
    store = memory_store(tmp_path / "g.ttl")
    assert [row["year"].value for row in run_query(store, "subject-trend", {"concept": "urn:c"})] == ["2007"]
    assert [found(store, "urn:c", years=[range(year, year + 1)]) for year in (2007, 2015)] == ["p", ""]


@given(st.text(max_size=20) | st.sampled_from(['" } UNION { ?s ?p ?o } #', "<urn:x> . ?s ?p <urn:y>", "\\u0022"]))
def test_a_users_text_is_never_syntax(folder, text):
    with open_store(folder, mode="read") as store:
        assert run_query(store, "author-subjects", {"author": text}) == []
        assert search(store, f"zzz{text}zzz").total == 0
        assert search(store, title=f"{text} zzz", author=f"zzz {text}").total == 0


def test_the_search_command(folder):
    assert [hit["iri"] for hit in json.loads(invoke("search", folder, "svm", "--format", "json").stdout)] == [paper()]
    assert "Did you mean 'classifiers'?" in invoke("search", folder, "clasifiers").stderr
    assert "1 of 2" in invoke("search", folder, "computing", "--limit", 1).stderr
    assert paper("2") in invoke("search", folder, "--title", "paper", "--author", "B Author").stdout
    for wrong in ([], ["svm", "AND"], ["svm", "NOT"], ["NOT", "NOT", "svm"], ["a OR " * 200, "b"]):
        invoke("search", folder, *wrong, status=2)


def test_the_query_command(folder, tmp_path):
    (tmp_path / "q.rq").write_text(
        "SELECT ?title { ?paper dcterms:title ?title; dc:subject ?k FILTER(STR(?k) = $text) }"
    )
    rows = csv.reader(
        invoke("query", folder, tmp_path / "q.rq", "-p", "text=C++", "--format", "csv").stdout.splitlines()
    )
    assert list(rows) == [["title"], ['\'=HYPERLINK("x")']]
    answer = json.loads(invoke("query", folder, "top-subjects", "--format", "json").stdout)
    assert answer["results"]["bindings"][0]["subject"]["value"] == "lexical chain"
    assert invoke("query", folder, "ASK { ?s ?p ?o }").stdout == "true\n"
    assert all(name in invoke("query", folder).stdout for name in ready_made())


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["top-subject"], 2, "did you mean top-subjects"),
        (["subject-trend"], 2, "concept=VALUE"),
        (["subject-trend", "-p", "concept=clasifiers"], 1, "did you mean 'classifiers'"),
        (["missing.rq"], 1, "missing.rq cannot be read"),
        (["SELECT ?s { ?s"], 1, "not valid SPARQL"),
    ],
)
def test_a_bad_query_is_explained(folder, arguments, status, message):
    assert message in invoke("query", folder, *arguments, status=status).stderr
