"""Adding abstracts to bare records, by DOI."""

import sqlite3
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers.lookup.abstract_services import SERVICES, AbstractService
from kw2rdf.readers.lookup.local_texts import local_texts, open_cache
from kw2rdf.readers.records.record import without_markup
from kw2rdf.readers.source import ReadOptions
from kw2rdf.support import net

_Results = Iterator[Document | Failure]

_SCHEMA = "CREATE TABLE IF NOT EXISTS abstracts (doi TEXT PRIMARY KEY, abstract TEXT, fetched REAL)"
_ASK_AGAIN_SECONDS = 90 * 86_400  # after a service had no abstract
_MOST_HELD_BACK = 20_000


def with_abstracts(results: _Results, origin: str, options: ReadOptions) -> _Results:
    """The same records, with the abstracts that a service or a file of records has for their DOIs."""
    if origin in SERVICES:
        return _with_fetched_abstracts(results, origin)
    return _with_local_abstracts(results, Path(origin), options)


def _wanted_doi(result: Document | Failure) -> str:
    return result.identifiers.get("doi", "") if isinstance(result, Document) and result.extent == "title" else ""


def _with_fetched_abstracts(results: _Results, name: str) -> _Results:
    with net.session() as session:
        service = SERVICES[name](session)
        with open_cache(f"{name} {service.url}", _SCHEMA) as cache:
            for held, known, unknown in _batches(results, cache, service.batch_size):
                known |= _fetch(unknown, service, cache)
                for result in held:
                    if isinstance(result, Document) and (abstract := known.get(_wanted_doi(result))):
                        result = replace(result, abstract=abstract, reader=name)
                    yield result


def _batches(
    results: _Results, cache: sqlite3.Connection, size: int
) -> Iterator[tuple[list[Document | Failure], dict[str, str], list[str]]]:
    """Runs of records, each with its cached abstracts and with up to `size` DOIs that have yet to be asked for."""
    query = "SELECT abstract FROM abstracts WHERE doi = ? AND (abstract != '' OR fetched > ?)"
    recently = time.time() - _ASK_AGAIN_SECONDS
    held: list[Document | Failure] = []
    known: dict[str, str] = {}
    unknown: dict[str, None] = {}
    for result in results:
        held.append(result)
        if doi := _wanted_doi(result):
            if row := cache.execute(query, (doi, recently)).fetchone():
                known[doi] = row[0]
            else:
                unknown[doi] = None
        if len(unknown) in (0, size) or len(held) == _MOST_HELD_BACK:
            yield held, known, list(unknown)
            held, known, unknown = [], {}, {}
    yield held, known, list(unknown)


def _fetch(dois: list[str], service: AbstractService, cache: sqlite3.Connection) -> dict[str, str]:
    if not dois:
        return {}
    abstracts = {doi: without_markup(abstract) for doi, abstract in service.abstracts(dois).items()}
    with cache:
        rows = [(doi, abstracts.get(doi, ""), time.time()) for doi in dois]
        cache.executemany("INSERT OR REPLACE INTO abstracts VALUES (?, ?, ?)", rows)
    return abstracts


def _with_local_abstracts(results: _Results, path: Path, options: ReadOptions) -> _Results:
    with local_texts(path, options) as texts:
        for result in results:
            if isinstance(result, Document) and (doi := _wanted_doi(result)):
                abstract = next((match.abstract for match in texts.with_doi(doi) if match.abstract), "")
                result = replace(result, abstract=abstract, reader="abstracts-file") if abstract else result
            yield result
