"""Reading MARC and MODS against their bare parsers, exporting a store, and compiling a large vocabulary.

python -m benchmarks.catalogues [--papers 5000] [--concepts 1000000]
"""

import argparse
import csv
import gzip
import io
import json
import os
import random
import resource
import subprocess
import tempfile
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import pymarc
from lxml import etree

from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf.annotator import Annotator
from kw2rdf.export.marc.catalogue import Marc
from kw2rdf.export.marc.syntaxes import as_unicode, write_records
from kw2rdf.export.writing import export
from kw2rdf.readers import ReadOptions, Source, read, read_source
from kw2rdf.readers.records.catalogues.marc.reading import marc_records
from kw2rdf.readers.records.catalogues.marc.record import Field, MarcRecord, data_field
from kw2rdf.stores import open_store

SAMPLES = SHARED / "samples" / "library"


def reading(size: int) -> Iterator[tuple[object, ...]]:
    def sample(name: str) -> list[MarcRecord]:
        records = marc_records(Source(name, SAMPLES / "marc" / name), ReadOptions())
        return [record for record in islice(cycle(records), size) if isinstance(record, MarcRecord)]

    def written(records: list[MarcRecord], syntax: str) -> bytes:
        write_records(records, file := io.BytesIO(), syntax)
        return file.getvalue()

    records = list(map(as_unicode, sample("lc-utf8-880.mrc")))
    mods = etree.tostring(etree.parse(SAMPLES / "mods" / "loc-book.xml").getroot())
    cases: list[tuple[str, bytes, str, Callable[[bytes], object]]] = [
        ("utf8.mrc", written(records, "marc"), "pymarc", lambda data: deque(pymarc.MARCReader(data), 0)),
        (
            "marc8.mrc",
            written(sample("sierra-marc8.mrc"), "marc"),
            "pymarc",
            lambda data: deque(pymarc.MARCReader(data, hide_utf8_warnings=True), 0),
        ),
        ("marc.xml", written(records, "marcxml"), "pymarc", lambda data: pymarc.map_xml(id, io.BytesIO(data))),
        ("marc.mrk", written(records, "mrk"), "pymarc", lambda data: deque(pymarc.MARCMakerReader(_text(data)), 0)),
        ("marc.json", written(records, "marcjson"), "pymarc", lambda data: deque(pymarc.JSONReader(_text(data)), 0)),
        ("mods.xml", b"<modsCollection>" + mods * size + b"</modsCollection>", "lxml", etree.fromstring),
    ]
    for name, data, parser, parse in cases:
        ours = seconds(partial(_read_all, name, data), repeats=2)
        yield name, f"{size / ours:,.0f}", parser, f"{ours / seconds(partial(parse, data), repeats=2):.1f}"


def _text(data: bytes) -> io.StringIO:
    return io.StringIO(data.decode().replace("\r\n", "\n").strip())


def _read_all(name: str, data: bytes) -> None:
    deque(read_source(Source(name, data=data), ReadOptions()), 0)


def exporting(size: int, folder: Path) -> Iterator[tuple[object, ...]]:
    with gzip.open(SHARED / "corpora" / "keyphrases" / "acm" / "train.jsonl.gz") as file:
        papers = [json.loads(line) for line in islice(file, size)]
    with (folder / "items.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(uuid.UUID(int=at), paper["title"], paper["abstract"], "Theses") for at, paper in enumerate(papers)]
        csv.writer(file).writerows([("id", "dc.title", "dc.description.abstract", "dc.subject.other[en]"), *rows])
    documents, records = [], []
    for number, document in enumerate(read(path=folder / "items.csv")):
        documents.append(replace(document, identifiers={**document.identifiers, "marc": f"(XX){number}"}))
        fields = [Field("001", str(number), True), Field("003", "XX", True)]
        fields += [
            data_field(tag, "00", [("a", text[:2000])])
            for tag, text in (("245", document.title), ("520", document.abstract))
        ]
        records.append(MarcRecord("00000nam a2200000 i 4500", fields))
    with (folder / "own.mrc").open("wb") as file:
        write_records(records, file, "marc")
    with open_store(folder / "store") as store:
        store.replace(Annotator().annotate_batch(documents))
        jobs = {name: (name, Marc()) for name in ("marc", "marcxml", "dspace")}
        for name, (format, marc) in (jobs | {"--marc-records": ("marc", Marc(folder / "own.mrc"))}).items():
            taken = seconds(lambda: export(store, io.BytesIO(), format, marc=marc), repeats=2)  # noqa: B023
            yield name, f"{len(documents) / taken:,.0f}"


def compiling(size: int, folder: Path) -> tuple[object, ...]:
    """Invented subject headings in the GND's schema, each with a synonym and a parent."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstwz" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(3, 5))).title() for _ in range(size // 3 + 10)]
    with (folder / "gnd.ttl").open("w") as file:
        file.write("@prefix : <https://d-nb.info/gnd/> . @prefix g: <https://d-nb.info/standards/elementset/gnd#> .\n")
        for number in range(size):
            label, synonym = (" ".join(chance.choices(words, k=2)) for _ in range(2))
            file.write(
                f':{number}-1 a g:SubjectHeadingSensoStricto ; g:gndIdentifier "{number}-1" ; '
                f'g:preferredNameForTheSubjectHeading "{label}" ; g:variantNameForTheSubjectHeading "{synonym}" ; '
                f"g:broaderTermGeneral :{number // 8}-1 .\n"
            )
    program = f"from kw2rdf import Vocabulary; Vocabulary.load({str(folder / 'gnd.ttl')!r})"
    command, environment = [KW2RDF[0], "-c", program], os.environ | {"KW2RDF_CACHE": str(folder / "cache")}
    run = partial(subprocess.run, command, env=environment, check=True)
    first, again = (seconds(run, clock=time.perf_counter) for _ in range(2))
    return (
        f"{size:,}",
        f"{first:.1f}",
        f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.2f}",
        f"{again:.1f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=5000)
    parser.add_argument("--concepts", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.concepts:
            print_table(["Concepts", "Compiling, s", "GB", "Loading, s"], [compiling(options.concepts, Path(name))])
        if options.papers:
            print_table(["File", "Records a CPU second", "Bare parser", "Times its time"], reading(options.papers))
            print_table(["Export", "Papers a CPU second"], exporting(options.papers, Path(name)))


if __name__ == "__main__":
    main()
