"""Putting papers into the index and taking them out, with its running totals."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import compress, repeat

import orjson

from kw2rdf.rdf.local import base_of
from kw2rdf.stores.index import concepts
from kw2rdf.stores.index.entries import Entry
from kw2rdf.stores.index.tables import AUTHOR_BITS, GROUPS
from kw2rdf.stores.index.words import language_of
from kw2rdf.support.database import as_json

_MOST_AUTHORS = 1 << AUTHOR_BITS
_LISTED = "IN (SELECT value FROM json_each(?))"
_ADD = "DO UPDATE SET number = number + excluded.number"


def add(database: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    """Add papers that the index does not have. Their concepts should be described already."""
    names = {name for entry in entries for name in entry.subjects}
    ids = concepts.ids_of(database, names.union(heading[0] for entry in entries for heading in entry.headings))
    controlled = {name for name in names if not (name.startswith('"') or base_of(name))}
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM papers").fetchone()
    papers = dict(enumerate(entries, last + 1))
    rows, authors, headings, stated = [], list[tuple[int, str]](), [], {}
    for paper, entry in papers.items():
        iri, title, by, *rest = entry.summary
        sizes = len(entry.subjects), len(controlled.intersection(entry.subjects))
        rows.append((paper, iri, title, as_json(by), *rest, entry.annotated, *sizes))
        authors += enumerate(entry.author_tokens[:_MOST_AUTHORS], paper << AUTHOR_BITS)
        headings += [(ids[name], paper, score, verdict, added) for name, score, verdict, added in entry.headings]
        stated[paper] = {ids[name]: score for name, score in entry.subjects.items()}
    under = _file(database, stated, {paper: entry.summary.year for paper, entry in papers.items()})
    database.executemany(f"INSERT INTO papers VALUES ({', '.join('?' * 14)})", rows)
    database.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
        (
            (paper, as_json(stated[paper]), under[paper], as_json([ids[h[0]] for h in entry.headings]), entry.packed)
            for paper, entry in papers.items()
        ),
    )
    titles = ((paper, entry.title_tokens) for paper, entry in papers.items())
    database.executemany("INSERT INTO titles (rowid, tokens) VALUES (?, ?)", titles)
    database.executemany("INSERT INTO authors (rowid, tokens) VALUES (?, ?)", authors)
    database.executemany("INSERT INTO headings VALUES (?, ?, ?, ?, ?)", headings)
    languages = {language_of(tag) for tag in {entry.summary.language for entry in entries}}
    database.executemany("INSERT OR IGNORE INTO languages VALUES (?)", zip(languages))
    _count_undecided(database, Counter([heading[0] for heading in headings if not heading[3]]), 1)
    _count_papers(database, list(papers), 1)


def remove(database: sqlite3.Connection, iris: Collection[str]) -> None:
    query = f"SELECT id, json_array_length(authors) FROM papers WHERE iri {_LISTED}"
    authors = dict(database.execute(query, [as_json(list(iris))]))
    listed = [as_json(papers := list(authors))]
    _unfile(database, papers)
    _count_papers(database, papers, -1)
    own = f"SELECT own.value, entries.id FROM entries, json_each(headings) AS own WHERE entries.id {_LISTED}"
    undecided = f"SELECT concept FROM headings WHERE (concept, paper) IN ({own}) AND verdict = ''"
    _count_undecided(database, Counter(concept for (concept,) in database.execute(undecided, listed)), -1)
    database.execute(f"DELETE FROM headings WHERE (concept, paper) IN ({own})", listed)
    rows = ((paper << AUTHOR_BITS) + place for paper in papers for place in range(min(authors[paper], _MOST_AUTHORS)))
    database.executemany("DELETE FROM authors WHERE rowid = ?", zip(rows))
    for table in ("titles", "entries", "papers"):
        database.executemany(f"DELETE FROM {table} WHERE rowid = ?", zip(papers))


def papers_under(database: sqlite3.Connection, ids: Collection[int]) -> list[int]:
    rows = database.execute(f"SELECT DISTINCT paper FROM subjects WHERE concept {_LISTED}", [as_json(list(ids))])
    return [paper for (paper,) in rows]


def refile(database: sqlite3.Connection, papers: Sequence[int]) -> None:
    """Follow a change of the hierarchy above these papers' subjects."""
    _unfile(database, papers)
    query = f"SELECT id, year, stated FROM papers JOIN entries USING (id) WHERE id {_LISTED}"
    rows = database.execute(query, [as_json(papers)]).fetchall()
    stated = {paper: {int(key): score for key, score in orjson.loads(own).items()} for paper, _, own in rows}
    under = _file(database, stated, {paper: year for paper, year, _ in rows})
    database.executemany("UPDATE entries SET under = ? WHERE id = ?", ((own, paper) for paper, own in under.items()))


def _file(
    database: sqlite3.Connection, stated: Mapping[int, dict[int, float]], years: Mapping[int, int | None]
) -> dict[int, str]:
    """Put papers under their subjects and all ancestors of those. Gives these concepts for each paper, as JSON."""
    lineages = concepts.lineages(database, {concept for own in stated.values() for concept in own})
    rows: list[tuple[int, int, float]] = []
    under = {}
    for paper, own in stated.items():
        scores: dict[int, float] = {}
        for concept in sorted(own, key=own.__getitem__):  # the best comes last, and wins
            scores.update(dict.fromkeys(lineages[concept], own[concept]))
        rows += zip(scores, repeat(paper), scores.values())
        under[paper] = list(scores)
    database.executemany("INSERT INTO subjects VALUES (?, ?, ?)", rows)
    _count_under(database, under, years, 1)
    return {paper: as_json(own) for paper, own in under.items()}


def _unfile(database: sqlite3.Connection, papers: Sequence[int]) -> None:
    query = f"SELECT id, year, under FROM papers JOIN entries USING (id) WHERE id {_LISTED}"
    rows = database.execute(query, [as_json(papers)]).fetchall()
    under = {paper: orjson.loads(own) for paper, _, own in rows}
    keys = ((concept, paper) for paper, own in under.items() for concept in own)
    database.executemany("DELETE FROM subjects WHERE concept = ? AND paper = ?", keys)
    _count_under(database, under, {paper: year for paper, year, _ in rows}, -1)


def _count_under(
    database: sqlite3.Connection, under: Mapping[int, list[int]], years: Mapping[int, int | None], sign: int
) -> None:
    totals, by_year = Counter[int](), Counter[tuple[int, int]]()
    for paper, own in under.items():
        totals.update(own)
        if year := years[paper]:
            by_year.update(zip(own, repeat(year)))
    changes = ((sign * number, concept) for concept, number in totals.items())
    database.executemany("UPDATE concepts SET papers = papers + ? WHERE id = ?", changes)
    database.executemany(
        f"INSERT INTO years VALUES (?, ?, ?) ON CONFLICT (concept, year) {_ADD}",
        ((concept, year, sign * number) for (concept, year), number in by_year.items()),
    )


def _count_undecided(database: sqlite3.Connection, numbers: Mapping[int, int], sign: int) -> None:
    changes = ((sign * number, concept) for concept, number in numbers.items())
    database.executemany("UPDATE concepts SET undecided = undecided + ? WHERE id = ?", changes)


def _count_papers(database: sqlite3.Connection, papers: Sequence[int], sign: int) -> None:
    query = f"""SELECT annotated, language, source, year, {", ".join(GROUPS.values())}, count(*), sum(decided)
        FROM papers WHERE id {_LISTED} GROUP BY {", ".join(str(column + 1) for column in range(4 + len(GROUPS)))}"""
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
