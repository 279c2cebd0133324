import gzip
import io
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf.annotation import Keyword
from kw2rdf.document import Section
from kw2rdf.errors import QueryError, ReadError, StoreError
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.terms import Iri, Literal
from kw2rdf.stores import Decision, QueryTimeoutError, memory_store, open_store
from kw2rdf.stores.errors import StoreLockedError
from kw2rdf.stores.sparql.answers import serialize_answer
from tests.annotations import CHAINS, CROPS, GRAPHS, NAMES_SVM, NARROWS_GRAPHS, RICE, SVM, annotation, paper
from tests.helpers import ROOT, SHARED, invoke, needs_shared
from tests.stores.test_contract import content, fresh


def in_another_process(folder, code):
    imports = "from kw2rdf.stores import *; from kw2rdf.stores.errors import *; from tests.annotations import *"
    start = f"{imports}; import os; folder = {str(folder)!r}\n"
    return subprocess.run([sys.executable, "-c", start + code], cwd=ROOT, capture_output=True, text=True, timeout=120)


def test_what_is_not_a_store_is_refused_and_left_alone(tmp_path):
    (tmp_path / "thesis.pdf").write_text("mine")
    cases = [(tmp_path / "typo", "read", "no store at"), (tmp_path / "typo", "write", "no store at")]
    for location, mode, message in [
        *cases,
        (tmp_path, "create", "other files"),
        (tmp_path / "thesis.pdf", "create", "is a file"),
    ]:
        with pytest.raises(StoreError, match=message):
            open_store(location, mode=mode)
    assert [entry.name for entry in tmp_path.iterdir()] == ["thesis.pdf"]


def test_an_error_that_is_kept_does_not_keep_the_store_open(tmp_path):
    with pytest.raises(QueryError) as error, open_store(tmp_path) as store:
        store.query("SELECT")
    open_store(tmp_path).close()
    assert "not valid SPARQL" in str(error.value)


def test_a_newer_format_is_refused(tmp_path):
    open_store(tmp_path).close()
    (tmp_path / "kw2rdf/format").write_text("3\n")
    with pytest.raises(StoreError, match=r"store format 3.*upgrade"):
        open_store(tmp_path, mode="read")


def test_one_writer_or_many_readers(tmp_path):
    attempts = """
for mode in ("read", "write"):
    try: open_store(folder, mode=mode).close(); print("opened")
    except StoreLockedError as error: print(error)
"""
    with open_store(tmp_path, holder="the desk; stop it"):
        with pytest.raises(StoreLockedError, match="already open"):
            open_store(tmp_path, mode="read")
        assert in_another_process(tmp_path, attempts).stdout == f"{tmp_path} is in use by the desk; stop it\n" * 2
    with open_store(tmp_path, mode="read") as store:
        assert in_another_process(tmp_path, attempts).stdout.startswith(
            f"opened\n{tmp_path} is in use by another process"
        )
        with pytest.raises(StoreError, match="reading only"):
            store.remove()


def test_a_librarys_own_folder_is_read_without_a_trace_and_stays_an_oxigraph_store(tmp_path):
    pyoxigraph.Store(tmp_path).update("INSERT DATA { [] <urn:p> 1 . GRAPH <urn:g> { <urn:s> <urn:p> 2 } }")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with open_store(tmp_path, mode="read") as store:
        assert len(store.select("SELECT * { ?s ?p ?o }", scope="library")) == 2
        assert store.replace([annotation()], dry_run=True).added
        assert store.kept(paper()) is None
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    with open_store(tmp_path) as store:
        store.replace([annotation()])
        store.remove()
    library = pyoxigraph.Store(tmp_path)
    assert (len(library), list(library.named_graphs())) == (2, [pyoxigraph.NamedNode("urn:g")])


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGKILL")
def test_a_decision_survives_being_killed_at_once(tmp_path):
    code = "s = open_store(folder); s.replace([annotation()]); s.decide([Decision(paper(), 'rejected', SVM.iri)])"
    assert in_another_process(tmp_path, code + "; os.kill(os.getpid(), 9)").returncode == -signal.SIGKILL
    with open_store(tmp_path, mode="read") as store:
        assert [decision.concept for decision in store.decisions()] == [SVM.iri]
        assert not store.ask("ASK { ?paper dcterms:subject ?svm }", bindings={"svm": Iri(SVM.iri)})
        assert store.kept(paper())


def test_a_bulk_load_gives_the_same_triples(tmp_path):
    papers = [annotation(str(number), [CHAINS, f"topic {number}"]) for number in range(200)]
    with open_store(tmp_path) as store:
        store.replace(papers)
        papers = [annotation(str(number), [f"other {number}"], [GRAPHS]) for number in range(200)]
        store.replace(papers)
        assert content(store) == fresh(*papers)


def test_the_text_is_kept_beside_the_store_and_not_exported():
    store = memory_store()
    sections = (Section("5 Outlook", "conclusion", "Unpublished."),)
    first = annotation(concepts=[GRAPHS], sections=sections, identifiers={"doi": "10.1/x"})
    store.replace([first])
    assert store.kept(paper()) == replace(
        first, concepts=(replace(first.concepts[0], ancestors=(), concept=replace(GRAPHS, broader=())),)
    )
    store.replace([annotation(keywords=["paddies"], concepts=[RICE], schemes=(CROPS,))])
    kept = store.kept(paper())
    assert (kept.document, kept.keywords) == (first.document, first.keywords)
    assert [(subject.iri, bool(subject.evidence)) for subject in kept.concepts] == [
        (GRAPHS.iri, True),
        (RICE.iri, False),
    ]
    assert "Unpublished" not in str(content(store, "all"))
    store.remove([paper()])
    assert store.kept(paper()) is None


def test_a_local_concept_that_a_thesaurus_adopted_keeps_its_labels():
    adopted = replace(RICE, iri="urn:kw2rdf:keyword/en/rice", alt_labels=("paddy",))
    store, second = memory_store(), annotation("2", [], [adopted], schemes=(CROPS,))
    store.replace([annotation("1", [], [adopted], schemes=(CROPS,)), second])
    store.remove(paper("1"))
    assert content(store) == fresh(second)


KEYWORDS = st.lists(st.sampled_from([NAMES_SVM, CHAINS, NARROWS_GRAPHS, Keyword("Lexical chain", 0.3)]), unique=True)
RUNS = st.tuples(st.sampled_from("12"), KEYWORDS, st.lists(st.sampled_from([SVM, GRAPHS]), unique=True))


@settings(max_examples=30)
@given(st.lists(st.lists(RUNS, max_size=3), max_size=4), st.sampled_from(["subjects", "evidence"]))
def test_a_store_depends_only_on_the_last_annotation_of_each_paper(calls, detail):
    store, last = memory_store(), {}
    for runs in calls:
        papers = [annotation(*run, detail=detail) for run in runs]
        store.replace(papers)
        last.update((each.iri, each) for each in papers)
    assert content(store) == fresh(*last.values())


@pytest.mark.parametrize("format", RDF_FORMATS)
def test_export_in_every_format(format):
    store, file = memory_store(), io.BytesIO()
    store.replace([annotation()])
    store.export(file, format, keep=lambda triple: "Paper 1" not in triple[2])
    quads = pyoxigraph.parse(file.getvalue(), pyoxigraph.RdfFormat.from_media_type(MEDIA_TYPES[format]))
    assert {tuple(map(str, quad.triple)) for quad in quads} == {
        each for each in content(store) if "Paper 1" not in each[2]
    }


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "?s ?p ?o.sErViCe SILENT<URL>{}",
        "OPTIONAL { ?s ?p 1SERVICE<URL>{} }",
        "BIND(<URL> AS ?x) FILTER(1<2)SERVICE?x#>\n{}",
        'VALUES ?x { """a" } SERVICE <URL> {}',
    ],
)
def test_a_query_never_reaches_the_network(pattern):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/sparql"
        with pytest.raises(QueryError, match="SERVICE"):
            memory_store().query(f"SELECT * {{ {pattern.replace('URL', url)} }}")
        assert memory_store().query(f"SELECT * FROM <{url}> {{ ?s ?p ?o }}") == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_keywords_in_strings_names_and_comments_are_harmless():
    store = memory_store()
    store.replace([annotation(title="Web service from ?year")])
    query = """PREFIX service: <urn:> SELECT ?service {  # SERVICE
        ?service dcterms:title 'Web service from ?year' ; dcterms:issued ?issued FILTER(STR(?issued)=?year) }"""
    assert store.select(query, bindings={"year": "2007"}) == [{"service": Iri(paper())}]


def test_a_query_nested_too_deeply_is_refused_and_does_not_crash():
    with pytest.raises(QueryError, match="100 deep"):
        memory_store().query("ASK " + "{" * 50_000 + "}" * 50_000)


def test_functions_get_and_give_plain_terms_and_their_errors_are_raised():
    query = "SELECT (<urn:upper>('é'@fr) AS ?text) {}"
    upper = {"urn:upper": lambda text: replace(text, value=text.value.upper())}
    assert memory_store().select(query, functions=upper) == [{"text": Literal("É", "fr")}]
    with pytest.raises(ZeroDivisionError):
        memory_store().select(query, functions={"urn:upper": lambda text: 1 / 0})
    with pytest.raises(QueryError, match="urn:upper"):
        memory_store().select(query)


def test_a_time_limit_stops_a_query_and_sees_the_latest_write(tmp_path):
    with open_store(tmp_path) as store:
        for count in (1, 2):
            store.replace([annotation(str(count))])
            assert len(store.select("SELECT * { ?paper dcterms:title ?title }", timeout=60)) == count
        endless = " . ".join(f"?s{n} ?p{n} ?o{n}" for n in range(8))
        with pytest.raises(QueryTimeoutError):
            store.query(f"SELECT (COUNT(*) AS ?n) {{ {endless} }}", timeout=0.5)
    with open_store(tmp_path):
        assert not (tmp_path / "kw2rdf/snapshots").exists()


def test_threads_share_a_store(tmp_path):
    def work(name):
        store.replace([annotation(name)])
        store.decide([Decision(paper(name), "rejected", SVM.iri)])
        return store.kept(paper(name)).iri, len(store.decisions(paper(name)))

    with open_store(tmp_path) as store, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, "12345678")) == [(paper(name), 1) for name in "12345678"]


def test_answers_in_the_protocols_formats():
    store = memory_store()
    rows = store.query("SELECT ?a ?b { BIND('x'@en AS ?a) }")
    assert serialize_answer(rows, "text/csv") == b"a,b\r\nx,\r\n"
    assert b"<boolean>true" in serialize_answer(True, "application/sparql-results+xml")
    triples = store.query("CONSTRUCT { <urn:a> <urn:b> 'c' } {}")
    assert serialize_answer(triples, "application/n-triples") == b'<urn:a> <urn:b> "c" .\n'


def test_a_file_is_loaded_as_tools_save_it(tmp_path):
    (path := tmp_path / "library.TTL.gz").write_bytes(
        gzip.compress("\ufeff<paper> <urn:p> <urn:with space> .".encode())
    )
    rows = memory_store(path, base="https://example.org/").select("SELECT ?s ?o { ?s ?p ?o }")
    assert rows == [{"s": Iri("https://example.org/paper"), "o": Iri("urn:with space")}]
    (path := tmp_path / "broken.ttl").write_text("<urn:a> <urn:b> .")
    with pytest.raises(ReadError, match=r"broken\.ttl is not valid Turtle.*line 1"):
        memory_store(path)


@needs_shared
def test_every_sample_of_library_rdf_loads_and_exports():
    for path in (SHARED / "samples/rdf").iterdir():
        store = memory_store(path)
        assert len(content(store, "library")) == len(store.select("SELECT * { ?s ?p ?o }")) > 50
        if path.suffix == ".rdf":
            store.export(file := io.BytesIO(), "turtle")
            exported = pyoxigraph.parse(file.getvalue(), pyoxigraph.RdfFormat.TURTLE, lenient=True)
            assert len(list(exported)) == len(content(store, "library"))


def test_the_remove_command(tmp_path):
    with open_store(tmp_path) as store:
        store.replace([annotation(iri="https://doi.org/10.1/x"), annotation("2")])
        store.decide([Decision(paper("2"), "rejected", SVM.iri)])
    assert "--all" in invoke("remove", tmp_path, status=2).stderr
    assert "about 1 paper." in invoke("remove", tmp_path, "10.1/X").stderr
    assert "wrote nothing about https://doi.org/10.1/x" in invoke("remove", tmp_path, "10.1/X", status=1).stderr
    assert "Kept the reviewers' decisions (1)" in invoke("remove", tmp_path, "--all").stderr
    invoke("remove", tmp_path, "--all", "--decisions")
    assert len(pyoxigraph.Store(tmp_path)) == 0
