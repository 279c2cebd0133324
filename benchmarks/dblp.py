"""A dblp dump from end to end: rate, scaling, memory, reruns and kills.

The whole dump is annotated once, and run again unchanged. The comparisons use its first 100,000 records at most.
Every time is that of the whole command, start-up included.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

import psutil

from benchmarks.cluster import dask_cluster
from benchmarks.support import KW2RDF, SHARED, print_table

SAMPLE = 100_000
YAKE_TITLES = 30_000
COMPUTING = ("acm", "inspec", "krapivin", "semeval")  # the corpora whose titles are like dblp's


@dataclass(frozen=True)
class Run:
    records: int
    seconds: float
    megabytes: float  # the peak of all the command's processes together

    @property
    def rate(self) -> float:
        return self.records / self.seconds


def titles() -> Iterator[str]:
    """Each is the start of one real title and the end of another, so that no cache meets the same one again."""
    real = []
    for path in sorted(path for name in COMPUTING for path in SHARED.glob(f"corpora/keyphrases/{name}/*.jsonl.gz")):
        with gzip.open(path) as file:
            real += [words for line in file if 4 <= len(words := json.loads(line).get("title", "").split()) <= 30]
    choose = random.Random(0).choice
    while True:
        first, second = choose(real), choose(real)
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def write_dump(path: Path, texts: list[str], leave_out: Callable[[int], bool] = lambda number: False) -> Path:
    with gzip.open(path, "wt", compresslevel=1, encoding="ascii", errors="xmlcharrefreplace") as file:
        file.write('<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n')
        file.writelines(_record(number, text) for number, text in enumerate(texts) if not leave_out(number))
        file.write("</dblp>\n")
    return path


def _record(number: int, title: str) -> str:
    venue, year = f"v{number // 2_000}", 1990 + number % 35
    authors = "".join(f"<author>J&ouml;rg Author{(number * 7 + n) % 90_001}</author>\n" for n in range(1 + number % 5))
    return (
        f'<inproceedings mdate="2026-01-01" key="conf/{venue}/Author{number}">\n{authors}'
        f"<title>{escape(title)}.</title>\n<pages>1-12</pages>\n<year>{year}</year>\n"
        f"<booktitle>{venue.upper()}</booktitle>\n<ee>https://doi.org/10.5555/{venue}.{number}</ee>\n"
        f"<crossref>conf/{venue}/{year}</crossref>\n<url>db/conf/{venue}/{venue}{year}.html#Author{number}</url>\n"
        "</inproceedings>"
    )


def annotate(
    dump: Path, records: int, *options: object, kill_after: float = float("inf"), code: Path | None = None
) -> Run:
    """With the kw2rdf in the folder `code`, or else this one."""
    environment = {**os.environ, "PYTHONPATH": str(code)} if code else None
    command = [*KW2RDF, "annotate", str(dump), "--detail", "subjects", *map(str, options)]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log, psutil.Popen(command, stderr=log, cwd=code, env=environment) as process:
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            if (left := kill_after - (time.perf_counter() - start)) <= 0:
                process.kill()
            with suppress(psutil.TimeoutExpired):
                status = process.wait(max(0.01, min(left, 0.5)))
                break
        if status > 0 or (status and kill_after == float("inf")):
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode())
    return Run(records, time.perf_counter() - start, peak / 1e6)


def _yake_seconds(texts: list[str]) -> float:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", n=3, top=10)
    start = time.perf_counter()
    for text in texts:
        extractor.extract_keywords(text)
    return time.perf_counter() - start


def yake_rate(texts: list[str]) -> float:
    """On two cores, without its start-up, and with nothing read or written."""
    with ProcessPoolExecutor(2) as pool:
        return len(texts) / max(pool.map(_yake_seconds, [texts[::2], texts[1::2]]))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def measure(folder: Path, records: int, release: Path | None) -> Iterator[tuple[str, Run | None, str]]:
    texts = list(islice(titles(), records))
    count = min(records, SAMPLE)

    @cache
    def first_run(size: int) -> Run:
        dump = write_dump(folder / f"{size}.xml.gz", texts[:size])
        return annotate(dump, size, "-o", folder / f"{size}.nt", "--workers", 2)

    whole, yake = first_run(records), yake_rate(texts[:YAKE_TITLES])
    yield "N-Triples file, 2 workers", whole, f"{whole.rate / yake:.2f} × YAKE ({yake:,.0f} titles a second)"
    tenth, two = first_run(records // 10), first_run(count)
    yield "a tenth of it", tenth, f"the whole takes {whole.megabytes / tenth.megabytes:.2f} × its memory"
    again = annotate(folder / f"{records}.xml.gz", records, "-o", folder / f"{records}.nt", "--workers", 2)
    yield "the whole again, unchanged", again, f"{again.rate / whole.rate:.1f} × the first run"

    sample, expected = folder / f"{count}.xml.gz", _digest(folder / f"{count}.nt")
    one = annotate(sample, count, "-o", folder / "one.nt", "--workers", 1)
    yield "1 worker", one, f"2 workers are {two.rate / one.rate:.2f} × as fast"
    with dask_cluster(folder) as (address, _):
        dask = annotate(sample, count, "-o", folder / "dask.nt", "--scheduler", address)
        before = sum(os.times()[2:4])
        parts = annotate(sample, count, "--parts", folder / "parts", "--scheduler", address)
        driver = (sum(os.times()[2:4]) - before) / count
    yield "Dask, 2 workers (memory: the driver's)", dask, f"{dask.rate / two.rate:.2f} × local processes"
    ceiling = f"driver: {driver * 1e6:.0f} µs a record with start-up, so {1 / driver:,.0f} a second at most (estimate)"
    yield "Dask, 2 workers, to parts", parts, ceiling
    store = annotate(sample, count, "--store", folder / "store", "--workers", 2)
    yield "embedded store, 2 workers", store, f"{store.rate / two.rate:.2f} × the file"
    if release:
        other = annotate(sample, count, "--store", folder / "other", "--workers", 2, code=release.resolve())
        ratios = (
            f"{store.seconds / other.seconds:.2f} × its time and {store.megabytes / other.megabytes:.2f} × its memory"
        )
        yield "the same with the other release", other, f"this one takes {ratios}"
    again = annotate(sample, count, "--store", folder / "store", "--workers", 2)
    yield "the store again, unchanged", again, f"{again.rate / store.rate:.1f} × its first run"

    # The run that is killed makes last month's file, which the whole sample then brings up to date.
    last_month = write_dump(folder / "last.xml.gz", texts[:count], lambda number: number % 100 == 50)
    options, chance = ("-o", folder / "killed.nt", "--workers", 2), random.Random(0)
    for _ in range(4):
        annotate(last_month, count, *options, kill_after=chance.uniform(0.15, 0.35) * two.seconds)
    annotate(last_month, count, *options)
    update = annotate(sample, count, *options)
    yield "next month: 1% new, spread evenly", update, f"{update.rate / two.rate:.1f} × a first run"
    yield "the same with abstracts", *next_month(folder, "pubmed", max(count // 2, 1_100))
    yield "the same with full texts", *next_month(folder, "krapivin", max(count // 25, 200))
    same = all(_digest(folder / name) == expected for name in ("one.nt", "dask.nt", "killed.nt"))
    yield "1 worker, Dask, and 4 kills and an update", None, "the same bytes" if same else "DIFFERENT BYTES"


def next_month(folder: Path, corpus: str, count: int) -> tuple[Run, str]:
    """With longer texts annotating costs far more than reading, so that reusing single papers pays more."""
    with gzip.open(max(SHARED.glob(f"corpora/keyphrases/{corpus}/*.jsonl.gz"), key=os.path.getsize)) as file:
        real = [json.loads(line) for line in islice(file, count)]
    lines = [
        json.dumps({**real[number % len(real)], "doi": f"10.5555/{number}", "id": number}) for number in range(count)
    ]
    runs = []
    for some in ([line for number, line in enumerate(lines) if number % 100 != 50], lines):
        (dump := folder / f"{corpus}.jsonl").write_text("\n".join(some))
        runs.append(annotate(dump, count, "-o", folder / f"{corpus}.nt", "--workers", 2))
    return runs[1], f"{runs[1].rate / runs[0].rate:.1f} × a first run"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000, help="a million need about 6 GB of disk")
    parser.add_argument("--folder", type=Path, help="where to work; by default the system's temporary folder")
    parser.add_argument("--rate-only", action="store_true", help="only the first row: the whole dump beside YAKE")
    parser.add_argument("--release", type=Path, help="a checkout of another release, to fill a store with as well")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        rows = (
            [name, *([f"{run.records:,}", f"{run.rate:,.0f}", f"{run.megabytes:,.0f}"] if run else ["", "", ""]), note]
            for name, run, note in islice(
                measure(Path(folder).absolute(), arguments.records, arguments.release),
                1 if arguments.rate_only else None,
            )
        )
        print_table(["Run", "Records", "Records a second", "Peak MB", "Compared"], rows)


if __name__ == "__main__":
    main()
