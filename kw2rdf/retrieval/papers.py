"""Finding papers by subject."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from kw2rdf.catalogue import properties as known
from kw2rdf.catalogue.description import describe
from kw2rdf.catalogue.paging import rows_about
from kw2rdf.errors import UsageError
from kw2rdf.rdf.terms import Iri, Term
from kw2rdf.retrieval.labels import Meaning, meaning
from kw2rdf.stores import Store
from kw2rdf.stores.answers import Row

_TERMS_A_QUERY = 1_000

_NARROWER = "SELECT DISTINCT ?concept WHERE { ?concept (skos:broader|skos:broadMatch)* $broader }"
_PAPERS = """SELECT ?paper ?subject WHERE {{ VALUES ?subject {{ $resources }} ?paper {} ?subject }}"""
_SCORES = """SELECT ?paper ?subject ?score WHERE {{
  VALUES ?subject {{ $resources }} ?node {} ?subject ; oa:hasTarget ?paper ; itsrdf:taConfidence ?score }}"""
_ACCEPTED = """SELECT ?paper ?subject WHERE {
  VALUES ?subject { $resources } ?node kw:concept ?subject ; kw:verdict kw:Accepted ; kw:paper ?paper }"""
_LABELS = "SELECT ?concept ?label WHERE { VALUES ?concept { $resources } ?concept skos:prefLabel ?label }"


@dataclass(frozen=True, slots=True)
class Hit:
    iri: str
    title: str
    year: int | None
    score: float  # 1 for a subject that has no score or that a reviewer accepted
    subjects: tuple[str, ...]  # the labels that it was found by


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: list[Hit]  # best first
    total: int  # before the limit
    concepts: tuple[str, ...]  # the IRIs that the terms name
    unknown: tuple[str, ...]  # the terms that name nothing
    suggestions: tuple[str, ...]  # labels that are spelt like those


# For each paper: the subjects that it was found by, with their scores.
Matches = dict[Term, dict[Term, float]]


def search(
    store: Store, query: str, *, years: Sequence[range] = (), min_score: float | None = None, limit: int | None = None
) -> SearchResult:
    """The papers on a keyword or concept, its synonyms and narrower concepts included.

    Terms are labels or IRIs, joined by AND and OR in capitals. AND binds more tightly, and double quotes keep
    a label that holds one of those words together. A paper scores as its weakest term in its best alternative.
    """
    alternatives = parse(query)
    meanings = {term: meaning(store, term) for term in chain.from_iterable(alternatives)}
    matches = {term: _matches(store, meant, min_score or 0) for term, meant in meanings.items()}
    scores: dict[Term, float] = {}
    for terms in alternatives:
        for paper in set.intersection(*(set(matches[term]) for term in terms)):
            score = min(max(matches[term][paper].values()) for term in terms)
            scores[paper] = max(score, scores.get(paper, 0))
    papers = _within(store, list(scores), years)
    best = heapq.nsmallest(limit or len(papers), papers, key=lambda paper: (-scores[paper], paper.value))
    subjects = {paper: [s for found in matches.values() for s in found.get(paper, ())] for paper in best}
    return SearchResult(
        hits=_hits(store, subjects, scores),
        total=len(papers),
        concepts=tuple(concept.value for meant in meanings.values() for concept in meant.concepts),
        unknown=tuple(term for term, meant in meanings.items() if not (meant.concepts or meant.keywords)),
        suggestions=tuple(label for meant in meanings.values() for label in meant.suggestions),
    )


def parse(query: str) -> list[list[str]]:
    """The alternatives of a query, each a list of terms that must all match."""
    alternatives: list[list[list[str]]] = [[[]]]
    for word in re.findall(r'"[^"]*"(?!\S)|\S+', query):
        if word == "OR":
            alternatives.append([[]])
        elif word == "AND":
            alternatives[-1].append([])
        else:
            alternatives[-1][-1].append(word.strip('"'))
    parsed = [[" ".join(words).strip() for words in terms] for terms in alternatives]
    if not all(map(all, parsed)):
        raise UsageError(f"the search {query!r} lacks a term; write it like 'ontologies AND linked data'")
    return parsed


def _matches(store: Store, meant: Meaning, min_score: float) -> Matches:
    narrower = (store.select(_NARROWER, bindings={"broader": concept}) for concept in meant.concepts)
    concepts = list(
        {*meant.concepts, *(row["concept"] for rows in narrower for row in rows if isinstance(row["concept"], Iri))}
    )
    matches: Matches = defaultdict(dict)
    for subjects, stated_by, scored_by in (
        (concepts, "dcterms:subject", "oa:hasBody"),
        (meant.keywords, "dc:subject", "kw:keyword"),
    ):
        scores = {
            (r["paper"], r["subject"]): float(r["score"].value)
            for r in _rows(store, _SCORES.format(scored_by), subjects)
        }
        for row in _rows(store, _ACCEPTED, subjects):
            scores[row["paper"], row["subject"]] = 1
        for row in _rows(store, _PAPERS.format(stated_by), subjects):
            if (score := scores.get((row["paper"], row["subject"]), 1)) >= min_score and isinstance(row["paper"], Iri):
                matches[row["paper"]][row["subject"]] = score
    return matches


def _within(store: Store, papers: list[Term], years: Sequence[range]) -> list[Term]:
    if not years:
        return papers
    descriptions = (d for some in _slices(papers) for d in describe(store, some, known.DATES, "all"))
    return [d.resource for d in descriptions if (year := d.year()) and any(year in span for span in years)]


def _hits(store: Store, subjects: dict[Term, list[Term]], scores: dict[Term, float]) -> list[Hit]:
    concepts = list({subject for found in subjects.values() for subject in found if isinstance(subject, Iri)})
    rows = sorted(_rows(store, _LABELS, concepts), key=lambda row: (_is_english(row["label"]), row["label"].value))
    labels = {row["concept"]: row["label"].value for row in rows}
    hits = []
    for some in _slices(list(subjects)):
        for description in describe(store, some, known.HEADLINE_PROPERTIES, "all"):
            paper, title = description.resource, description.title("en")
            found_by = subjects[paper]
            named = {labels.get(s, s.value) for s in found_by if isinstance(s, Iri)} or {s.value for s in found_by}
            hits.append(
                Hit(paper.value, title.value if title else "", description.year(), scores[paper], tuple(sorted(named)))
            )
    return hits


def _is_english(label: Term) -> bool:
    return getattr(label, "language", "").startswith("en")


def _rows(store: Store, query: str, resources: Sequence[Term]) -> list[Row]:
    return [row for some in _slices(resources) for row in rows_about(store, query, some, "all")]


def _slices(terms: Sequence[Term]) -> list[Sequence[Term]]:
    return [terms[start : start + _TERMS_A_QUERY] for start in range(0, len(terms), _TERMS_A_QUERY)]
