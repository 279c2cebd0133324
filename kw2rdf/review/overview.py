"""What browsing and the queue need to know of every paper, held in memory.

Counting the papers under a broad concept by SPARQL would read most of the store for each page.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import nsmallest

from kw2rdf.annotation import Concept
from kw2rdf.review.sheet import Sheet

_DOUBTS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class PaperSummary:
    """One paper in a list."""

    paper: str
    title: str
    year: int | None
    subjects: tuple[str, ...]
    certainty: float
    undecided: int
    decided: int
    doubts: tuple[str, ...]  # the labels of its weakest undecided headings


class Overview:
    """The store's papers by subject and by certainty. It is thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._cards: dict[str, PaperSummary] = {}
        self._concepts: dict[str, Concept] = {}
        self._papers: defaultdict[str, set[str]] = defaultdict(set)
        self._narrower: defaultdict[str, set[str]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._cards)

    def __contains__(self, paper: str) -> bool:
        return paper in self._cards

    def update(self, sheet: Sheet, concepts: Mapping[str, Concept]) -> None:
        """Take in a paper as it now stands. `concepts` holds its subjects and their ancestors."""
        card = _card(sheet)
        with self._lock:
            for subject in self._cards.get(sheet.paper, card).subjects:
                self._papers[subject].discard(sheet.paper)
            self._cards[sheet.paper] = card
            for subject in card.subjects:
                self._papers[subject].add(sheet.paper)
                self._shelve(subject, concepts)

    def queue(self, limit: int) -> list[PaperSummary]:
        """Papers with undecided headings, the least certain first."""
        with self._lock:
            waiting = [card for card in self._cards.values() if card.undecided]
        return nsmallest(limit, waiting, _place_in_queue)

    def next_after(self, paper: str) -> PaperSummary | None:
        """The head of the queue, or what follows a paper that was left unfinished, so that one can skip on."""
        with self._lock:
            waiting = [card for card in self._cards.values() if card.undecided and card.paper != paper]
            left = self._cards.get(paper)
        later = [card for card in waiting if left and left.undecided and _place_in_queue(card) > _place_in_queue(left)]
        return min(later or waiting, key=_place_in_queue, default=None)

    def progress(self) -> tuple[int, int]:
        """How many papers wait for review, and how many decisions stand."""
        with self._lock:
            cards = self._cards.values()
            return sum(card.undecided > 0 for card in cards), sum(card.decided for card in cards)

    def concept(self, iri: str) -> Concept | None:
        return self._concepts.get(iri)

    def papers(self, concept: str | None = None) -> list[PaperSummary]:
        """The papers on a concept or a narrower one, or else all papers. The newest come first."""
        with self._lock:
            cards = [self._cards[paper] for paper in (self._under(concept) if concept else self._cards)]
        return sorted(cards, key=lambda card: (-(card.year or 0), card.title, card.paper))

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

    def _shelve(self, iri: str, concepts: Mapping[str, Concept]) -> None:
        if iri not in self._concepts and iri in concepts:
            concept = self._concepts[iri] = concepts[iri]
            for broader in concept.broader or ("",):
                self._narrower[broader].add(iri)
                self._shelve(broader, concepts)

    def _under(self, concept: str) -> set[str]:
        branch, frontier = {concept}, {concept}
        while frontier := {child for iri in frontier for child in self._narrower.get(iri, ())} - branch:
            branch |= frontier
        return set().union(*(self._papers.get(iri, ()) for iri in branch))

    def _counted(self, iris: Iterable[str]) -> list[tuple[Concept, int]]:
        counted = [(self._concepts[iri], count) for iri in iris if (count := len(self._under(iri)))]
        return sorted(counted, key=lambda pair: (-pair[1], pair[0].label))


def by_year(cards: Iterable[PaperSummary]) -> dict[int, int]:
    """The number of papers in each year from the first to the last."""
    counts = Counter(card.year for card in cards if card.year)
    return {year: counts[year] for year in range(min(counts, default=1), max(counts, default=0) + 1)}


def _place_in_queue(card: PaperSummary) -> tuple[float, str]:
    return card.certainty, card.paper


def _card(sheet: Sheet) -> PaperSummary:
    undecided = sheet.undecided
    return PaperSummary(
        paper=sheet.paper,
        title=sheet.title,
        year=sheet.year,
        subjects=tuple(heading.key for heading in sheet.headings if heading.concept and heading.verdict != "rejected"),
        certainty=sheet.certainty,
        undecided=len(undecided),
        decided=len(sheet.headings) - len(undecided),
        doubts=tuple(heading.label for heading in undecided[-_DOUBTS_SHOWN:]),
    )
