"""Handing one source to its reader, and holding what comes back to the limits and filters."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document, paper_iri
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.kinds import kind_of
from kw2rdf.readers.papers.one_paper import read_one_paper
from kw2rdf.readers.pieces import cut
from kw2rdf.readers.source import FILTERED_OUT, PassedOver, ReadOptions, ReadResult, Source, explaining

logger = logging.getLogger(__name__)


def documents_in(
    source: Source, options: ReadOptions, passed_over: Counter[str] | None = None
) -> Iterator[Document | Failure]:
    """The wanted documents of a source whose kind is known. The others are counted in `passed_over`, or else logged."""
    counts: Counter[str] = Counter() if passed_over is None else passed_over
    filters = options.selection.years or options.selection.venues
    try:
        with explaining(source.name):
            for outcome in _outcomes(source, options):
                if isinstance(outcome, PassedOver):
                    counts[outcome.reason] += 1
                elif isinstance(outcome, Failure):
                    yield outcome
                elif filters and not options.selection.admits(outcome):
                    counts[FILTERED_OUT.reason] += 1
                else:
                    yield _finished(outcome, source, options)
    except ReadError as error:
        yield Failure(source.name, str(error))
    if passed_over is None:
        report_passed_over(counts)


def report_passed_over(counts: Counter[str]) -> None:
    for reason, count in sorted(counts.items()):
        logger.warning("passed over %s: %s", reason, f"{count:,}")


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
    elif not source.is_piece and not kind.may_be_empty:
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
