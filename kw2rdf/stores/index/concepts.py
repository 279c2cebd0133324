"""The index's concepts: their labels and their hierarchy."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import orjson

from kw2rdf.annotation import Concept
from kw2rdf.language import ENGLISH
from kw2rdf.namespaces import SKOS
from kw2rdf.rdf.terms import Literal, Triple, read_term
from kw2rdf.stores.index.words import label_forms, label_keys, language_of, text_tokens
from kw2rdf.support.database import as_json

PROPERTIES = (SKOS.prefLabel, SKOS.altLabel, SKOS.broader, SKOS.broadMatch, SKOS.inScheme)

_NAMED = "FROM json_each(?) AS wanted CROSS JOIN concepts ON name = wanted.value"


@dataclass(slots=True)
class _Description:
    scheme: str = ""
    labels: set[tuple[str, str, bool]] = field(default_factory=set)  # language, text, and whether it is an alternative
    parents: set[str] = field(default_factory=set)


def ids_of(database: sqlite3.Connection, names: Collection[str]) -> dict[str, int]:
    """Subjects that are new get a row. A keyword is its own label."""
    ids, new = _rows_for(database, names)
    keywords = {name: [(name, SKOS.prefLabel, name)] for name in new if name.startswith('"')}
    _save(database, {ids[name]: _described(triples, _Description()) for name, triples in keywords.items()}, new=True)
    return ids


def _rows_for(database: sqlite3.Connection, names: Collection[str]) -> tuple[dict[str, int], list[str]]:
    ids = dict(database.execute(f"SELECT name, concepts.id {_NAMED}", [as_json(list(names))]))
    new = sorted(name for name in names if name not in ids)
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM concepts").fetchone()
    ids.update((name, number) for number, name in enumerate(new, last + 1))
    database.executemany("INSERT INTO concepts (name, id) VALUES (?, ?)", ((name, ids[name]) for name in new))
    return ids, new


def describe(database: sqlite3.Connection, triples: Iterable[Triple], afresh: Collection[str] = ()) -> list[int]:
    """Add these triples to the descriptions, after emptying those of `afresh`. Gives the concepts that moved."""
    about: dict[str, list[Triple]] = defaultdict(list, {name: [] for name in afresh})
    for triple in triples:
        if triple[1] in PROPERTIES and triple[0].startswith("<"):
            about[triple[0][1:-1]].append(triple)
    parents = {value[1:-1] for own in about.values() for _, link, value in own if _is_link(link, value)}
    ids, _ = _rows_for(database, parents.union(about))
    first, changed = dict[int, _Description](), dict[int, _Description]()
    moved, gained, lost = [], list[tuple[str, int]](), list[tuple[str, int]]()
    rows = database.execute(f"SELECT name, scheme, labels, parents, papers {_NAMED}", [as_json(list(about))])
    for name, scheme, labels, above, papers in rows.fetchall():
        old = _Description(scheme, set(map(tuple, orjson.loads(labels))), set(orjson.loads(above)))
        kept = _Description() if name in afresh else _Description(scheme, set(old.labels), set(old.parents))
        if (new := _described(about[name], kept)) != old:
            (changed if old.labels else first)[ids[name]] = new
            gained += ((parent, ids[name]) for parent in new.parents - old.parents)
            lost += ((parent, ids[name]) for parent in old.parents - new.parents)
            if papers and new.parents != old.parents:
                moved.append(ids[name])
    _save(database, first, new=True)
    _save(database, changed, new=False)
    database.executemany("INSERT INTO links VALUES (?, ?)", ((ids[parent], child) for parent, child in gained))
    database.executemany(
        "DELETE FROM links WHERE parent = (SELECT id FROM concepts WHERE name = ?) AND child = ?", lost
    )
    return moved


def _is_link(predicate: str, value: str) -> bool:
    return predicate in (SKOS.broader, SKOS.broadMatch) and value.startswith("<")


def _described(triples: Iterable[Triple], description: _Description) -> _Description:
    for _, predicate, value in triples:
        if _is_link(predicate, value):
            description.parents.add(value[1:-1])
        elif predicate == SKOS.inScheme:
            description.scheme = min(description.scheme or value[1:-1], value[1:-1])
        elif predicate in (SKOS.prefLabel, SKOS.altLabel) and isinstance(label := read_term(value), Literal):
            description.labels.add((label.language, label.value, predicate == SKOS.altLabel))
    return description


def _save(database: sqlite3.Connection, descriptions: dict[int, _Description], *, new: bool) -> None:
    """`new` says that none of them had labels."""
    rows, texts, languages = [], [], set()
    for number, description in sorted(descriptions.items()):
        labels = sorted(description.labels)
        rows.append((description.scheme, as_json(labels), as_json(sorted(description.parents)), number))
        keys, tokens = set[str](), set[str]()
        for tag, text, _ in labels:
            languages.add(language := language_of(tag))
            for form in label_forms(text):
                key, inflected = label_keys(form, language)
                keys.update([key], inflected)
            tokens.update(text_tokens(text, language))
        if labels:
            texts.append((number, " ".join(keys), " ".join(tokens)))
    database.executemany("UPDATE concepts SET scheme = ?, labels = ?, parents = ? WHERE id = ?", rows)
    if not new:
        database.executemany("DELETE FROM labels WHERE rowid = ?", zip(descriptions))
    database.executemany("INSERT INTO labels (rowid, keys, tokens) VALUES (?, ?, ?)", texts)
    database.executemany("INSERT OR IGNORE INTO languages VALUES (?)", zip(languages))


def lineages(database: sqlite3.Connection, concepts: Collection[int]) -> dict[int, set[int]]:
    """Each concept with all its ancestors. The hierarchy may be deep, and may have cycles."""
    query = """SELECT child.id, parent.id
        FROM json_each(?) AS wanted CROSS JOIN concepts AS child ON child.id = wanted.value
        CROSS JOIN json_each(child.parents) AS link CROSS JOIN concepts AS parent ON parent.name = link.value"""
    parents: dict[int, list[int]] = {}
    level = set(concepts)
    while level:
        parents.update((concept, []) for concept in level)
        links = database.execute(query, [as_json(list(level))]).fetchall()
        for child, parent in links:
            parents[child].append(parent)
        level = {parent for _, parent in links if parent not in parents}
    found: dict[int, set[int]] = {}
    for concept in reversed(parents):  # ancestors mostly come first, and their lineages are then used whole
        lineage, waiting = {concept}, list(parents[concept])
        while waiting:
            if (ancestor := waiting.pop()) not in lineage:
                lineage |= found.get(ancestor) or {ancestor}
                waiting += () if ancestor in found else parents[ancestor]
        found[concept] = lineage
    return found


@lru_cache(20_000)
def concept_of(name: str, scheme: str, labels: str, parents: str, language: str = "") -> Concept:
    """From its row, with its labels in `language` if it has any, or else in English."""
    rows: list[tuple[str, str, bool]] = orjson.loads(labels)
    wanted = language_of(language)

    def rank(label: tuple[str, str, bool]) -> tuple[bool, bool, bool]:
        return label[2], language_of(label[0]) != wanted, language_of(label[0]) != ENGLISH

    tag, label, _ = min(rows, key=rank, default=("", name, False))
    others = tuple(text for own, text, _ in rows if own == tag and text != label)
    return Concept(name, label, tag, scheme, others, tuple(orjson.loads(parents)))
