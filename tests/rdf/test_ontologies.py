import io

import pyshacl
import pytest
import rdflib

from kw2rdf.namespaces import KW, PREFIXES
from kw2rdf.rdf.graph import to_graph
from kw2rdf.stores import Decision, memory_store
from tests.annotations import CHAINS, NAMES_SVM, NARROWS_GRAPHS, RICE, SVM, annotation, paper
from tests.helpers import EXAMPLES, ROOT, invoke

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def violations(graph):
    conforms, _, report = pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(ROOT / "ontologies/shapes.ttl"))
    return "" if conforms else report


def test_the_ontology_defines_exactly_our_terms():
    ontology = rdflib.Graph().parse(ROOT / "ontologies/kw2rdf.ttl")
    functions = set(ontology.subjects(None, rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#Function")))
    defined = {term.n3() for term in set(ontology.subjects(rdflib.RDFS.comment)) - functions}
    assert defined == {getattr(KW, name) for name in KW.__annotations__}


@pytest.mark.parametrize("detail", ["subjects", "evidence"])
def test_the_output_for_the_examples_satisfies_the_shapes(detail):
    turtle = invoke("annotate", EXAMPLES / "papers", "--detail", detail, "--top", 3).stdout
    graph = rdflib.Graph().parse(data=turtle)
    assert any(concept.startswith(PREFIXES["cso"]) for concept in graph.objects(None, rdflib.DCTERMS.subject))
    assert not violations(graph)


def test_a_reviewed_store_satisfies_the_shapes():
    store, file = memory_store(), io.BytesIO()
    store.replace([annotation(keywords=[NAMES_SVM, CHAINS, NARROWS_GRAPHS], describe_papers=False)])
    store.decide([Decision(paper(), "rejected", SVM.iri), Decision(paper(), "accepted", RICE.iri)], [RICE])
    store.export(file)
    assert not violations(rdflib.Graph().parse(data=file.getvalue()))


def test_the_shapes_notice_a_concept_without_its_ancestors():
    graph = to_graph(annotation())
    graph.remove((rdflib.URIRef(SVM.broader[0]), None, None))
    assert "skos:broader" in violations(graph)
