"""Writing MARC records. A field that was read from the same syntax is written byte for byte."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import BinaryIO

import orjson

from kw2rdf.rdf.syntax import Frame
from kw2rdf.readers.records.catalogues.marc.binary import END_OF_FIELD, END_OF_RECORD, ENTRY_BYTES, LEADER_BYTES
from kw2rdf.readers.records.catalogues.marc.record import DELIMITER, Field, MarcRecord

# The directory has four digits for a field's length, and the leader five for a record's.
MOST_FIELD_BYTES = 9_999
MOST_RECORD_BYTES = 99_999
_EXTENDED_LATIN = 0x45  # ANSEL, the set that MARC-8 uses without an escape
_MRK_ESCAPES = str.maketrans({"$": "{dollar}", "{": "{lcub}", "}": "{rcub}", "\n": " ", "\r": " ", DELIMITER: "$"})
_NOT_IN_XML = re.compile(r'[&<>"\x00-\x08\x0b-\x1f\ufffe\uffff]')
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}
_XML_HEAD = b'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">\n'


def write_records(records: Iterable[MarcRecord], file: BinaryIO, syntax: str) -> None:
    encode, frame = _SYNTAXES[syntax]
    file.write(frame.head)
    for count, record in enumerate(records, 1):
        file.write(frame.separator + encode(record) if count > 1 else encode(record))
    file.write(frame.tail)


def as_unicode(record: MarcRecord) -> MarcRecord:
    """The record for another syntax than the one that it was read from."""
    leader = record.leader.replace("#", " ").ljust(LEADER_BYTES)
    fields = [Field(*field[:3]) for field in record.fields]
    return replace(record, leader=f"{leader[:9]}a22{leader[12:20]}4500", fields=fields, is_marc8=False)


def field_bytes(field: Field, is_marc8: bool) -> int:
    """What a field adds to a binary record, with its entry in the directory."""
    return ENTRY_BYTES + len(_field_data(field, is_marc8)) + len(END_OF_FIELD)


def record_bytes(record: MarcRecord) -> int:
    own = sum(field_bytes(field, record.is_marc8) for field in record.fields)
    return LEADER_BYTES + own + len(END_OF_FIELD + END_OF_RECORD)


def fits_binary(record: MarcRecord) -> bool:
    longest = max((field_bytes(field, record.is_marc8) for field in record.fields), default=0)
    return longest - ENTRY_BYTES <= MOST_FIELD_BYTES and record_bytes(record) <= MOST_RECORD_BYTES


def _field_data(field: Field, is_marc8: bool) -> bytes:
    return field.stored or (_to_marc8(field.content) if is_marc8 else field.content.encode())


def _binary(record: MarcRecord) -> bytes:
    entries, contents, offset = [], [], 0
    for field in record.fields:
        contents.append(data := _field_data(field, record.is_marc8) + END_OF_FIELD)
        entries.append(f"{field.tag[:3]:0>3}{len(data):04}{offset:05}")
        offset += len(data)
    base = LEADER_BYTES + ENTRY_BYTES * len(entries) + len(END_OF_FIELD)
    head = f"{base + offset + 1:05}{record.leader[5:12]}{base:05}{record.leader[17:LEADER_BYTES]}{''.join(entries)}"
    return b"".join([head.encode("latin-1", "replace"), END_OF_FIELD, *contents, END_OF_RECORD])


def _to_marc8(text: str) -> bytes:
    return text.encode() if text.isascii() else b"".join(map(_marc8_character, unicodedata.normalize("NFC", text)))


@cache
def _marc8_character(character: str) -> bytes:
    """Accents go before their letter. A character outside ANSEL becomes a reference, as MARC 21 advises."""
    from pymarc.marc8_mapping import CODESETS

    codes = {chr(point): code for code, (point, _) in CODESETS[_EXTENDED_LATIN].items()}
    codes |= {chr(code): code for code in range(0x80)}
    if character in codes and not unicodedata.combining(character):
        return bytes([codes[character]])
    parts = unicodedata.normalize("NFD", character)
    if len(parts) > 1 and all(part in codes for part in parts):
        return bytes(codes[part] for part in parts[1:] + parts[0])
    return _reference(character).encode()


def _reference(character: str) -> str:
    return character if character.isascii() else f"&#x{ord(character):04X};"


def _xml(record: MarcRecord) -> bytes:
    parts = [f"<record><leader>{_escaped(record.leader)}</leader>"]
    for field in record.fields:
        if field.is_control:
            parts.append(f'<controlfield tag="{_escaped(field.tag)}">{_escaped(field.content)}</controlfield>')
            continue
        indicators, *subfields = field.content.split(DELIMITER)
        parts.append(_datafield_tag(field.tag, indicators))
        parts += [f"{_subfield_tag(text[0])}{_escaped(text[1:])}</subfield>" for text in subfields if text]
        parts.append("</datafield>")
    return "".join([*parts, "</record>\n"]).encode()


@lru_cache(maxsize=4096)
def _datafield_tag(tag: str, indicators: str) -> str:
    first, second = map(_escaped, indicators.ljust(2)[:2])
    return f'<datafield tag="{_escaped(tag)}" ind1="{first}" ind2="{second}">'


@lru_cache(maxsize=256)
def _subfield_tag(code: str) -> str:
    return f'<subfield code="{_escaped(code)}">'


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: _XML_ESCAPES.get(match[0], " "), text)


def _mrk(record: MarcRecord) -> bytes:
    def line(field: Field) -> bytes:
        text = field.content.translate(_MRK_ESCAPES)
        text = text.replace(" ", "\\") if field.is_control else text[:2].replace(" ", "\\") + text[2:]
        return f"={field.tag}  {''.join(map(_reference, text)) if record.is_marc8 else text}".encode()

    lines = [f"=LDR  {record.leader}".encode(), *(field.stored or line(field) for field in record.fields)]
    return b"\n".join([*lines, b"\n"]).replace(b"\n", b"\r\n")


def _json(record: MarcRecord) -> bytes:
    def content(field: Field) -> object:
        subfields = [{code: value} for code, value in field.subfields]
        return {"ind1": field.indicators[0], "ind2": field.indicators[1], "subfields": subfields}

    fields = [{field.tag: field.content if field.is_control else content(field)} for field in record.fields]
    return orjson.dumps({"leader": record.leader, "fields": fields})


_SYNTAXES = {
    "marc": (_binary, Frame()),
    "marcxml": (_xml, Frame(_XML_HEAD, tail=b"</collection>\n")),
    "mrk": (_mrk, Frame()),
    "marcjson": (_json, Frame(b"[\n", b",\n", b"\n]\n")),
}
