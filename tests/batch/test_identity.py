import json

import pytest
from rdflib import DCTERMS, OWL, Graph, Literal, URIRef

from kw2rdf.batch import run_batch, to_file, to_store
from kw2rdf.document import Document
from tests.batch.helpers import exported, printed, record, write

DOI = URIRef("https://doi.org/10.1000/0")


@pytest.fixture(params=["stream", "file", "store"])
def graph_of(request, tmp_path, annotator):
    def run(source):
        if request.param == "stream":
            return printed([source], annotator)
        if request.param == "file":
            run_batch([source], annotator, to_file(tmp_path / "out.nt"), workers=1)
            return (tmp_path / "out.nt").read_bytes()
        store = request.getfixturevalue("store")
        run_batch([source], annotator, to_store(store), workers=1)
        return exported(store)

    return lambda records: Graph().parse(data=run(write(tmp_path / "in.jsonl", records)), format="nt")


def titles(graph, paper):
    return {str(title) for title in graph.objects(paper, DCTERMS.title)}


@pytest.mark.parametrize("between", [1, 20])
def test_two_papers_with_one_doi_are_reported_and_kept_apart(graph_of, caplog, between):
    records = [*map(record, range(between)), record(0, title="Protein folding in yeast")]
    graph = graph_of(records)
    assert titles(graph, DOI) == {record(0)["title"]}
    assert "Protein folding in yeast" in titles(graph, None)
    assert not set(graph.subjects(OWL.sameAs, DOI)) - {DOI}
    assert "10.1000/0" in caplog.text
    assert set(graph_of(records)) == set(graph)


def test_only_the_right_dblp_record_meets_a_full_text(graph_of, caplog):
    title = record(0)["title"]
    graph = graph_of(
        [
            record(0, title=title.upper(), text="We build digital libraries."),
            record(0, identifiers={"dblp": "conf/x/Right", "doi": "10.1000/0"}),
            record(0, title="Protein folding", identifiers={"dblp": "conf/x/Wrong", "doi": "10.1000/0"}),
        ]
    )
    assert Literal("conf/x/Right") in graph.objects(DOI, DCTERMS.identifier)
    assert len(titles(graph, None)) == 2
    assert titles(graph, URIRef("https://dblp.org/rec/conf/x/Wrong")) == {"Protein folding"}
    assert len(caplog.records) == 1


def test_a_corrected_record_takes_the_place_of_the_first(graph_of, caplog):
    graph = graph_of([record(0, title="Lexical chians for summaries"), record(0, title="Lexical chains for summaries")])
    assert titles(graph, None) == {"Lexical chains for summaries"}
    assert not caplog.records


def test_a_file_drops_a_version_that_is_corrected_much_later(tmp_path, annotator):
    source = write(tmp_path / "in.jsonl", [record(0, year=1998), *map(record, range(1, 30)), record(0, year=1999)])
    run_batch([source], annotator, to_file(tmp_path / "out.nt"), workers=1)
    write(source, [*map(record, range(1, 30)), record(0, year=1999)])
    assert (tmp_path / "out.nt").read_bytes() == printed([source], annotator)


def test_a_list_has_a_line_for_every_record(annotator):
    documents = [Document(title=title, identifiers={"doi": "10.1000/0"}) for title in ("Graphs", "Graphs", "Yeast")]
    first, second, third = (json.loads(line)["iri"] for line in printed(documents, annotator, "jsonl").splitlines())
    assert first == second == str(DOI) != third


def test_a_later_run_corrects_its_own_file_but_cannot_take_over_from_another(store, tmp_path, annotator, caplog):
    def run(name, title, **options):
        source = write(tmp_path / name, [record(0, title=title)])
        summary = run_batch([source], annotator, to_store(store), **options)
        return summary.clashes, titles(Graph().parse(data=exported(store), format="nt"), DOI)

    assert run("a.jsonl", "Untitled") == (0, {"Untitled"})
    assert run("a.jsonl", "Graph mining") == (0, {"Graph mining"})
    assert '10.1000/0 was "Untitled"' in caplog.text
    assert run("b.jsonl", "Protein folding") == (1, {"Graph mining"})
    assert run("b.jsonl", "Protein folding", force=True) == (1, {"Graph mining"}), "it has an IRI of its own by now"
    assert run("c.jsonl", "Frequent subgraphs", force=True) == (0, {"Frequent subgraphs"})
