"""What every store does, on the embedded one and on real servers."""

import io
import itertools
from dataclasses import replace

import pyoxigraph
import pytest
import rdflib

from kw2rdf.annotation import Keyword
from kw2rdf.errors import QueryError, StoreError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.namespaces import DC, DCTERMS, KW, SKOS
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.rdf.terms import Iri, Literal, from_lines
from kw2rdf.rdf.writer import serialize
from kw2rdf.stores import Decision, open_store
from kw2rdf.stores.backends.interface import Step
from tests.annotations import (
    CHAINS,
    CLASSIFIERS,
    COMPUTING,
    CROPS,
    GRAPHS,
    NAMES_SVM,
    NARROWS_GRAPHS,
    RICE,
    SVM,
    TOPICS,
    annotation,
    paper,
    topic,
)

LIBRARY_GRAPH = "https://example.org/library"
LIBRARY = f'<{paper()}> {DC.subject} "lexical chains"@en .\n<{paper()}> {DCTERMS.title} "Their title" .\n'
AWKWARD = 'He said "} ; DROP ALL #" \\u0022 \\ <script>\n=Jörg 😀'
CHAIN = keyword_iri("lexical chain", "en")


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def location(request, tmp_path):
    if request.param == "embedded":
        library = pyoxigraph.Store(tmp_path)
        library.load(LIBRARY, pyoxigraph.RdfFormat.N_TRIPLES, to_graph=pyoxigraph.NamedNode(LIBRARY_GRAPH))
        return tmp_path
    server = request.getfixturevalue(f"{request.param}_server")
    server.load(LIBRARY, LIBRARY_GRAPH)
    return server.url


@pytest.fixture
def store(location):
    with open_store(location) as store:
        yield store
        assert content(store, "library") == set(from_lines(LIBRARY))


def content(store, scope="kw2rdf"):
    file = io.BytesIO()
    store.export(file, "nt", scope=scope)
    return set(from_lines(file.getvalue().decode()))


def fresh(*annotations):
    return set(from_lines(serialize(annotations, "nt").decode()))


def subjects(store, name="1"):
    query = "SELECT ?subject { { ?paper dc:subject ?subject } UNION { ?paper dcterms:subject ?subject } }"
    rows = store.select(query, bindings={"paper": Iri(paper(name))}, scope="kw2rdf")
    return {row["subject"].value for row in rows}


@pytest.mark.parametrize("detail", ["subjects", "evidence"])
def test_a_store_gets_the_triples_of_a_file_and_a_second_run_changes_none(store, detail):
    papers = [
        annotation(detail=detail, title=AWKWARD, keywords=[NAMES_SVM, CHAINS, "Größe", "C#"]),
        annotation("ö<2>", [NARROWS_GRAPHS], detail=detail, identifiers={"doi": "10.1000/(x)<3>;2-#"}),
    ]
    assert store.replace(papers).papers == 2
    assert content(store) == fresh(*papers)
    again = store.replace(papers, dry_run=True)
    assert again.added == again.removed == []
    store.replace(papers)
    assert content(store) == fresh(*papers)


def test_a_changed_paper_leaves_nothing_stale(store):
    other = annotation("2", ["lexical chain", "Größe"], [GRAPHS])
    store.replace([annotation(detail="evidence", title=AWKWARD, keywords=[CHAINS, NARROWS_GRAPHS, "größe"]), other])
    changed = annotation(keywords=["ontologies"], concepts=[CLASSIFIERS], title="Another title", year=2008)
    store.replace([changed])
    assert content(store) == fresh(changed, other)


def test_only_the_vocabularies_of_the_run_are_replaced(store):
    store.replace([annotation()])
    store.replace([annotation(keywords=["paddies"], concepts=[RICE], schemes=(CROPS,))])
    assert subjects(store) == {"paddies", keyword_iri("paddy", "en"), RICE.iri, SVM.iri}
    store.replace([annotation(keywords=[], concepts=[], schemes=(TOPICS,))])
    assert subjects(store) == {RICE.iri}
    assert not any(TOPICS + "/" in " ".join(triple) for triple in content(store))


def test_poorer_text_replaces_only_with_force(store):
    rich, poor = annotation(text="The full text."), annotation(keywords=["titles"], concepts=[GRAPHS], abstract="")
    store.replace([rich])
    assert store.replace([poor]).poorer == [paper()]
    assert content(store) == fresh(rich)
    store.replace([poor], force=True)
    assert content(store) == fresh(poor)


def test_poorer_text_still_adds_a_new_vocabulary_and_missing_fields(store):
    store.replace([annotation(text="The full text.", year=None)])
    before = subjects(store)
    store.replace([annotation(keywords=["paddies"], concepts=[RICE], schemes=(CROPS,), abstract="", title="Other")])
    assert subjects(store) == before | {RICE.iri}
    text = str(content(store))
    assert "padd" not in text
    assert "Other" not in text
    assert "2007" in text


def test_a_paper_twice_in_one_call_counts_as_two_calls(store):
    last = annotation(keywords=["ontologies"], concepts=[GRAPHS])
    store.replace([annotation(), last])
    assert content(store) == fresh(last)


def test_a_new_version_of_a_vocabulary_replaces_the_descriptions(store):
    store.replace([annotation(keywords=[NARROWS_GRAPHS])])
    moved = replace(SVM, label="kernel machine", alt_labels=(), broader=())
    papers = [annotation(keywords=[Keyword("citation graphs", 0.5)], concepts=[moved])]
    store.replace(papers)
    assert content(store) == fresh(*papers)


def test_concepts_that_form_a_cycle_go_with_their_last_paper(store):
    hen = topic("hen", topic("egg"))
    cyclic = annotation(concepts=[hen])
    store.replace([replace(cyclic, concepts=(replace(cyclic.concepts[0], ancestors=(topic("egg", hen),)),))])
    assert store.remove([paper()]) == 1
    assert content(store) == set()


def test_taking_back_one_paper_and_then_all(store):
    second = annotation("2", ["lexical chain"], [GRAPHS])
    store.replace([annotation(detail="evidence"), second])
    store.ledger.record([PaperVersion(paper(name)) for name in "12"])
    assert store.remove([paper(), paper("unknown")]) == 1
    assert content(store) == fresh(second)
    assert [entry.iri for entry in store.ledger.find([paper("1"), paper("2")])] == [paper("2")]
    assert store.remove() == 1
    assert store.ledger.find([paper("2")]) == []
    assert not store.ask('ASK { GRAPH ?g { ?s ?p ?o } FILTER(STRSTARTS(STR(?g), "urn:kw2rdf:")) }')
    store.replace([second])
    assert content(store) == fresh(second)


@pytest.mark.parametrize("detail", ["subjects", "scores"])
def test_a_rejected_subject_stays_out_until_it_is_undone(store, detail):
    first = annotation(detail=detail)
    store.replace([first])
    decisions = [Decision(paper(), "rejected", SVM.iri, reviewer=AWKWARD), Decision(paper(), "rejected", CHAIN)]
    store.decide(decisions)
    assert subjects(store) == set()
    assert store.decisions(paper()) == store.decisions() == decisions
    store.replace([annotation(keywords=["Lexical Chain", "support vector machine", "trees"], detail=detail)])
    assert subjects(store) == {"trees", keyword_iri("tree", "en")}
    store.replace([first])
    store.undo(decisions)
    assert {triple for triple in content(store) if not triple[0].startswith("<urn:kw2rdf:change/")} == fresh(first)


def test_an_accepted_subject_stays_in_until_it_is_undone(store):
    store.replace([annotation()])
    tree = keyword_iri("trees", "en")
    decisions = [Decision(paper(), "accepted", concept) for concept in (SVM.iri, GRAPHS.iri)]
    decisions.append(Decision(paper(), "accepted", tree, "trees", "en"))
    store.decide([Decision(paper(), "rejected", SVM.iri)])
    store.decide(decisions, [GRAPHS, COMPUTING, RICE])
    bare = annotation(keywords=[], concepts=[])
    store.replace([bare])
    assert subjects(store) == {SVM.iri, GRAPHS.iri, tree, "trees"}
    described = {subject[1:-1] for subject, predicate, _ in content(store) if predicate == SKOS.prefLabel}
    assert described == {SVM.iri, CLASSIFIERS.iri, COMPUTING.iri, GRAPHS.iri, tree}
    store.undo(decisions)
    assert {triple for triple in content(store) if not triple[0].startswith("<urn:kw2rdf:change/")} == fresh(bare)


def test_decisions_outlive_taking_back_unless_they_are_asked_for(store):
    store.replace([annotation()])
    store.decide([Decision(paper(), "rejected", CHAIN), Decision(paper(), "accepted", RICE.iri)], [RICE])
    before = content(store)
    store.remove()
    assert subjects(store) == set()
    store.replace([annotation()])
    assert content(store) == before
    store.remove(decisions=True)
    assert content(store) == set()


def test_queries_see_all_graphs_as_one_and_bound_text_stays_text(store):
    store.replace([annotation(title=AWKWARD)])
    query = "SELECT ?theirs ?label { ?p dcterms:title $title, ?theirs ; dcterms:subject ?c . ?c skos:altLabel ?label }"
    rows = store.select(query + " LIMIT $most", bindings={"title": AWKWARD, "most": 10})
    assert rows.variables == ("theirs", "label")
    assert {"theirs": Literal("Their title"), "label": Literal("svm", "en")} in rows
    assert store.ask("ASK { ?p kw:origin kw:Author }")
    assert not store.ask("ASK { ?p kw:origin kw:Author }", scope="library")
    assert not store.ask("ASK { GRAPH ?g { ?p kw:origin kw:Author } }", scope="library")
    assert store.query("CONSTRUCT { ?p a ?t } { ?p dcterms:title ?t }", scope="library") == [
        (Iri(paper()), Iri(str(rdflib.RDF.type)), Literal("Their title"))
    ]
    assert store.select("SELECT ?c { GRAPH <urn:kw2rdf:concepts> { ?c skos:altLabel 'svm'@en } }") == [
        {"c": Iri(SVM.iri)}
    ]
    assert len(store.select(f"SELECT * FROM <{LIBRARY_GRAPH}> {{ ?s ?p ?o }}")) == 2
    assert len(store.select("SELECT * { ?s ?p ?o }", default_graphs=[LIBRARY_GRAPH])) == 2
    for wrong in ("DROP ALL", "SELECT * { ?s ?p"):
        with pytest.raises(QueryError):
            store.query(wrong)


def test_a_graph_of_the_users_choice_must_not_be_the_librarys(location):
    with open_store(location, graph=LIBRARY_GRAPH) as store:
        with pytest.raises(StoreError, match="did not write"):
            store.replace([annotation()])
        store.remove(everywhere=False)
    with open_store(location, graph="https://example.org/subjects") as store:
        store.replace([annotation()])
    with open_store(location) as store:
        second = annotation("2", ["lexical chain"], [GRAPHS])
        store.replace([second])
        assert content(store) == fresh(annotation(), second)
        store.remove(everywhere=False)
        assert content(store) == fresh(annotation())
        store.remove()
        assert content(store, "all") == set(from_lines(LIBRARY))


class Interrupted(Exception):
    pass


def interrupt_after(store, lines):
    """Make the store's next writes stop for good after so many triples, as a killed server's would."""
    backend = store._backend._backend  # below the index, which has noted all of the write by then
    write, left = type(backend).write, [lines]

    def cut_short(steps):
        for step in steps:
            done = step.lines.splitlines(keepends=True)[: left[0]]
            write(backend, [Step(step.action, step.graph, "".join(done))])
            left[0] -= len(done)
            if len(done) < step.lines.count("\n"):
                del backend.write
                raise Interrupted

    backend.write = cut_short


def test_running_again_mends_an_interruption_at_any_point(store):
    old = annotation(keywords=[CHAINS, NARROWS_GRAPHS], detail="evidence")
    new = annotation(keywords=["lexical chain"], concepts=[CLASSIFIERS], title="New")
    for lines in itertools.count(0, 37 if "://" in store.location else 7):
        store.replace([old])
        interrupt_after(store, lines)
        try:
            store.replace([new])
            break
        except Interrupted:
            store.replace([new])
            assert content(store) == fresh(new), lines
            assert not store.ask(f"ASK {{ ?s {KW.released} ?o }}")
    assert lines > 100
