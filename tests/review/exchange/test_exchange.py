"""Decisions that pass through a spreadsheet."""

import csv
import io
import shutil
import subprocess
from datetime import datetime

import pytest

from kw2rdf.readers import Source
from kw2rdf.review.exchange import export_decisions, import_decisions
from kw2rdf.stores import Decision
from tests.review.library import CSO, HOSTILE, PAPER, SVM, UNRELATED, subjects

TIME = "2020-03-04T15:06:07.891234+00:00"
SHELF_MARK = "urn:kw2rdf:keyword/en/shelf-mark"
LOCAL_TIMES = ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d/%m/%y %H:%M", "%d-%b-%Y", ""]


def download(desk):
    file = io.BytesIO()
    export_decisions(desk.store, file)
    return list(csv.DictReader(io.StringIO(file.getvalue().decode())))


def upload(desk, rows, encoding="utf-8"):
    file = io.StringIO()
    writer = csv.DictWriter(file, {"paper": 0, **{name: 0 for row in rows for name in row}}, delimiter=";")
    writer.writeheader()
    writer.writerows({"paper": PAPER} | row for row in rows)
    source = Source("d.csv", data=file.getvalue().encode(encoding, "replace"))
    return [row.status for row in import_decisions(desk, source, encoding, "Ann").rows]


def standing(desk):
    return {one.concept or one.keyword: (one.verdict, one.reviewer) for one in desk.store.decisions()}


@pytest.fixture
def rows(desk):
    """Bob's decisions of some years ago, downloaded."""
    shelf_marks = Decision(PAPER, "accepted", SHELF_MARK, "shelf marks", "en", "Bob", TIME)
    desk.store.decide([Decision(PAPER, "accepted", SVM, reviewer="Bob", time=TIME), shelf_marks])
    return sorted(download(desk), key=lambda row: row["concept"])


@pytest.mark.parametrize("spelling", LOCAL_TIMES)
def test_an_undo_holds_and_a_changed_verdict_is_the_importers_now(desk, rows, spelling):
    desk.undo(PAPER, SHELF_MARK, "Bob")
    for row in rows:
        row["time"] = datetime.fromisoformat(TIME).strftime(spelling) or TIME
    rows[0]["verdict"] = "Rejected"
    assert upload(desk, rows) == ["imported", "older"]
    assert standing(desk) == {SVM: ("rejected", "Ann")} and desk.store.decisions()[0].time > "2021"
    assert upload(desk, rows) == ["known", "older"]


def test_a_changed_verdict_on_a_row_that_a_colleague_has_changed_since_is_refused(desk, rows):
    desk.undo(PAPER, SVM, "Eve")
    assert upload(desk, [rows[0] | {"verdict": "rejected"}]) == ["refused"]


def test_a_new_label_in_a_copied_row_or_a_keywords_is_applied(desk, rows):
    retyped = rows[1] | {"label": "card catalogues"}
    emptied = rows[1] | {"label": "atlases", "concept": "", "keyword": ""}
    assert upload(desk, [rows[0], rows[0] | {"label": "Cryptography"}, retyped, emptied]) == [
        "known",
        *["imported"] * 3,
    ]
    assert {UNRELATED, "card catalogues", "atlases"} <= subjects(desk.store)
    assert standing(desk)[UNRELATED] == standing(desk)["urn:kw2rdf:keyword/en/card-catalogue"] == ("accepted", "Ann")


def test_a_concepts_row_takes_the_label_of_another_concept_or_of_another_subject_of_its_paper(desk, rows):
    retyped = [rows[0] | {"label": "Cryptography"}, rows[0] | {"label": "text classification", "verdict": "rejected"}]
    assert upload(desk, retyped) == ["imported"] * 2
    assert standing(desk)[UNRELATED] == ("accepted", "Ann") and standing(desk)[SVM] == ("accepted", "Bob")
    assert desk.paper(PAPER).labelled("text classification").verdict == "rejected"


def test_a_label_that_the_vocabulary_may_have_changed_decides_nothing(desk, rows):
    before = standing(desk)
    assert upload(desk, [rows[0] | {"label": "margin classifiers"}]) == ["refused"] and standing(desk) == before


@pytest.mark.parametrize(
    "row",
    [
        {"label": "shelf mraks", "verdict": "rejected"},
        {"label": "cryptography", "concept": SVM, "verdict": "accepted"},
        {"concept": SHELF_MARK, "keyword": "atlases", "verdict": "accepted"},
        {"keyword": "atlases", "language": "a b>", "verdict": "accepted"},
        {"label": "", "verdict": "accepted"},
        {"label": "atlases", "verdict": "accepted", "time": "43894.6"},
    ],
)
def test_a_row_that_may_mean_something_else_is_named(desk, row):
    assert upload(desk, [row]) == ["refused"] and not standing(desk)


def test_a_row_may_have_only_a_keyword_and_any_identifier_of_its_paper(desk):
    rows = [{"keyword": "ontologies", "verdict": "accepted"}, {"keyword": "Shelf mark", "verdict": "rejected"}]
    assert upload(desk, [rows[0], rows[1] | {"paper": "10.5555/SVM"}]) == ["imported"] * 2
    assert "ontologies" in subjects(desk.store) and not {CSO + "ontology", "shelf marks"} & subjects(desk.store)


def test_decisions_from_elsewhere_keep_their_reviewer_and_a_time_that_is_clear(desk):
    times = {"atlases": "13/04/2020 15:06", "globes": "03/04/2020", "charts": "2999-01-01"}
    upload(
        desk, [{"label": text, "verdict": "accepted", "reviewer": "Eve", "time": time} for text, time in times.items()]
    )
    kept = {one.keyword: one.time for one in desk.store.decisions() if one.reviewer == "Eve"}
    assert kept["atlases"] == "2020-04-13T15:06:00+00:00" and "2021" < kept["globes"] < "2999" > kept["charts"]


def test_letters_that_the_encoding_lacks_make_no_new_keyword(desk):
    desk.decide(PAPER, "Łódź ghetto", "accepted", "Małgorzata")
    (row,) = download(desk)
    assert upload(desk, [row | {"verdict": "rejected"}], "cp1252") == ["imported"]
    assert [(one.keyword, one.verdict, one.reviewer) for one in desk.store.decisions()] == [
        ("Łódź ghetto", "rejected", "Ann")
    ]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_decisions_survive_libreoffice(desk, tmp_path):
    for keyword in (*HOSTILE.keywords, "802.10", "1-2", 'café, "au lait"', "+44", "Łódź"):
        desk.decide(HOSTILE.iri, keyword, "accepted", "@Zoë")
    desk.decide(PAPER, SVM, "accepted", "Bob")
    before = desk.store.decisions()
    with (tmp_path / "d.csv").open("wb") as file:
        export_decisions(desk.store, file)
    edited = (tmp_path / "d.csv").read_text().replace("accepted,support vector", "rejected,support vector")
    (tmp_path / "d.csv").write_text(edited.replace("+00:00", ""))  # without its zone, a time becomes a date cell

    # Opened as UTF-8 with commas, detecting numbers and dates; saved as Windows-1252 with semicolons, as shown.
    options = ["--infilter=CSV:44,34,76,1,,1031,false,true", "--convert-to", "csv:Text - txt - csv (StarCalc):59,34,1"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--outdir", tmp_path / "saved", tmp_path / "d.csv"]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    saved = tmp_path / "saved" / "d.csv"
    assert b"caf\xe9" in saved.read_bytes()

    report = import_decisions(desk, Source("d.csv", saved), "cp1252", "Ann")
    assert (report.failures, report.count("imported"), report.count("known")) == ([], 1, len(before) - 1)
    assert desk.store.decisions()[:-1] == before[:-1] and standing(desk)[SVM] == ("rejected", "Ann")
