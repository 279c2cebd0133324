"""Handing one source to its reader, and holding what comes back to the limits and filters."""

import logging
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document, paper_iri
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.fields import mark_lost_letters, may_have_lost_letters
from kw2rdf.readers.kinds import kind_of
from kw2rdf.readers.papers.one_paper import read_one_paper
from kw2rdf.readers.pieces import cut
from kw2rdf.readers.source import (
    FILTERED_OUT,
    Limits,
    PassedOver,
    ReadOptions,
    ReadResult,
    Source,
    explaining,
)
from kw2rdf.readers.subjects.keywords import with_true_keywords

logger = logging.getLogger(__name__)

_MOST_NAMED = 100
_DAMAGED_WORD = re.compile(r"\w{0,20}\ufffd\w{0,20}")


def documents_in(
    source: Source, options: ReadOptions, passed_over: Counter[str] | None = None
) -> Iterator[Document | Failure]:
    """The wanted documents of a source whose kind is known. The others are counted in `passed_over`, or else logged."""
    counts: Counter[str] = Counter() if passed_over is None else passed_over
    deleted: deque[str] = deque(maxlen=_MOST_NAMED)
    deletions = 0
    filters = options.selection.years or options.selection.venues
    try:
        with explaining(source.name):
            for outcome in _outcomes(source, options):
                if isinstance(outcome, Document):
                    if filters and not options.selection.admits(outcome):
                        counts[FILTERED_OUT.reason] += 1
                    else:
                        yield finished(outcome, source, options.limits)
                elif isinstance(outcome, PassedOver):
                    counts[outcome.reason] += 1
                elif isinstance(outcome, Failure):
                    yield outcome
                elif options.deletions:
                    identifiers = {outcome.scheme: outcome.identifier}
                    yield Document(id=outcome.identifier, identifiers=identifiers, withdrawn=True, source=source.name)
                else:
                    deleted.append(outcome.identifier)
                    deletions += 1
    except ReadError as error:
        yield Failure(source.name, str(error))
    if deleted:
        logger.warning("%s: passed over %d deleted record(s): %s", source.name, deletions, " ".join(deleted))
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


def finished(document: Document, source: Source, limits: Limits) -> Document | Failure:
    """The document with its `id`, `reader` and `source` and true keywords, if it has some text and not too much."""
    place = document.source or source.name
    if not (document.title or document.abstract or document.text or _has_other_text(document)):
        return Failure(source.name, f"{place} has no title, abstract or text; add one, or remove it")
    try:
        limits.check_document(document, place)
    except ReadError as error:
        return Failure(source.name, str(error))
    is_ascii = document.title.isascii() and document.abstract.isascii() and document.text.isascii()
    if not is_ascii and any(map(may_have_lost_letters, (document.title, document.abstract, document.text))):
        document = _with_lost_letters_marked(document, place)
    if document.keywords or document.translations:
        document = with_true_keywords(document)
    # Only its reader has seen it so far, so it needs no copy.
    document.id, document.source = document.id or _default_id(document), place
    document.reader = document.reader or source.kind
    return document


def _has_other_text(document: Document) -> bool:
    return any(part.text for part in document.sections) or any(
        other.title or other.abstract for other in document.translations
    )


def _with_lost_letters_marked(document: Document, place: str) -> Document:
    title, abstract, text = map(mark_lost_letters, (document.title, document.abstract, document.text))
    if damaged := next(
        (word for word in _DAMAGED_WORD.findall(f"{title} {abstract} {text[:10_000]}") if len(word) > 1), ""
    ):
        logger.warning(
            "%s has words with unreadable characters, such as %r, which cannot be keywords; correct them",
            place,
            damaged,
        )
    return replace(document, title=title, abstract=abstract, text=text)


def _default_id(document: Document) -> str:
    """What the paper's IRI is made from, which depends on no position, file name or base."""
    public = (document.identifiers.get(scheme) for scheme in PUBLIC_IRI_PREFIXES)
    return next(filter(None, public), "") or document.iri or paper_iri(document).rpartition("/")[2]
