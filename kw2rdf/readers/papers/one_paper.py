"""Reading a file that holds one paper, together with the file beside it that tells more."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace

from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.fields import one_line
from kw2rdf.readers.kinds import kind_of
from kw2rdf.readers.records.annif import with_subjects
from kw2rdf.readers.source import ReadOptions, ReadResult, Source, explaining, plain_name

_EXTENSIONS = re.compile(r"(?:\.grobid)?(?:\.tei)?\.[A-Za-z]+$")


def read_one_paper(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """The paper, named after its file and with the hash of its bytes, joined with its companion if it has one."""
    if source.companion is None:
        yield from _read_alone(source, options)
    elif source.companion.kind:
        yield from _read_marked_up(source, source.companion, options)
    else:
        for outcome in _read_alone(source, options):
            yield with_subjects(outcome, source.companion, options) if isinstance(outcome, Document) else outcome


def _read_marked_up(pdf: Source, markup: Source, options: ReadOptions) -> Iterator[ReadResult]:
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


def _read_if_sound(source: Source, options: ReadOptions) -> ReadResult:
    try:
        with explaining(source.name):
            return next(_read_alone(source, options))
    except ReadError as error:
        return Failure(source.name, str(error))


def _read_alone(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    source = source.loaded(options.limits)
    name = one_line(_EXTENSIONS.sub("", plain_name(source.name).name).encode(errors="replace").decode())
    digest = _digest(source)
    for outcome in kind_of(source).load()(source, options):
        if isinstance(outcome, Document):
            outcome = replace(outcome, id=outcome.id or name, identifiers={"sha256": digest, **outcome.identifiers})
        yield outcome
