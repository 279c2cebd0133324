"""The state of a library: what lacks subjects, how far review has come, and what reviewers make of the suggestions."""

from dataclasses import dataclass

from kw2rdf.rdf.local import base_of
from kw2rdf.stores import Store
from kw2rdf.stores.index import Index
from kw2rdf.stores.index.browsing import CONCEPT
from kw2rdf.stores.index.concepts import concept_of

KEYWORDS = "keywords"  # stands in the place of a vocabulary

_SUGGESTED = "verdict != '' AND NOT added"
_VERDICTS = "sum(verdict = 'accepted'), sum(verdict = 'rejected')"
_WITH_CONCEPTS = "FROM headings INDEXED BY verdicts CROSS JOIN concepts ON id = concept"


@dataclass(frozen=True, slots=True)
class Coverage:
    name: str  # of a language or a source; empty for the papers whose is unknown
    papers: int
    without_subjects: int
    without_concepts: int  # of a vocabulary


@dataclass(frozen=True, slots=True)
class ReviewProgress:
    waiting: int  # papers with an undecided subject
    begun: int  # papers with a decision
    reviewed: int  # papers with decisions, and nothing undecided
    decisions: int


@dataclass(frozen=True, slots=True)
class Acceptance:
    """The verdicts on suggested subjects. What a reviewer added is not among them."""

    name: str  # a range of scores, or a vocabulary's IRI
    accepted: int
    rejected: int
    share: float  # that was accepted


@dataclass(frozen=True, slots=True)
class SubjectCount:
    label: str
    iri: str  # empty for a keyword that has no local concept
    papers: int


@dataclass(frozen=True, slots=True)
class Report:
    papers: int
    without_subjects: int
    without_concepts: int
    by_language: list[Coverage]  # those with most papers that lack subjects first, then the largest
    by_source: list[Coverage]
    review: ReviewProgress
    acceptance_by_score: list[Acceptance]  # from the lowest tenth up
    acceptance_by_vocabulary: list[Acceptance]
    most_rejected: list[SubjectCount]
    most_added: list[SubjectCount]


def report(store: Store, limit: int = 20) -> Report:
    """Lists of languages, sources and subjects have at most `limit` items."""
    index = store.index
    totals = index.totals()
    return Report(
        totals.papers,
        totals.without_subjects,
        totals.without_concepts,
        _coverage(index, "language", limit),
        _coverage(index, "source", limit),
        ReviewProgress(totals.waiting, totals.begun, totals.reviewed, totals.decisions),
        _by_score(index),
        _by_vocabulary(index),
        _commonest(index, f"{_SUGGESTED} AND verdict = 'rejected'", limit),
        _commonest(index, "verdict != '' AND verdict = 'accepted' AND added", limit),
    )


def _coverage(index: Index, facet: str, limit: int) -> list[Coverage]:
    number = f"coalesce((SELECT number FROM counts WHERE facet = '{{}} by {facet}' AND value = own.value), 0)"
    query = f"""SELECT value, number, {number.format("without_subjects")} AS bare, {number.format("without_concepts")}
        FROM counts AS own WHERE facet = 'papers by {facet}' AND number
        ORDER BY bare DESC, number DESC, value LIMIT ?"""
    return [Coverage(*row) for row in index.rows(query, limit)]


def _by_score(index: Index) -> list[Acceptance]:
    # Scores have three decimals, and the half makes up for their binary form.
    query = f"""SELECT min(CAST(score * 1000 + 0.5 AS INTEGER) / 100, 9) AS tenth, {_VERDICTS}
        FROM headings INDEXED BY verdicts WHERE {_SUGGESTED} AND score IS NOT NULL GROUP BY tenth ORDER BY tenth"""
    return [
        _acceptance(f"{tenth / 10:.1f}-{(tenth + 1) / 10:.1f}", *verdicts) for tenth, *verdicts in index.rows(query)
    ]


def _by_vocabulary(index: Index) -> list[Acceptance]:
    found: dict[str, tuple[int, int]] = {}
    query = f"SELECT scheme, max(name), {_VERDICTS} {_WITH_CONCEPTS} WHERE {_SUGGESTED} GROUP BY scheme"
    for scheme, example, accepted, rejected in index.rows(query):
        name = KEYWORDS if not scheme or base_of(example) else scheme
        before = found.get(name, (0, 0))
        found[name] = before[0] + accepted, before[1] + rejected
    return [_acceptance(name, *verdicts) for name, verdicts in sorted(found.items())]


def _acceptance(name: str, accepted: int, rejected: int) -> Acceptance:
    return Acceptance(name, accepted, rejected, round(accepted / (accepted + rejected), 3))


def _commonest(index: Index, condition: str, limit: int) -> list[SubjectCount]:
    query = f"""SELECT {CONCEPT}, count(*) AS uses {_WITH_CONCEPTS} WHERE {condition}
        GROUP BY concept ORDER BY uses DESC, name LIMIT ?"""
    found = ((concept_of(*row[:4]), row[4]) for row in index.rows(query, limit))
    return [SubjectCount(concept.label, "" if concept.iri[0] == '"' else concept.iri, uses) for concept, uses in found]
