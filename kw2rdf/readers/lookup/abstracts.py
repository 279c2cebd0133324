"""Adding abstracts to bare records, by DOI."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers.lookup.abstract_services import SERVICES, AbstractService
from kw2rdf.readers.lookup.cache import open_cache
from kw2rdf.readers.lookup.local_texts import local_texts
from kw2rdf.readers.records.tidying import tidy_abstract
from kw2rdf.readers.source import ReadOptions
from kw2rdf.support import net
from kw2rdf.support.database import Database

_Results = Iterator[Document | Failure]

_SCHEMA = "CREATE TABLE IF NOT EXISTS abstracts (doi TEXT PRIMARY KEY, abstract TEXT, fetched REAL)"
_ASK_AGAIN_SECONDS = 90 * 86_400  # after a service had no abstract
_MOST_HELD_BACK = 20_000


def with_abstracts(results: _Results, origin: str, options: ReadOptions) -> _Results:
    """The same records, with the abstracts that a service or a file of records has for their DOIs."""
    if origin in SERVICES:
        yield from _with_fetched_abstracts(results, origin)
        return
    with local_texts(Path(origin), options) as texts:
        for result in results:
            matches = texts.with_doi(doi) if (doi := _wanted_doi(result)) else ()
            yield _with(result, next((match.abstract for match in matches if match.abstract), ""), "abstracts-file")


def _with(result: Document | Failure, abstract: str | None, reader: str) -> Document | Failure:
    return replace(result, abstract=abstract, reader=reader) if abstract and isinstance(result, Document) else result


def _wanted_doi(result: Document | Failure) -> str:
    return result.identifiers.get("doi", "") if isinstance(result, Document) and result.extent == "title" else ""


def _with_fetched_abstracts(results: _Results, name: str) -> _Results:
    """Records are held back until the DOIs that the cache lacks fill a call."""
    query = "SELECT abstract FROM abstracts WHERE doi = ? AND (abstract != '' OR fetched > ?)"
    recently = time.time() - _ASK_AGAIN_SECONDS
    with net.session(retries=5, busy=(*net.BUSY, 500), first_wait=2) as session:
        service = SERVICES[name](session)
        with open_cache(f"{name} {service.url}", _SCHEMA) as cache:
            held: list[Document | Failure] = []
            abstracts: dict[str, str] = {}
            unknown: dict[str, None] = {}
            for result in chain(results, [None]):
                held += filter(None, [result])
                if result and (doi := _wanted_doi(result)):
                    if rows := cache.rows(query, (doi, recently)):
                        abstracts[doi] = rows[0][0]
                    else:
                        unknown[doi] = None
                if not result or len(unknown) in (0, service.batch_size) or len(held) == _MOST_HELD_BACK:
                    abstracts |= _fetch(list(unknown), service, cache) if unknown else {}
                    yield from (_with(each, abstracts.get(_wanted_doi(each)), name) for each in held)
                    held, abstracts, unknown = [], {}, {}


def _fetch(dois: list[str], service: AbstractService, cache: Database) -> dict[str, str]:
    abstracts = {doi: tidy_abstract(abstract) for doi, abstract in service.abstracts(dois).items()}
    with cache.transaction() as sql:
        rows = [(doi, abstracts.get(doi, ""), time.time()) for doi in dois]
        sql.executemany("INSERT OR REPLACE INTO abstracts VALUES (?, ?, ?)", rows)
    return abstracts
