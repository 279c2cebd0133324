"""Many clients read and review at once. Then the server is killed, and its store must hold every confirmed decision."""

import argparse
import json
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Event
from urllib.parse import urlencode

import psutil

from benchmarks.serving import fetch, running
from benchmarks.support import KW2RDF, SHARED, print_table
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.readers import read
from kw2rdf.stores import open_store

JSON = {"content-type": "application/json"}
PERIODS = 10


class Client:
    """Reviews papers of its own, so that it knows what the store must hold in the end."""

    def __init__(self, port: int, papers: dict[str, Document], name: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.papers, self.name, self.random = papers, name, random.Random(name)
        self.confirmed: dict[tuple[str, str], str] = {}
        self.waits: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def work_until(self, done: Event) -> None:
        while not done.is_set():
            try:
                self.visit(self.random.choice(list(self.papers)))
            except (RuntimeError, OSError, HTTPException) as error:
                self.errors.append(repr(error))
                self.connection.close()

    def visit(self, paper: str) -> None:
        self.timed("page", "GET", self.random.choice(["/review", "/subjects", "/publish"]))
        self.timed("page", "GET", f"/paper?{urlencode({'iri': paper})}")
        subjects = json.loads(self.timed("JSON", "GET", f"/decisions?{urlencode({'paper': paper})}"))["subjects"]
        for subject in self.random.sample([one["subject"] for one in subjects], min(2, len(subjects))):
            self.decide(paper, subject)
            if "://" in subject:
                self.timed("page", "GET", f"/concept?{urlencode({'iri': subject})}")
        self.timed("suggest", "POST", "/v1/projects/cso/suggest", urlencode({"text": self.papers[paper].abstract}))
        self.timed("JSON", "GET", f"/reconcile/suggest/entity?{urlencode({'prefix': self.papers[paper].title[:4]})}")
        if self.random.random() < 0.1:
            self.timed("SPARQL", "POST", "/sparql", urlencode({"query": f"SELECT * {{ <{paper}> ?p ?o }}"}))

    def decide(self, paper: str, subject: str) -> None:
        verdict = self.random.choice(["accepted", "rejected"])
        body = json.dumps({"paper": paper, "subject": subject, "verdict": verdict, "reviewer": self.name})
        if (paper, subject) in self.confirmed and self.random.random() < 0.3:
            self.timed("decision", "DELETE", "/decisions", body, JSON)
            del self.confirmed[paper, subject]
        else:
            self.timed("decision", "POST", "/decisions", body, JSON)
            self.confirmed[paper, subject] = verdict

    def timed(self, kind: str, *request: object) -> bytes:
        start = time.perf_counter()
        content = fetch(self.connection, *request)
        self.waits[kind].append(time.perf_counter() - start)
        return content


def fill(folder: Path, count: int) -> dict[str, Document]:
    documents = islice(read(path=SHARED / "corpora/keyphrases/acm/dev.jsonl.gz"), count)
    annotations = list(Annotator().annotate_all(documents))
    with open_store(folder) as store:
        store.replace(annotations)
    return {annotation.iri: annotation.document for annotation in annotations}


def watch(server: psutil.Process, clients: list[Client], seconds: float, decisions: int) -> Iterator[tuple[int, int]]:
    """For each period, the server's peak memory in MB, and the number of decisions so far."""
    start, made = time.monotonic(), 0
    for period in range(1, PERIODS + 1):
        peak = server.memory_info().rss
        while time.monotonic() - start < seconds * period / PERIODS or made < decisions * period / PERIODS:
            time.sleep(min(1, seconds / PERIODS))
            peak = max(peak, server.memory_info().rss)
            made = sum(len(client.waits["decision"]) for client in clients)
            if not server.is_running() or server.status() == psutil.STATUS_ZOMBIE:
                raise SystemExit("the server has ended")
        yield peak // 10**6, made


def report(
    clients: list[Client], memory: Sequence[int], made: Sequence[int], stored: dict[tuple[str, str], str]
) -> bool:
    rows = []
    for kind in clients[0].waits.keys() | {"SPARQL"}:
        waits = [wait for client in clients for wait in client.waits[kind]]
        cuts = quantiles(waits, n=100, method="inclusive") if len(waits) > 1 else [0.0] * 99
        rows.append([kind, len(waits), f"{1000 * cuts[49]:.0f}", f"{1000 * cuts[98]:.0f}"])
    print_table(["Request", "Count", "Median, ms", "99th percentile, ms"], sorted(rows))
    medians = {kind: median(wait for one in clients for wait in one.waits[kind]) for kind in ("decision", "page")}
    growth = max(memory[-3:]) / max(memory[-6:-3]) - 1
    print_table(
        ["A decision's median, in pages' medians", "Growth of peak memory, last three tenths over the three before"],
        [[f"{medians['decision'] / medians['page']:.2f}", f"{growth:+.1%}"]],
    )
    print_table(
        ["Tenth of the run", *map(str, range(1, PERIODS + 1))], [["Peak MB", *memory], ["Decisions so far", *made]]
    )

    errors = [error for client in clients for error in client.errors]
    confirmed = {key: verdict for client in clients for key, verdict in client.confirmed.items()}
    wrong = len(confirmed.items() ^ stored.items())
    print_table(
        ["Errors", "Standing decisions", "Lost or wrong after the kill"], [[len(errors), len(confirmed), wrong]]
    )
    print(*errors[:5], sep="\n", end="", file=sys.stderr)
    return not errors and not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--decisions", type=int, default=0, help="go on until there are at least this many")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--papers", type=int, default=640)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        papers = list(fill(Path(folder), options.papers).items())
        with running([*KW2RDF, "serve", folder]) as (port, server), ThreadPoolExecutor(options.clients) as threads:
            clients = [Client(port, dict(papers[n :: options.clients]), f"client {n}") for n in range(options.clients)]
            done = Event()
            work = threads.map(lambda client: client.work_until(done), clients)
            try:
                memory, made = zip(*watch(server, clients, options.seconds, options.decisions), strict=True)
            finally:
                done.set()
            list(work)
            server.kill()
        with open_store(folder, mode="write") as store:
            stored = {(one.paper, one.concept or one.keyword): one.verdict for one in store.decisions()}
    sys.exit(0 if report(clients, memory, made, stored) else 1)


if __name__ == "__main__":
    main()
