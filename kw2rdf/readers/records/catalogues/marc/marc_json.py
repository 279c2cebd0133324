"""MARC-in-JSON, as pymarc, ruby-marc and FOLIO write it."""

from typing import Any

from kw2rdf.readers.records.catalogues.marc.bibliographic import marc_document
from kw2rdf.readers.records.catalogues.marc.record import DELIMITER, Field, MarcRecord
from kw2rdf.readers.source import ReadResult


def from_marc_json(item: dict[str, Any], place: str) -> ReadResult:
    return marc_document(json_record(item, place))


def json_record(item: Any, place: str) -> MarcRecord:
    fields = [_json_field(tag, content) for field in item["fields"] for tag, content in field.items()]
    return MarcRecord(str(item.get("leader") or ""), fields, place)


def _json_field(tag: str, content: str | dict[str, Any]) -> Field:
    if isinstance(content, str):
        return Field(tag, content, is_control=True)
    indicators = (content.get("ind1") or " ")[0] + (content.get("ind2") or " ")[0]
    subfields = [code + (value or "") for subfield in content.get("subfields", ()) for code, value in subfield.items()]
    return Field(tag, DELIMITER.join([indicators, *subfields]))
