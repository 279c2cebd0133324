"""Putting papers into the index and taking them out, with its running totals."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress, repeat
from operator import itemgetter

import orjson

from kw2rdf.rdf.terms import Triple
from kw2rdf.stores.index import concepts
from kw2rdf.stores.index.entries import Entry
from kw2rdf.stores.index.tables import AUTHOR_BITS, GROUPS, LISTED
from kw2rdf.stores.index.words import language_of
from kw2rdf.support.database import as_json, execute_for_rows

_MOST_AUTHORS = 1 << AUTHOR_BITS
_REFILED_AT_ONCE = 10_000  # papers
_ADD = "DO UPDATE SET number = number + excluded.number"

_Stated = Mapping[int, tuple[int | None, dict[int, float]]]  # each paper's year, and its subjects with their scores


def add(database: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    """Add papers that the index does not have. Their concepts should be described already."""
    names = {heading[0] for entry in entries for heading in entry.headings}
    ids = concepts.ids_of(database, names.union(*[entry.subjects for entry in entries]))
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM papers").fetchone()
    papers, packed, titles, authors, headings, stated = [], [], [], list[tuple[int, str]](), [], {}
    for paper, entry in enumerate(entries, last + 1):
        scores = {ids[name]: score for name, score in entry.subjects.items()}
        own = [(ids[name], paper, score, verdict, added) for name, score, verdict, added in entry.headings]
        papers.append((paper, *entry.row))
        packed.append((paper, as_json(scores), as_json([row[0] for row in own]), entry.packed))
        titles.append((paper, entry.title_tokens))
        authors += enumerate(entry.author_tokens[:_MOST_AUTHORS], paper << AUTHOR_BITS)
        headings += own
        stated[paper] = entry.year, scores
    headings.sort(key=itemgetter(0))
    for table, rows in (("papers", papers), ("entries", packed), ("headings", headings)):
        execute_for_rows(database, f"INSERT OR FAIL INTO {table} VALUES {{}}", rows)
    database.executemany("INSERT INTO titles (rowid, tokens) VALUES (?, ?)", titles)
    database.executemany("INSERT INTO authors (rowid, tokens) VALUES (?, ?)", authors)
    languages = {language_of(entry.language) for entry in entries}
    database.executemany("INSERT OR IGNORE INTO languages VALUES (?)", zip(languages))
    _file(database, stated, [heading[0] for heading in headings if not heading[3]], 1)
    _count_papers(database, list(stated), 1)


def remove(database: sqlite3.Connection, iris: Collection[str]) -> None:
    query = f"SELECT id, json_array_length(authors) FROM papers WHERE iri {LISTED}"
    if not (authors := dict(database.execute(query, [as_json(list(iris))]))):
        return
    listed = [as_json(papers := list(authors))]
    own = f"""(concept, paper) IN (
        SELECT own.value, entries.id FROM entries, json_each(headings) AS own WHERE entries.id {LISTED})"""
    undecided = database.execute(f"SELECT concept FROM headings WHERE {own} AND verdict = ''", listed)
    _file(database, _stated(database, papers), [concept for (concept,) in undecided], -1)
    _count_papers(database, papers, -1)
    database.execute(f"DELETE FROM headings WHERE {own}", listed)
    rows = ((paper << AUTHOR_BITS) + place for paper in papers for place in range(min(authors[paper], _MOST_AUTHORS)))
    database.executemany("DELETE FROM authors WHERE rowid = ?", zip(rows))
    for table in ("titles", "entries", "papers"):
        database.executemany(f"DELETE FROM {table} WHERE rowid = ?", zip(papers))


def describe(database: sqlite3.Connection, triples: Iterable[Triple], afresh: Collection[str] = ()) -> None:
    """Add to the concepts' descriptions, after emptying those of `afresh`. Papers follow a concept that moves."""
    change = concepts.Redescription(database, concepts.rows_from(triples), afresh)
    query = f"SELECT DISTINCT paper FROM subjects WHERE concept {LISTED}"
    papers = [paper for (paper,) in database.execute(query, [as_json(change.moved)])]
    parts = [papers[start : start + _REFILED_AT_ONCE] for start in range(0, len(papers), _REFILED_AT_ONCE)]
    for some in parts:
        _file(database, _stated(database, some), (), -1)
    change.save()
    for some in parts:
        _file(database, _stated(database, some), (), 1)


def _stated(database: sqlite3.Connection, papers: Sequence[int]) -> _Stated:
    query = f"SELECT id, year, stated FROM papers JOIN entries USING (id) WHERE id {LISTED}"
    rows = database.execute(query, [as_json(papers)])
    return {paper: (year, {int(key): score for key, score in orjson.loads(own).items()}) for paper, year, own in rows}


def _file(database: sqlite3.Connection, stated: _Stated, undecided: Iterable[int], sign: int) -> None:
    """Put papers under their subjects and all ancestors of those, or with the `sign` -1 take them out.

    `undecided` has the concept of each of their undecided headings.
    """
    lineages = concepts.lineages(database, set().union(*[own for _, own in stated.values()]))
    rows: list[tuple[int, int, float]] = []
    by_year: dict[int, list[int]] = defaultdict(list)
    for paper, (year, own) in stated.items():
        scores: dict[int, float] = {}
        for concept, score in sorted(own.items(), key=itemgetter(1)):  # the best comes last, and wins
            for above in lineages[concept]:
                scores[above] = score
        rows += zip(scores, repeat(paper), scores.values())
        if year:
            by_year[year] += scores
    rows.sort(key=itemgetter(0))  # a B-tree is filled fastest in its own order
    if sign > 0:
        execute_for_rows(database, "INSERT OR FAIL INTO subjects VALUES {}", rows)
    else:
        database.executemany("DELETE FROM subjects WHERE concept = ? AND paper = ?", [row[:2] for row in rows])
    years = [(key, year, sign * count) for year, under in by_year.items() for key, count in Counter(under).items()]
    years.sort(key=itemgetter(0))
    execute_for_rows(database, f"INSERT OR FAIL INTO years VALUES {{}} ON CONFLICT (concept, year) {_ADD}", years)
    papers, waiting = Counter(map(itemgetter(0), rows)), Counter(undecided)
    changes = [(key, sign * papers.get(key, 0), sign * waiting.get(key, 0)) for key in papers | waiting]
    adding = "DO UPDATE SET papers = papers + excluded.papers, undecided = undecided + excluded.undecided"
    statement = f"INSERT OR FAIL INTO concepts (id, papers, undecided) VALUES {{}} ON CONFLICT (id) {adding}"
    execute_for_rows(database, statement, changes)


def _count_papers(database: sqlite3.Connection, papers: Sequence[int], sign: int) -> None:
    query = f"""SELECT annotated, language, source, year, {", ".join(GROUPS.values())}, count(*), sum(decided)
        FROM papers WHERE id {LISTED} GROUP BY {", ".join(str(column + 1) for column in range(4 + len(GROUPS)))}"""
    numbers = Counter[tuple[str, object]]()
    for annotated, language, source, year, *holds, alike, decisions in database.execute(query, [as_json(papers)]):
        numbers["total", "decisions"] += decisions
        for group in compress(GROUPS, holds) if annotated else ():
            numbers["total", group] += alike
            for column, value in (("language", language), ("source", source), ("year", year or 0)):
                numbers[f"{group} by {column}", value] += alike
    database.executemany(
        f"INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (facet, value) {_ADD}",
        ((facet, value, sign * number) for (facet, value), number in numbers.items()),
    )
