"""The text and the annotation of each paper, kept beside the triples for review and reruns. It is never exported."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import orjson
from isal import isal_zlib

from kw2rdf.annotation import Annotation
from kw2rdf.document import Document
from kw2rdf.support.database import Database, execute_for_rows

FILE_NAME = "papers.sqlite"
_TABLES = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS papers (iri, graph, annotation, UNIQUE (iri, graph));
"""
_DOCUMENT_FIELDS = [field.name for field in fields(Document)]
_ANNOTATION_FIELDS = [field.name for field in fields(Annotation)]


def pack(annotation: Annotation) -> bytes:
    """The annotation as compressed JSON. Hierarchies and synonyms are left out, since the triples have them."""
    packed = {name: getattr(annotation, name) for name in _ANNOTATION_FIELDS}
    document = {name: value for name in _DOCUMENT_FIELDS if (value := getattr(annotation.document, name))}
    # A file's name may hold bytes that are not text, which JSON refuses.
    packed["document"] = document | {"source": annotation.document.source.encode(errors="replace").decode()}
    packed["keywords"] = [replace(one, narrows=()) if one.narrows else one for one in annotation.keywords]
    packed["concepts"] = [
        ((s.iri, s.label, s.concept.language, s.concept.scheme), s.score, s.evidence, (), s.similar)
        for s in annotation.concepts
    ]
    return isal_zlib.compress(orjson.dumps(packed, default=dict, option=orjson.OPT_SERIALIZE_NUMPY))


def unpack(packed: bytes) -> Annotation:
    annotation: Annotation = _builder(Annotation)(_values(packed))
    return annotation


def unpack_text(packed: bytes) -> tuple[Document, str]:
    """Only the document and its language, which is several times quicker."""
    values = _values(packed)
    return _builder(Document)(values["document"]), values["language"]


def _values(packed: bytes) -> Any:
    if not packed.startswith(b"["):
        return orjson.loads(isal_zlib.decompress(packed))
    values = orjson.loads(packed)  # store format 1: not compressed, and a concept's four fields stand beside its score
    values[4] = [(subject[:4], *subject[4:]) for subject in values[4]]
    return dict(zip(("document", "iri", "language", "keywords", "concepts", "provenance"), values, strict=False))


@cache
def _builder(kind: Any) -> Callable[[Any], Any]:
    """What makes a value of this type from JSON. A dataclass's fields come by name, or as a list in their order."""
    if isinstance(kind, type) and is_dataclass(kind):
        builders = {name: _builder(hint) for name, hint in get_type_hints(kind).items()}

        def build(values: Any) -> Any:
            named = values.items() if isinstance(values, dict) else zip(builders, values, strict=False)
            return kind(**{name: builders[name](value) for name, value in named})

        return build
    if get_origin(kind) is tuple:
        item = _builder(get_args(kind)[0])
        return lambda values: tuple(map(item, values))
    if get_origin(kind) is Mapping:
        item = _builder(get_args(kind)[1])
        return lambda values: {name: item(value) for name, value in values.items()}
    return lambda value: value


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
        self._database = Database(folder / FILE_NAME if folder else None, _TABLES, remedy=remedy)

    def get(self, paper: str, graph: str) -> bytes | None:
        """The packed annotation in `graph`, else one in another graph."""
        rows = self._database.rows("SELECT annotation FROM papers WHERE iri = ? ORDER BY graph != ?", [paper, graph])
        return bytes(rows[0][0]) if rows else None

    def put(self, graph: str, papers: Iterable[tuple[str, bytes]]) -> None:
        with self._database.transaction() as database:
            rows = [(paper, graph, packed) for paper, packed in papers]
            execute_for_rows(database, "INSERT OR REPLACE INTO papers VALUES {}", rows)

    def discard(self, graph: str, papers: Iterable[str] | None) -> None:
        with self._database.transaction() as database:
            if papers is None:
                database.execute("DELETE FROM papers WHERE graph = ?", [graph])
            else:
                database.executemany("DELETE FROM papers WHERE iri = ? AND graph = ?", ((iri, graph) for iri in papers))

    def close(self) -> None:
        self._database.close()
