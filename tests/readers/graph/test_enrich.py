"""`kw2rdf enrich`, on a file, an embedded store and real servers."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyoxigraph
import pytest
from rdflib import DC, DCTERMS, RDF, Graph, URIRef

from kw2rdf.readers.graph import find_records
from kw2rdf.stores import open_store
from kw2rdf.stores.backends.remote import RemoteBackend
from tests.helpers import EXAMPLES, invoke

CATALOGUE = EXAMPLES / "catalogue.ttl"
LIBRARY = "https://example.org/library"
ITEM = "https://example.org/catalogue/item2"
THESAURUS = ("--vocab", EXAMPLES / "thesaurus.ttl")
RETITLE = f"""
    DELETE WHERE {{ GRAPH <{LIBRARY}> {{ <{ITEM}> <{DCTERMS.title}> ?title }} }} ;
    DELETE WHERE {{ GRAPH <{LIBRARY}> {{ <{ITEM}> <http://purl.org/ontology/bibo/abstract> ?abstract }} }} ;
    INSERT DATA {{ GRAPH <{LIBRARY}> {{ <{ITEM}> <{DCTERMS.title}> "Public Key Cryptography for Smart Cards" ;
        <{DCTERMS.abstract}> "We bring public key cryptography to smart cards." }} }}"""


def ours(server):
    """Without the ledger's revision, which is drawn at random for each write."""
    return {quad for quad in server.quads() if quad[3] != f"<{LIBRARY}>" and "ledger/revision" not in quad[3]}


def theirs(server):
    return {quad for quad in server.quads() if quad[3] == f"<{LIBRARY}>"}


def from_scratch(server):
    invoke("remove", server.url, "--all")
    assert ours(server) == set()
    invoke("enrich", server.url, "--store", server.url)
    return ours(server)


def test_a_file_gives_only_subjects_under_its_own_iris():
    additions = Graph().parse(data=invoke("enrich", CATALOGUE).stdout)
    papers = {URIRef(f"https://example.org/catalogue/item{n}") for n in (1, 2, 3)}
    assert set(additions.subjects(DCTERMS.subject)) == papers
    assert not any((paper, predicate, None) in additions for paper in papers for predicate in (RDF.type, DCTERMS.title))


def test_free_text_subjects_are_linked_to_concepts(tmp_path):
    (tmp_path / "g.ttl").write_text(f'<{ITEM}> <{DCTERMS.title}> "Notes"; <{DCTERMS.subject}> "Digital Libraries" .')
    result = json.loads(invoke("enrich", tmp_path / "g.ttl", "--format", "jsonl").stdout)
    assert result["concepts"][0]["iri"] == "https://cso.kmi.open.ac.uk/topics/digital_libraries"


@pytest.mark.parametrize("how", [(), ("--select", "SELECT * { ?paper dcterms:title ?title; dc:subject ?keyword }")])
def test_a_file_repeats_none_of_the_librarys_subjects(tmp_path, how):
    concept = "https://cso.kmi.open.ac.uk/topics/digital_libraries"
    record = f'<{ITEM}> <{DCTERMS.title}> "Notes on digital libraries"; <{DC.subject}> "digital libraries"@en'
    for turtle in (f"{record}; <{DCTERMS.subject}> <{concept}> .", f"{record} ."):
        (tmp_path / "g.ttl").write_text(turtle)
        invoke("enrich", tmp_path / "g.ttl", "-o", tmp_path / "new.ttl", *how)
        additions = Graph().parse(tmp_path / "new.ttl")
        assert not set(additions) & set(Graph().parse(data=turtle))
        assert ((None, DCTERMS.subject, URIRef(concept)) in additions) == (concept not in turtle)
        assert (concept in invoke("enrich", tmp_path / "g.ttl", "--dry-run", *how).stdout) == (concept not in turtle)


def test_the_limits_on_full_texts_can_be_set(tmp_path):
    link = (EXAMPLES / "papers/digital-libraries.pdf").as_uri()
    (tmp_path / "g.ttl").write_text(f'<{ITEM}> <{DCTERMS.title}> "Notes"; <http://schema.org/url> <{link}> .')
    result = invoke("enrich", tmp_path / "g.ttl", "--full-text", "--max-characters", 50, status=1)
    assert "--max-characters" in result.stderr


def test_a_graph_without_papers_points_to_select():
    assert "--select" in invoke("enrich", EXAMPLES / "thesaurus.ttl", status=1).stderr


def test_a_missing_file_is_not_taken_for_a_store(tmp_path):
    assert "No such file" in invoke("enrich", tmp_path / "absent.ttl", status=1).stderr


@pytest.mark.parametrize("kind", ["embedded", "oxigraph"])
def test_a_graph_for_each_record_is_read_without_our_own(kind, request, tmp_path):
    update = "".join(f'GRAPH <urn:g:{n}> {{ <urn:p:{n}> <{DCTERMS.title}> "Graph mining" }}' for n in range(30))
    if kind == "embedded":
        pyoxigraph.Store(location := tmp_path / "store").update(f"INSERT DATA {{ {update} }}")
    else:
        (server := request.getfixturevalue("oxigraph_server")).update(f"INSERT DATA {{ {update} }}")
        location = server.url
    assert "30 annotated" in invoke("enrich", location, "--store", location).stderr
    assert "30 unchanged" in invoke("enrich", location, "--store", location).stderr


def test_a_dry_run_shows_the_changes_and_makes_none(tmp_path):
    folder = tmp_path / "store"
    database = pyoxigraph.Store(folder)
    database.load(path=CATALOGUE, to_graph=pyoxigraph.NamedNode(LIBRARY))
    del database
    command = ("enrich", folder, "--store", folder, *THESAURUS)
    planned = invoke(*command, "--dry-run").stdout
    assert f"+ <{ITEM}>" in planned
    assert invoke(*command, "--dry-run").stdout == planned
    invoke(*command)
    assert invoke(*command, "--dry-run").stdout == ""
    pyoxigraph.Store(folder).update(RETITLE)
    changes = invoke(*command, "--dry-run").stdout.splitlines()
    assert {line[: len(ITEM) + 4] for line in changes} == {f"+ <{ITEM}>", f"- <{ITEM}>"}


def test_full_text_is_fetched_once_and_a_dead_link_costs_one_paper(tmp_path):
    shutil.copy(EXAMPLES / "papers/digital-libraries.pdf", tmp_path / "1.pdf")
    requested = []

    class Files(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requested.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as web:
        threading.Thread(target=web.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        record = '<urn:x:{0}> <{1}> "Notes"; <http://schema.org/url> <http://127.0.0.1:{2}/{0}.pdf> .'
        (tmp_path / "g.ttl").write_text("".join(record.format(n, DCTERMS.title, web.server_port) for n in (1, 2)))
        for _ in range(2):
            result = invoke("enrich", tmp_path / "g.ttl", "--full-text", "--store", tmp_path / "s", status=1)
            assert "urn:x:2" in result.stderr
        web.shutdown()
    assert sorted(requested) == ["/1.pdf", "/2.pdf", "/2.pdf"]
    assert "urn:x:1" in invoke("search", tmp_path / "s", "digital libraries").stdout


def test_a_servers_graph_may_not_name_local_files(oxigraph_server):
    link = (EXAMPLES / "papers/digital-libraries.pdf").as_uri()
    oxigraph_server.load(f'<{ITEM}> <{DCTERMS.title}> "Notes"; <http://schema.org/url> <{link}> .')
    assert "local file" in invoke("enrich", oxigraph_server.url, "--full-text", status=1).stderr


def test_enrich_twice_change_a_title_and_take_all_back(server):
    server.load(CATALOGUE.read_text(encoding="utf-8"), LIBRARY)
    library = server.quads()
    command = ("enrich", server.url, "--store", server.url)
    invoke(*command)
    first = ours(server)
    expected = Graph().parse(data=invoke("enrich", CATALOGUE).stdout).subject_objects(DCTERMS.subject)
    assert {(s, o) for s, p, o, _ in first if p == DCTERMS.subject.n3()} == {(s.n3(), o.n3()) for s, o in expected}
    assert "3 unchanged" in invoke(*command).stderr
    assert (theirs(server), ours(server)) == (library, first)

    server.update(RETITLE)
    library = theirs(server)
    assert "1 annotated" in invoke(*command).stderr
    changed = ours(server)
    assert any("cryptography" in quad[2] for quad in changed - first)
    assert changed == from_scratch(server)
    invoke("remove", server.url, "--all")
    assert server.quads() == library


def test_awkward_text_survives_a_server(server, tmp_path):
    turtle = rf"""<https://example.org/é(1)> <{DCTERMS.title}> "\"Graph\" mining \\u0041 <script> 🙂 in C++"@en-GB ;
        <{DC.subject}> "Gödel's theorem", "漢字", "a \"b\" \\ c", "Naïve Bayes"@en, "{{x}} ?y $resources" ."""
    server.load(turtle, LIBRARY)
    library = server.quads()
    command = ("enrich", server.url, "--store", server.url, "--detail", "evidence", "--graph", "urn:x:ours")
    invoke(*command)
    first = ours(server)
    assert invoke(*command, "--force", "--dry-run").stdout == ""
    invoke(*command, "--force")
    assert ours(server) == first
    for term in ("gödel's theorem", "漢字", "naïve bayes", "{x} ?y $resources"):
        assert "https://example.org/é(1)" in invoke("search", server.url, term).stdout
    assert "gödel's theorem" in invoke("search", server.url, "gödl's theorem").stderr.lower()
    invoke("remove", server.url, "https://example.org/é(1)")
    assert "1 annotated" in invoke(*command).stderr
    invoke("remove", server.url, "--all")
    assert server.quads() == library


def test_enrich_is_mended_after_the_server_is_killed(server, monkeypatch):
    server.load(CATALOGUE.read_text(encoding="utf-8"), LIBRARY)
    command = ("enrich", server.url, "--store", server.url)
    invoke(*command)
    server.update(RETITLE)
    library, write = theirs(server), RemoteBackend.write

    def write_half_and_die(backend, steps):
        steps = [step for step in steps if step.lines]
        if len(steps) < 2:
            return write(backend, steps)
        write(backend, steps[: len(steps) // 2])
        server.kill()
        return write(backend, steps[len(steps) // 2 :])

    with monkeypatch.context() as patch:
        patch.setattr(RemoteBackend, "write", write_half_and_die)
        patch.setattr("time.sleep", lambda _: None)
        invoke(*command, status=1)
    server.start()
    invoke(*command)
    assert theirs(server) == library
    assert ours(server) == from_scratch(server)


def test_an_endpoint_is_read_in_pages(server):
    iris = {f"https://example.org/{stem}{n}" for n in range(8) for stem in ("a", "Z", "é", "漢")}
    server.load("".join(f'<{iri}> <{DCTERMS.title}> "T" .\n' for iri in iris))
    with open_store(server.url, mode="read") as store:
        store.page_rows = 7
        assert sorted(document.iri for document in find_records(store)) == sorted(iris)
