"""The text and the annotation of each paper, kept beside an embedded store for reviewers. It is never exported."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from kw2rdf.annotation import Annotation, Concept, Evidence, Keyword, Provenance, Subject
from kw2rdf.document import Document, Section
from kw2rdf.support.database import Database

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
    """An SQLite file under the store's own format version, created at the first paper. Temporary without a folder."""

    def __init__(self, folder: Path | None) -> None:
        remedy = "delete it and annotate again with `force`"
        self._database = Database(folder / "papers.sqlite" if folder else None, _TABLES, remedy=remedy)

    def get(self, paper: str, graph: str) -> bytes | None:
        """The packed annotation in `graph`, else one in another graph."""
        rows = self._database.rows("SELECT annotation FROM papers WHERE iri = ? ORDER BY graph != ?", [paper, graph])
        return bytes(rows[0][0]) if rows else None

    def put(self, graph: str, papers: Iterable[tuple[str, bytes]]) -> None:
        with self._database.transaction() as database:
            rows = ((paper, graph, packed) for paper, packed in papers)
            database.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?, ?)", rows)

    def discard(self, graph: str, papers: Iterable[str] | None) -> None:
        with self._database.transaction() as database:
            if papers is None:
                database.execute("DELETE FROM papers WHERE graph = ?", [graph])
            else:
                database.executemany("DELETE FROM papers WHERE iri = ? AND graph = ?", ((iri, graph) for iri in papers))

    def close(self) -> None:
        self._database.close()
