"""Handing each source to its reader, and holding what comes back to the limits and filters."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document, paper_iri
from kw2rdf.errors import Failure, ReadError, UsageError
from kw2rdf.readers.fields import one_line
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.kinds import holds_one_paper, identify, is_url, kind_of, plain_name
from kw2rdf.readers.pieces import PIECE_BYTES, cut
from kw2rdf.readers.source import FILTERED_OUT, Outcome, PassedOver, ReadOptions, Source, explaining

logger = logging.getLogger(__name__)

_EXTENSIONS = re.compile(r"(?:\.grobid)?(?:\.tei)?\.[A-Za-z]+$")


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
        from kw2rdf.readers.richer import with_richer_text

        results = with_richer_text(results, options)
    yield from results
    if passed_over is None:
        report_passed_over(counts)


def report_passed_over(counts: Counter[str]) -> None:
    for reason, count in sorted(counts.items()):
        logger.warning("passed over %s: %s", reason, f"{count:,}")


def _read_sources(sources: Iterable[Source | Failure], options: ReadOptions) -> Iterator[Document | Failure]:
    if options.grobid:
        from kw2rdf.readers.grobid import prefetched

        sources = prefetched(sources, options)
    passed_over: Counter[str] = Counter()
    for source in sources:
        yield from [source] if isinstance(source, Failure) else read_source(source, options, passed_over)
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


def _outcomes(source: Source, options: ReadOptions) -> Iterator[Outcome]:
    kind = kind_of(source)
    if options.selection.types and not kind.has_types:
        raise ReadError(f"{source.name} is not dblp or BibTeX, so --type cannot choose among its records; leave it out")
    if kind.one_paper:
        yield from _read_with_companion(source, options)
        return
    outcomes = chain.from_iterable(kind.load()(piece, options) for piece in cut(source, options.limits))
    if first := next(outcomes, None):
        yield first
        yield from outcomes
    elif not source.is_piece and source.kind != "oai":  # a harvest may rightly be empty
        raise ReadError(f"{source.name} holds no {source.kind} records; check the export, or name its kind with --from")


def _read_with_companion(source: Source, options: ReadOptions) -> Iterator[Outcome]:
    if source.companion is None:
        yield from _read_paper(source, options)
    elif source.companion.kind:
        yield from _read_marked_up(source, source.companion, options)
    else:
        from kw2rdf.readers.annif import with_subjects

        for outcome in _read_paper(source, options):
            yield with_subjects(outcome, source.companion, options) if isinstance(outcome, Document) else outcome


def _read_marked_up(pdf: Source, markup: Source, options: ReadOptions) -> Iterator[Outcome]:
    """The text of the TEI or JATS, under the IRI that the PDF has when it is read alone."""
    original = _read_if_sound(pdf, replace(options, grobid=None))
    better = _read_if_sound(markup, options)
    if not isinstance(better, Document):
        yield from (original, better)
        return
    if not isinstance(original, Document):  # a scan, perhaps, whose text only the markup has
        original = replace(better, identifiers={**better.identifiers, "sha256": _digest(pdf.loaded(options.limits))})
    identifiers = {**better.identifiers, **original.identifiers}
    better = replace(better, id=original.id, identifiers=identifiers, title=better.title or original.title)
    yield better if paper_iri(better) == paper_iri(original) else replace(better, iri=paper_iri(original))


def _digest(loaded: Source) -> str:
    return hashlib.sha256(loaded.data).hexdigest()


def _read_if_sound(source: Source, options: ReadOptions) -> Outcome:
    try:
        with explaining(source.name):
            return next(_read_paper(source, options))
    except ReadError as error:
        return Failure(source.name, str(error))


def _read_paper(source: Source, options: ReadOptions) -> Iterator[Outcome]:
    source = source.loaded(options.limits)
    name = one_line(_EXTENSIONS.sub("", plain_name(source.name).name).encode(errors="replace").decode())
    digest = _digest(source)
    for outcome in kind_of(source).load()(source, options):
        if isinstance(outcome, Document):
            outcome = replace(outcome, id=outcome.id or name, identifiers={"sha256": digest, **outcome.identifiers})
        yield outcome


def _finished(document: Document, source: Source, options: ReadOptions) -> Document | Failure:
    """The document with its `id`, `reader` and `source`, if it has some text and not too much."""
    place = document.source or source.name
    length = len(document.title) + len(document.abstract) + len(document.text)
    if document.sections:
        length += sum(len(section.text) for section in document.sections)
    if not length:
        return Failure(source.name, f"{place} has no title, abstract or text; add one, or remove it")
    if length > options.limits.characters:
        limit = f"{options.limits.characters:,} characters"
        return Failure(source.name, f"{place} is past the limit of {limit} a document; raise --max-characters")
    if document.id and document.reader and document.source:
        return document
    return replace(
        document, id=document.id or _default_id(document), reader=document.reader or source.kind, source=place
    )


def _default_id(document: Document) -> str:
    """What the paper's IRI is made from, which depends on no position, file name or base."""
    public = (document.identifiers.get(scheme) for scheme in PUBLIC_IRI_PREFIXES)
    return next(filter(None, public), "") or document.iri or paper_iri(document).rpartition("/")[2]
