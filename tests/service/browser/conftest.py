"""The real server in a real browser. One browser serves all tests, and each reviewer has a context of their own."""

import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from kw2rdf.service.app import create_app
from kw2rdf.service.guard import Access
from kw2rdf.stores import open_store
from tests.review.library import annotations, annotator

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")  # while it is open, its event loop keeps other tests from running one
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@contextmanager
def _running(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Site:
    """A server with the small library, and the browsers of its visitors."""

    def __init__(self, browser, resources):
        self._browser, self._resources = browser, resources
        self.errors, self.hosts = [], set()

    def start(self, location, papers=None, using=None, **rules):
        self.store = self._resources.enter_context(open_store(location))
        self.store.replace(annotations() if papers is None else papers)
        app = create_app(using or annotator(), self.store, access=Access(**rules))
        self.desk, self.url = app.state.service.desk, self._resources.enter_context(_running(app))
        return self

    def visit(self, path, name="", **options):
        context = self._resources.enter_context(self._browser.new_context(base_url=self.url, **options))
        if name:
            context.add_cookies([{"name": "reviewer", "value": name, "url": self.url}])
        context.on("weberror", lambda error: self.errors.append(error.error))
        context.on("request", lambda request: self.hosts.add(request.url.split("/")[2].partition(":")[0]))
        page = context.new_page()
        page.goto(path)
        return page


@pytest.fixture
def new_site(browser):
    with ExitStack() as resources:
        site = Site(browser, resources)
        yield site
    assert not site.errors and site.hosts <= {"127.0.0.1"}


@pytest.fixture
def site(new_site, tmp_path):
    return new_site.start(tmp_path / "store")
