"""How fast each record reader is, beside the bare parser of its format, on real exports repeated to size."""

import argparse
import csv
import gzip
import io
import json
import logging
from collections.abc import Callable, Iterator
from functools import partial

import bibtexparser
import orjson
import pyoxigraph
import rispy

from benchmarks.support import SHARED, print_table, seconds
from kw2rdf.document import Document
from kw2rdf.readers import ReadOptions, Source, identify, read_source, split_source
from kw2rdf.readers.xml import parse

Parser = Callable[[bytes], object]

PARSERS: dict[str, Parser] = {
    "orjson": lambda data: [orjson.loads(line) for line in data.splitlines()],
    "json": json.loads,
    "bibtexparser": lambda data: bibtexparser.parse_string(data.decode()),
    "rispy": lambda data: rispy.loads(data.decode()),
    "csv": lambda data: list(csv.reader(io.StringIO(data.decode(), newline=None))),
    "lxml": lambda data: parse(data, "sample"),
    "pyoxigraph": lambda data: sum(1 for _ in pyoxigraph.parse(data, pyoxigraph.RdfFormat.TURTLE)),
}


def sample(name: str) -> bytes:
    return (SHARED / "samples" / name).read_bytes().removeprefix(b"\xef\xbb\xbf")


def repeated(data: bytes, size: int, first: bytes = b"", end: bytes = b"") -> bytes:
    """The file with its records, which begin at `first` and are followed by `end`, repeated to about `size` bytes."""
    start, stop = data.index(first), data.rindex(end)
    return data[:start] + (data[start:stop] + b"\n") * max(1, size // (stop - start)) + data[stop:]


def exports(size: int) -> Iterator[tuple[str, str, bytes, str]]:
    """Each export's description, file name, content and bare parser."""
    abstracts = gzip.decompress((SHARED / "corpora/keyphrases/acm/dev.jsonl.gz").read_bytes())
    yield "JSON Lines", "a.jsonl", repeated(abstracts.strip(), size), "orjson"
    yield "dblp XML", "a.xml", repeated(sample("dblp/dump-2017.xml"), size, b"<www", b"</dblp>"), "lxml"
    turtle = sample("dblp/records-b.ttl")
    copies = (turtle.replace(b"/rec/", b"/rec/%d/" % number) for number in range(size // len(turtle)))
    yield "dblp RDF", "a.ttl", b"".join(copies), "pyoxigraph"
    for name in ("dblp", "acm", "scopus", "wos"):
        yield f"BibTeX ({name})", "a.bib", repeated(sample(f"bibtex/{name}.bib"), size), "bibtexparser"
    for name in ("zotero", "scopus"):
        yield f"RIS ({name})", "a.ris", repeated(sample(f"ris/{name}.ris"), size), "rispy"
    for name in ("zotero.csv", "ieee.csv", "scopus.csv", "wos-tab-utf8.txt"):
        yield f"Sheet ({name})", name, repeated(sample(f"csv/{name}"), size, b"\n"), "csv"
    items = sample("csl-json/zotero.json")
    yield "CSL-JSON", "a.json", orjson.dumps(orjson.loads(items) * (size // len(items))), "json"
    works = b"\n".join(map(orjson.dumps, orjson.loads(sample("openalex/works-list.json"))["results"]))
    yield "OpenAlex", "a.jsonl", repeated(works, size), "orjson"
    yield "OAI-PMH", "a.xml", repeated(sample("oai-pmh/dspace-mit.xml"), size, b"<record>", b"</ListRecords>"), "lxml"
    texts = [orjson.loads(line)["title"] for line in abstracts.splitlines()]
    lines = "\n".join(f"{text}\t<urn:example:1> <urn:example:2>" for text in texts).encode()
    yield "Annif TSV", "a.tsv", repeated(lines, size // 4), "csv"


def count_documents(source: Source) -> int:
    return sum(isinstance(result, Document) for result in read_source(source, ReadOptions()))


def measure(description: str, name: str, data: bytes, parser: str) -> list[object]:
    source = identify(Source(name, data=data), ReadOptions())
    count = count_documents(source)
    ours = seconds(partial(count_documents, source), repeats=2)
    bare = seconds(partial(PARSERS[parser], data), repeats=2)
    cutting = seconds(lambda: list(split_source(source, ReadOptions())), repeats=3)
    cut_share = f"{cutting / ours:.1%}" if source.kind in ("dblp", "jsonl") else ""
    return [description, f"{count:,}", f"{count / ours:,.0f}", parser, f"{ours / bare:.1f}", cut_share]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=5, help="the size of each file")
    size = int(parser.parse_args().megabytes * 1e6)
    logging.disable(logging.WARNING)  # repeating a BibTeX file repeats its keys
    header = ["Input", "Records", "Records per CPU second", "Bare parser", "Time over the parser's", "Cutting's share"]
    print_table(header, (measure(*export) for export in exports(size)))


if __name__ == "__main__":
    main()
