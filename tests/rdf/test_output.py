import csv
import io
import json
import pickle

import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.namespace import DC, DCTERMS, OWL, SKOS

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import UsageError
from kw2rdf.rdf.descriptions import RecentDescriptions
from kw2rdf.rdf.formats import FORMATS, MEDIA_TYPES, RDF_FORMATS, format_of
from kw2rdf.rdf.graph import to_graph
from kw2rdf.rdf.local import base_of, keyword_iri, local_concept
from kw2rdf.rdf.terms import Literal, checked_iri, from_lines, iri, literal, read_term, to_lines
from kw2rdf.rdf.writer import Writer, render, serialize
from tests.annotations import CHAINS, COMPUTING, GRAPHS, NAMES_SVM, NARROWS_GRAPHS, SVM, annotation, paper, topic

TITLE = '=A "title" with \\ and <script>,\r\n\t]]> & Jörg 😀 .\n'
CSO = [topic(name, scheme="https://cso.kmi.open.ac.uk/topics") for name in ("web 2.0.", "c%2B%2B", "lda (model)")]
PAPERS = [
    annotation(title=TITLE, detail="evidence", keywords=[NAMES_SVM, CHAINS, "C#"], concepts=[SVM, *CSO]),
    annotation("2", [NARROWS_GRAPHS, "lexical chain"], [SVM], detail="evidence"),
    annotation("3", [], [], detail="evidence"),
]


def written(batches, format):
    file = io.BytesIO()
    writer = Writer(file, format)
    for batch in batches:
        writer.write(pickle.loads(pickle.dumps(render(batch, format))))
    writer.close()
    return file.getvalue()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("format", RDF_FORMATS)
@pytest.mark.parametrize("batches", [[PAPERS], [[], PAPERS[:1], [], PAPERS[1:]], []])
def test_every_rdf_format_has_the_triples_of_to_graph(format, batches):
    data = written(batches, format)
    expected = set(to_graph([each for batch in batches for each in batch]))
    assert {
        quad[:3] for quad in rdflib.Dataset().parse(data=data or " ", format=MEDIA_TYPES[format]).quads()
    } == expected
    strictly = pyoxigraph.parse(data, pyoxigraph.RdfFormat.from_media_type(MEDIA_TYPES[format]))
    assert len(list(strictly)) == len(expected), "a concept is described once"


@pytest.mark.parametrize("format", FORMATS)
def test_the_bytes_do_not_depend_on_the_batch_size(format):
    assert written([PAPERS], format) == written([[each] for each in PAPERS], format)


def test_the_shape_of_a_paper():
    graph, node = to_graph(PAPERS), rdflib.URIRef(paper())
    chain = rdflib.URIRef("urn:kw2rdf:keyword/en/lexical-chain")
    assert str(graph.value(node, DCTERMS.title)) == TITLE
    assert (node, DC.subject, rdflib.Literal("lexical chains", "en")) in graph
    assert {chain, rdflib.URIRef(SVM.iri)} < set(graph.objects(node, DCTERMS.subject))
    assert rdflib.URIRef(COMPUTING.iri) in graph.objects(node, DCTERMS.subject / (SKOS.broader * "*"))
    assert list(graph.objects(chain, SKOS.prefLabel)) == [rdflib.Literal("lexical chain", "en")]
    assert set(map(str, graph.objects(chain, SKOS.altLabel))) == {"lexical chains", "LC"}
    assert list(graph.objects(None, SKOS.broadMatch)) == [rdflib.URIRef(GRAPHS.iri)]


def test_each_detail_adds_to_the_one_before():
    subjects, scores, evidence = (
        serialize(annotation(detail=detail), "nt").decode() for detail in ("subjects", "scores", "evidence")
    )
    assert set(subjects.splitlines()) < set(scores.splitlines())
    assert [text.count("taConfidence") for text in (subjects, scores, evidence)] == [0, 3, 3]
    assert [text.count("#exact") for text in (subjects, scores, evidence)] == [0, 0, 6]


def test_enriching_states_only_subjects():
    graph = to_graph(annotation(describe_papers=False, identifiers={"doi": "10.1/x"}, reader="rdf"))
    assert set(graph.predicates(rdflib.URIRef(paper()))) == {DC.subject, DCTERMS.subject}


def test_an_old_doi_gives_a_strict_iri_and_stays_a_literal():
    identifiers = {"doi": "10.1000/(x)1:2<3::aid-y>3.0.co;2-#"}
    data = serialize(annotation(identifiers=identifiers), "nt")
    objects = {
        quad.predicate.value: quad.object.value for quad in pyoxigraph.parse(data, pyoxigraph.RdfFormat.N_TRIPLES)
    }
    assert objects[str(DCTERMS.identifier)] == identifiers["doi"]
    assert objects[str(OWL.sameAs)] == paper_iri(Document(identifiers=identifiers))


def test_spellings_meet_in_one_local_concept_and_different_things_do_not():
    assert local_concept("Ontologies", "en-GB") == local_concept("ontology", "en")
    different = ["personality", "personalization", "C", "C++", "C#", ".NET", "net", "数据", "--", "+"]
    assert len({keyword_iri(text, "en") for text in different}) == len(different)


def test_json_lines():
    first, _, last = map(json.loads, serialize(PAPERS, "jsonl").splitlines())
    assert (first["id"], first["iri"], first["title"], first["extent"]) == ("1", paper(), TITLE, "abstract")
    assert first["keywords"][2] == {"text": "C#", "score": 0.6, "source": "extracted", "language": "en", "evidence": []}
    assert first["concepts"][0]["evidence"][0] == {
        "section": "abstract",
        "start": 4,
        "end": 21,
        "quote": "a quoted\nmention",
    }
    assert last["keywords"] == last["concepts"] == []
    assert json.loads(serialize(annotation(), "jsonl"))["concepts"] == [
        {"iri": SVM.iri, "label": SVM.label, "score": 0.9}
    ]


def test_csv_has_every_paper_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(serialize(PAPERS, "csv").decode(), newline="")))
    assert rows[0]["title"] == "'" + TITLE
    assert [row["id"] for row in rows] == [*"1111111", *"222", "3"]
    assert (rows[1]["subject"], rows[1]["concept"], rows[1]["score"]) == (
        CHAINS.text,
        keyword_iri(CHAINS.text, "en"),
        "0.85",
    )


def test_a_table_cannot_steer_the_terminal():
    table = serialize(annotation(title="a\x1b[2Jb", keywords=[Keyword("x\x9by", 0.5)]), "table").decode()
    assert table.startswith("a [2Jb\n")
    assert "keyword  0.500  x y" in table


def test_formats_from_extensions():
    names = ["a.TTL", "a.nq.gz", "a.rdf", "a.jsonl", "a.docx", "a"]
    assert list(map(format_of, names)) == ["turtle", "nquads", "rdfxml", "jsonl", None, None]


def test_descriptions_are_remembered_in_bounded_memory():
    described = RecentDescriptions(capacity=10)
    assert all(
        described.add_unseen(["frequent", str(n)]) == [str(n)]
        for n in range(100)
        if n or not described.add_unseen(["frequent"])
    )
    assert described.add_unseen(["1", "99", "frequent"]) == ["1"]


@pytest.mark.parametrize("text", ["papers/", "http://a b/", "http://x/>"])
def test_a_chosen_iri_is_refused_rather_than_mended(text):
    with pytest.raises(UsageError, match="`base`"):
        checked_iri(text, "`base`")


@given(st.text() | st.text('"\\ .\n<>#%[]u0'), st.sampled_from(["", "en", "en_GB", "no tag", '" .']))
def test_any_text_stays_one_term_for_a_strict_parser(text, language):
    triple = (iri(f"https://example.org/{text}"), f"<{keyword_iri(text + 'x', 'en')}>", literal(text, language))
    (quad,) = pyoxigraph.parse(to_lines([triple]), pyoxigraph.RdfFormat.N_TRIPLES)
    assert tuple(map(str, quad.triple)) == triple, "as a store gives it back"
    assert from_lines(to_lines([triple])) == [triple]
    assert read_term(triple[2]) == Literal(quad.object.value, quad.object.language or "")
    assert quad.object.value == text or not text.isprintable()
    assert base_of(triple[1][1:-1]) == "urn:kw2rdf:"
