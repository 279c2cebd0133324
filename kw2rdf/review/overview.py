"""What browsing and the queue need to know of every paper, held in memory.

Counting the papers under a broad concept by SPARQL would read most of the store for each page.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import nsmallest
from operator import attrgetter

from kw2rdf.annotation import Concept
from kw2rdf.review.papers import AnnotatedPaper

_WEAKEST_SHOWN = 3
_place_in_queue = attrgetter("certainty", "iri")


@dataclass(frozen=True, slots=True)
class PaperSummary:
    """One paper in a list."""

    iri: str
    title: str
    year: int | None
    subjects: tuple[str, ...]
    certainty: float
    undecided: int
    decided: int
    weakest: tuple[str, ...]  # the labels of its lowest-scoring undecided headings


class Overview:
    """The store's papers by subject and by certainty. It is thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._summaries: dict[str, PaperSummary] = {}
        self._concepts: dict[str, Concept] = {}
        self._papers: defaultdict[str, set[str]] = defaultdict(set)
        self._narrower: defaultdict[str, set[str]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._summaries)

    def __contains__(self, paper: str) -> bool:
        return paper in self._summaries

    def update(self, paper: AnnotatedPaper, concepts: Mapping[str, Concept]) -> None:
        """Take in a paper as it now stands. `concepts` holds its subjects and their ancestors."""
        undecided = paper.undecided
        subjects = tuple(heading.key for heading in paper.headings if heading.concept and heading.verdict != "rejected")
        weakest = tuple(heading.label for heading in undecided[-_WEAKEST_SHOWN:])
        counts = len(undecided), len(paper.headings) - len(undecided)
        summary = PaperSummary(paper.iri, paper.title, paper.year, subjects, paper.certainty, *counts, weakest)
        with self._lock:
            for subject in self._summaries.get(paper.iri, summary).subjects:
                self._papers[subject].discard(paper.iri)
            self._summaries[paper.iri] = summary
            for subject in summary.subjects:
                self._papers[subject].add(paper.iri)
                self._add_to_hierarchy(subject, concepts)

    def queue(self, limit: int) -> list[PaperSummary]:
        """Papers with undecided headings, the least certain first."""
        with self._lock:
            waiting = [summary for summary in self._summaries.values() if summary.undecided]
        return nsmallest(limit, waiting, _place_in_queue)

    def next_after(self, paper: str) -> PaperSummary | None:
        """The head of the queue, or what follows a paper that was left unfinished, so that one can skip on."""
        with self._lock:
            waiting = [summary for summary in self._summaries.values() if summary.undecided and summary.iri != paper]
            left = self._summaries.get(paper)
        later = [
            summary
            for summary in waiting
            if left and left.undecided and _place_in_queue(summary) > _place_in_queue(left)
        ]
        return min(later or waiting, key=_place_in_queue, default=None)

    def progress(self) -> tuple[int, int]:
        """How many papers wait for review, and how many decisions stand."""
        with self._lock:
            summaries = self._summaries.values()
            return sum(summary.undecided > 0 for summary in summaries), sum(summary.decided for summary in summaries)

    def concept(self, iri: str) -> Concept | None:
        return self._concepts.get(iri)

    def papers(self, concept: str | None = None) -> list[PaperSummary]:
        """The papers on a concept or a narrower one, or else all papers. The newest come first."""
        with self._lock:
            summaries = [self._summaries[paper] for paper in (self._under(concept) if concept else self._summaries)]
        return sorted(summaries, key=lambda summary: (-(summary.year or 0), summary.title, summary.iri))

    def narrower(self, concept: str | None = None) -> list[tuple[Concept, int]]:
        """The next concepts down, or else the top ones, with their numbers of papers. The largest come first."""
        with self._lock:
            return self._counted(self._narrower.get(concept or "", ()))

    def named(self, text: str) -> list[tuple[Concept, int]]:
        """The concepts with this text in a label, with their numbers of papers."""
        wanted = text.casefold()
        with self._lock:
            return self._counted(
                iri
                for iri, concept in self._concepts.items()
                if any(wanted in label.casefold() for label in (concept.label, *concept.alt_labels))
            )

    def _add_to_hierarchy(self, iri: str, concepts: Mapping[str, Concept]) -> None:
        waiting = [iri]
        while waiting:
            if (iri := waiting.pop()) not in self._concepts and iri in concepts:
                concept = self._concepts[iri] = concepts[iri]
                for broader in concept.broader or ("",):
                    self._narrower[broader].add(iri)
                waiting += concept.broader

    def _under(self, concept: str) -> set[str]:
        branch, frontier = {concept}, {concept}
        while frontier := {child for iri in frontier for child in self._narrower.get(iri, ())} - branch:
            branch |= frontier
        return set().union(*(self._papers.get(iri, ()) for iri in branch))

    def _counted(self, iris: Iterable[str]) -> list[tuple[Concept, int]]:
        counted = [(self._concepts[iri], count) for iri in iris if (count := len(self._under(iri)))]
        return sorted(counted, key=lambda pair: (-pair[1], pair[0].label))


def by_year(summaries: Iterable[PaperSummary]) -> dict[int, int]:
    """The number of papers in each year from the first to the last."""
    counts = Counter(summary.year for summary in summaries if summary.year)
    return {year: counts[year] for year in range(min(counts, default=1), max(counts, default=0) + 1)}
