"""MARCXML and MarcXchange."""

from kw2rdf.readers.records.catalogues.marc.bibliographic import marc_document
from kw2rdf.readers.records.catalogues.marc.record import DELIMITER, Field, MarcRecord
from kw2rdf.readers.source import ReadResult
from kw2rdf.readers.xml import Element


def from_marcxml(element: Element, place: str) -> ReadResult:
    return marc_document(xml_record(element, place))


def xml_record(element: Element, place: str) -> MarcRecord:
    leader, fields = "", []
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "datafield":
            indicators = (child.get("ind1") or " ")[0] + (child.get("ind2") or " ")[0]
            subfields = [(subfield.get("code") or " ") + (subfield.text or "") for subfield in child]
            fields.append(Field(child.get("tag", ""), DELIMITER.join([indicators, *subfields])))
        elif name == "controlfield":
            fields.append(Field(child.get("tag", ""), child.text or "", is_control=True))
        elif name == "leader":
            leader = child.text or ""
    return MarcRecord(leader, fields, place)
