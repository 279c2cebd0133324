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
from kw2rdf.rdf.terms import Triple, read_text
from kw2rdf.stores.index.words import label_forms, label_keys, language_of, text_tokens
from kw2rdf.support.database import as_json, execute_for_rows

PROPERTIES = (SKOS.prefLabel, SKOS.altLabel, SKOS.broader, SKOS.broadMatch, SKOS.inScheme)

_NAMED = "FROM json_each(?) AS wanted CROSS JOIN concepts ON name = wanted.value"


@dataclass(slots=True)
class ConceptRow:
    scheme: str = ""
    labels: set[tuple[str, str, bool]] = field(default_factory=set)  # language, text, and whether it is an alternative
    parents: set[str] = field(default_factory=set)


def rows_from(triples: Iterable[Triple]) -> dict[str, ConceptRow]:
    """What these triples say of each concept, by its IRI."""
    rows: dict[str, ConceptRow] = defaultdict(ConceptRow)
    for subject, predicate, value in triples:
        if predicate in PROPERTIES and subject[0] == "<":
            row = rows[subject[1:-1]]
            if predicate in (SKOS.prefLabel, SKOS.altLabel):
                if value[0] == '"':
                    text, language = read_text(value)
                    row.labels.add((language, text, predicate == SKOS.altLabel))
            elif predicate == SKOS.inScheme:
                row.scheme = min(row.scheme or value[1:-1], value[1:-1])
            elif value[0] == "<":
                row.parents.add(value[1:-1])
    return dict(rows)


def ids_of(database: sqlite3.Connection, names: Collection[str]) -> dict[str, int]:
    """Subjects that are new get a row. A keyword is its own label."""
    ids = dict(database.execute(f"SELECT name, concepts.id {_NAMED}", [as_json(list(names))]))
    new = {name: ConceptRow() for name in sorted(set(names) - ids.keys())}
    for name, row in new.items():
        if name[0] == '"':
            text, language = read_text(name)
            row.labels.add((language, text, False))
    return ids | _insert(database, new)


class Redescription:
    """What it takes to add these rows to the index's, after emptying those of `afresh`."""

    def __init__(self, database: sqlite3.Connection, rows: dict[str, ConceptRow], afresh: Collection[str]) -> None:
        self.moved: list[int] = []  # the concepts with papers whose parents change
        self._database = database
        self._new = dict(rows)
        self._changed: dict[int, ConceptRow] = {}
        self._lost_links: list[tuple[str, int]] = []
        query = f"SELECT concepts.id, name, scheme, labels, parents, papers {_NAMED}"
        for number, name, scheme, labels, above, papers in database.execute(query, [as_json([*{*rows, *afresh}])]):
            old = ConceptRow(scheme, set(map(tuple, orjson.loads(labels))), set(orjson.loads(above)))
            row = self._new.pop(name, None) or ConceptRow()
            if name not in afresh:
                scheme = min(scheme or row.scheme, row.scheme or scheme)
                row = ConceptRow(scheme, row.labels | old.labels, row.parents | old.parents)
            if row != old:
                self._changed[number] = row
                self._lost_links += ((parent, number) for parent in old.parents - row.parents)
                if papers and row.parents != old.parents:
                    self.moved.append(number)

    def save(self) -> None:
        database, changed = self._database, dict(sorted(self._changed.items()))
        update = "UPDATE concepts SET scheme = ?, labels = ?, parents = ? WHERE id = ?"
        database.executemany(update, ((*_columns(row), number) for number, row in changed.items()))
        database.executemany("DELETE FROM labels WHERE rowid = ?", zip(changed))
        _index_labels(database, changed)
        rows = changed | {number: self._new[name] for name, number in _insert(database, self._new).items()}
        ids = ids_of(database, {parent for row in rows.values() for parent in row.parents})
        links = [(ids[parent], child) for child, row in rows.items() for parent in row.parents]
        execute_for_rows(database, "INSERT OR IGNORE INTO links VALUES {}", links)
        unlink = "DELETE FROM links WHERE parent = (SELECT id FROM concepts WHERE name = ?) AND child = ?"
        database.executemany(unlink, self._lost_links)


def _insert(database: sqlite3.Connection, new: dict[str, ConceptRow]) -> dict[str, int]:
    if not new:
        return {}
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM concepts").fetchone()
    ids = {name: number for number, name in enumerate(sorted(new), last + 1)}
    rows = [(number, name, *_columns(new[name])) for name, number in ids.items()]
    execute_for_rows(database, "INSERT OR FAIL INTO concepts (id, name, scheme, labels, parents) VALUES {}", rows)
    _index_labels(database, {number: new[name] for name, number in ids.items()})
    return ids


def _columns(row: ConceptRow) -> tuple[str, str, str]:
    return row.scheme, as_json(sorted(row.labels)), as_json(sorted(row.parents))


def _index_labels(database: sqlite3.Connection, rows: dict[int, ConceptRow]) -> None:
    texts, languages = [], set()
    for number, row in rows.items():
        keys, tokens = [], []
        for tag, text, _ in row.labels:
            languages.add(language := language_of(tag))
            for form in label_forms(text):
                keys += label_keys(form, language)
            tokens.append(text_tokens(text, language))
        if row.labels:
            texts.append((number, " ".join(keys), " ".join(tokens)))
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
