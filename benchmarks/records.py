"""How fast each record reader is, beside the bare parser of its format, on real exports repeated to size."""

import argparse
import csv
import gzip
import io
import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import bibtexparser
import openpyxl
import orjson
import pyoxigraph
import rispy
from python_calamine import CalamineWorkbook

from benchmarks.support import SHARED, print_table, seconds
from kw2rdf.document import Document
from kw2rdf.readers import ReadOptions, Source, identify, read_source, split_source
from kw2rdf.readers.xml import parse

Parser = Callable[[bytes], object]

MOST_TIMES_THE_PARSER = 3
TAGGED_LINE = re.compile(r"^([A-Z][A-Z0-9 ]*?)(?::|  -|) (.*)")


def first_worksheet(data: bytes) -> object:
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()


PARSERS: dict[str, Parser] = {
    "orjson": lambda data: [orjson.loads(line) for line in data.splitlines()],
    "json": json.loads,
    "bibtexparser": lambda data: bibtexparser.parse_string(data.decode()),
    "rispy": lambda data: rispy.loads(data.decode()),
    "csv": lambda data: list(csv.reader(io.StringIO(data.decode(), newline=None))),
    "lxml": lambda data: parse(data, "sample"),
    "pyoxigraph": lambda data: sum(1 for _ in pyoxigraph.parse(data, pyoxigraph.RdfFormat.TURTLE)),
    "calamine": first_worksheet,
    # These formats have no library. The least that a parser does is to part each line's tag from its value.
    "a pattern a line": lambda data: [
        TAGGED_LINE.findall(line) for line in io.TextIOWrapper(io.BytesIO(data), "utf-8")
    ],
}


def sample(name: str) -> bytes:
    return (SHARED / "samples" / name).read_bytes().removeprefix(b"\xef\xbb\xbf")


def repeated(data: bytes, size: int, first: bytes = b"", end: bytes = b"") -> bytes:
    """The file with its records, which begin at `first` and are followed by `end`, repeated to about `size` bytes."""
    start, stop = data.index(first), data.rindex(end)
    return data[:start] + (data[start:stop] + b"\n") * max(1, size // (stop - start)) + data[stop:]


def graph(records: bytes, size: int) -> bytes:
    """Titles and abstracts in Dublin Core, as N-Triples."""
    triples = b"".join(
        b"<urn:example:%d> <http://purl.org/dc/terms/%b> %b .\n" % (number, field.encode(), orjson.dumps(record[field]))
        for number, record in enumerate(map(orjson.loads, records.splitlines()))
        for field in ("title", "abstract")
        if record.get(field)
    )
    return triples[: triples.rindex(b"\n", 0, size) + 1]


def exports(size: int) -> Iterator[tuple[str, str, bytes, str]]:
    """Each export's description, file name, content and bare parser."""
    abstracts = gzip.decompress((SHARED / "corpora/keyphrases/acm/dev.jsonl.gz").read_bytes())
    yield "JSON Lines", "a.jsonl", repeated(abstracts.strip(), size), "orjson"
    yield "dblp XML", "a.xml", repeated(sample("dblp/dump-2017.xml"), size, b"<www", b"</dblp>"), "lxml"
    turtle = sample("dblp/records-b.ttl")
    copies = (turtle.replace(b"/rec/", b"/rec/%d/" % number) for number in range(size // len(turtle)))
    yield "dblp RDF", "a.ttl", b"".join(copies), "pyoxigraph"
    yield "RDF graph", "a.nt", graph(abstracts, size), "pyoxigraph"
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
    yield from library_exports(size)


def library_exports(size: int) -> Iterator[tuple[str, str, bytes, str]]:
    for description, name, first, end in (
        ("DSpace dim", "dspace/oai-dim.xml", b"<record ", b"</records>"),
        ("DataCite XML", "datacite/oai-records-dataverse.xml", b"<record ", b"</records>"),
        ("EPrints XML", "eprints/caltech-a.xml", b"<eprint ", b"</eprints>"),
        ("PubMed XML", "pubmed/baseline-2019.xml", b"<PubmedArticle>", b"</PubmedArticleSet>"),
        ("EndNote XML", "endnote/blue-light.xml", b"<record>", b"</records>"),
    ):
        yield description, "a.xml", repeated(sample(f"library/{name}"), size, first, end), "lxml"
    xoai = b"<items>%b</items>" % sample("library/dspace/xoai-huelva.xml").partition(b"-->")[2]
    yield "DSpace xoai", "a.xml", repeated(xoai, size, b"<metadata", b"</items>"), "lxml"
    yield "DSpace CSV", "a.csv", repeated(sample("library/dspace/export-utk.csv"), size, b"\n"), "csv"
    works = orjson.loads(sample("library/crossref/works-list.json"))["message"]["items"]
    yield "Crossref JSON", "a.jsonl", repeated(b"\n".join(map(orjson.dumps, works)), size), "orjson"
    item = orjson.dumps(orjson.loads(sample("library/datacite/rest-item.json")))
    yield "DataCite JSON", "a.jsonl", repeated(item, size), "orjson"
    for name in ("scopus-plain", "ovid-field-codes", "refworks-article"):
        yield f"Tagged text ({name})", "a.txt", repeated(sample(f"library/tagged/{name}.txt"), size), "a pattern a line"
    header, *rows = list(csv.reader(io.StringIO(sample("library/sheets/embase.csv").decode())))[3:]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [header, *rows * max(1, size // len(str(rows)))]:
        book.active.append(row)
    book.save(file)
    yield "Excel workbook", "a.xlsx", file.getvalue(), "calamine"


def count_documents(source: Source) -> int:
    return sum(isinstance(result, Document) for result in read_source(source, ReadOptions()))


def measure(description: str, name: str, data: bytes, parser: str) -> list[object]:
    source = identify(Source(name, data=data), ReadOptions())
    count = count_documents(source)
    # A workbook is parsed in a child process, whose CPU time this one's clock does not see.
    clock = time.perf_counter if parser == "calamine" else time.process_time
    ours = seconds(partial(count_documents, source), repeats=2, clock=clock)
    bare = seconds(partial(PARSERS[parser], data), repeats=2, clock=clock)
    cutting = seconds(lambda: list(split_source(source, ReadOptions())), repeats=3)
    cut_share = f"{cutting / ours:.1%}" if source.kind in ("dblp", "jsonl") else ""
    return [description, f"{count:,}", f"{count / ours:,.0f}", parser, f"{ours / bare:.1f}", cut_share]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=5, help="the size of each file")
    size = int(parser.parse_args().megabytes * 1e6)
    logging.disable(logging.WARNING)  # repeating a BibTeX file repeats its keys
    header = ["Input", "Records", "Records per CPU second", "Bare parser", "Time over the parser's", "Cutting's share"]
    rows = [measure(*export) for export in exports(size)]
    print_table(header, rows)
    if slow := [str(row[0]) for row in rows if float(str(row[4])) > MOST_TIMES_THE_PARSER]:
        sys.exit(f"Over {MOST_TIMES_THE_PARSER} times the bare parser: {', '.join(slow)}")


if __name__ == "__main__":
    main()
