"""Getting papers and files in and out, and every page for every reader."""

import csv
import io
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from rdflib import DCTERMS, Graph

from tests.helpers import EXAMPLES
from tests.review.library import DOCUMENT, HOSTILE, ITEM, PAPER, SVM, subjects

RULES_OF_APPEARANCE = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
ABSTRACT = "Honey bees share food sources by a dance. We track the dance with computer vision and neural netwroks."


def upload(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode(encoding)}


def paste(page, title, abstract):
    page.goto("/")
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Abstract").fill(abstract)
    page.get_by_role("button", name="Find subjects").click()
    page.get_by_role("button", name="Add to the store").click()
    page.wait_for_url("**/paper?*")
    return page.url


def test_a_dropped_paper_is_shown_and_a_bad_file_gets_advice_that_a_visitor_can_follow(new_site, tmp_path):
    page = new_site.start(tmp_path / "store", [], megabytes=0.2).visit("/")
    for file in (upload("slides.xlsx", "PK\3\4"), upload("data.xyz", "\0\1\2"), upload("huge.txt", "word " * 50_000)):
        page.set_input_files("input[type=file]", file)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"{file['name']}|past the limit"))
        expect(page.get_by_role("alert")).not_to_contain_text(re.compile("--|`|kw2rdf"))
        page.goto("/")
    page.set_input_files("input[type=file]", EXAMPLES / "papers" / "digital-libraries.pdf")
    page.locator(".subject").first.focus()
    expect(page.locator("mark.lit").first).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert (None, DCTERMS.subject, None) in Graph().parse(download.value.path(), format="turtle")


def test_a_pasted_paper_is_updated_corrected_and_removed(new_site, tmp_path):
    site = new_site.start(tmp_path / "store", [])
    page = site.visit("/", "Ann")
    address = paste(page, HOSTILE.title, ABSTRACT)
    page.go_back()
    expect(page.get_by_role("button", name="Add to the store")).to_be_visible()
    assert paste(page, HOSTILE.title, ABSTRACT.replace("netwroks", "networks")) == address
    expect(page.locator("#text")).to_contain_text("neural networks")
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE.title)
    assert page.evaluate("window.hacked") is None

    page.keyboard.type("jr")
    expect(page.locator(".subject.rejected")).to_have_count(1)
    page.get_by_role("link", name="Correct").click()
    page.get_by_label("Title", exact=True).fill("The Dance of the Bees")
    page.get_by_label("Authors, one").fill("Frisch, Karl\nLindauer, Martin")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url(address)
    expect(page.locator(".subject.rejected")).to_have_count(1)
    page.get_by_role("searchbox").fill("lindauer")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="The Dance of the Bees").click()

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("The store has no papers yet")).to_be_visible()
    assert len(site.store.decisions()) == 1


def test_back_from_a_sparql_answer_shows_it_again(site):
    page = site.visit("/sparql")
    for comment in ("", "#" * 9000):  # the longer one is too long for a URL
        page.locator("textarea").fill(f"SELECT ?paper {{ ?paper dcterms:subject <{SVM}> }} {comment}")
        page.get_by_role("button", name="Run").click()
        page.get_by_role("link", name=PAPER).click()
        page.wait_for_url("**/paper?*")
        page.go_back()
        expect(page.get_by_role("link", name=PAPER)).to_be_visible()
        page.goto("/sparql")


def test_an_import_leaves_a_report_of_every_row_and_dspace_gets_its_uuids(site):
    rows = [f"{PAPER};café culture;accepted", f"{PAPER};shelf marks;rejected"]
    rows += [f"{PAPER};misspelt {number};rejected" for number in range(8)]
    file = upload("decisions.csv", "\n".join(["paper;label;verdict", *rows]), "cp1252")
    page = site.visit("/publish", "Ann")
    page.get_by_label("A CSV file of decisions").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("choose its encoding")
    page.goto("/publish")
    page.get_by_label("A CSV file of decisions").set_input_files(file)
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("tbody .verdict")).to_have_text(["imported"] * 2 + ["refused"] * 8)
    assert "café culture" in subjects(site.store) and {one.reviewer for one in site.store.decisions()} == {"Ann"}

    page.goto("/publish")
    items = f"id,dc.identifier.doi,dc.subject.other[en]\n{ITEM[:-1]}0,10.5555/svm,Cataloguing\n"
    page.get_by_label("DSpace's metadata export").set_input_files(upload("items.csv", items))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for DSpace").click()
    table = list(csv.reader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))
    assert table[1:] == [[f"{ITEM[:-1]}0", "Cataloguing||café culture"]]


def test_every_page_passes_axe_and_fits_a_phone(new_site, tmp_path):
    site = new_site.start(tmp_path / "store", public=True, token="sesame")
    site.desk.decide(PAPER, SVM, "accepted", "Bob")
    site.desk.decide(PAPER, "shelf marks", "rejected", "Bob")
    site.desk.block(site.desk.paper(HOSTILE.iri).headings[-1].key, "Bob")
    page, faults = site.visit(f"/paper?iri={PAPER}"), []

    def check():
        for scheme, width, rules in [("light", 1200, None), ("dark", 340, RULES_OF_APPEARANCE)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            faults.extend((page.url, scheme, one["id"], one["nodes"][0]["html"]) for one in axe_violations(page, rules))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((page.url, "wider than", width))

    check()
    page.goto("/review")
    expect(page.get_by_role("dialog")).to_be_visible()
    check()
    for text, key in [("Ann", "Tab"), ("sesame", "Enter")]:
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("Review queue")
    review = [f"/review{part}" for part in ("", "/subjects", "/skipped", "/done", "/history", "/learnt")]
    with_iri = [
        f"/paper?iri={PAPER}",
        f"/paper/correct?iri={PAPER}",
        f"/concept?iri={SVM}",
        f"/review/subject?iri={SVM}",
    ]
    others = ["/subjects", "/search?q=text", "/report", "/publish", "/sparql?query=ASK{}", "/docs", "/nowhere"]
    for path in (*review, *with_iri, *others, f"/reconcile/preview?id={SVM}", "/"):
        page.goto(path)
        check()
    page.get_by_label("Abstract").fill(DOCUMENT.abstract)
    page.get_by_role("button", name="Find subjects").click()
    check()
    page.goto("/publish")
    page.get_by_label("A CSV file of decisions").set_input_files(upload("d.csv", f"paper,label,verdict\n{PAPER},x,y"))
    page.get_by_role("button", name="Import").click()
    check()
    assert not faults


def axe_violations(page, rules):
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate("rules => axe.run({resultTypes: ['violations'], runOnly: rules ?? undefined})", rules)[
        "violations"
    ]
