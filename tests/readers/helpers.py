"""Helpers for the tests of inputs and record readers."""

from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote, urlsplit

import orjson

from kw2rdf.errors import Failure
from kw2rdf.readers import ReadOptions, Source, read_inputs, read_source


def parted(results):
    """The documents, and the messages of the failures."""
    results = list(results)
    failures = [result.message for result in results if isinstance(result, Failure)]
    return [result for result in results if not isinstance(result, Failure)], failures


def attempt(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return parted(read_source(Source(name, data=data), ReadOptions(**options)))


def documents(name, content, **options):
    found, failures = attempt(name, content, **options)
    assert failures == []
    return found


def from_inputs(*inputs, **options):
    return parted(read_inputs(inputs, ReadOptions(**options)))


def titles(found):
    return [document.title for document in found]


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes


@contextmanager
def stand_in(answer):
    """A local server that gives its URL and the requests so far. `answer(request)` is (status, body[, headers])."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(Request(unquote(url.path), dict(parse_qsl(url.query)), dict(self.headers), content))
            status, body, *headers = answer(requests[-1])
            body = body if isinstance(body, bytes) else body.encode() if isinstance(body, str) else orjson.dumps(body)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None  # clients hang up on purpose
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
