"""A store remembers where each harvest ended. The repository is a small server of the test's own."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from kw2rdf.batch import run_batch, to_store
from kw2rdf.readers import ReadOptions


def record(number, title):
    identifier = f"<identifier>oai:library.example:{number}</identifier>"
    if not title:
        return f'<record><header status="deleted">{identifier}</header></record>'
    metadata = f'<metadata><dc xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title></dc></metadata>'
    return f"<record><header>{identifier}</header>{metadata}</record>"


@pytest.fixture
def repository():
    """Its `items` have the day of their last change and their title. Each is a page of its own."""
    state = SimpleNamespace(today="2020-01-31", items={}, asked_from=[], is_broken=False)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            since, _, page = query.get("resumptionToken", f"{query.get('from', '')} 0").rpartition(" ")
            if page == "0":
                state.asked_from.append(since)
            records = [record(number, title) for number, (day, title) in state.items.items() if day >= since]
            token = f"<resumptionToken>{since or '0'} {int(page) + 1}</resumptionToken>" * (
                len(records) > int(page) + 1
            )
            body = (
                f"<ListRecords>{records[int(page)]}{token}</ListRecords>"
                if records
                else '<error code="noRecordsMatch"/>'
            )
            if state.is_broken and page != "0":
                body = '<error code="badResumptionToken"/>'
            head = f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>{state.today}</responseDate>'
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"{head}{body}</OAI-PMH>".encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/oai"
        state.items = {1: ("2020-01-05", "Graph mining"), 2: ("2020-01-06", "Linked data")}
        yield state
        server.shutdown()


@pytest.fixture
def harvest(repository, store, annotator):
    def run(**options):
        reading = ReadOptions(kind="oai", oai_prefix="oai_dc")
        return run_batch([repository.url], annotator, to_store(store), reading=reading, workers=1, **options)

    return run


def test_the_same_command_fetches_only_what_is_new(repository, harvest):
    assert harvest().annotated == 2
    repository.today = "2020-02-29"
    repository.items |= {2: ("2020-02-10", ""), 3: ("2020-02-11", "Decision trees")}
    summary = harvest()
    assert (summary.annotated, summary.unchanged, summary.withdrawn) == (1, 0, 1)
    assert harvest().done == 0
    assert harvest(force=True).annotated == 2
    assert repository.asked_from == ["", "2020-01-31", "2020-02-29", ""]


def test_a_harvest_that_broke_off_begins_again(repository, harvest):
    repository.is_broken = True
    assert harvest().failed == 1
    repository.is_broken = False
    assert harvest().done == 2


def test_a_paper_that_was_taken_back_is_harvested_again(harvest, store):
    harvest()
    store.remove(["oai:library.example:1"])
    assert harvest().annotated == 1
