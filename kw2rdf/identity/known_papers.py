"""The papers that a run has met. They wait in a temporary file, so that memory stays flat."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import orjson

from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.support.database import Database, as_json

Position = tuple[int, int]  # the number of a piece, and a position in it

# A clue that this many papers share, such as the id "1", is given to no more, as each is compared with them all.
MOST_HOLDERS = 32

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -8000;
    CREATE TABLE papers (serial INTEGER PRIMARY KEY, paper);
    CREATE TABLE waiting (serial INTEGER PRIMARY KEY);
    CREATE TABLE names (name, serial, PRIMARY KEY (name, serial)) WITHOUT ROWID;
"""


@dataclass(slots=True, eq=False)
class KnownPaper:
    version: PaperVersion  # all its versions so far, added up
    positions: list[Position] = field(default_factory=list)  # of its records in this run
    sources: list[str] = field(default_factory=list)  # their files
    latest_digests: list[str] = field(default_factory=lambda: ["", ""])  # of the last record and the last file there
    is_stored: bool = False
    stored_digest: str = ""  # of what the store has, until this run gives it something else
    is_waiting: bool = False  # for more records, after which it may well be what the store has
    serial: int = 0  # 0 until it is saved

    @classmethod
    def of(cls, version: PaperVersion, position: Position) -> "KnownPaper":
        """A paper with this one record."""
        return cls(version, [position], [version.source], [version.record_digest, version.file_digest])


class KnownPapers:
    """For each piece: `load` the papers that it may be about, `note` its new ones, change the others, and `save`."""

    def __init__(self) -> None:
        self._database = Database(None, _SCHEMA)
        self._by_iri: dict[str, KnownPaper] = {}
        self._by_name: dict[str, list[KnownPaper]] = {}
        self._serial = 0

    def load(self, names: Collection[str], stored: Iterable[PaperVersion]) -> None:
        """Bring in this run's papers with these names, and stored ones. What the run knows of those is newer."""
        stored = list(stored)
        self._by_iri, self._by_name = {}, {}
        for paper in self._saved([*names, *(version.iri for version in stored if version.iri not in names)]):
            self._index(paper)
        for version in stored:
            if version.iri not in self._by_iri:
                self._index(KnownPaper(version, is_stored=True, stored_digest=version.digest))

    @property
    def names(self) -> Collection[str]:
        """Those of the loaded papers."""
        return self._by_name

    def named(self, names: Collection[str]) -> list[KnownPaper]:
        papers = {paper for name in names for paper in self._by_name.get(name, ())}
        return sorted(papers, key=lambda paper: paper.version.iri)

    def has_iri(self, iri: str) -> bool:
        return iri in self._by_iri or any(paper.version.iri == iri for paper in self._saved([iri]))

    def note(self, piece: int, versions: Mapping[int, PaperVersion], names: Sequence[Collection[str]]) -> None:
        """Save records that share no name with any other, by position. Nearly all are such, and never come again."""
        first = self._serial + 1
        records = [(first + at, orjson.dumps((tuple(one), piece, at))) for at, one in versions.items() if names[at]]
        if records:
            self._serial = records[-1][0]
            serials = {name: first + at for at in versions for name in names[at]}
            with self._database.transaction() as database:
                database.executemany("INSERT INTO papers VALUES (?, ?)", records)
                database.execute("INSERT OR IGNORE INTO names SELECT key, value FROM json_each(?)", [as_json(serials)])

    def update(self, paper: KnownPaper, version: PaperVersion) -> None:
        holders = self._by_name
        crowded = [c for c in version.clues if len(holders.get(c, ())) >= MOST_HOLDERS and paper not in holders[c]]
        paper.version = version._replace(clues=[c for c in version.clues if c not in crowded]) if crowded else version
        self._index(paper)

    def save(self) -> None:
        met = [paper for paper in self._by_iri.values() if paper.sources]
        if not met:
            return
        for paper in met:
            paper.serial = paper.serial or self._next_serial()
        names = [(name, paper.serial) for name, holders in self._by_name.items() for paper in holders if paper.serial]
        with self._database.transaction() as database:
            database.executemany("REPLACE INTO papers VALUES (?, ?)", map(_packed, met))
            database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)
            database.executemany("INSERT OR IGNORE INTO waiting VALUES (?)", [[p.serial] for p in met if p.is_waiting])

    def waiting(self, at_once: int) -> Iterator[list[KnownPaper]]:
        """The papers that are still waiting."""
        query = "SELECT serial, paper FROM waiting JOIN papers USING (serial) WHERE serial > ? ORDER BY serial LIMIT ?"
        last = 0
        while self._serial and (papers := [_unpacked(*row) for row in self._database.rows(query, [last, at_once])]):
            last = papers[-1].serial
            if still := [paper for paper in papers if paper.is_waiting]:
                yield still

    def close(self) -> None:
        self._database.close()

    def _index(self, paper: KnownPaper) -> None:
        self._by_iri[paper.version.iri] = paper
        for name in paper.version.names:
            if paper not in (holders := self._by_name.setdefault(name, [])):
                holders.append(paper)

    def _saved(self, names: list[str]) -> list[KnownPaper]:
        query = """
            SELECT serial, paper FROM papers
            WHERE serial IN (SELECT serial FROM json_each(?) JOIN names ON name = value)
        """
        rows = self._database.rows(query, [as_json(names)]) if self._serial and names else ()
        return [_unpacked(*row) for row in rows]

    def _next_serial(self) -> int:
        self._serial += 1
        return self._serial


def _packed(paper: KnownPaper) -> tuple[int, bytes]:
    state = paper.sources, paper.latest_digests, paper.is_stored, paper.stored_digest, paper.is_waiting
    return paper.serial, orjson.dumps((tuple(paper.version), paper.positions, *state))


def _unpacked(serial: int, data: bytes) -> KnownPaper:
    match orjson.loads(data):
        case [version, piece, position]:  # as noted
            paper = KnownPaper.of(PaperVersion(*version), (piece, position))
        case [version, positions, *state]:
            paper = KnownPaper(PaperVersion(*version), [*map(tuple, positions)], *state)
    paper.serial = serial
    return paper
