"""Asking the index for papers, concepts and totals."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import orjson

from kw2rdf.annotation import Concept
from kw2rdf.rdf.terms import iri as written_iri
from kw2rdf.stores.index import words
from kw2rdf.stores.index.concepts import concept_of
from kw2rdf.stores.index.entries import PaperSummary, unpack
from kw2rdf.stores.index.papers import AnnotatedPaper
from kw2rdf.stores.index.tables import AUTHOR_BITS, GROUPS, LISTED
from kw2rdf.support.database import Database, as_json

Order = Literal["certainty", "newest", "decided"]
State = Literal["", "any", "without_subjects", "waiting", "begun", "reviewed"]

CONCEPT = "name, scheme, labels, parents"
WITH_TITLE = "id IN (SELECT rowid FROM titles WHERE titles MATCH ?)"
WITH_AUTHOR = f"id IN (SELECT rowid >> {AUTHOR_BITS} FROM authors WHERE authors MATCH ?)"

_SUMMARY = ", ".join(PaperSummary._fields)
_ORDERS = {"certainty": "certainty, iri", "newest": "year DESC, iri", "decided": "last_decision DESC, iri"}
_AT_ONCE = 500  # papers
_SHORTEST_PART = 3  # letters; fewer are inside too many words


@dataclass(frozen=True, slots=True)
class PaperFilter:
    """What is empty or None lets every paper through."""

    words: str = ""  # all in the title, or all in one author's name
    concept: str | None = ""  # this one or a narrower one
    year: int | None = None
    language: str | None = ""
    source: str | None = ""
    state: State = ""


class Totals(NamedTuple):
    """Numbers of annotated papers, and of the decisions that stand."""

    papers: int = 0
    without_subjects: int = 0
    without_concepts: int = 0  # of a vocabulary
    waiting: int = 0  # with an undecided heading
    begun: int = 0  # with a decision
    reviewed: int = 0  # with decisions, and nothing undecided
    decisions: int = 0


class Index:
    """A store's papers by subject, by words and by state of review. Threads can share it.

    A keyword that has no local concept stands among the concepts, with its N-Triples literal in the place of an IRI.
    A concept's label is in the `language` that is asked for, if it has one there. A `limit` of None means all.
    """

    def __init__(self, database: Callable[[], Database]) -> None:
        self.database = database

    def rows(self, query: str, *parameters: object) -> list[Any]:
        # A command's arguments may hold bytes that are not text, which SQLite refuses.
        texts = [each.encode(errors="replace").decode() if isinstance(each, str) else each for each in parameters]
        return self.database().rows(query, texts)

    def __contains__(self, iri: str) -> bool:
        """Whether this paper is annotated."""
        return bool(self.rows("SELECT 1 FROM papers WHERE iri = ? AND annotated", _as_stored(iri)))

    def iris(self) -> list[str]:
        """Those of all annotated papers, in order."""
        return [iri for (iri,) in self.rows("SELECT iri FROM papers WHERE annotated ORDER BY iri")]

    def get(self, iris: Sequence[str], language: str = "") -> Iterator[AnnotatedPaper]:
        """Those of these papers that the index has, in this order. Labels are in each paper's language by default."""
        for start in range(0, len(iris), _AT_ONCE):
            listed = as_json(list(map(_as_stored, iris[start : start + _AT_ONCE])))
            wanted = """FROM json_each(?) AS wanted CROSS JOIN papers ON iri = wanted.value
                JOIN entries ON entries.id = papers.id"""
            with self.database().transaction() as database:
                database.execute("BEGIN")  # so that both queries see one state
                rows = database.execute(f"SELECT {_SUMMARY}, headings, packed {wanted}", [listed]).fetchall()
                headings = [orjson.loads(row[-2]) for row in rows]
                query = f"SELECT id, {CONCEPT} FROM concepts WHERE id {LISTED}"
                concepts = {row[0]: row[1:] for row in database.execute(query, [as_json([*set().union(*headings)])])}
            for (*fields, _, packed), own in zip(rows, headings, strict=True):
                summary = _summary(fields)
                yield unpack(summary, packed, [concept_of(*concepts[n], language or summary.language) for n in own])

    def papers(
        self, wanted: PaperFilter | None = None, order: Order = "newest", offset: int = 0, limit: int | None = None
    ) -> tuple[int, list[PaperSummary]]:
        """How many papers pass the filter, and some of them. Only a concept finds any that are not annotated."""
        wanted = wanted or PaperFilter()
        total = self._total(wanted)
        if not total or limit == 0:
            return total, []
        # Where many pass, going through all papers in order finds enough sooner than sorting those would.
        are_many = limit is not None and total * total > (offset + limit) * self.totals().papers
        condition, parameters = self._condition(wanted, in_order=are_many)
        query = f"SELECT {_SUMMARY} FROM papers WHERE {condition} ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
        return total, list(map(_summary, self.rows(query, *parameters, _most(limit), _few(offset))))

    def _total(self, wanted: PaperFilter) -> int:
        """From the running totals, where they have it."""
        group, equal = wanted.state if wanted.state in GROUPS else "papers", _equalities(wanted)
        if not (wanted.words.strip() or wanted.concept or len(equal) > 1):
            key = next(((f"{group} by {column}", value) for column, value in equal.items()), ("total", group))
            rows = self.rows("SELECT number FROM counts WHERE facet = ? AND value = ?", *key)
        elif not (wanted.words.strip() or equal) and group == "papers":
            rows = self.rows("SELECT papers FROM concepts WHERE name = ?", wanted.concept)
        else:
            condition, parameters = self._condition(wanted, in_order=False)
            rows = self.rows(f"SELECT count(*) FROM papers WHERE {condition}", *parameters)
        return int(rows[0][0]) if rows else 0

    def _condition(self, wanted: PaperFilter, *, in_order: bool) -> tuple[str, list[object]]:
        """SQL and its parameters. With `in_order` they are tested paper by paper; a plus turns off a column's index."""
        plus, equal = "+" * in_order, _equalities(wanted)
        conditions, parameters = [f"{plus}{column} = ?" for column in equal], list(equal.values())
        if wanted.words.strip():
            conditions.append(f"({plus}{WITH_TITLE} OR {plus}{WITH_AUTHOR})")
            parameters += [self.all_words(wanted.words) or '""', words.all_names(wanted.words) or '""']
        if wanted.concept:
            under = "FROM subjects WHERE concept = (SELECT id FROM concepts WHERE name = ?)"
            conditions.append(
                f"EXISTS (SELECT 1 {under} AND paper = id)" if in_order else f"id IN (SELECT paper {under})"
            )
            parameters.append(wanted.concept)
        else:
            conditions.append("annotated")
        return " AND ".join([*conditions, GROUPS.get(wanted.state, "TRUE")]), parameters

    def totals(self) -> Totals:
        return Totals(**dict(self.counts("total")))

    def counts(self, facet: str, limit: int | None = None) -> list[tuple[Any, int]]:
        """The values of a facet like "without_subjects by language", with their numbers of papers."""
        query = "SELECT value, number FROM counts WHERE facet = ? AND number ORDER BY number DESC, value LIMIT ?"
        return self.rows(query, facet, _most(limit))

    def languages(self) -> list[tuple[str, int]]:
        """With their numbers of papers, the commonest first."""
        return [pair for pair in self.counts("papers by language") if pair[0]]

    def sources(self, limit: int | None = None) -> list[tuple[str, int]]:
        return [pair for pair in self.counts("papers by source", limit) if pair[0]]

    def by_year(self, concept: str | None = None) -> dict[int, int]:
        """The number of papers in each year from the first to the last, on a concept or in all."""
        query = "SELECT year, number FROM concepts JOIN years ON concept = id WHERE name = ? AND number"
        numbers = dict(self.rows(query, concept) if concept else self.counts("papers by year"))
        numbers.pop(0, None)  # those without a year
        return {year: numbers.get(year, 0) for year in range(min(numbers, default=1), max(numbers, default=0) + 1)}

    def concept(self, iri: str, language: str = "") -> Concept | None:
        found = self._counted("name = ? AND (papers OR (labels != '[]' AND name NOT LIKE '\"%'))", [iri], 1, language)
        return found[0][0] if found else None

    def narrower(
        self, iri: str | None = None, limit: int | None = None, language: str = ""
    ) -> list[tuple[Concept, int]]:
        """The next concepts down, or else the top ones, with their numbers of papers. The largest come first."""
        if not iri:
            return self._counted("parents = '[]' AND papers > 0", [], limit, language)
        children = "SELECT child FROM concepts JOIN links ON parent = id WHERE name = ?"
        return self._counted(f"id IN ({children}) AND papers", [iri], limit, language)

    def named(self, text: str, limit: int | None = None, language: str = "") -> list[tuple[Concept, int]]:
        """The concepts with this label, with these words in a label, with these initials, with words that begin so."""
        same, _ = self.label_keys(text)
        whole, begun = (self.all_words(text, unfinished=unfinished) for unfinished in (False, True))
        initials = text.strip().lower() if re.fullmatch("[A-Z]{2,6}", text.strip()) else ""
        spelt_out = " AND ".join(f'"{letter}"*' for letter in initials)
        matching = "id IN (SELECT rowid FROM labels WHERE labels MATCH ?) AND papers"
        found = dict(self._counted(matching, [f"keys: {same}"], limit and 2 * limit, language))
        for tokens in filter(None, (whole, spelt_out, begun)):
            if tokens == spelt_out:
                candidates = self._counted(matching, [f"tokens: ({tokens})"], None, language)
                found |= (pair for pair in candidates if words.initials(pair[0].label) == initials)
            elif limit is None or len(found) < limit:
                found |= self._counted(matching, [f"tokens: ({tokens})"], limit and 2 * limit, language)
        if not found and len(text.strip()) >= _SHORTEST_PART:  # the end of a compound, perhaps
            found |= self._counted("papers AND instr(lower(labels), ?)", [text.strip().lower()], limit, language)
        return [(concept, papers) for concept, papers in found.items() if not self._repeats(concept, found)][:limit]

    def _repeats(self, keyword: Concept, found: Collection[Concept]) -> bool:
        """Whether this is a keyword whose papers are all on a concept with the same label that was found too."""
        if not keyword.iri.startswith('"'):
            return False
        key = _key(keyword.label)
        concepts = (concept for concept in found if not concept.iri.startswith('"'))
        others = [concept.iri for concept in concepts if key in map(_key, (concept.label, *concept.alt_labels))]
        query = f"""SELECT 1 FROM concepts JOIN subjects AS own ON concept = id WHERE name = ? AND NOT EXISTS (
            SELECT 1 FROM subjects WHERE paper = own.paper AND concept IN (SELECT id FROM concepts WHERE name {LISTED})
        ) LIMIT 1"""
        return bool(others) and not self.rows(query, keyword.iri, as_json(others))

    def undecided_uses(
        self, concept: str, offset: int = 0, limit: int | None = None
    ) -> tuple[int, list[tuple[str, float | None]]]:
        """How many papers have exactly this concept undecided, and some of them with its scores, best first."""
        query = """SELECT iri, score
            FROM concepts JOIN headings ON concept = concepts.id JOIN papers ON papers.id = paper
            WHERE name = ? AND verdict = '' ORDER BY score DESC, iri LIMIT ? OFFSET ?"""
        total = sum(number for (number,) in self.rows("SELECT undecided FROM concepts WHERE name = ?", concept))
        return total, self.rows(query, concept, _most(limit), _few(offset))

    def most_undecided(self, limit: int | None = None, language: str = "") -> list[tuple[Concept, int]]:
        return self._counted("undecided > 0", [], limit, language, "undecided")

    def label_keys(self, text: str) -> tuple[str, str]:
        """The FTS5 expressions for labels that are spelt like `text`, and for those that are inflections of it."""
        return words.matching_labels(text, self._languages())

    def all_words(self, text: str, *, unfinished: bool = False) -> str:
        return words.all_words(text, self._languages(), unfinished=unfinished)

    def _languages(self) -> list[str]:
        return [language for (language,) in self.rows("SELECT language FROM languages")]

    def _counted(
        self, condition: str, parameters: Sequence[object], limit: int | None, language: str, count: str = "papers"
    ) -> list[tuple[Concept, int]]:
        query = f"SELECT {CONCEPT}, {count} FROM concepts WHERE {condition} ORDER BY {count} DESC, name LIMIT ?"
        return [(concept_of(*row[:4], language), row[4]) for row in self.rows(query, *parameters, _most(limit))]


def _equalities(wanted: PaperFilter) -> dict[str, object]:
    values = {"year": wanted.year and max(_few(wanted.year), 1), "language": wanted.language, "source": wanted.source}
    return {column: value for column, value in values.items() if value}


def _summary(row: Sequence[Any]) -> PaperSummary:
    return PaperSummary(row[0], row[1], tuple(orjson.loads(row[2])), *row[3:])


@lru_cache(20_000)
def _key(label: str) -> str:
    return words.label_keys(label, words.language_of(""))[0]


def _as_stored(iri: str) -> str:
    return written_iri(iri)[1:-1]


def _most(limit: int | None) -> int:
    return -1 if limit is None else _few(limit)


def _few(number: int) -> int:
    """SQLite refuses a number beyond 64 bits, which a visitor may type."""
    return max(min(number, 1 << 62), 0)
