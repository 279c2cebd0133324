"""Finding papers by subject, title and author."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from kw2rdf.errors import UsageError
from kw2rdf.retrieval.labels import NamedSubject, similar_labels, subjects_named
from kw2rdf.stores import Store
from kw2rdf.stores.index import Index, words
from kw2rdf.stores.index.browsing import CONCEPT, WITH_AUTHOR, WITH_TITLE
from kw2rdf.stores.index.concepts import concept_of, lineages
from kw2rdf.stores.index.tables import LISTED
from kw2rdf.support.database import as_json

MOST_TERMS = 100  # SQLite joins only so many alternatives and arguments

_EVERY_PAPER = "SELECT id AS paper, 1.0 AS score FROM papers WHERE (annotated OR subjects OR NOT decided)"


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


class Alternative(NamedTuple):
    """The terms that a paper must have, and those that it must not."""

    wanted: list[str]
    unwanted: list[str]


def search(
    store: Store,
    query: str = "",
    *,
    title: str = "",
    author: str = "",
    years: Sequence[range] = (),
    min_score: float | None = None,
    limit: int | None = None,
) -> SearchResult:
    """The papers on a keyword or concept, its synonyms and narrower concepts included.

    Terms are labels or IRIs, joined by AND, OR and NOT in capitals. OR binds least tightly, and double quotes keep
    a label that holds one of those words together. A paper scores as its weakest term in its best alternative.
    It must have all the words of `title` in its title, and an author with all the names of `author`.
    """
    index = store.index
    alternatives = parse(query) if query.strip() or not (title or author) else [Alternative([], [])]
    named = {term: subjects_named(index, term) for each in alternatives for term in (*each.wanted, *each.unwanted)}
    least = float(min_score or 0)
    matches = " UNION ALL ".join(_matches(alternative, named, least) for alternative in alternatives)
    conditions, parameters = _conditions(index, title, author, years)
    if conditions:
        matches = f"SELECT paper, score FROM ({matches}) JOIN papers ON id = paper WHERE {' AND '.join(conditions)}"
    # Only the papers that reach the last hit's score are looked up, to break ties by IRI.
    ranked = f"""
        WITH found AS (SELECT paper, max(score) AS best FROM ({matches}) WHERE score >= {least!r} GROUP BY paper)
        SELECT id, iri, title, year, best, language, (SELECT count(*) FROM found)
        FROM found CROSS JOIN papers ON id = paper
        WHERE best >= coalesce((SELECT best FROM found ORDER BY best DESC LIMIT 1 OFFSET ?), 0)
        ORDER BY best DESC, iri LIMIT ?"""
    most = min(limit or 1 << 62, 1 << 62)
    rows = index.rows(ranked, *parameters, most - 1, most)
    sought = {subject.number for each in alternatives for term in each.wanted for subject in named[term]}
    labels = _matching_labels(index, {row[0]: row[5] for row in rows}, sought)
    unknown = [term for term, subjects in named.items() if not subjects]
    return SearchResult(
        hits=[Hit(iri, name, year, score, labels[paper]) for paper, iri, name, year, score, *_ in rows],
        total=rows[0][-1] if rows else 0,
        concepts=tuple(name for own in named.values() for name in sorted(s.name for s in own if s.is_concept)),
        unknown=tuple(unknown),
        suggestions=tuple(label for term in unknown for label in similar_labels(index, term)),
    )


def parse(query: str) -> list[Alternative]:
    """`a NOT b` is short for `a AND NOT b`."""
    alternatives, term, negated = [Alternative([], [])], list[str](), False
    for word in [*re.findall(r'"[^"]*"(?!\S)|\S+', query), "AND"]:
        if word not in ("AND", "OR", "NOT"):
            term.append(word.strip('"'))
            continue
        if text := " ".join(term).strip():
            (alternatives[-1].unwanted if negated else alternatives[-1].wanted).append(text)
        elif word != "NOT" or negated or term:
            raise UsageError(f"the search {query!r} lacks a term; write it like 'ontologies AND linked data'")
        if word == "OR":
            alternatives.append(Alternative([], []))
        term, negated = [], word == "NOT"
    if sum(len(each.wanted) + len(each.unwanted) for each in alternatives) > MOST_TERMS:
        raise UsageError(f"a search may have {MOST_TERMS} terms; split it, or name a broader concept")
    return alternatives


def _matches(alternative: Alternative, named: Mapping[str, list[NamedSubject]], least: float) -> str:
    """SQL for papers and their scores. A paper may come twice, and has no score if it lacks one of the terms."""

    def rows_of(term: str) -> str:
        return f"FROM subjects WHERE concept IN ({', '.join(str(subject.number) for subject in named[term])})"

    # The rarest term gives the papers, and the others are looked up for each.
    wanted = sorted(alternative.wanted, key=lambda term: sum(subject.papers for subject in named[term]))
    first = f"SELECT paper, score {rows_of(wanted[0])}" if wanted else _EVERY_PAPER
    others = [f"(SELECT max(score) {rows_of(term)} AND paper = own.paper)" for term in wanted[1:]]
    lacking = [
        f"NOT EXISTS (SELECT 1 {rows_of(term)} AND paper = own.paper AND score >= {least!r})"
        for term in alternative.unwanted
    ]
    score = f"min(score, {', '.join(others)})" if others else "score"
    return f"SELECT paper, {score} AS score FROM ({first}) AS own WHERE {' AND '.join(lacking) or 'TRUE'}"


def _conditions(index: Index, title: str, author: str, years: Sequence[range]) -> tuple[list[str], list[str]]:
    """SQL on the table of papers, and its parameters."""
    conditions, parameters = [], []
    for text, condition, expression in ((title, WITH_TITLE, index.all_words), (author, WITH_AUTHOR, words.all_names)):
        if text:
            conditions.append(condition)
            parameters.append(expression(text) or '""')
    if years:
        conditions.append(f"year {LISTED}")
        parameters.append(as_json([year for year in range(3000) if any(year in span for span in years)]))
    return conditions, parameters


def _matching_labels(index: Index, languages: Mapping[int, str], sought: set[int]) -> dict[int, tuple[str, ...]]:
    """For each paper, the labels of its subjects that are sought or under one: its concepts, or else its keywords."""
    with index.database().transaction() as database:
        rows = database.execute(f"SELECT id, stated FROM entries WHERE id {LISTED}", [as_json(list(languages))])
        stated = {paper: set(map(int, orjson.loads(own))) for paper, own in rows}
        above = lineages(database, set().union(*stated.values()) if sought else ())
        under = [concept for concept, lineage in above.items() if not lineage.isdisjoint(sought)]
        rows = database.execute(f"SELECT id, {CONCEPT} FROM concepts WHERE id {LISTED}", [as_json(under)])
        concepts = {row[0]: row[1:] for row in rows}

    def labels(own: Iterable[int], language: str) -> tuple[str, ...]:
        matching = [concept_of(*concepts[number], language) for number in own if number in concepts]
        named = [concept for concept in matching if not concept.iri.startswith('"')]
        return tuple(sorted({concept.label for concept in named or matching}))

    return {paper: labels(stated.get(paper, ()), language) for paper, language in languages.items()}
