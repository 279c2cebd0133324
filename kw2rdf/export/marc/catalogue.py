"""The MARC records of an export: the library's own with subjects added, or else short ones."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError, UsageError
from kw2rdf.export.marc.merging import merged
from kw2rdf.export.marc.short_records import short_records
from kw2rdf.export.marc.syntaxes import as_unicode, fits_binary
from kw2rdf.export.policy import Exported, Publisher
from kw2rdf.readers.records.catalogues.marc.bibliographic import marc_document
from kw2rdf.readers.records.catalogues.marc.reading import marc_records, syntax_of
from kw2rdf.readers.records.catalogues.marc.record import MarcRecord
from kw2rdf.readers.source import ReadOptions, Source, explaining
from kw2rdf.stores import Store

logger = logging.getLogger(__name__)

LOCAL_SOURCE = "local"  # the Library of Congress's code for a library's own terms
_RECORDS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Marc:
    """The catalogue that the records are meant for."""

    records: Path | None = None  # its own records, in any syntax
    source: str = LOCAL_SOURCE  # the code in 650 $2 for a thesaurus that we do not know

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w/.-]{0,39}", self.source, re.ASCII):
            raise UsageError(f"{self.source!r} is not a MARC source code; give one such as {LOCAL_SOURCE}")

    def syntax(self) -> str:
        with explaining(str(self.records)):
            return syntax_of(Source(str(self.records), self.records))


def marc_export(store: Store, publisher: Publisher, marc: Marc, syntax: str, result: Exported) -> Iterator[MarcRecord]:
    """`result` is complete once all are taken."""
    if marc.records is None:
        for record in short_records(publisher.publications(), marc.source):
            result.is_empty = False
            yield record
        return
    records = _own_records(marc, syntax, result.failures)
    read = found = 0
    while batch := list(islice(records, _RECORDS_AT_ONCE)):
        documents = {at: document for at, record in enumerate(batch) if (document := _document(record))}
        iris = dict(zip(documents, store.find_documents(documents.values()), strict=True))
        publications = {one.paper.iri: one for one in publisher.publications(sorted(set(iris.values()) - {""}))}
        read += len(documents)
        for at, record in enumerate(batch):
            publication = publications.get(iris.get(at, ""))
            found += publication is not None
            yield merged(record, publication, marc.source) if publication else record
    result.is_empty = not found
    if found < read:
        logger.warning("records that are not in the store, and so are returned as they were: %d", read - found)


def _own_records(marc: Marc, syntax: str, failures: list[Failure]) -> Iterator[MarcRecord]:
    source, is_converted = Source(str(marc.records), marc.records), marc.syntax() != syntax
    is_empty = True
    with explaining(source.name):
        for record in marc_records(source, ReadOptions()):
            is_empty = False
            if isinstance(record, Failure):
                failures.append(record)
                continue
            record = as_unicode(record) if is_converted else record
            if syntax != "marc" or fits_binary(record):
                yield record
            else:
                failures.append(Failure(source.name, f"{record.place} is too long for binary MARC; write MARCXML"))
    if is_empty:
        raise ReadError(f"{source.name} has no MARC records; export it from the catalogue again")


def _document(record: MarcRecord) -> Document | None:
    with suppress(ReadError):
        if isinstance(document := marc_document(record), Document):
            return document
    return None
