import csv
import io
import shutil

import pytest

from kw2rdf.review.desk import Desk
from kw2rdf.stores import open_store
from tests.helpers import EXAMPLES, invoke
from tests.review.library import HOSTILE, PAPER, SVM, UNRELATED, annotations, annotator, subjects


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


def test_a_store_without_decisions_does_not_empty_an_earlier_export(reviewed, fresh, tmp_path):
    invoke("review", "export", reviewed, "-o", tmp_path / "d.csv")
    saved = (tmp_path / "d.csv").read_text()
    assert "--force" in invoke("review", "export", fresh, "-o", tmp_path / "d.csv", status=1).stderr
    assert (tmp_path / "d.csv").read_text() == saved
    invoke("review", "export", fresh, "-o", tmp_path / "d.csv", "--force")
    assert len((tmp_path / "d.csv").read_text().splitlines()) == 1
