"""Adding, correcting and finding papers."""

import re
from dataclasses import replace

from playwright.sync_api import expect
from rdflib import DCTERMS, Graph

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from tests.helpers import EXAMPLES
from tests.review.library import CSO, DOCUMENT, HOSTILE, PAPER, SVM, annotator
from tests.service.browser.files import upload
from tests.service.browser.navigation import click_through

ABSTRACT = "Honey bees share food sources by a dance. We track the dance with computer vision and neural netwroks."


def paste(page, title, abstract):
    page.goto("/")
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Abstract").fill(abstract)
    click_through(page.get_by_role("button", name="Find subjects"))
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
    with page.expect_navigation():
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
    mended = ABSTRACT.replace("netwroks", "networks")
    assert paste(page, HOSTILE.title.replace("Query", "Querry"), ABSTRACT) == address
    assert paste(page, HOSTILE.title, ABSTRACT) == paste(page, HOSTILE.title, mended) == address
    expect(page.locator("#text")).to_contain_text("neural networks")
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE.title)
    assert page.evaluate("window.hacked") is None

    page.keyboard.type("jr")
    expect(page.locator(".subject.rejected")).to_have_count(1)
    click_through(page.get_by_role("link", name="Correct"))
    page.get_by_label("Title", exact=True).fill("The Dance of the Bees")
    page.get_by_label("Authors, one").fill("Frisch, Karl\nLindauer, Martin")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url(address)
    expect(page.locator(".subject.rejected")).to_have_count(1)
    page.get_by_role("searchbox").fill("lindauer")
    page.keyboard.press("Enter")
    click_through(page.get_by_role("link", name="The Dance of the Bees"))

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


def test_two_corrections_of_different_fields_both_hold(site):
    ann, bob = (site.visit(f"/paper/correct?iri={PAPER}", name) for name in ("Ann", "Bob"))
    for page, field, value in [(ann, "Title", "Sorting Shelves"), (bob, "Year", "1999")]:
        page.get_by_label(field, exact=True).fill(value)
        page.get_by_role("button", name="Save").click()
        page.wait_for_url("**/paper?*")
    expect(bob.locator(".heading")).to_contain_text(re.compile("Sorting Shelves.*1999", re.DOTALL))


def test_the_search_finds_a_subject_in_any_spelling_and_whole_words_first(new_site, tmp_path):
    subjects_of = {"One": ("wireless networks",), "Two": ("wireless networks", "IR sensors"), "": ("neural networks",)}
    papers = [Document(title=title, abstract="No more is known.", keywords=own) for title, own in subjects_of.items()]
    page = new_site.start(tmp_path / "store", annotator().annotate_batch(papers)).visit("/")
    for words, subject, paper in [("neural-network", "neural networks", "Untitled paper"), ("IR", "ir sensor", "Two")]:
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".list.tight a").first).to_have_text(subject)
        expect(page.locator(".list .title")).to_have_text([paper])
        expect(page.get_by_role("main")).not_to_contain_text("wireless")


def test_long_lists_tell_their_length_and_every_subject_of_a_paper_leads_to_it(new_site, tmp_path):
    letters = [a + b for a in "bcdfg" for b in "aeiouy"]
    papers = [Document(title=f"On {a}", keywords=tuple(f"{a}{b} lore" for b in letters[:4])) for a in letters]
    lone = Keyword("Mobile handsets", 0.3, concept=CSO + "mobile_phones")  # without that concept
    annotated = [replace(annotator().annotate(DOCUMENT), keywords=(lone,)), *annotator().annotate_batch(papers)]
    page = new_site.start(tmp_path / "store", annotated).visit("/review")
    page.get_by_role("link", name="Next →").click()
    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("Page 2 of 2")

    page.goto("/subjects")
    page.get_by_role("link", name="show a longer list").click()
    expect(page.get_by_role("link", name=re.compile(" lore$"))).to_have_count(120)
    expect(page.get_by_role("link", name="Mobile handsets")).to_be_visible()
    page.goto(f"/paper?iri={PAPER}")
    page.get_by_role("link", name="All papers on Mobile handsets").click()
    expect(page.get_by_role("link", name=DOCUMENT.title)).to_be_visible()


def test_the_reference_has_the_parameters_that_the_routes_read(site):
    page = site.visit("/docs")
    for route, names in {
        "post /annotate": "file title abstract text record format top threshold detail",
        "post /papers": "file title abstract text record",
        "get /paper": "iri format",
        "get /sparql": "query default-graph-uri named-graph-uri format",
        "post /decisions.csv": "file encoding reviewer",
        "post /v1/projects/{project_id}/suggest": "project_id limit threshold language text metadata_title",
    }.items():
        entry = page.locator("details", has_text=re.compile(rf"^\s*{re.escape(route)}\s"))
        expect(entry.locator("td:first-child")).to_have_text(names.split())
