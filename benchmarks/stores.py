"""How fast the embedded store takes annotations, beside Oxigraph's bulk loader given the same triples in one file."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import pyoxigraph

from benchmarks.support import SHARED, print_table, seconds
from kw2rdf.annotation import Annotation, Detail
from kw2rdf.annotator import Annotator, Settings
from kw2rdf.document import Document
from kw2rdf.rdf.writer import Writer, render
from kw2rdf.readers import read
from kw2rdf.stores import open_store, prepare


def documents(count: int, with_abstracts: bool) -> Iterator[Document]:
    """The corpora's papers, over again under new IRIs if there are too few."""
    files = sorted(SHARED.glob("corpora/keyphrases/*/train*"))
    papers = (paper for file in files for paper in read(path=file) if paper.title and paper.abstract)
    for number, paper in enumerate(islice(cycle(papers), count)):
        yield Document(
            iri=f"https://example.org/papers/{number}",
            title=paper.title,
            abstract=paper.abstract if with_abstracts else "",
            authors=(f"Author {number % 5000}", f"Author {number % 7001}"),
            year=1990 + number % 35,
        )


def measure(annotations: list[Annotation], folder: Path) -> list[str]:
    quads = folder / "all.nq"
    with quads.open("wb") as file:
        Writer(file, "nquads").write(render(annotations, "nquads"))
    count = quads.read_bytes().count(b"\n")
    entries = prepare(annotations)  # the workers' share

    def load() -> None:
        pyoxigraph.Store(folder / "bulk").bulk_load(path=quads)

    def write() -> None:
        with open_store(folder / "ours") as store:
            store.replace(entries)

    bulk, first, again = (seconds(job, clock=time.perf_counter) for job in (load, write, write))
    rates = (f"{count / taken:,.0f}" for taken in (bulk, first, again))
    return [f"{len(annotations):,}", f"{count:,}", *rates, f"{bulk / first:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=20_000, help="titles; a fifth as many abstracts are added")
    count = parser.parse_args().papers
    cases: list[tuple[str, int, Detail]] = [("titles", count, "subjects"), ("abstracts", count // 5, "scores")]
    rows = []
    for text, papers, detail in cases:
        annotator = Annotator(settings=Settings(detail=detail))
        annotations = list(annotator.annotate_all(documents(papers, with_abstracts=text == "abstracts")))
        with tempfile.TemporaryDirectory() as folder:
            rows.append([f"{text}, --detail {detail}", *measure(annotations, Path(folder))])
    header = ["Input", "Papers", "Triples", "Bulk load, triples/s", "kw2rdf", "kw2rdf, all again", "Share of bulk load"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
