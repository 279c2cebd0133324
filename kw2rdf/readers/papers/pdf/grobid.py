"""Reading PDFs through GROBID: each only once, and with the built-in reader in reserve."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import replace
from functools import cache

from kw2rdf.document import Document
from kw2rdf.errors import LimitError, ReadError
from kw2rdf.readers.papers.pdf.built_in import FALLBACK, read_built_in
from kw2rdf.readers.papers.pdf.grobid_server import GrobidError, GrobidServer
from kw2rdf.readers.papers.tei import parse_tei
from kw2rdf.readers.source import Limits, Source
from kw2rdf.support.files import cache_folder, replacing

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
