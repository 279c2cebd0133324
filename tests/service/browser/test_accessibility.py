"""Every page, for every reader."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.review.library import DOCUMENT, HOSTILE, ITEM, PAPER, SVM
from tests.service.browser.files import upload
from tests.service.browser.navigation import click_through

RULES_OF_APPEARANCE = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]


def test_a_paper_is_reviewed_by_keyboard_alone(site):
    def press_on(text):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent.trim()") == text:
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {text!r}")

    page = site.visit("/review")
    press_on("Skip to the content")
    with page.expect_navigation():
        press_on("Start reviewing")
    page.keyboard.press("a")  # it only chooses a row, as none is chosen yet
    expect(page.locator(".subject").first).to_be_focused()
    page.keyboard.type("a")
    page.keyboard.type("Ann\n")
    expect(page.locator(".subject.accepted")).to_have_count(1)
    press_on("Reject the rest")
    expect(page.get_by_text("All decided")).to_be_visible()
    expect(page.get_by_role("link", name="Next paper")).to_be_focused()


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
            if page.evaluate("[...document.querySelectorAll('time')].some((time) => time.getClientRects().length > 1)"):
                faults.append((page.url, "a date wraps at", width))

    check()
    page.goto("/review")
    expect(page.get_by_role("dialog")).to_be_visible()
    check()
    for text, key in [("Ann", "Tab"), ("sesame", "Enter")]:
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("Review queue")
    review = [f"/review{part}" for part in ("", "/subjects", "/bare", "/skipped", "/done", "/history", "/learnt")]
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
    page.goto("/publish")
    for items in ("nonsense", f"id,collection\n{ITEM},1"):  # an error in its form, and the papers without a row
        page.get_by_label("DSpace's metadata export").set_input_files(upload("items.csv", items))
        page.get_by_label("Which").last.select_option("0")
        click_through(page.get_by_role("button", name="Download for DSpace"))
        check()
    assert not faults


def axe_violations(page, rules):
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate("rules => axe.run({resultTypes: ['violations'], runOnly: rules ?? undefined})", rules)[
        "violations"
    ]
