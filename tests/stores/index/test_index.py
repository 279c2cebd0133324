"""The index says what SPARQL says, whatever happened to the store."""

import random
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise

import pyoxigraph
import pytest

from kw2rdf import search
from kw2rdf.annotation import Keyword, Subject
from kw2rdf.document import Heading
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.rdf.terms import Iri
from kw2rdf.stores import Decision, memory_store, open_store
from kw2rdf.stores.history import LIBRARY, Change
from kw2rdf.stores.index import PaperFilter
from tests.annotations import CHAINS, COMPUTING, GRAPHS, NAMES_SVM, RICE, SVM, annotation, paper, topic
from tests.helpers import ROOT
from tests.stores.test_contract import Interrupted, interrupt_after

NAMES = [f"topic {letter}" for letter in "abcdef"]
KEYWORDS = ["bee hives", "honey", "mites"]
SUBJECTS = [topic(name).iri for name in NAMES] + [keyword_iri(text, "en") for text in KEYWORDS]
TITLE = "http://purl.org/dc/terms/title"
SCORES = """SELECT ?paper (MAX(COALESCE(?sure, ?score, 1)) AS ?best) {
    ?subject (skos:broader|skos:broadMatch)* $concept . ?paper dcterms:subject ?subject
    OPTIONAL { ?node oa:hasTarget ?paper ; oa:hasBody ?subject ; itsrdf:taConfidence ?score }
    OPTIONAL { ?decision kw:paper ?paper ; kw:concept ?subject ; kw:verdict kw:Accepted BIND (1 AS ?sure) }
} GROUP BY ?paper"""


def random_papers(chance):
    """Each call has another edition of the thesaurus, which may have cycles."""
    parents = {name: chance.sample(NAMES, chance.randint(0, 2)) for name in NAMES}
    concepts = [topic(name, *(topic(other) for other in parents[name] if other != name)) for name in NAMES]

    def score():
        return chance.randint(1, 9) / 10

    for number in chance.sample(range(8), 3):
        subjects = [Subject(one, score(), (), tuple(concepts)) for one in chance.sample(concepts, chance.randint(0, 3))]
        keywords = [
            Keyword(text, score(), narrows=tuple(chance.sample(concepts, len(concepts))) * chance.randint(0, 1))
            for text in chance.sample(KEYWORDS, chance.randint(0, 2))
        ]
        yield replace(annotation(str(number), keywords, year=chance.randint(2020, 2022)), concepts=tuple(subjects))


def random_write(store, chance):
    one, subject = paper(str(chance.randrange(8))), chance.choice(SUBJECTS)
    match chance.randrange(8):
        case 0:
            store.remove([one], decisions=chance.random() < 0.5)
        case 1 | 2:
            store.decide([Decision(one, chance.choice(["accepted", "rejected"]), subject)])
        case 3:
            store.undo(store.decisions()[:1])
        case 4:
            store.record([Change(LIBRARY, chance.choice(["blocked", "unblocked"]), subject)])
        case _:
            store.replace(random_papers(chance))


def assert_agrees_with_sparql(store):
    for concept in SUBJECTS:
        rows = store.select(SCORES, bindings={"concept": Iri(concept)})
        expected = {row["paper"].value: float(row["best"].value) for row in rows}
        hits = search(store, concept).hits
        assert {hit.iri: hit.score for hit in hits} == expected
        assert store.index.papers(PaperFilter(concept=concept), limit=0)[0] == len(expected)
        assert +Counter(store.index.by_year(concept)) == Counter(hit.year for hit in hits if hit.year)
    rows = store.select("SELECT DISTINCT ?paper { ?scheme kw:appliedToAbstractOf ?paper } ORDER BY ?paper")
    assert store.index.iris() == [row["paper"].value for row in rows]
    assert store.index.totals().papers == len(rows)
    assert store.index.totals().decisions == len(store.decisions())


def contents(index):
    concepts = [(index.concept(name), index.narrower(name), index.undecided_uses(name)) for name in SUBJECTS]
    papers = list(index.get([paper(str(number)) for number in range(8)]))
    return papers, concepts, index.papers(), index.totals(), index.most_undecided(), index.named("topic")


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_sparql_and_with_a_new_index_through_interrupted_writes(tmp_path, seed):
    chance = random.Random(seed)
    with open_store(tmp_path) as store:
        for _ in range(25):
            if chance.random() < 0.3:
                interrupt_after(store, chance.randrange(60))
            with suppress(Interrupted):
                random_write(store, chance)
            vars(store._backend._backend).pop("write", None)
            assert_agrees_with_sparql(store)
        before = contents(store.index)
    (tmp_path / "kw2rdf/index.sqlite").unlink()
    with open_store(tmp_path) as store:
        assert contents(store.index) == before


def test_it_agrees_with_sparql_after_kills(tmp_path):
    code = f"""if True:
        from tests.stores.index.test_index import *
        import os, signal, threading
        chance = random.Random(sys.argv[1])
        store = open_store({str(tmp_path)!r})
        random_write(store, chance)
        threading.Timer(chance.uniform(0.1, 0.2), os.kill, [os.getpid(), signal.SIGKILL]).start()
        while True:
            random_write(store, chance)"""
    for seed in "12":
        assert subprocess.run([sys.executable, "-c", code, seed], cwd=ROOT, timeout=120).returncode == -9
        for mode in ("read", "write"):
            with open_store(tmp_path, mode=mode) as store:
                assert_agrees_with_sparql(store)


def found(folder, term, mode="read"):
    with open_store(folder, mode=mode) as store:
        return [hit.iri for hit in search(store, term).hits]


@pytest.mark.parametrize("accident", ["deleted", "damaged", "old", "other program"])
def test_an_index_that_cannot_be_trusted_is_made_again(tmp_path, accident):
    folder, old = tmp_path / "store", tmp_path / "old.sqlite"
    index = folder / "kw2rdf/index.sqlite"
    with open_store(folder) as store:
        store.replace([annotation("1")])
    shutil.copy(index, old)
    if accident == "other program":
        triple = f"<{paper('2')}> <http://purl.org/dc/terms/subject> <{SVM.iri}> ."
        pyoxigraph.Store(folder).load(triple, pyoxigraph.RdfFormat.N_TRIPLES)
    else:
        with open_store(folder) as store:
            store.replace([annotation("2", detail="subjects")])
        index.unlink()
        if accident != "deleted":
            index.write_bytes(old.read_bytes() if accident == "old" else b"noise" * 999)
    files = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert found(folder, "computing") == [paper("2"), paper("1")]
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == files
    assert found(folder, "computing", "write") == [paper("2"), paper("1")]
    with closing(sqlite3.connect(index)) as database:
        assert database.execute("SELECT count(*) FROM papers").fetchone() == (2,)


def test_a_servers_index_follows_other_machines_and_the_library(server, tmp_path, monkeypatch):
    def machine(name):
        monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / name))
        return open_store(server.url)

    for number, name in enumerate(["here", "here", "there"], 1):
        with machine(name) as store:
            store.replace([annotation(str(number))])
        with machine("here") as store:
            assert search(store, "svm").total == number
            assert (store.kept(paper(str(number))) is not None) == (name == "here")
    server.load(f"<urn:theirs> <http://purl.org/dc/terms/subject> <{SVM.iri}> .")
    assert found(server.url, "svm")[0] == "urn:theirs"
    server.empty()
    assert found(server.url, "svm") == []
    for year in (2019, 2020):  # an edit that changes neither the number of triples nor their length
        server.empty()
        server.load(f'<urn:theirs> <{TITLE}> "Bées" . <urn:theirs> <http://purl.org/dc/terms/issued> "{year}" .')
        with open_store(server.url, mode="read") as store:
            assert [hit.year for hit in search(store, title="bees").hits] == [year]


def test_pages_and_the_queue():
    store = memory_store()
    index = store.index
    store.replace(
        [
            annotation("1", [NAMES_SVM, CHAINS], [SVM], year=2007, venue="Trees", authors=("Núñez, Ada",)),
            annotation("2", [CHAINS, NAMES_SVM], [GRAPHS], year=2009, title="Rice in databases"),
            annotation("3", [], [], year=None, venue="Trees"),
        ]
    )
    store.decide([Decision(paper("1"), "rejected", SVM.iri, NAMES_SVM.text, "en")])
    store.decide([Decision(paper("1"), "accepted", RICE.iri)], [RICE])

    def listed(order="newest", **wanted):
        total, summaries = index.papers(PaperFilter(**wanted), order, 0, 10)
        assert total == len(summaries)
        return "".join(summary.iri[-1] for summary in summaries)

    assert listed() == "213"
    assert listed("certainty", state="waiting") == "12"
    assert listed("decided", state="begun") == listed(words="nunez") == listed(year=2007, language="en") == "1"
    assert listed(words="data base") == listed(concept=COMPUTING.iri) == "2"
    assert listed(source="Trees") == "13"
    assert listed(concept="urn:unknown") == listed(state="reviewed") == listed(words='"*') == ""
    assert index.totals() == (3, 1, 1, 2, 1, 0, 2)
    assert index.by_year() == {2007: 1, 2008: 0, 2009: 1}
    assert index.sources() == [("Trees", 2)]
    assert [(concept.label, papers) for concept, papers in index.narrower(COMPUTING.iri)] == [("graphs", 1)]
    assert [concept.label for concept, _ in index.named("support-vector")] == [NAMES_SVM.text]
    assert [concept.label for concept, _ in index.named("lex")] == ["lexical chain"]
    assert index.undecided_uses(keyword_iri(CHAINS.text, "en"), 1, 5) == (2, [(paper("2"), 0.85)])
    (first,) = index.get([paper("1"), paper("unknown")])
    assert [(heading.label, heading.verdict) for heading in first.headings] == [
        ("rice", "accepted"),
        ("support vector machine", "rejected"),
        ("lexical chains", ""),
    ]


def test_a_title_that_is_known_only_from_the_kept_text_follows_its_corrections(tmp_path):
    with open_store(tmp_path) as store:
        for title in ("Bees", "Wasps"):
            store.replace([annotation(title=title, describe_papers=False)], force=True)
            assert [hit.title for hit in search(store, title=title).hits] == [title]


def test_a_hierarchy_that_is_1200_deep():
    chain = [topic("level 0")]
    for level in range(1, 1200):
        chain.append(topic(f"level {level}", chain[-1]))
    store = memory_store()
    store.replace([replace(annotation(), concepts=(Subject(chain[-1], 0.5, (), tuple(chain[:-1])),))])
    assert search(store, "level 0").total == 1
    assert all(store.index.narrower(above.iri) == [(below, 1)] for above, below in pairwise(chain[:3]))


def test_a_record_is_found_by_its_cataloguers_headings(tmp_path):
    def state():
        with open_store(tmp_path) as store:
            terms = ("Haustechnik", "Solarzelle", RICE.iri)
            return [search(store, term).total for term in terms], store.index.totals()[:3]

    for label, totals in (("Haustechnik", [1, 0, 1]), ("Solarzelle", [0, 1, 1])):
        bare = annotation(keywords=[], concepts=[])
        indexed = replace(bare.document, headings=(Heading(label, "(DE-588)4023725-4"),), concepts=(RICE.iri,))
        with open_store(tmp_path) as store:
            store.replace([replace(bare, document=indexed)], force=True)
        assert state() == (totals, (1, 0, 0))
    (tmp_path / "kw2rdf/index.sqlite").unlink()
    assert state() == (totals, (1, 0, 0))
