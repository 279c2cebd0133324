"""A large store beside one of 1,000 papers: filling, disk, searches, pages, the server's start, and an import."""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import orjson
from fastapi.testclient import TestClient

from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf import Desk, open_store, read, search
from kw2rdf.retrieval.queries import run_query
from kw2rdf.service.app import create_app
from kw2rdf.store_setup import stored_annotator

SMALL = 1_000
CSO = "https://cso.kmi.open.ac.uk/topics/"
SEARCHES = [
    ("lexical chains", {}),
    ("digital libraries", {}),
    ("digital libraries", {"years": [range(2010, 2016)], "min_score": 0.5}),
    ("ontologies AND linked data", {}),
    ("recommender systems OR collaborative filtering", {}),
    ("machine learning", {}),
    ("machine learning NOT neural networks", {}),
    ("", {"title": "social networks"}),
    ("", {"author": "Author 50"}),
    ("digtal libraries", {}),
]
QUERIES = [("related-papers", {"paper": "10.5555/50"}), ("subject-trend", {"concept": "machine learning"})]
PAGES = [
    "/",
    "/review",
    "/review?language=en",
    f"/review?concept={CSO}machine_learning",
    "/review/subjects",
    f"/review/subject?iri={CSO}machine_learning",
    "/subjects",
    "/search?q=networks",
    f"/concept?iri={CSO}computer_science",
    "/paper?iri=https://doi.org/10.5555/50",
    "/report",
]


def write_records(path: Path, numbers: range, titles: bool) -> Path:
    """The ACM papers, over and over under new DOIs, with generated authors."""
    papers = islice(cycle(read(path=SHARED / "corpora/keyphrases/acm/train.jsonl.gz")), len(numbers))
    with path.open("wb") as file:
        for number, paper in zip(numbers, papers, strict=True):
            record = {"title": paper.title, "abstract": "" if titles else paper.abstract, "year": paper.year}
            record["authors"] = [f"Author {number % 20_000}", f"Author {number % 7_001}"]
            file.write(orjson.dumps({**record, "identifiers": {"doi": f"10.5555/{number}"}}) + b"\n")
    return path


def fill(records: Path, store: Path, titles: bool, code: Path | None = None) -> tuple[float, float]:
    """Wall and CPU seconds, with the kw2rdf in the folder `code`, or else this one."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command = [*KW2RDF, "annotate", records, "--store", store, "--detail", "subjects" if titles else "scores"]
    environment = {**os.environ, "PYTHONPATH": str(code)} if code else None
    start, before = time.perf_counter(), cpu()
    subprocess.run(command, check=True, cwd=code, env=environment, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, cpu() - before


def kilobytes(store: Path, pattern: str, papers: int) -> str:
    return f"{sum(file.stat().st_size for file in store.rglob(pattern) if file.is_file()) / papers / 1000:.1f}"


def milliseconds(job: Callable[[], object]) -> float:
    return 1000 * seconds(job, repeats=5, clock=time.perf_counter)


def questions(location: Path) -> Iterator[tuple[str, object, float]]:
    """Each with the size of its answer and its time."""

    def start() -> None:
        with open_store(location, share=True) as store:
            create_app(stored_annotator(store), store)

    yield "the server's start, after its imports", "", milliseconds(start)
    with open_store(location) as store:
        for text, options in SEARCHES:
            job = partial(search, store, text, limit=100, **options)
            yield f"search {text} {' '.join(options)}", job().total, milliseconds(job)
        for name, parameters in QUERIES:
            query = partial(run_query, store, name, parameters)
            yield f"query {name}", len(query()), milliseconds(query)
        with TestClient(create_app(stored_annotator(store), store), "http://localhost") as client:
            for page in PAGES:
                get = partial(client.get, page, headers={"Accept": "text/html"})
                yield f"page {page.replace(CSO, '')}", f"HTTP {get().status_code}", milliseconds(get)


def decisions_during_import(location: Path, records: Path, papers: int) -> None:
    def decide() -> float:
        paper = next(waiting)
        job = partial(desk.decide, paper.iri, paper.headings[0].key, "accepted", "A")
        return 1000 * seconds(job, clock=time.perf_counter)

    with open_store(location, share=True) as store:
        desk = Desk(store)
        waiting = cycle([paper for paper in store.index.get(store.index.iris()[:SMALL]) if paper.headings])
        alone, beside, start = [decide() for _ in range(20)], [], time.perf_counter()
        with subprocess.Popen([*KW2RDF, "annotate", records, "--store", location], stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                time.sleep(0.1)
                beside.append(decide())
        rate = papers / (time.perf_counter() - start)
    rows = [
        (name, round(statistics.median(own)), round(max(own)))
        for name, own in (("alone", alone), (f"beside an import of {rate:,.0f} papers a second", beside))
    ]
    print_table(["A decision", "Median ms", "Longest ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100_000)
    parser.add_argument("--titles", action="store_true", help="bare titles, with --detail subjects")
    parser.add_argument("--release", type=Path, help="a checkout of another release, to fill a store with as well")
    parser.add_argument("--fill-only", action="store_true")
    arguments = parser.parse_args()
    papers, titles = arguments.papers, arguments.titles
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        records, rows = write_records(scratch / "records.jsonl", range(papers), titles), []
        for label, code in (("this code", None), ("the other release", arguments.release))[
            : 1 + bool(arguments.release)
        ]:
            store = scratch / ("other" if code else "large")
            wall, cpu = fill(records, store, titles, code and code.resolve())
            sizes = (kilobytes(store, pattern, papers) for pattern in ("*", "*.sst", "index.sqlite"))
            rows.append([label, f"{papers:,}", f"{wall:.1f}", f"{cpu:.1f}", *sizes])
        print_table(["Filling", "Papers", "Seconds", "CPU seconds", "kB a paper", "of it triples", "index"], rows)
        if arguments.fill_only:
            return
        fill(write_records(records, range(SMALL), titles), scratch / "small", titles)
        pairs = zip(list(questions(scratch / "small")), list(questions(scratch / "large")), strict=True)
        print_table(
            ["Question", "Answer", f"ms at {SMALL:,}", f"ms at {papers:,}", "Ratio"],
            (
                (name, size, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}")
                for (_, _, small), (name, size, large) in pairs
            ),
        )
        more = range(papers, papers + min(papers, 3_000))
        decisions_during_import(scratch / "large", write_records(records, more, titles), len(more))


if __name__ == "__main__":
    main()
