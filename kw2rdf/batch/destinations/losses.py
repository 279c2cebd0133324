"""Whether a run would put a worse result in the place of a good one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

import orjson
import pyoxigraph as ox

from kw2rdf.batch.destinations.interface import PieceState
from kw2rdf.errors import ReadError
from kw2rdf.identity.paper_version import short_hash, source_name
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.readers.source import Source, explaining
from kw2rdf.support.database import Database


class Failures:
    """A run's failures, as far as is needed to tell whether the published result had the same ones."""

    def __init__(self) -> None:
        self.hashes: set[str] = set()
        self._is_cut_short = False  # a file gave some records and then failed, perhaps sooner than before
        self._last_source = ""

    def add(self, finished: PieceState) -> None:
        versions = finished.contents.versions
        for failure in finished.failures:
            self.hashes.add(short_hash(failure.message.encode(errors="replace").decode()))
            if not failure.message.startswith(f"{failure.source}, "):  # else it names one record: "a.bib, line 3"
                sources = {self._last_source, *(version.source for version in versions)}
                self._is_cut_short |= source_name(failure.source) in sources
        self._last_source = versions[-1].source if versions else self._last_source

    def are_among(self, earlier: Iterable[str]) -> bool:
        """If so, they cannot be why a paper is missing."""
        return not self._is_cut_short and self.hashes.issubset(earlier)


def count_lost(old: Iterable[tuple[str, int]], new: Iterable[tuple[str, int]]) -> tuple[int, int]:
    """Given each paper's IRI and richness: how many the old result has, and how many the new lacks or has poorer."""
    schema = "PRAGMA journal_mode = OFF; CREATE TABLE old (iri PRIMARY KEY, richness) WITHOUT ROWID"
    with closing(Database(None, schema)) as papers, papers.transaction() as database:
        count = database.executemany("INSERT OR IGNORE INTO old VALUES (?, ?)", old).rowcount
        return count, count - database.executemany("DELETE FROM old WHERE iri = ? AND richness <= ?", new).rowcount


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
