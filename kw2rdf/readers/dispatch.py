"""Handing each source to its reader, and holding what comes back to the limits and filters."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document, paper_iri
from kw2rdf.errors import Failure, ReadError, UsageError
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.kinds import holds_one_paper, identify, is_url, kind_of
from kw2rdf.readers.papers.one_paper import read_one_paper
from kw2rdf.readers.pieces import PIECE_BYTES, cut
from kw2rdf.readers.source import FILTERED_OUT, PassedOver, ReadOptions, ReadResult, Source, explaining

logger = logging.getLogger(__name__)


def read(
    *,
    path: str | Path | None = None,
    url: str | None = None,
    text: str | None = None,
    data: bytes | None = None,
    name: str = "",
    kind: str | None = None,
    options: ReadOptions | None = None,
) -> Iterator[Document]:
    """The documents in a file or folder, at a URL, or in a text or bytes, whose `name` may tell their kind.

    Raises `ReadError` at the first input or record that cannot be read; `read_inputs` goes on instead.
    """
    if sum(given is not None for given in (path, url, text, data)) != 1:
        raise UsageError("give exactly one of path=, url=, text= and data=")
    if url is not None and not is_url(url):
        raise UsageError(f"{url} is not an http(s) URL; give a file as path=")
    options = options or ReadOptions()
    options = replace(options, kind=kind or options.kind, encoding=options.encoding if text is None else None)
    sources: Iterable[Source | Failure]
    if path is not None or url is not None:
        sources = find_sources([url or Path(path or "")], options)
    else:
        content = text.encode(errors="replace") if text is not None else data or b""
        sources = [identify(Source(name or "the input", data=content), options)]
    return _raising(_read_sources(sources, options))


def read_inputs(inputs: Iterable[str | Path], options: ReadOptions) -> Iterator[Document | Failure]:
    """The documents of files, folders, URLs and `-`, in order, with a `Failure` in place of each that is bad."""
    return _read_sources(find_sources(inputs, options), options)


def split_source(source: Source, options: ReadOptions, size: int = PIECE_BYTES) -> Iterator[Source | Failure]:
    """Pieces of a large file that other processes can read alone, or else the source itself."""
    if options.abstracts or options.pdfs:  # one process must keep to a service's rate, and builds the index
        yield source
        return
    try:
        yield from cut(source, options.limits, size)
    except ReadError as error:
        yield Failure(source.name, str(error))


def read_source(
    source: Source, options: ReadOptions, passed_over: Counter[str] | None = None
) -> Iterator[Document | Failure]:
    """The documents of one source. Records left out on purpose are counted in `passed_over`, or else logged."""
    counts: Counter[str] = Counter() if passed_over is None else passed_over
    try:
        source = identify(source, options)
    except ReadError as error:
        yield Failure(source.name, str(error))
        return
    results = _read_wanted(source, options, counts)
    if (options.abstracts or options.pdfs) and not holds_one_paper(source):
        from kw2rdf.readers.lookup.fuller_text import with_richer_text

        results = with_richer_text(results, options)
    yield from results
    if passed_over is None:
        report_passed_over(counts)


def report_passed_over(counts: Counter[str]) -> None:
    for reason, count in sorted(counts.items()):
        logger.warning("passed over %s: %s", reason, f"{count:,}")


def _read_sources(sources: Iterable[Source | Failure], options: ReadOptions) -> Iterator[Document | Failure]:
    passed_over: Counter[str] = Counter()

    def read_one(source: Source | Failure) -> Iterable[Document | Failure]:
        return [source] if isinstance(source, Failure) else read_source(source, options, passed_over)

    def read_if_pdf(source: Source | Failure) -> Iterable[Document | Failure]:
        """Only a PDF waits for GROBID. All else stays a stream, which is read when its turn comes."""
        return list(read_one(source)) if isinstance(source, Source) and source.kind == "pdf" else read_one(source)

    if options.grobid:
        from kw2rdf.readers.papers.pdf.grobid import CONCURRENT_REQUESTS
        from kw2rdf.support.threads import map_ahead

        yield from chain.from_iterable(map_ahead(read_if_pdf, sources, CONCURRENT_REQUESTS))
    else:
        yield from chain.from_iterable(map(read_one, sources))
    report_passed_over(passed_over)


def _raising(results: Iterable[Document | Failure]) -> Iterator[Document]:
    for result in results:
        if isinstance(result, Failure):
            raise ReadError(result.message)
        yield result


def _read_wanted(source: Source, options: ReadOptions, passed_over: Counter[str]) -> Iterator[Document | Failure]:
    filters = options.selection.years or options.selection.venues
    try:
        with explaining(source.name):
            for outcome in _outcomes(source, options):
                if isinstance(outcome, PassedOver):
                    passed_over[outcome.reason] += 1
                elif isinstance(outcome, Failure):
                    yield outcome
                elif filters and not options.selection.admits(outcome):
                    passed_over[FILTERED_OUT.reason] += 1
                else:
                    yield _finished(outcome, source, options)
    except ReadError as error:
        yield Failure(source.name, str(error))


def _outcomes(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    kind = kind_of(source)
    if options.selection.types and not kind.has_types:
        raise ReadError(
            f"{source.name} is not dblp or BibTeX, so `Selection.types` cannot choose among its records; leave it out"
        )
    if kind.one_paper:
        yield from read_one_paper(source, options)
        return
    outcomes = chain.from_iterable(kind.load()(piece, options) for piece in cut(source, options.limits))
    if first := next(outcomes, None):
        yield first
        yield from outcomes
    elif not source.is_piece and source.kind != "oai":  # a harvest may rightly be empty
        raise ReadError(f"{source.name} holds no {source.kind} records; check the export, or name its kind with `kind`")


def _finished(document: Document, source: Source, options: ReadOptions) -> Document | Failure:
    """The document with its `id`, `reader` and `source`, if it has some text and not too much."""
    place = document.source or source.name
    length = len(document.title) + len(document.abstract) + len(document.text)
    if document.sections:
        length += sum(len(section.text) for section in document.sections)
    if not length:
        return Failure(source.name, f"{place} has no title, abstract or text; add one, or remove it")
    try:
        options.limits.check_length(length, place)
    except ReadError as error:
        return Failure(source.name, str(error))
    if document.id and document.reader and document.source:
        return document
    return replace(
        document, id=document.id or _default_id(document), reader=document.reader or source.kind, source=place
    )


def _default_id(document: Document) -> str:
    """What the paper's IRI is made from, which depends on no position, file name or base."""
    public = (document.identifiers.get(scheme) for scheme in PUBLIC_IRI_PREFIXES)
    return next(filter(None, public), "") or document.iri or paper_iri(document).rpartition("/")[2]
