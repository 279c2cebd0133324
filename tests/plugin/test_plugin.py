import subprocess
import sys

import pytest
from rdflib import DC, DCTERMS, ConjunctiveGraph, Dataset, Graph, Literal, URIRef
from rdflib.compare import isomorphic

import kw2rdf
from tests.helpers import EXAMPLES, invoke

CATALOGUE = EXAMPLES / "catalogue.ttl"
ITEM = URIRef("https://example.org/catalogue/item2")
FUNCTIONS = """PREFIX kw: <https://w3id.org/kw2rdf#>
    SELECT ?keywords ?concepts ?keyword ?concept ?past ?wrong {
      BIND ("Query optimization in relational databases" AS ?text)
      BIND (kw:keywords(?text, 2) AS ?keywords) BIND (kw:concepts(?text) AS ?concepts)
      BIND (kw:keywordAt(?text, 1) AS ?keyword) BIND (kw:conceptAt(?text) AS ?concept)
      BIND (kw:keywordAt(?text, 99) AS ?past) BIND (kw:keywords(<urn:x>) AS ?wrong) }"""


@pytest.mark.parametrize("name", ["digital-libraries.pdf", "lexical-chains.tei.xml", "records.jsonl"])
def test_parsing_gives_the_triples_of_the_command(name):
    path = EXAMPLES / "papers" / name
    expected = Graph().parse(data=invoke("annotate", path).stdout)
    assert isomorphic(Graph().parse(path, format="kw2rdf"), expected)
    with path.open("rb") as file:
        assert isomorphic(Graph().parse(file, format="kw2rdf"), expected)


def test_parsing_takes_data_and_an_annotator():
    annotator = kw2rdf.Annotator(vocabulary=kw2rdf.Vocabulary.load("none"), settings=kw2rdf.Settings(top=1))
    graph = Graph().parse(data='{"title": "Query optimization"}', format="kw2rdf", kind="jsonl", annotator=annotator)
    assert list(graph.objects(None, DC.subject)) == [Literal("query optimization", "en")]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", [ConjunctiveGraph, Dataset])
def test_triples_go_to_the_default_graph_of_one_that_has_several(kind):
    annotation = kw2rdf.Annotator().annotate(kw2rdf.Document(title="Query optimization"))
    assert set(kw2rdf.to_graph(annotation, into=kind()).default_context) == set(kw2rdf.to_graph(annotation))


def test_enriching_a_graph_only_adds_and_a_second_call_adds_nothing():
    graph = Graph().parse(CATALOGUE)
    before = set(graph)
    additions = kw2rdf.enrich(graph)
    assert (ITEM, DCTERMS.subject, None) in additions
    assert set(graph) - set(additions) == before
    assert len(kw2rdf.enrich(graph)) == 0


def test_enriching_a_dataset_replaces_our_graphs():
    def enriched(*titles):
        dataset = Dataset()
        for title in titles:
            dataset.set((ITEM, DCTERMS.title, Literal(title)))
            kw2rdf.enrich(dataset)
        assert len(dataset.default_graph) == 1
        return set(dataset.quads())

    assert enriched("Query optimization", "Public key cryptography") == enriched("Public key cryptography")


def test_the_functions_agree_in_rdflib_and_in_the_command():
    (row,) = Graph().query(FUNCTIONS)
    assert sorted(row.keywords.split("; ")) == ["query optimization", "relational databases"]
    assert row.keywords.startswith(row.keyword)
    assert row.concepts.split()[0] == str(row.concept)
    assert (row.past, row.wrong) == (None, None)
    printed = invoke("query", CATALOGUE, FUNCTIONS, "--format", "csv").stdout.splitlines()[1]
    assert printed == ",".join(value or "" for value in row)


def test_rdflib_loads_none_of_our_weight():
    script = """import sys, rdflib
assert "kw2rdf" not in sys.modules
rdflib.Graph().query("ASK {}")
print(*sorted(name for name in sys.modules if name.startswith(("kw2rdf", "numpy", "pyoxigraph"))))"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) <= {
        "kw2rdf",
        "kw2rdf.namespaces",
        "kw2rdf.plugin",
        "kw2rdf.plugin.sparql",
        "kw2rdf.version",
    }


def test_a_querys_texts_are_annotated_together_with_the_results_of_single_calls(monkeypatch):
    graph, batches, annotate = Graph(), [], kw2rdf.Annotator.annotate_batch
    for number in range(20):
        graph.add((URIRef(f"urn:x:{number}"), DCTERMS.title, Literal(f"Query optimization, part {number}")))
    graph.add((ITEM, DCTERMS.title, ITEM))

    def counted(annotator, documents, *rest):
        batches.append(len(documents))
        return annotate(annotator, documents, *rest)

    monkeypatch.setattr(kw2rdf.Annotator, "annotate_batch", counted)
    query = """PREFIX kw: <https://w3id.org/kw2rdf#> SELECT ?title ?keywords ?unbound {
        ?paper dcterms:title ?title FILTER (kw:concepts(CONCAT(?title, ".")) != "")
        BIND (kw:keywords(CONCAT(?title, ".")) AS ?keywords) BIND (kw:keywords(?nothing) AS ?unbound) }"""
    rows = list(graph.query(query))
    assert sum(batches) == len(rows) == 20
    assert len(batches) <= 3
    for title, keywords, unbound in rows:
        expected = kw2rdf.Annotator().annotate(kw2rdf.Document(title=f"{title}.")).keywords
        assert (str(keywords), unbound) == ("; ".join(keyword.text for keyword in expected), None)
