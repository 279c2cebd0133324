"""The lessons that a library has taught, kept beside its store."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import orjson

from kw2rdf.annotation import Annotation, Keyword, Subject
from kw2rdf.annotator import Annotator
from kw2rdf.errors import ModelError
from kw2rdf.language.batch import Batch
from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.learning.concepts import ConceptCorrection, ConceptLesson, ConceptSums, stem_counts
from kw2rdf.review.learning.features import FEATURES
from kw2rdf.review.learning.keywords import KeywordCorrection, KeywordLesson, KeywordSums, keyword_lesson
from kw2rdf.review.learning.lessons import Review
from kw2rdf.stores import is_address, open_store
from kw2rdf.stores.backends.folder import OUR_FOLDER
from kw2rdf.support.database import Database
from kw2rdf.vocabulary import Vocabulary

FILE_NAME = "lessons.sqlite"
FORMAT = 2
CANDIDATES = 40  # of the model's best keywords, and of its best concepts, that are scored again

# A lesson's kind is "keywords" or "neighbour". Format 1 had "concepts" for the latter, without the paper's stems.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS lessons (paper TEXT, kind TEXT, verdicts BLOB, rows BLOB, PRIMARY KEY (paper, kind));
CREATE TABLE IF NOT EXISTS pending (paper TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS set_aside (paper TEXT, kind TEXT, verdicts BLOB, rows BLOB, PRIMARY KEY (paper, kind));
"""
_REMEDY = "run `kw2rdf review reset` and `kw2rdf review learn` to learn again from the decisions"
_Stored = tuple[str, str, bytes, bytes]  # a row of `lessons`


@dataclass(frozen=True, slots=True)
class LearntCorrector:
    """Give it to an `Annotator`, which then applies it to the model's best suggestions."""

    keywords: KeywordCorrection
    concepts: ConceptCorrection
    fingerprint: str
    candidates: int = CANDIDATES

    def correct_keywords(self, batch: Batch, keywords: list[list[Keyword]]) -> list[list[Keyword]]:
        return [self.keywords.corrected(batch, document, own) for document, own in enumerate(keywords)]

    def correct_concepts(
        self, batch: Batch, subjects: list[list[Subject]], find: Callable[[str], Subject | None], *, evidence: bool
    ) -> list[list[Subject]]:
        return [self.concepts.corrected(batch, document, own, find, evidence) for document, own in enumerate(subjects)]


class Learner:
    """Keeps the lessons of each reviewed paper, and the corrector that they add up to. It is thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database = _database(folder)
        self._lock = threading.Lock()
        self._corrector: LearntCorrector | None = None
        self._load()

    @property
    def papers(self) -> frozenset[str]:
        """Those that it has learnt from: by IRI, or by another name if they are not in the store."""
        with self._lock:
            return frozenset(self._papers)

    @property
    def pending(self) -> frozenset[str]:
        """The papers to learn again: those that were expected and never learnt, or learnt in an earlier format."""
        query = "SELECT paper FROM pending UNION SELECT paper FROM lessons WHERE kind = 'concepts'"
        with self._lock, closing(self._database):
            return frozenset(paper for (paper,) in self._database.rows(query) if is_iri(paper))

    @property
    def corrector(self) -> LearntCorrector | None:
        with self._lock:
            if self._corrector is None and self._papers:
                keywords, concepts = self._keywords.correction(), self._concepts.correction()
                self._corrector = LearntCorrector(keywords, concepts, f"{self._digest:016x}")
            return self._corrector

    def expect(self, papers: Iterable[str]) -> None:
        """Call this before deciding on papers, so that a crash before `learn` leaves them `pending`."""
        with self._lock, closing(self._database), self._database.transaction() as database:
            database.executemany("INSERT OR IGNORE INTO pending VALUES (?)", [(paper,) for paper in papers])

    def learn(self, reviews: Mapping[str, Review | None], annotator: Annotator) -> None:
        """Put each paper's lessons in the place of its earlier ones; None leaves none. They are then on disk."""
        new = _lessons({paper: review for paper, review in reviews.items() if review}, annotator)
        with self._lock:
            old: list[_Stored] = []
            with closing(self._database), self._database.transaction() as database:
                for paper in reviews:
                    old += database.execute("SELECT * FROM lessons WHERE paper = ?", [paper])
                    database.execute("DELETE FROM lessons WHERE paper = ?", [paper])
                    database.execute("DELETE FROM pending WHERE paper = ?", [paper])
                database.executemany("INSERT INTO lessons VALUES (?, ?, ?, ?)", new)
            for stored in old:
                self._add(stored, -1)
            for stored in new:
                self._add(stored, 1)

    def reset(self) -> None:
        """See `forget`."""
        with self._lock:
            forget(self._folder)
            self._load()

    def recall(self) -> None:
        """Take up again the lessons that a reset has set aside."""
        with self._lock:
            with closing(self._database), self._database.transaction() as database:
                database.execute("INSERT OR IGNORE INTO lessons SELECT * FROM set_aside")
                database.execute("DELETE FROM set_aside")
            self._load()

    def _load(self) -> None:
        self._keywords, self._concepts = KeywordSums(), ConceptSums()
        self._papers: set[str] = set()
        self._digest = 0
        self._corrector = None
        with closing(self._database):
            for stored in self._database.rows("SELECT * FROM lessons"):
                self._add(stored, 1)

    def _add(self, stored: _Stored, times: int) -> None:
        """Take in a lesson; -1 times takes it back."""
        paper, kind, verdicts, rows = stored
        if kind == "keywords":
            table = np.frombuffer(rows, "<f4").reshape(-1, len(FEATURES) + 2)
            self._keywords.add(KeywordLesson(orjson.loads(verdicts), table), times)
        else:
            self._concepts.add(
                paper, ConceptLesson(orjson.loads(verdicts), rows if kind == "neighbour" else b""), times
            )
        (self._papers.add if times > 0 else self._papers.discard)(paper)
        # XOR, so that the fingerprint depends on the standing lessons and not on their history.
        self._digest ^= int.from_bytes(hashlib.sha256(f"{paper} {kind}".encode() + verdicts + rows).digest()[:8])
        self._corrector = None


def _lessons(reviews: Mapping[str, Review], annotator: Annotator) -> list[_Stored]:
    """Each paper's lesson on keywords and that on concepts, where there is a verdict on any."""
    settings = replace(
        annotator.settings, top=CANDIDATES, threshold=0, detail="scores", exclude=(), exclude_branches=()
    )

    @cache
    def annotations() -> dict[str, Annotation]:
        """Most of the cost, and the first decisions on a paper do without it."""
        plain = Annotator(annotator.models, Vocabulary.load(), settings)
        return dict(zip(reviews, plain.annotate_all(one.document for one in reviews.values()), strict=True))

    def best(paper: str) -> list[Keyword]:
        return [keyword for keyword in annotations()[paper].keywords if keyword.source != "author"]

    stored = []
    for paper, review in reviews.items():
        batch = Batch([review.document], review.language or annotations()[paper].language)
        if review.keywords.accepted:
            lesson = keyword_lesson(batch, partial(best, paper), review.keywords)
            stored.append((paper, "keywords", _json(lesson.verdicts), lesson.rows.astype("<f4").tobytes()))
        if review.concepts.accepted:
            stems = stem_counts(batch, 0).astype("<u4").tobytes()
            stored.append((paper, "neighbour", _json(review.concepts.accepted), stems))
    return stored


def _json(verdicts: Mapping[str, bool]) -> bytes:
    return orjson.dumps(dict(verdicts), option=orjson.OPT_SORT_KEYS)


def load_corrector(store: str | Path) -> LearntCorrector:
    """What was learnt from the decisions in a store. This works while another process has the store open."""
    folder: Path | None = Path(store) / OUR_FOLDER
    if is_address(store):
        with open_store(store, mode="read") as remote:
            store, folder = remote.location, remote.folder  # that location has no password in it
    corrector = Learner(folder).corrector if folder else None
    if corrector is None:
        raise ModelError(f"nothing has been learnt in {store}; review some papers, or run `kw2rdf review learn`")
    return corrector


def forget(folder: Path) -> None:
    """Forget the lessons in a store's `folder`, even if they cannot be read.

    Those of texts that are not in the store are only set aside, since no decision could teach them again.
    """
    if not (path := folder / FILE_NAME).exists():
        return
    try:
        with closing(_database(folder)) as lessons, lessons.transaction() as database:
            database.create_function("is_iri", 1, is_iri)
            database.execute("REPLACE INTO set_aside SELECT * FROM lessons WHERE NOT is_iri(paper)")
            database.execute("DELETE FROM lessons")
            database.execute("DELETE FROM pending")
    except ModelError as error:
        if isinstance(error.__cause__, sqlite3.OperationalError):  # the disk is at fault, and not the file
            raise
        path.unlink()


def _database(folder: Path) -> Database:
    return Database(folder / FILE_NAME, _SCHEMA, version=FORMAT, remedy=_REMEDY, error=ModelError)
