"""Reading PDFs through GROBID: several at once, each only once, and with the built-in reader in reserve."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from threading import Thread

from kw2rdf.document import Document
from kw2rdf.errors import Failure, LimitError, ReadError
from kw2rdf.files import cache_folder, replacing
from kw2rdf.readers.grobid_server import GrobidError, GrobidServer
from kw2rdf.readers.pdf import FALLBACK, AnsweredSource, read_built_in, read_pdf
from kw2rdf.readers.source import Limits, ReadOptions, Source, explaining
from kw2rdf.readers.tei import parse_tei

logger = logging.getLogger(__name__)

CONCURRENT_REQUESTS = 8  # a server has 10 workers by default

_server = cache(GrobidServer)


def read_with_grobid(source: Source, url: str, limits: Limits) -> Document:
    """The built-in reader goes first. It holds the PDF to the limits, and finds identifiers that GROBID misses."""
    try:
        own = read_built_in(source.data, source.name, limits)
    except LimitError:
        raise
    except ReadError as own_error:
        try:
            return _ask(source, url, limits)
        except GrobidError:
            raise own_error from None
    try:
        document = _ask(source, url, limits)
    except GrobidError as error:
        logger.warning("GROBID failed on %s (%s), so the built-in reader read it", source.name, error)
        return replace(own, reader=FALLBACK)
    return replace(document, title=document.title or own.title, identifiers={**document.identifiers, **own.identifiers})


def _ask(source: Source, url: str, limits: Limits) -> Document:
    server = _server(url)
    # Servers differ in version and models, so each has its own answers.
    folder = cache_folder("grobid") / hashlib.sha256(server.url.encode()).hexdigest()[:16]
    cached = folder / f"{hashlib.sha256(source.data).hexdigest()}.tei.xml"
    with suppress(OSError, GrobidError):
        return _document(cached.read_bytes())
    tei = server.tei(source.data, limits.seconds)
    document = _document(tei)
    with suppress(OSError), replacing(cached) as file:  # a cache that cannot be written only costs time
        file.write(tei)
    return document


def _document(tei: bytes) -> Document:
    try:
        return replace(parse_tei(tei, "the answer"), reader="grobid")
    except ReadError as error:
        raise GrobidError("its answer is empty or not TEI") from error


def prefetched(sources: Iterable[Source | Failure], options: ReadOptions) -> Iterator[Source | Failure]:
    """The same sources in the same order, but each PDF with its document, so that workers never call the server."""
    waiting: deque[Future[Source | Failure]] = deque()
    for source in sources:
        future: Future[Source | Failure] = Future()
        if options.grobid and isinstance(source, Source) and source.kind == "pdf" and not source.companion:
            # An executor's threads would keep an interrupted run alive until the server answers.
            Thread(target=_answer, args=(source, options, future), daemon=True).start()
        else:
            future.set_result(source)
        waiting.append(future)
        while waiting and (len(waiting) >= CONCURRENT_REQUESTS or waiting[0].done()):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _answer(source: Source, options: ReadOptions, future: Future[Source | Failure]) -> None:
    try:
        with explaining(source.name):
            document = next(read_pdf(source.loaded(options.limits), options))
        same = {field.name: getattr(source, field.name) for field in fields(Source)}
        future.set_result(AnsweredSource(**same, document=document))
    except ReadError as error:
        future.set_result(Failure(source.name, str(error)))
    except Exception as error:
        future.set_exception(error)
