"""The calls that read inputs: finding the sources, reading each, and adding the text that records lack."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError, UsageError
from kw2rdf.readers.documents import documents_in, report_passed_over
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.kinds import holds_one_paper
from kw2rdf.readers.pieces import PIECE_BYTES, cut
from kw2rdf.readers.recognition import identify
from kw2rdf.readers.source import ReadOptions, Source, is_url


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
    return raising(_read_sources(sources, options))


def read_inputs(inputs: Iterable[str | Path], options: ReadOptions) -> Iterator[Document | Failure]:
    """The documents of files, folders, URLs and `-`, in order, with a `Failure` in place of each that is bad."""
    return _read_sources(find_sources(inputs, options), options)


def split_source(source: Source, options: ReadOptions, size: int = PIECE_BYTES) -> Iterator[Source | Failure]:
    """Pieces of a large file that other processes can read alone, or else the source itself."""
    if options.abstracts or options.pdfs:  # only a single process can keep to a service's rate, or build an index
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
    try:
        source = identify(source, options)
    except ReadError as error:
        return iter([Failure(source.name, str(error))])
    results = documents_in(source, options, passed_over)
    if source.companion and not holds_one_paper(source):
        from kw2rdf.readers.lookup.full_texts import with_companion_text

        results = with_companion_text(results, source.companion, options)
    if options.pdfs and not holds_one_paper(source):
        from kw2rdf.readers.lookup.full_texts import with_local_full_texts

        results = with_local_full_texts(results, options.pdfs, options)
    if options.abstracts and not holds_one_paper(source):
        from kw2rdf.readers.lookup.abstracts import with_abstracts

        results = with_abstracts(results, options.abstracts, options)
    return results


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


def raising(results: Iterable[Document | Failure]) -> Iterator[Document]:
    """The documents, up to the first failure, which is raised."""
    for result in results:
        if isinstance(result, Failure):
            raise ReadError(result.message)
        yield result
