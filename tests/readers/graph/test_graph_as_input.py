"""A graph's existing indexing, its languages and its limits."""

import json

from kw2rdf.document import Heading, Translation
from tests.helpers import invoke
from tests.readers.helpers import documents, from_inputs

GRAPH = """@prefix dcterms: <http://purl.org/dc/terms/> . @prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix bf: <http://id.loc.gov/ontologies/bibframe/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<urn:a> dcterms:title "Query optimization in relational databases"@en, "Anfrageoptimierung"@de ;
    dcterms:subject <urn:concept:1> ; dc:subject "joins"@en, "Verbund"@de, "Databases--History" ;
    bf:subject [ rdfs:label "Algebra" ] .
"""


def test_indexing_and_languages_are_kept_apart():
    [paper] = documents("a.ttl", GRAPH)
    assert (paper.iri, paper.keywords, paper.concepts) == ("urn:a", ("joins",), ("urn:concept:1",))
    assert paper.headings == (Heading("Databases"), Heading("Algebra"))
    assert paper.translations == (Translation("de", "Anfrageoptimierung", keywords=("Verbund",)),)


def test_our_own_output_is_neither_keywords_nor_indexing():
    record = json.dumps({"title": "Query optimization in relational databases", "keywords": ["joins"]})
    [paper] = documents("a.ttl", invoke("annotate", "-", "--format", "turtle", input=record).stdout)
    assert (paper.keywords, paper.concepts, paper.headings) == (("joins",), (), ())
    assert {bool(subject.identifier) for subject in paper.machine_subjects} == {True, False}


def test_our_subjects_are_known_without_their_annotations():
    copied = '<urn:a> dc:subject "query plans"@en ; dcterms:subject <urn:kw2rdf:keyword/en/query-plan> .'
    [paper] = documents("a.ttl", GRAPH + copied)
    assert (paper.keywords, paper.concepts, len(paper.machine_subjects)) == (("joins",), ("urn:concept:1",), 2)


def test_a_graph_in_a_folder_is_passed_over(tmp_path):
    (tmp_path / "earlier.ttl").write_text(GRAPH)
    (tmp_path / "a.csv").write_text("title\nMaps")
    assert len(from_inputs(tmp_path)[0]) == 1


def test_enrich_holds_literals_to_the_limit(tmp_path):
    (tmp_path / "a.ttl").write_text(f'{GRAPH} <urn:b> dcterms:abstract "{"maps " * 100}" .')
    result = invoke("enrich", tmp_path / "a.ttl", "--max-characters", "200", status=1)
    assert "urn:b is past the limit of 200 characters a document; raise --max-characters" in result.stderr
    assert "<urn:a>" in result.stdout


def test_a_literal_that_the_parser_cannot_hold_is_refused(tmp_path):
    (tmp_path / "a.ttl").write_text(f'{GRAPH} <urn:b> dcterms:abstract "{"maps " * 3_500_000}" .')
    assert "16 MB" in invoke("enrich", tmp_path / "a.ttl", status=1).stderr
