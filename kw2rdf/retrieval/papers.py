"""Finding papers by subject."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from kw2rdf.errors import UsageError
from kw2rdf.rdf import properties as known
from kw2rdf.rdf.terms import Iri, Literal, Term, iri
from kw2rdf.readers.fields import find_year
from kw2rdf.readers.graph.description import describe
from kw2rdf.retrieval.labels import meaning
from kw2rdf.stores import Store
from kw2rdf.stores.paging import rows_about

_NARROWER = "SELECT DISTINCT ?concept WHERE { ?concept (skos:broader|skos:broadMatch)* $broader }"
# A grouped union is much quicker than OPTIONAL. A stated subject enters with -1, so HAVING drops the rejected ones,
# which still have scores, and a best value of -1 means that the subject has no score.
_SCORES = """SELECT ?paper (MAX(IF(?best < 0, 1.0, ?best)) AS ?score) WHERE {{
  {{ SELECT ?paper ?subject (MAX(?confidence) AS ?best) WHERE {{
      {{ VALUES ?subject {{ $resources }} ?paper {stated} ?subject BIND (-1.0 AS ?confidence) }}
      UNION {{ VALUES ?subject {{ $resources }}
        ?node {scored} ?subject ; oa:hasTarget ?paper ; itsrdf:taConfidence ?confidence }}
      UNION {{ VALUES ?subject {{ $resources }}
        ?node {decided} ?subject ; kw:verdict kw:Accepted ; kw:paper ?paper BIND (1.0 AS ?confidence) }}
    }} GROUP BY ?paper ?subject HAVING (MIN(?confidence) < 0) }}
}} GROUP BY ?paper"""
_CONCEPT_SCORES = _SCORES.format(stated="dcterms:subject", scored="oa:hasBody", decided="kw:concept")
_KEYWORD_SCORES = _SCORES.format(stated="dc:subject", scored="kw:keyword", decided="kw:keyword")
_VALUES = "SELECT ?resource ?value WHERE {{ VALUES ?resource {{ $resources }} ?resource {} ?value }}"


@dataclass(frozen=True, slots=True)
class Hit:
    iri: str
    title: str
    year: int | None
    score: float  # 1 for a subject that has no score or that a reviewer accepted
    subjects: tuple[str, ...]  # the labels of those that match


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: list[Hit]  # best first
    total: int  # before the limit
    concepts: tuple[str, ...]  # the IRIs that the terms name
    unknown: tuple[str, ...]  # the terms that name nothing
    suggestions: tuple[str, ...]  # labels that are spelt like those


def search(
    store: Store, query: str, *, years: Sequence[range] = (), min_score: float | None = None, limit: int | None = None
) -> SearchResult:
    """The papers on a keyword or concept, its synonyms and narrower concepts included.

    Terms are labels or IRIs, joined by AND and OR in capitals. AND binds more tightly, and double quotes keep
    a label that holds one of those words together. A paper scores as its weakest term in its best alternative.
    """
    alternatives = parse(query)
    meanings = {term: meaning(store, term) for term in chain.from_iterable(alternatives)}
    concepts = {term: _with_narrower(store, meant.concepts) for term, meant in meanings.items()}
    matches = {term: _scores(store, concepts[term], meant.keywords, min_score or 0) for term, meant in meanings.items()}
    scores: dict[str, float] = {}
    for terms in alternatives:
        for paper in set.intersection(*(set(matches[term]) for term in terms)):
            scores[paper] = max(min([matches[term][paper] for term in terms]), scores.get(paper, 0))
    papers = _within(store, list(scores), years) if years else list(scores)
    best = heapq.nsmallest(limit or len(papers), papers, key=lambda paper: (-scores[paper], paper))
    sought = set(chain(*concepts.values(), *(meant.keywords for meant in meanings.values())))
    return SearchResult(
        hits=_hits(store, {Iri(paper): scores[paper] for paper in best}, sought),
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


def _with_narrower(store: Store, concepts: Sequence[Term]) -> list[Term]:
    rows = chain.from_iterable(store.select(_NARROWER, bindings={"broader": concept}) for concept in concepts)
    return list({*concepts, *(row["concept"] for row in rows if isinstance(row["concept"], Iri))})


def _scores(store: Store, concepts: Sequence[Term], keywords: Sequence[Term], least: float) -> dict[str, float]:
    """Each paper's best score for any of these subjects."""
    scores: dict[str, float] = {}
    for query, subjects in ((_CONCEPT_SCORES, concepts), (_KEYWORD_SCORES, keywords)):
        for row in rows_about(store, query, subjects, "all"):
            paper, score = row["paper"], float(row["score"].value)
            if score >= scores.get(paper.value, least) and isinstance(paper, Iri):
                scores[paper.value] = score
    return scores


def _within(store: Store, papers: list[str], years: Sequence[range]) -> list[str]:
    dated: dict[str, int] = {}
    for name in map(iri, known.DATES):
        if len(dated) < len(papers) and store.ask(f"ASK {{ ?paper {name} ?date }}"):
            undated = [Iri(paper) for paper in papers if paper not in dated]
            for paper, dates in _values(store, undated, name).items():
                if found := [year for date in dates if isinstance(date, Literal) and (year := find_year(date.value))]:
                    dated[paper.value] = min(found)
    return [paper for paper, year in dated.items() if any(year in span for span in years)]


def _hits(store: Store, scores: dict[Term, float], sought: set[Term]) -> list[Hit]:
    papers = list(scores)
    concepts, keywords = (_values(store, papers, name) for name in ("dcterms:subject", "dc:subject"))
    labels = _values(store, list(sought & set().union(*concepts.values())), "skos:prefLabel")
    hits = []
    for description in describe(store, papers, known.HEADLINE_PROPERTIES, "all"):
        paper, title = description.resource, description.title("en")
        matching = [min(labels[concept] or [concept], key=_english_first) for concept in concepts[paper] & sought]
        subjects = tuple(sorted({label.value for label in matching or keywords[paper] & sought}))
        hits.append(Hit(paper.value, title.value if title else "", description.year(), scores[paper], subjects))
    return hits


def _values(store: Store, resources: Sequence[Term], predicate: str) -> dict[Term, set[Term]]:
    values: dict[Term, set[Term]] = defaultdict(set)
    for row in rows_about(store, _VALUES.format(predicate), resources, "all"):
        values[row["resource"]].add(row["value"])
    return values


def _english_first(label: Term) -> tuple[bool, str]:
    return not (isinstance(label, Literal) and label.language.startswith("en")), label.value
