"""MARC files of any syntax, as records and as documents."""

from collections.abc import Iterator

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.kinds import KINDS
from kw2rdf.readers.records.catalogues.marc.bibliographic import marc_document
from kw2rdf.readers.records.catalogues.marc.binary import binary_records
from kw2rdf.readers.records.catalogues.marc.marc_json import json_record
from kw2rdf.readers.records.catalogues.marc.marcxml import xml_record
from kw2rdf.readers.records.catalogues.marc.mrk import mrk_records
from kw2rdf.readers.records.catalogues.marc.record import UNIMARC, MarcRecord
from kw2rdf.readers.records.json_values import json_values
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import iterparse


def read_marc(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    for record in marc_records(source, options):
        if isinstance(record, Failure):
            yield record
            continue
        try:
            yield marc_document(record)
        except ReadError as error:
            yield Failure(source.name, f"{record.place}: {error}")


def syntax_of(source: Source) -> str:
    """By the content, since libraries name their files in many ways."""
    start = source.head(1024).translate(None, b"\xef\xbb\xbf\xff\xfe\0").lstrip()[:1]
    return {b"<": "marcxml", b"=": "mrk", b"[": "marcjson", b"{": "marcjson"}.get(start, "marc")


def marc_records(source: Source, options: ReadOptions) -> Iterator[MarcRecord | Failure]:
    syntaxes = {"marc": binary_records, "mrk": mrk_records, "marcxml": _xml_records, "marcjson": _json_records}
    for number, record in enumerate(syntaxes[syntax_of(source)](source, options)):
        if not number and isinstance(record, MarcRecord) and record.is_unimarc:  # one message serves the whole file
            raise ReadError(f"{source.name} {UNIMARC}")
        yield record


def _xml_records(source: Source, options: ReadOptions) -> Iterator[MarcRecord]:
    with source.open() as file:
        for element in iterparse(file, source.name, KINDS["marcxml"].xml_records, options.limits):
            record = xml_record(element, f"{source.name}, line {element.sourceline}")
            if record.fields:  # else it is a wrapper of the same name
                yield record


def _json_records(source: Source, options: ReadOptions) -> Iterator[MarcRecord | Failure]:
    for number, item in enumerate(json_values(source, options), 1):
        place = f"{source.name}, record {number}"
        try:
            yield json_record(item, place)
        except (TypeError, AttributeError, LookupError):
            yield Failure(source.name, f"{place} is not MARC-in-JSON; export it again")
