"""Handing each reviewer papers that no colleague has open, and remembering those that they skipped."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from kw2rdf.support.database import Database

LEASE_SECONDS = 1800  # for which a paper that a reviewer opened is handed to nobody else
_SCHEMA = "CREATE TABLE IF NOT EXISTS skipped (reviewer TEXT, paper TEXT, UNIQUE (reviewer, paper));"


@dataclass(frozen=True, slots=True)
class Reviewer:
    browser: str  # tells reviewers apart who have not given their names yet
    name: str = ""


@dataclass(frozen=True, slots=True)
class _Lease:
    paper: str
    reviewer: Reviewer
    end: float


class Assignments:
    """A browser holds one paper at a time. It is thread-safe."""

    def __init__(self, folder: Path | None) -> None:
        path = folder / "skipped.sqlite" if folder else None
        self._skips = Database(path, _SCHEMA, version=1, remedy="delete it, and skipped papers return to the queue")
        self._leases: dict[str, _Lease] = {}  # by browser
        self._lock = threading.RLock()

    def close(self) -> None:
        self._skips.close()

    def open(self, paper: str, reviewer: Reviewer) -> None:
        """Let the reviewer hold this paper in place of their last."""
        with self._lock:
            self._leases[reviewer.browser] = _Lease(paper, reviewer, time.monotonic() + LEASE_SECONDS)

    def held_by_others(self, reviewer: Reviewer) -> dict[str, Reviewer]:
        with self._lock:
            self._leases = {browser: lease for browser, lease in self._leases.items() if lease.end > time.monotonic()}
            return {
                lease.paper: lease.reviewer for browser, lease in self._leases.items() if browser != reviewer.browser
            }

    def next(self, reviewer: Reviewer, queue: Callable[[int], Iterable[str]]) -> str | None:
        """Hand over the first paper that is free and not skipped. `queue` gives that many of the waiting ones."""
        with self._lock:
            taken = {*self.skipped(reviewer), *self.held_by_others(reviewer)}
            paper = next((paper for paper in queue(len(taken) + 1) if paper not in taken), None)
            if paper:
                self.open(paper, reviewer)
            else:
                self._leases.pop(reviewer.browser, None)
            return paper

    def skip(self, paper: str, reviewer: Reviewer) -> None:
        with self._skips.transaction() as database:
            database.execute("REPLACE INTO skipped VALUES (?, ?)", [reviewer.name or reviewer.browser, paper])

    def skipped(self, reviewer: Reviewer) -> list[str]:
        """The latest first."""
        query = "SELECT paper FROM skipped WHERE reviewer IN (?, ?) GROUP BY paper ORDER BY max(rowid) DESC"
        return [paper for (paper,) in self._skips.rows(query, [reviewer.name, reviewer.browser])]

    def unskip(self, papers: Iterable[str], reviewer: Reviewer) -> None:
        with self._skips.transaction() as database:
            rows = ((reviewer.name, reviewer.browser, paper) for paper in papers)
            database.executemany("DELETE FROM skipped WHERE reviewer IN (?, ?) AND paper = ?", rows)
