"""The text and the annotation of each paper, kept beside an embedded store for reviewers. It is never exported."""

import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from kw2rdf.annotation import Annotation, Concept, Evidence, Keyword, Provenance, Subject
from kw2rdf.document import Document, Section
from kw2rdf.errors import StoreError

_TABLES = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS papers (iri, graph, annotation, UNIQUE (iri, graph));
"""


def pack(annotation: Annotation) -> bytes:
    """The annotation as JSON, without its concepts' ancestors: those are most of its size, and are in the triples."""
    keywords = [(k.text, k.score, k.source, k.evidence, k.variants, k.concept) for k in annotation.keywords]
    concepts = [
        (s.concept.iri, s.concept.label, s.concept.language, s.concept.scheme, s.score, s.evidence)
        for s in annotation.concepts
    ]
    # A file's name may hold bytes that are not text, which JSON refuses.
    document = replace(annotation.document, source=annotation.document.source.encode(errors="replace").decode())
    fields = (document, annotation.iri, annotation.language, keywords, concepts, annotation.provenance)
    return orjson.dumps(fields, default=dict, option=orjson.OPT_SERIALIZE_NUMPY)


def unpack(packed: bytes) -> Annotation:
    document, paper, language, keywords, concepts, provenance = orjson.loads(packed)
    document["sections"] = [Section(**section) for section in document["sections"]]
    return Annotation(
        Document(**_with_tuples(document)),
        paper,
        language,
        tuple(
            Keyword(text, score, source, _evidence(mentions), tuple(variants), concept)
            for text, score, source, mentions, variants, concept in keywords
        ),
        tuple(Subject(Concept(*concept), score, _evidence(mentions)) for *concept, score, mentions in concepts),
        Provenance(**_with_tuples(provenance)),
    )


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def _evidence(mentions: list[dict[str, Any]]) -> tuple[Evidence, ...]:
    return tuple(Evidence(**mention) for mention in mentions)


def combine(packed_old: bytes, packed_new: bytes, schemes: Collection[str], keep_text: bool) -> bytes:
    """The new annotation with the old one's concepts of `schemes`, and if `keep_text` with its text and keywords."""
    old, new = unpack(packed_old), unpack(packed_new)
    main = old if keep_text else new
    concepts = [
        subject if source.document == main.document else replace(subject, evidence=())
        for source in (old, new)
        for subject in source.concepts
        if (subject.concept.scheme in schemes) == (source is old)
    ]
    return pack(replace(main, concepts=tuple(sorted(concepts, key=lambda subject: -subject.score))))


class TextStore:
    """An SQLite file under the store's own format version, created at the first paper. In memory without a folder."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "papers.sqlite" if folder else None
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, paper: str, graph: str) -> bytes | None:
        """The packed annotation in `graph`, else one in another graph."""
        rows = self._select("SELECT annotation FROM papers WHERE iri = ? ORDER BY graph != ? LIMIT 1", paper, graph)
        return bytes(rows[0][0]) if rows else None

    def put(self, graph: str, papers: Iterable[tuple[str, bytes]]) -> None:
        with self._transaction() as database:
            rows = ((paper, graph, packed) for paper, packed in papers)
            database.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?, ?)", rows)

    def discard(self, graph: str, papers: Iterable[str] | None) -> None:
        with self._transaction() as database:
            if papers is None:
                database.execute("DELETE FROM papers WHERE graph = ?", [graph])
            else:
                database.executemany("DELETE FROM papers WHERE iri = ? AND graph = ?", ((iri, graph) for iri in papers))

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _select(self, query: str, *parameters: str) -> list[Any]:
        if self._path and not self._path.exists():
            return []
        with self._transaction() as database:
            return database.execute(query, parameters).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if not self._connection:
                    self._connection = sqlite3.connect(self._path or ":memory:", check_same_thread=False)
                    self._connection.executescript(_TABLES)
                with self._connection:
                    yield self._connection
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"{self._path} cannot be used: {error}; check the free space and the permissions"
            ) from error
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self._path} is damaged: {error}; delete it and annotate again with `force`") from error
