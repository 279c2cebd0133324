import gzip
import io

import pymarc
import pytest
from pyshacl import validate
from rdflib import DC, DCTERMS, SKOS, Graph, URIRef

from kw2rdf.review.desk import Desk
from kw2rdf.stores import open_store
from tests.export.helpers import rows
from tests.helpers import ROOT, invoke
from tests.review.library import HOSTILE, PAPER, SVM, UNRELATED, annotations, annotator


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviewed")
    with open_store(folder) as store:
        store.replace(annotations())
        desk = Desk(store, annotator())
        desk.decide(PAPER, SVM, "rejected", "Änn Example")
        for subject in (UNRELATED, "shelf marks"):
            desk.decide(PAPER, subject, "accepted", "Änn Example")
        for keyword in HOSTILE.keywords:
            desk.decide(HOSTILE.iri, keyword, "accepted", "@bob")
    return folder


def graph(*arguments):
    return Graph().parse(data=invoke("export", *arguments).stdout, format="turtle")


def values(graph):
    return {
        str(value) for predicate in (DC.subject, DCTERMS.subject) for value in graph.objects(URIRef(PAPER), predicate)
    }


def test_plain_export_has_everything(reviewed, tmp_path):
    invoke("export", reviewed, "-o", tmp_path / "all.nq.gz")
    quads = gzip.decompress((tmp_path / "all.nq.gz").read_bytes()).decode()
    assert '"Änn Example" <urn:kw2rdf:decisions>' in quads


@pytest.mark.parametrize("format", ["turtle", "nt", "jsonld", "rdfxml", "csv"])
def test_only_a_dump_names_the_reviewers(reviewed, format):
    text = invoke("export", reviewed, "--format", format).stdout
    assert "shelf marks" in text and "nn Example" not in text and "@bob" not in text


def test_a_plain_sheet_has_the_published_subjects(reviewed):
    own = [row for row in rows(invoke("export", reviewed, "--format", "csv").stdout) if row["iri"] == PAPER]
    assert SVM not in {row["concept"] for row in own}
    assert ("keyword", "shelf marks", "author") in {(row["kind"], row["subject"], row["source"]) for row in own}
    accepted = rows(invoke("export", reviewed, "--format", "csv", "--accepted-only").stdout)
    assert [row["concept"] for row in accepted if row["iri"] == PAPER and row["kind"] == "concept"] == [UNRELATED]


def test_accepted_only_is_whole_and_tells_nothing_else(reviewed):
    published = graph(reviewed, "--accepted-only")
    assert values(published) == {UNRELATED, "shelf marks", "urn:kw2rdf:keyword/en/shelf-mark"}
    assert (URIRef(UNRELATED), SKOS.broader * "+" / SKOS.prefLabel, None) in published
    text = published.serialize(format="nt")
    assert "Änn" not in text and SVM not in text and "invented" not in text
    shapes = Graph()
    for file in (ROOT / "ontologies").glob("*.ttl"):
        shapes.parse(file)
    conforms, _, report = validate(published, shacl_graph=shapes)
    assert conforms, report


def test_min_score_keeps_the_accepted_and_the_sure(reviewed):
    own = annotations()[0]
    least = sorted(one.score for one in own.concepts)[-2]
    published = values(graph(reviewed, "--min-score", least))
    sure = {one.iri for one in own.concepts if one.score >= least} | {k.text for k in own.keywords if k.score >= least}
    assert {value for value in published if not value.startswith("urn:")} == (
        sure - {SVM, "support vector machines"} | {UNRELATED}
    )


@pytest.mark.parametrize(
    ("name", "parse"), [("out.mrc", pymarc.MARCReader), ("out.marcxml", pymarc.parse_xml_to_array)]
)
def test_marc_has_concepts_in_650_and_keywords_in_653(reviewed, tmp_path, name, parse):
    invoke("export", reviewed, "-o", tmp_path / name)
    records = {record["024"]["a"]: record for record in parse(io.BytesIO((tmp_path / name).read_bytes()))}
    assert records[HOSTILE.iri]["245"]["a"] == HOSTILE.title
    concepts = {field["0"]: field for field in records[PAPER].get_fields("650")}
    assert SVM not in concepts
    assert "shelf marks" in [field["a"] for field in records[PAPER].get_fields("653")]
    assert concepts.pop(UNRELATED).get("8") is None
    assert {field["8"] for field in concepts.values()} <= {field["8"] for field in records[PAPER].get_fields("883")}


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (tmp_path / "out.ttl").write_text("old")
    assert "no store" in invoke("export", tmp_path / "missing", "-o", tmp_path / "out.ttl", status=1).stderr
    assert (tmp_path / "out.ttl").read_text() == "old"


def test_an_export_can_be_given_a_language(tmp_path):
    (tmp_path / "t.csv").write_text("uri,label_en,label_de\nurn:x:bees,Bees,Bienen\nurn:x:hives,Hives,\n")
    (tmp_path / "a.jsonl").write_text('{"title": "Bees and their hives", "keywords": ["bees", "hives"]}')
    invoke("annotate", tmp_path / "a.jsonl", "--vocab", tmp_path / "t.csv", "--store", store := tmp_path / "store")
    for options, expected in [((), {"Bees", "Hives"}), (("--language", "de"), {"Bienen", "Hives"})]:
        [record] = pymarc.MARCReader(invoke("export", store, "--format", "marc", *options).stdout_bytes)
        assert {field["a"] for field in record.get_fields("650")} == expected
    assert set(map(str, graph(store, "--language", "de").objects(URIRef("urn:x:bees"), SKOS.prefLabel))) == {"Bienen"}
