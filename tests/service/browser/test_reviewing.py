"""A team at work."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from kw2rdf.annotation import Keyword
from kw2rdf.annotator import Settings
from kw2rdf.document import Document, Heading, Section
from tests.review.library import CSO, DOCUMENT, PAPER, SVM, UNRELATED, annotations, annotator, subjects
from tests.service.browser.navigation import click_through

PAGE = f"/paper?iri={PAPER}"
MAY_LEAVE = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def shown(page):
    return parse_qs(urlsplit(page.url).query)["iri"][0]


def press_next(page):
    with page.expect_navigation():
        page.keyboard.press("n")


def standing(site, paper=PAPER):
    return {one.concept or one.keyword: (one.verdict, one.reviewer) for one in site.store.decisions(paper)}


def test_two_reviewers_get_different_papers_and_a_stale_page_changes_no_decided_row(site):
    ann, bob = site.visit("/review/next", "Ann"), site.visit("/review/next", "Bob")
    paper = shown(ann)
    assert shown(bob) != paper
    bob.goto(ann.url)
    expect(bob.get_by_text("Ann has this paper open too")).to_be_visible()

    ann.keyboard.type("jaa")
    expect(ann.locator(".subject.accepted")).to_have_count(2)
    anns = standing(site, paper)
    bob.get_by_role("button", name="Reject the rest").click()
    expect(bob.get_by_role("status")).to_contain_text("was accepted by Ann")
    expect(bob.locator(".subject.accepted .byline")).to_contain_text(["by Ann"] * 2)
    expect(bob.get_by_text("All decided")).to_be_visible()
    assert anns.items() < standing(site, paper).items()

    bob.keyboard.press("u")
    expect(bob.locator(".subject.rejected")).to_have_count(0)
    assert standing(site, paper) == anns


def test_undo_takes_back_my_own_action_and_a_double_click_decides_once(site):
    first, second, third, *_ = (heading.key for heading in site.desk.paper(PAPER).headings if heading.is_controlled)
    site.desk.decide(PAPER, second, "accepted", "Bob")
    page = site.visit(PAGE, "Ann")
    page.locator(f"[data-key='{first}']").focus()
    page.keyboard.type("RU")  # as with Caps Lock
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert standing(site) == {second: ("accepted", "Bob")}

    page.keyboard.type("jru")  # overruling a colleague, and thinking better of it
    expect(page.get_by_role("status")).to_have_text(f"Undone: {site.desk.concept(second).label}")
    expect(page.locator(f"[data-key='{second}']")).to_contain_text("accepted by Bob")

    page.locator(f"[data-key='{third}'] .reject").dblclick(delay=60)
    expect(page.get_by_role("status")).to_contain_text("is rejected")
    page.get_by_role("link", name="History").click()
    assert standing(site) == {second: ("accepted", "Bob"), third: ("rejected", "Ann")}
    actions = ["rejected", "undone", "rejected", "undone", "rejected", "accepted"]
    expect(page.locator(".history .verdict")).to_have_text(actions)


def test_next_never_returns_to_a_skipped_paper_and_keeps_the_filter(site):
    page, seen = site.visit("/review/next", "Ann"), []
    while "/paper" in page.url:
        seen.append(shown(page))
        page.keyboard.type("ja")
        press_next(page)
    assert sorted(seen) == sorted(one.iri for one in annotations())
    expect(page.get_by_text("No paper is left for you")).to_be_visible()

    elsewhere = site.visit("/review/skipped", "Ann")
    expect(elsewhere.locator(".list .title")).to_have_count(len(seen))
    click_through(elsewhere.get_by_role("button", name="Put them back"))
    elsewhere.get_by_label("Subject", exact=True).fill("support vector machines")
    elsewhere.get_by_label("Year").fill("2021")
    elsewhere.get_by_role("button", name="Filter").click()
    click_through(elsewhere.get_by_role("link", name="Start reviewing"))
    assert shown(elsewhere) == PAPER
    elsewhere.get_by_role("button", name="Accept the rest").click()
    press_next(elsewhere)
    expect(elsewhere.get_by_text("No paper fits these filters")).to_be_visible()
    elsewhere.get_by_role("link", name="Reviewed").click()
    expect(elsewhere.locator(".list .title")).to_have_text([DOCUMENT.title])


def test_adding_a_concept_or_a_keyword_and_finding_the_evidence(new_site, tmp_path):
    filler = Section("Filler", "body", "This is one more line of no interest.\n\n" * 60)
    paper = annotator().annotate(replace(DOCUMENT, sections=(filler, Section("End", "body", "We use card sorting."))))
    # A keyword that names a concept which the paper does not have stands alone.
    keywords = (Keyword("card sorting", 0.4), Keyword("Mobile handsets", 0.3, concept=CSO + "mobile_phones"))
    site = new_site.start(tmp_path / "store", [replace(paper, keywords=keywords)])
    page = site.visit(PAGE, "Ann")
    page.locator(".label", has_text="card sorting").click()
    expect(page.locator("mark.lit")).to_be_in_viewport()
    page.get_by_role("button", name="Reject Mobile handsets").click()
    expect(page.get_by_role("status")).to_have_text("Saved: Mobile handsets is rejected")

    page.keyboard.type("/cryptograp")
    expect(page.get_by_role("option").last).to_have_text(re.compile("^cryptograpadd"))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(f"[data-key='{UNRELATED}']")).to_be_focused()
    page.keyboard.type("/ontologies")
    page.get_by_role("option", name="ontologies add as a keyword").click()
    expect(page.locator(".subject.keyword.accepted .label")).to_have_text("ontologies")
    assert {UNRELATED, "ontologies"} <= subjects(site.store) and CSO + "ontology" not in subjects(site.store)
    page.keyboard.press("u")
    expect(page.locator(".subject.keyword.accepted")).to_have_count(0)


def test_a_page_says_why_and_what_the_record_has_and_another_what_was_learnt(new_site, tmp_path):
    papers = [replace(DOCUMENT, headings=(Heading("Shelving", scheme="lcsh"),)), Document(title="On it")]
    site = new_site.start(tmp_path / "store", annotator().using(settings=Settings(top=12)).annotate_batch(papers))
    page = site.visit(PAGE, "Ann")
    expect(page.locator(".chip")).to_have_text(["Shelving (lcsh)"])
    expect(page.locator(".why").first).to_contain_text("implied by")
    page.keyboard.press("u")
    expect(page.get_by_role("status")).to_have_text("Not undone: Ann has nothing to undo here")
    page.get_by_role("button", name="Accept shelf marks").click()
    page.locator(f"[data-key='{SVM}'] .reject").click()
    expect(page.locator(".subject.rejected")).to_have_count(1)

    page.goto("/review/learnt")
    expect(page.locator(".card.accepted")).to_contain_text("shelf marks")
    expect(page.locator(".card.rejected")).to_contain_text("support vector machine")
    page.get_by_role("link", name="Recent decisions").click()
    expect(page.locator(".history .verdict")).to_have_text(["rejected", "accepted"])
    page.get_by_role("link", name="Without subjects").click()
    expect(page.locator(".list .title")).to_have_text(["On it"])


def test_reviewing_by_subject_and_blocking_it(site):
    for number in range(3):
        site.desk.add(replace(DOCUMENT, identifiers={"doi": f"10.5555/svm.{number}"}, keywords=(), id=""))
    page = site.visit("/review/subjects", "Ann")
    click_through(page.get_by_role("link", name="support vector machine", exact=True))
    expect(page.locator(".excerpt mark").first).to_have_text(re.compile("support vector machine", re.IGNORECASE))
    uses = [row.get_attribute("data-paper") for row in page.locator(".subject").all()]
    assert len(uses) >= 4
    page.keyboard.type("jarru")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert [standing(site, paper).get(SVM) for paper in uses[:3]] == [("accepted", "Ann"), ("rejected", "Ann"), None]

    page.once("dialog", lambda dialog: dialog.accept())
    click_through(page.get_by_role("button", name="Block for the library"))
    expect(page.get_by_text("Blocked by Ann")).to_be_visible()
    assert [paper for paper in uses if SVM in subjects(site.store, paper)] == uses[:1]
    page.get_by_role("button", name="Unblock").click()
    expect(page.locator(".subject")).to_have_count(len(uses) - 2)


def test_the_token_is_asked_once_and_a_waiting_decision_gets_the_new_name(new_site, tmp_path):
    site = new_site.start(tmp_path / "store", token="пароль")
    page = site.visit(PAGE, "Ann")
    page.keyboard.type("ja")
    page.get_by_label("Your name").fill("Zoë")
    assert not page.evaluate(MAY_LEAVE)
    page.get_by_label("token").fill("неверный")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
    page.get_by_label("token").fill("пароль")
    page.keyboard.press("Enter")
    expect(page.locator(".subject.accepted")).to_contain_text("by Zoë")

    tab = page.context.new_page()
    tab.goto(PAGE)
    tab.keyboard.type("jr")
    expect(tab.locator(".subject.rejected")).to_contain_text("by Zoë")


def test_the_pages_work_on_a_real_oxigraph_server(new_site, oxigraph_server):
    site = new_site.start(oxigraph_server.url)
    page = site.visit("/search?q=support-vector", "Ann")
    click_through(page.get_by_role("link", name=DOCUMENT.title))
    page.locator(f"[data-key='{SVM}']").focus()
    expect(page.locator("#text mark.lit").first).to_be_visible()
    page.keyboard.type("rau")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    decided = oxigraph_server.select("SELECT ?c { GRAPH ?g { ?d <https://w3id.org/kw2rdf#concept> ?c } }")
    assert decided == [{"c": SVM}] and SVM not in subjects(site.store)
    for path, text in [
        ("/review/history", "undone by Ann"),
        ("/review/learnt", "support vector machine"),
        ("/report", "0 accepted, 1 rejected"),
    ]:
        page.goto(path)
        expect(page.get_by_role("main")).to_contain_text(text)
