"""What a run tells whoever is waiting for it."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from kw2rdf.errors import Failure, StoreError

logger = logging.getLogger(__name__)


class LossError(StoreError):
    """A finished run may not replace a better result."""


@dataclass(slots=True)
class Summary:
    """Counts of papers. A paper is counted only once it is safely in the destination."""

    annotated: int = 0
    unchanged: int = 0  # done by an earlier run
    kept: int = 0  # the store has results from a richer text, which stay
    repeats: int = 0  # merged with another record of the same paper in this run
    withdrawn: int = 0  # deleted by their repository
    failed: int = 0
    clashes: int = 0  # identifiers that a second, different paper claimed
    unreadable: Counter[str] = field(default_factory=Counter)  # of those annotated, by language that no model reads
    moved: int = 0  # decisions that went to the successor of a concept that was replaced
    seconds: float = 0.0

    @property
    def done(self) -> int:
        return self.annotated + self.unchanged + self.kept + self.repeats


@dataclass(frozen=True, slots=True, order=True)
class SubjectChange:
    """A triple that a dry run would add or remove, with its terms as N-Triples writes them."""

    paper: str
    predicate: str
    subject: str
    is_added: bool


class Observer:
    """Hears of a run as it goes. This one logs the failures."""

    def owns(self, path: Path) -> bool:
        """Whether it writes this file, which is then no input, though it may lie in a folder of them."""
        return False

    def failed(self, failure: Failure) -> None:
        logger.warning("%s", failure.message)

    def advanced(self, summary: Summary, share: float | None) -> None:
        """Called after each piece, with the share of the input that is behind it, if that is known."""
