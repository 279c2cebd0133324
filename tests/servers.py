"""Real SPARQL servers on loopback, started once a session and emptied for each test."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyoxigraph
import pytest
import requests
from requests.auth import HTTPDigestAuth

from kw2rdf.stores.sparql.answers import written_triples


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`url` is its query endpoint. Its methods use the plain protocol, and none of kw2rdf's remote code."""

    login = None

    def __init__(self, program, folder):
        self.program, self.folder, self.port = program, folder, free_port()
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = self.root + self.query_path
        self.process = None

    def start(self):
        if self.process:
            return None
        with (self.folder / "output.log").open("ab") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log)
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.select("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1")
            except requests.RequestException:
                time.sleep(0.05)
        self.kill()
        pytest.fail(f"the server did not start:\n{(self.folder / 'output.log').read_text()[-2000:]}")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def select(self, query):
        headers = {"Accept": "application/sparql-results+json"}
        response = requests.post(self.url, {"query": query}, headers=headers, timeout=60)
        response.raise_for_status()
        return [{name: term["value"] for name, term in row.items()} for row in response.json()["results"]["bindings"]]

    def update(self, update):
        requests.post(self.root + self.update_path, {"update": update}, auth=self.login, timeout=60).raise_for_status()

    def load(self, ntriples, graph="https://example.org/library"):
        """`graph=None` is the default graph, which Virtuoso lacks."""
        self._graph_store("POST", graph, data=ntriples.encode(), headers={"Content-Type": "text/turtle"})

    def graphs(self):
        return {row["g"] for row in self.select("SELECT DISTINCT ?g WHERE { GRAPH ?g { ?s ?p ?o } }")}

    def quads(self):
        """Everything in the named graphs, as written terms."""
        return {(*triple, f"<{graph}>") for graph in self.graphs() for triple in self._triples(graph)}

    def _triples(self, graph):
        content = self._graph_store("GET", graph, headers={"Accept": "text/turtle"}).content
        return written_triples(pyoxigraph.parse(content, pyoxigraph.RdfFormat.TURTLE, lenient=True))

    def _graph_store(self, method, graph, **options):
        parameters = {"graph": graph} if graph else "default"
        address = self.root + self.graph_store_path
        response = requests.request(method, address, params=parameters, auth=self.login, timeout=60, **options)
        response.raise_for_status()
        return response


class Oxigraph(Server):
    query_path, update_path, graph_store_path = "/query", "/update", "/store"

    def command(self):
        return [self.program, "serve", "--location", "data", "--bind", f"127.0.0.1:{self.port}"]

    def empty(self):
        self.update("DROP ALL")


class Virtuoso(Server):
    query_path, update_path, graph_store_path = "/sparql", "/sparql-auth", "/sparql-graph-crud-auth"
    login = HTTPDigestAuth("dba", "dba")  # that of every new database
    most_rows = 10_000
    system_graphs = frozenset()

    def command(self):
        (self.folder / "virtuoso.ini").write_text(
            f"[Parameters]\nServerPort = 127.0.0.1:{free_port()}\nDisableUnixSocket = 1\nNumberOfBuffers = 5000\n"
            f"[HTTPServer]\nServerPort = 127.0.0.1:{self.port}\nServerThreads = 10\n"
            f"[SPARQL]\nResultSetMaxRows = {self.most_rows}\n"
        )
        (self.folder / "virtuoso.lck").unlink(missing_ok=True)
        return [self.program, "+foreground", "+configfile", "virtuoso.ini"]

    def graphs(self):
        return super().graphs() - self.system_graphs

    def empty(self):
        for graph in self.graphs():
            self.update(f"CLEAR GRAPH <{graph}>")


_STARTED = {}


def _ready(kind, program, request):
    if not program:
        pytest.skip(f"{kind.__name__} is not installed")
    if kind not in _STARTED:
        each = _STARTED[kind] = kind(program, request.getfixturevalue("tmp_path_factory").mktemp(kind.__name__))
        request.config.add_cleanup(each.kill)
        each.start()
        each.system_graphs = each.graphs()
    _STARTED[kind].start()
    _STARTED[kind].empty()
    return _STARTED[kind]


@pytest.fixture
def oxigraph_server(request):
    return _ready(Oxigraph, shutil.which("oxigraph", path=Path(sys.executable).parent), request)


@pytest.fixture
def virtuoso_server(request, monkeypatch):
    monkeypatch.setenv("KW2RDF_STORE_USER", "dba")
    monkeypatch.setenv("KW2RDF_STORE_PASSWORD", "dba")
    return _ready(Virtuoso, os.environ.get("VIRTUOSO_T") or shutil.which("virtuoso-t"), request)


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(f"{request.param}_server")
