"""An index of the user's own abstracts and full texts, kept in the cache so that each file is read once."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import orjson

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document
from kw2rdf.errors import Failure, UsageError
from kw2rdf.readers.documents import documents_in
from kw2rdf.readers.fields import find_doi
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.lookup.cache import open_cache
from kw2rdf.readers.records.document_json import from_json, to_json
from kw2rdf.readers.source import ReadOptions, Source
from kw2rdf.support.database import Database
from kw2rdf.version import VERSION

logger = logging.getLogger(__name__)

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS files (stamp TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, stamp REFERENCES files ON DELETE CASCADE, json BLOB);
    CREATE TABLE IF NOT EXISTS keys (key TEXT, document INTEGER REFERENCES documents ON DELETE CASCADE);
    CREATE INDEX IF NOT EXISTS by_key ON keys (key);
    CREATE INDEX IF NOT EXISTS by_document ON keys (document);
    CREATE INDEX IF NOT EXISTS by_stamp ON documents (stamp);
    PRAGMA foreign_keys = ON;
"""
_SHORTEST_DISTINCTIVE_TITLE = 20  # many papers are called "Editorial"

# A run may have thousands of inputs, and should look through a folder only once.
_updated_for: dict[Path, ReadOptions] = {}


@dataclass(frozen=True, slots=True)
class LocalTexts:
    _cache: Database

    def with_doi(self, doi: str) -> Iterator[Document]:
        return self._find([f"doi {doi}"])

    def papers_for(self, record: Document) -> Iterator[Document]:
        """The papers that have one of the record's identifiers, are in a file named after one, or have its title."""
        names = [f"name {_slug(name)}" for name in (record.id, *record.identifiers.values())]
        yield from self._find([*_identifier_keys(record), *names])
        doi = record.identifiers.get("doi")
        for namesake in self._find(_title_keys(record)):
            if not doi or namesake.identifiers.get("doi", doi) == doi:
                yield namesake

    def _find(self, keys: Iterable[str]) -> Iterator[Document]:
        query = "SELECT json FROM keys JOIN documents ON id = document WHERE key = ? ORDER BY stamp, id"
        for key in keys:
            for (text,) in self._cache.rows(query, (key,)):
                yield from_json(orjson.loads(text))


@contextmanager
def local_texts(path: Path, options: ReadOptions) -> Iterator[LocalTexts]:
    """The documents in a file or folder, as it was when the run with these options first asked."""
    with open_cache(str(path.resolve()), _SCHEMA) as cache:
        if _updated_for.get(path) is not options:
            _update(cache, path, ReadOptions(grobid=options.grobid, limits=options.limits, encoding=options.encoding))
            _updated_for[path] = options
        yield LocalTexts(cache)


def _update(cache: Database, path: Path, options: ReadOptions) -> None:
    """Read the new and changed files, and forget those that are gone."""
    gone = {stamp for (stamp,) in cache.rows("SELECT stamp FROM files")}
    for source in find_sources([path], options):
        if isinstance(source, Failure):
            logger.warning("%s", source.message)
        elif (stamp := _stamp(source, options)) in gone:
            gone.remove(stamp)
        else:
            _add(cache, stamp, source, options)
    with cache.transaction() as sql:
        sql.executemany("DELETE FROM files WHERE stamp = ?", [(stamp,) for stamp in gone])
    if not cache.rows("SELECT 1 FROM keys LIMIT 1"):
        raise UsageError(f"{path} has no text to add to records; give full texts, or abstracts with their DOIs")


def _stamp(source: Source, options: ReadOptions) -> str:
    """What changes when a file has to be read again."""
    files = [(part.path, part.path.stat()) for part in (source, source.companion) if part and part.path]
    versions = [(str(path.resolve()), status.st_size, status.st_mtime_ns) for path, status in files]
    return ascii((versions or source.digest(), options, VERSION))


def _add(cache: Database, stamp: str, source: Source, options: ReadOptions) -> None:
    with cache.transaction() as sql:
        sql.execute("DELETE FROM files WHERE stamp = ?", (stamp,))
        sql.execute("INSERT INTO files VALUES (?)", (stamp,))
        for result in documents_in(source, options):
            if isinstance(result, Failure):
                logger.warning("%s", result.message)
            elif keys := _keys(result):
                row = sql.execute("INSERT INTO documents VALUES (NULL, ?, ?)", (stamp, orjson.dumps(to_json(result))))
                sql.executemany("INSERT INTO keys VALUES (?, ?)", [(key, row.lastrowid) for key in keys])


def _keys(document: Document) -> set[str]:
    if document.extent == "title":
        return set()
    keys = {f"doi {doi}" for name in (document.id, document.iri) if (doi := find_doi(name))}
    keys.update(_identifier_keys(document))
    if document.extent == "fulltext":
        keys.update([f"name {_slug(unquote(document.id))}", *_title_keys(document)])
    return keys


def _identifier_keys(document: Document) -> list[str]:
    return [f"{scheme} {value}" for scheme, value in document.identifiers.items() if scheme in PUBLIC_IRI_PREFIXES]


def _title_keys(document: Document) -> list[str]:
    title = _slug(document.title)
    return [f"title {title}"] if len(title) >= _SHORTEST_DISTINCTIVE_TITLE else []


def _slug(text: str) -> str:
    """A file's name cannot hold a DOI's slash, so all punctuation counts the same."""
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")
