"""The lessons that a library has taught, kept beside its store."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import orjson

from kw2rdf.errors import ModelError
from kw2rdf.review.learning.corrector import LearntCorrector, Lesson, LessonSums
from kw2rdf.review.learning.features import FEATURES
from kw2rdf.stores.backends.folder import OUR_FOLDER

FILE_NAME = "lessons.sqlite"
FORMAT = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS lessons (paper TEXT, kind TEXT, verdicts BLOB, rows BLOB, PRIMARY KEY (paper, kind));
PRAGMA user_version = {FORMAT};
"""
_Stored = tuple[str, bytes, bytes]  # kind, verdicts and rows


class Learner:
    """Keeps the lessons of each reviewed paper, and the corrector that they add up to. It is thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._lock = threading.Lock()
        self._clear()
        if self._path.exists():
            with self._transaction() as database:
                for paper, *stored in database.execute("SELECT paper, kind, verdicts, rows FROM lessons").fetchall():
                    self._add(paper, tuple(stored), 1)
                    self._papers.add(paper)
            self._solve()

    @property
    def papers(self) -> frozenset[str]:
        """Those that it has learnt from: by IRI, or by another name if they are not in the store."""
        return frozenset(self._papers)

    def learn(self, lessons: Mapping[str, Mapping[str, Lesson]]) -> None:
        """Put each paper's lessons in the place of its earlier ones. They are on disk when this returns."""
        with self._lock:
            changes = []
            with self._transaction() as database:
                for paper, own in lessons.items():
                    old = database.execute("SELECT kind, verdicts, rows FROM lessons WHERE paper = ?", [paper])
                    changes += [(paper, stored, -1) for stored in old]
                    database.execute("DELETE FROM lessons WHERE paper = ?", [paper])
                    for kind, lesson in own.items():
                        rows = np.column_stack([lesson.features, lesson.errors, lesson.weights]).astype("<f4").tobytes()
                        stored = (kind, orjson.dumps(dict(lesson.verdicts), option=orjson.OPT_SORT_KEYS), rows)
                        database.execute("INSERT INTO lessons VALUES (?, ?, ?, ?)", [paper, *stored])
                        changes.append((paper, stored, 1))
            for change in changes:
                self._add(*change)
            self._papers.difference_update(lessons)
            self._papers.update(paper for paper, own in lessons.items() if own)
            self._solve()

    def reset(self) -> None:
        """Forget every lesson. The decisions stay in the store."""
        with self._lock:
            forget(self._path.parent)
            self._clear()

    def _clear(self) -> None:
        self._sums = {"keywords": LessonSums(), "concepts": LessonSums()}
        self._papers: set[str] = set()
        self._digest = 0
        self.corrector: LearntCorrector | None = None

    def _add(self, paper: str, stored: _Stored, times: int) -> None:
        kind, verdicts, rows = stored
        table = np.frombuffer(rows, "<f4").reshape(-1, len(FEATURES) + 2).astype(np.float64)
        self._sums[kind].add(Lesson(table[:, :-2], table[:, -2], table[:, -1], orjson.loads(verdicts)), times)
        # XOR, so that the fingerprint depends on the standing lessons and not on their history.
        self._digest ^= int.from_bytes(hashlib.sha256(f"{paper} {kind}".encode() + verdicts + rows).digest()[:8])

    def _solve(self) -> None:
        corrections = {kind: sums.correction() for kind, sums in self._sums.items()}
        corrector = LearntCorrector(corrections["keywords"], corrections["concepts"], f"{self._digest:016x}")
        self.corrector = corrector if self._papers else None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        remedy = "run `kw2rdf review reset` and `kw2rdf review learn` to learn again from the decisions"
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version == 0:
                    database.executescript(_SCHEMA)
                elif version != FORMAT:
                    raise ModelError(f"{self._path} has format {version}, and this release reads {FORMAT}; {remedy}")
                yield database
        except sqlite3.Error as error:
            raise ModelError(f"{self._path} cannot be used ({error}); {remedy}") from error


def load_corrector(store: str | Path) -> LearntCorrector:
    """What was learnt from the decisions in an embedded store. This works while a server holds the store."""
    corrector = Learner(Path(store) / OUR_FOLDER).corrector
    if corrector is None:
        raise ModelError(f"nothing has been learnt in {store}; review some papers, or run `kw2rdf review learn`")
    return corrector


def forget(folder: Path) -> None:
    """Delete the lessons in a store's `folder`, even if they cannot be read."""
    (folder / FILE_NAME).unlink(missing_ok=True)
