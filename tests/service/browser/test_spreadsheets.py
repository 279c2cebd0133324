"""Decisions through a spreadsheet, and subjects to DSpace."""

import csv
import io
from datetime import datetime

from playwright.sync_api import expect

from tests.review.library import DOCUMENT, HOSTILE, ITEM, PAPER, SVM, UNRELATED, subjects
from tests.service.browser.files import upload
from tests.service.browser.navigation import click_through


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8"))))


def send(page, file, encoding=""):
    page.get_by_label("A CSV file of decisions").set_input_files(file)
    page.get_by_label("Encoding").select_option(encoding)
    click_through(page.get_by_role("button", name="Import"))


def test_an_import_asks_for_the_encoding_and_leaves_a_report_of_every_row(site):
    rows = [f"{PAPER};;café culture;accepted", f"{PAPER};shelf marks;;rejected"]
    rows += [f"{PAPER};misspelt {number};;rejected" for number in range(8)]
    file = upload("decisions.csv", "\n".join(["paper;label;keyword;verdict", *rows]), "cp1252")
    page = site.visit("/publish", "Ann")
    send(page, file)
    expect(page.get_by_role("alert")).to_contain_text("choose its encoding")
    send(page, file, "cp1252")
    expect(page.locator("tbody .verdict")).to_have_text(["imported"] * 2 + ["refused"] * 8)
    assert "café culture" in subjects(site.store) and {one.reviewer for one in site.store.decisions()} == {"Ann"}


def test_what_is_changed_in_a_downloaded_file_is_mine_and_what_was_undone_stays_so(site):
    verdicts = dict.fromkeys([SVM, "shelf marks", "café culture", "atlases", "neural networks"], "accepted")
    for subject, verdict in verdicts.items():
        site.desk.decide(PAPER, subject, verdict, "Zoë")
    page = site.visit("/publish", "Ann")
    rows = {row["label"]: row for row in downloaded(page, page.get_by_role("link", name="Download as CSV"))}
    page.goto(f"/paper?iri={PAPER}")
    page.get_by_role("button", name="Undo atlases").click()
    expect(page.get_by_role("status")).to_contain_text("undecided again")

    edited = [
        rows["café culture"],
        rows["atlases"],
        rows["shelf marks"] | {"verdict": "rejected"},
        rows["shelf marks"] | {"label": "card catalogues"},
        rows["neural networks"] | {"label": "cryptography"},
        rows["café culture"] | {"label": "cafe cultur", "verdict": "rejected"},
    ]
    file = io.StringIO()  # as Excel saves it in Germany
    sheet = csv.DictWriter(file, edited[0], delimiter=";")
    sheet.writeheader()
    sheet.writerows(row | {"time": f"{datetime.fromisoformat(row['time']):%d.%m.%Y %H:%M:%S}"} for row in edited)
    page.goto("/publish")
    send(page, upload("decisions.csv", file.getvalue(), "cp1252"), "cp1252")
    expect(page.locator("tbody .verdict")).to_have_text(["known", "older", *["imported"] * 3, "refused"])
    expect(page.get_by_role("row", name="cryptography")).to_contain_text("'neural networks' stays accepted")
    mine = {(one.keyword or one.concept, one.verdict) for one in site.store.decisions() if one.reviewer == "Ann"}
    assert mine == {("shelf marks", "rejected"), ("card catalogues", "accepted"), (UNRELATED, "accepted")}
    assert "atlases" not in subjects(site.store)


def test_dspace_gets_its_uuids_and_the_papers_without_a_row_are_named(site):
    def for_dspace(*items):
        text = "\n".join(["id,collection,dc.identifier.doi,dc.subject.other[en]", *items])
        page.get_by_label("DSpace's metadata export").set_input_files(upload("items.csv", text))
        return [[*row.values()] for row in downloaded(page, button)]

    site.desk.decide(PAPER, "café culture", "accepted", "Ann")
    page, other = site.visit("/publish", "Ann"), f"{ITEM[:-1]}0"
    button = page.get_by_role("button", name="Download for DSpace")
    button.click()
    expect(page.get_by_role("alert")).to_contain_text("add DSpace's metadata export")
    assert for_dspace(f"{other},1,10.5555/svm,Cataloguing") == [[other, "Cataloguing||café culture"]]

    site.desk.decide(HOSTILE.iri, "atlases", "accepted", "Ann")
    assert for_dspace(f"{ITEM},1,,") == [[ITEM, "atlases"]]
    expect(page.get_by_role("heading", level=1)).to_have_text("1 paper without a row")
    expect(page.get_by_role("listitem")).to_contain_text([DOCUMENT.title])
