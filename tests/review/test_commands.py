import csv
import gzip
import io
import shutil

import pymarc
import pytest
from pyshacl import validate
from rdflib import DC, DCTERMS, SKOS, Graph, URIRef

from kw2rdf.review.desk import Desk
from kw2rdf.stores import open_store
from tests.helpers import EXAMPLES, ROOT, invoke
from tests.review.library import HOSTILE, ITEM, PAPER, SVM, UNRELATED, annotations, annotator, subjects


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    with open_store(folder / "fresh") as store:
        store.replace(annotations())
    shutil.copytree(folder / "fresh", folder / "reviewed")
    with open_store(folder / "reviewed") as store:
        desk = Desk(store, annotator())
        desk.decide(PAPER, SVM, "rejected", "Änn Example")
        desk.decide(PAPER, UNRELATED, "accepted", "Änn Example")
        desk.decide(PAPER, "shelf marks", "accepted", "Änn Example")
        for keyword in HOSTILE.keywords:
            desk.decide(HOSTILE.iri, keyword, "accepted", "@bob")
    return folder


@pytest.fixture
def reviewed(stores):
    return stores / "reviewed"


@pytest.fixture
def fresh(stores, tmp_path):
    return shutil.copytree(stores / "fresh", tmp_path / "fresh")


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


def test_dspace_never_makes_a_new_item_and_keeps_present_values(reviewed, tmp_path):
    result = invoke("export", reviewed, "--accepted-only", "--format", "dspace")
    by_id = {row["id"]: row["dc.subject.other[en]"] for row in rows(result)}
    assert by_id[PAPER] == "cryptography||shelf marks"
    assert len(by_id[ITEM].split("||")) == 3 and "::" not in by_id[ITEM]
    assert "--dspace-items" in result.stderr

    item = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
    (tmp_path / "items.csv").write_text(
        f"id,dc.identifier.doi[],dc.subject[en],dc.subject[en_US]\n{item},doi:10.5555/SVM,old,Cryptography\n"
    )
    options = ["--dspace-field", "dc.subject", "--dspace-items", tmp_path / "items.csv"]
    merged = invoke("export", reviewed, "--accepted-only", "--format", "dspace", *options)
    assert {"id": item, "dc.subject[en]": "old||shelf marks"} in rows(merged)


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


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")])
def test_decisions_survive_a_spreadsheet(reviewed, fresh, tmp_path, delimiter, encoding):
    exported = invoke("review", "export", reviewed)
    table = list(csv.reader(io.StringIO(exported.stdout)))
    assert not any(cell.startswith(("=", "@")) for row in table for cell in row)
    with (tmp_path / "d.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Our decisions"], [], map(str.title, table[0]), *table[1:]])
    assert "imported: 6" in invoke("review", "import", fresh, tmp_path / "d.csv").stderr
    assert invoke("review", "export", fresh).stdout == exported.stdout


def test_import_names_bad_rows_and_keeps_later_decisions(fresh, tmp_path):
    (tmp_path / "d.csv").write_text(
        "paper,label,verdict,time\n"
        f"{PAPER},Cryptography,Accepted,\n"
        f"{PAPER},cryptography,rejected,2001-01-01\n"
        f"{PAPER},shelf marks,maybe,\n"
        "https://example.org/typo,cryptography,accepted,\n"
        f"{PAPER},shelf marks,rejected,yesterday\n"
    )
    errors = invoke("review", "import", fresh, tmp_path / "d.csv", status=1).stderr
    assert [f"line {number}:" in errors for number in range(2, 7)] == [False, False, True, True, True]
    assert "imported: 1; known: 0; older than the store's: 1" in errors
    with open_store(fresh, mode="read") as store:
        assert UNRELATED in subjects(store)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            f"paper,verdict,concept,keyword\n{PAPER},accepted,urn:kw2rdf:keyword/en/802.10,802.1",
            "line 2: '802.1' is not",
        ),
        (f'paper,verdict,label\n{PAPER},accepted,"maps\n{PAPER},accepted,atlases', "line 2: a quote is stray"),
        ("verdict,label\naccepted,maps", "no header with paper and verdict"),
    ],
)
def test_a_spoilt_sheet_adds_no_wrong_keyword(fresh, tmp_path, text, cause):
    (tmp_path / "d.csv").write_text(text)
    assert cause in invoke("review", "import", fresh, tmp_path / "d.csv", status=1).stderr
    assert not rows(invoke("review", "export", fresh))


def test_what_was_learnt_reaches_annotate_until_it_is_reset(reviewed, tmp_path):
    store = shutil.copytree(reviewed, tmp_path / "store")
    (tmp_path / "new.jsonl").write_text('{"title": "Support vector machines for text classification"}')
    annotate = ["annotate", tmp_path / "new.jsonl", "--format", "jsonl"]
    corrected = invoke(*annotate, "--corrector", store).stdout
    assert corrected != invoke(*annotate).stdout
    assert (
        "default, corrected" in invoke("evaluate", EXAMPLES / "papers" / "records.jsonl", "--corrector", store).stdout
    )
    invoke("review", "reset", store)
    assert "nothing has been learnt" in invoke(*annotate, "--corrector", store, status=1).stderr
    invoke("review", "learn", store)
    assert invoke(*annotate, "--corrector", store).stdout == corrected
