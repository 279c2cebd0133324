"""How long `search` and the ready-made queries take on a large embedded store."""

import argparse
import subprocess
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import orjson

from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf import open_store, read, search
from kw2rdf.retrieval.queries import run_query

SEARCHES = [
    ("lexical chains", {}),
    ("digital libraries", {}),
    ("digital libraries", {"years": [range(2010, 2016)], "min_score": 0.5}),
    ("ontologies AND linked data", {}),
    ("recommender systems OR collaborative filtering", {}),
    ("machine learning", {}),
    ("digtal libraries", {}),
]
QUERIES = [
    ("paper-subjects", {"paper": "10.5555/50"}),
    ("related-papers", {"paper": "10.5555/50"}),
    ("author-subjects", {"author": "Author 50"}),
    *((name, {"concept": concept}) for concept in ("digital libraries", "machine learning")
      for name in ("papers-on-concept", "subjects-together", "subject-trend")),
]  # fmt: skip


def build(store: Path, papers: int) -> None:
    """Annotate the ACM abstracts, over and over under new DOIs, with generated authors."""
    abstracts = islice(cycle(read(path=SHARED / "corpora/keyphrases/acm/train.jsonl.gz")), papers)
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        for number, paper in enumerate(abstracts):
            record = {"title": paper.title, "abstract": paper.abstract, "year": paper.year}
            authors = [f"Author {number % 20_000}", f"Author {number % 7_001}"]
            file.write(
                orjson.dumps({**record, "authors": authors, "identifiers": {"doi": f"10.5555/{number}"}}) + b"\n"
            )
        file.flush()
        subprocess.run([*KW2RDF, "annotate", file.name, "--store", store], check=True)


def measure(location: Path) -> None:
    rows = []
    with open_store(location, mode="read") as store:
        for text, options in SEARCHES:
            job = partial(search, store, text, limit=100, **options)
            rows.append((f"search {text}{', filtered' if options else ''}", job().total, job))
        for name, parameters in QUERIES:
            job = partial(run_query, store, name, parameters)
            rows.append((f"{name} {' '.join(parameters.values())}", len(job()), job))
        timed = [
            (name, f"{n:,}", round(1000 * seconds(job, repeats=3, clock=time.perf_counter))) for name, n, job in rows
        ]
    print_table(["Question", "Papers or rows", "ms"], timed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100_000)
    parser.add_argument("--store", type=Path, help="keep the store here, and reuse it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.store or Path(scratch, "store")
        if not folder.exists():
            build(folder, arguments.papers)
        measure(folder)
