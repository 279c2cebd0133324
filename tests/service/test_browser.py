"""The real server, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from rdflib import DCTERMS, Graph

from tests.helpers import EXAMPLES
from tests.review.library import HOSTILE
from tests.service.process import server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
MAY_LEAVE = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
        page, errors, hosts = browser.new_page(), [], set()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: hosts.add(request.url.split("/")[2].partition(":")[0]))
        yield page
        browser.close()
    assert (errors, hosts) == ([], {"127.0.0.1"})


def test_upload_review_restart_and_find_the_decisions(page, tmp_path):
    store = tmp_path / "store"
    with server(store) as url:
        page.goto(url)
        page.set_input_files("input[type=file]", EXAMPLES / "papers" / "digital-libraries.pdf")
        page.locator(".subject").first.hover()
        expect(page.locator("mark.lit").first).to_be_attached()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert (None, DCTERMS.subject, None) in Graph().parse(download.value.path(), format="turtle")
        page.get_by_role("button", name="Add to the store").click()
        page.wait_for_url("**/paper?*")

        labels = page.locator(".subject .label").all_text_contents()
        page.get_by_role("button", name=f"Accept {labels[0]}", exact=True).click()
        assert not page.evaluate(MAY_LEAVE)
        page.get_by_label("Your name").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.locator(".subject.accepted")).to_have_count(1)
        assert page.evaluate(MAY_LEAVE)
        page.keyboard.type("jrru")
        expect(page.get_by_role("status")).to_have_text(f"Undone: {labels[2]}")
        page.keyboard.type("/cryptograp")
        expect(page.get_by_role("option").last).to_have_text(re.compile("^cryptograpadd"))
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Saved: cryptography is accepted")

    with server(store, "--public", "--token", "sesame") as url:
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(f"{url}/review")
        page.get_by_label("Your name").fill("Bob")
        page.get_by_label("token").fill("sesame")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Start reviewing").click()
        expect(page.locator(".subject.accepted .label")).to_have_text([labels[0], "cryptography"])
        expect(page.locator(".subject.rejected .label")).to_have_text([labels[1]])
        expect(page.locator(".subject.rejected")).to_contain_text("by Ann")
        page.get_by_role("button", name="Reject the rest").click()
        expect(page.get_by_text("All decided")).to_be_visible()
        for path in (page.url.removeprefix(url), "/subjects", "/review", "/publish", "/sparql", "/docs", "/"):
            page.goto(url + path)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path

        page.get_by_label("Title").fill(HOSTILE.title)
        page.get_by_label("Abstract").fill(HOSTILE.abstract)
        page.get_by_role("button", name="Find subjects").click()
        page.get_by_role("button", name="Add to the store").click()
        page.wait_for_url("**/paper?*")
        expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE.title)
        assert page.evaluate("window.hacked") is None
