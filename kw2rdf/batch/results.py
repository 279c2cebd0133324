"""Files that kw2rdf wrote earlier: telling them from a user's own, and listing their papers."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import orjson
import pyoxigraph as ox

from kw2rdf.errors import ReadError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.results import CSV_HEADER
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.readers.source import Source, explaining

_HEAD_BYTES = 1 << 16
_TABLE_ROW = rb"  (?:keyword  |concept  |\(no subjects\))"
_OURS = re.compile(
    b"|".join(
        [
            re.escape(PREFIXES["kw"].encode()),  # RDF
            rb'\A\{"id":.*"keywords":\[.*"concepts":\[.*"extent":"',  # JSON Lines
            rb"\A" + re.escape(CSV_HEADER),
            rb"\A.*\n\S+:\S+\n" + _TABLE_ROW,
            rb'\A\{"source": .*"message": ',  # a list of failures
            rb"\APK(?s:.{28})header\.json",  # a model
            rb"Matplotlib",  # a plot
        ]
    )
)


def is_ours(path: Path) -> bool:
    """Whether the file is empty, or is a result of kw2rdf's, which the same command may write again."""
    try:
        with explaining(str(path)), Source(str(path), path).open() as file:
            head = file.read(_HEAD_BYTES)
    except ReadError:
        return False
    return not head.strip(b"[] \n") or _OURS.search(head) is not None


def papers_in(path: Path, format: str) -> Iterator[tuple[str, int]]:
    """The IRI of each paper in a result, with its `richness`. Raises `ReadError` if the file is none in that format."""
    try:
        with explaining(str(path)), Source(str(path), path).open() as file:
            yield from _papers(file, format)
    except (SyntaxError, ValueError, KeyError, TypeError, csv.Error) as error:
        raise ReadError(f"{path} is not a result in the format {format}") from error


def richness(rendered: bytes) -> int:
    """Of the text behind one paper's triples: 0 for a title up to 2 for a full text. 0 in the formats that list."""
    return max((rank for rank, term in enumerate(APPLIED_TO.values()) if term.encode() in rendered), default=0)


def _papers(file: IO[bytes], format: str) -> Iterator[tuple[str, int]]:
    if format in RDF_FORMATS:
        ranks = {predicate[1:-1]: rank for rank, predicate in enumerate(APPLIED_TO.values())}
        quads = ox.parse(file, ox.RdfFormat.from_media_type(MEDIA_TYPES[format]), lenient=True)
        yield from ((str(q.object)[1:-1], ranks[q.predicate.value]) for q in quads if q.predicate.value in ranks)
    elif format == "jsonl":
        yield from ((orjson.loads(line)["iri"], 0) for line in file)
    elif format == "csv":
        yield from ((row["iri"], 0) for row in csv.DictReader(io.TextIOWrapper(file, "utf-8", newline="")))
    else:
        yield from ((line.decode().strip(), 0) for line in file if re.fullmatch(rb"\w+:\S+\n", line))
