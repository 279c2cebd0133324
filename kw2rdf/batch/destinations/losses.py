"""Whether a run would put a worse result in the place of a good one."""

from collections.abc import Iterable
from contextlib import closing

from kw2rdf.batch.destinations.interface import PieceState
from kw2rdf.identity.paper_version import short_hash, source_name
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
