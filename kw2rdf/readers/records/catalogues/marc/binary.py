"""MARC in its exchange format, ISO 2709, in UTF-8 or MARC-8 (https://www.loc.gov/marc/specifications/)."""

from collections.abc import Iterator
from contextlib import suppress

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.catalogues.marc.record import DELIMITER, Field, MarcRecord, resolve_references
from kw2rdf.readers.source import ReadOptions, Source

END_OF_FIELD, END_OF_RECORD = b"\x1e", b"\x1d"
LEADER_BYTES = 24
ENTRY_BYTES = 12  # in the directory: a field's tag (3), length (4) and offset (5)
_ESCAPE = b"\x1b"  # switches MARC-8 to another script
_PADDING = b" \t\r\n\0\x1a\xef\xbb\xbf"  # what editors and transfers leave between records


def binary_records(source: Source, options: ReadOptions) -> Iterator[MarcRecord | Failure]:
    """Records are cut at their terminators, so a wrong length in one costs no other."""
    number, rest = 0, b""
    with source.open() as file:
        while block := file.read(max(1 << 20, len(rest))):
            *whole, rest = (rest + block).split(END_OF_RECORD)
            options.limits.check_size(len(rest), f"a record of {source.name}")
            for data in filter(None, (data.lstrip(_PADDING) for data in whole)):
                number += 1
                place = f"{source.name}, record {number}"
                try:
                    yield _record(data, place)
                except UnicodeError:
                    yield Failure(source.name, f"{place} is not in the encoding that its leader names; export it again")
                except ValueError:
                    yield Failure(source.name, f"{place} has a damaged leader or directory; export it again")
    if rest := rest.strip(_PADDING):
        if not rest[:5].isdigit() and not number:
            raise ReadError(f"{source.name} is not binary MARC; export it as MARC 21, or name its kind with `kind`")
        raise ReadError(f"{source.name} is cut short in record {number + 1}; export or fetch it again")


def _record(data: bytes, place: str) -> MarcRecord:
    leader = data[:LEADER_BYTES].decode("latin-1")
    base = data.index(END_OF_FIELD) + 1
    directory = data[LEADER_BYTES : base - 1].decode("latin-1")
    if not directory or len(directory) % ENTRY_BYTES:
        raise ValueError
    is_marc8 = leader[9] != "a" and not _is_utf8_beyond_ascii(data)
    fields = []
    for at in range(0, len(directory), ENTRY_BYTES):
        start = base + int(directory[at + 7 : at + 12])
        stored = data[start : start + int(directory[at + 3 : at + 7])]
        if stored[-1:] != END_OF_FIELD:
            raise ValueError
        stored = stored[:-1]
        content = _from_marc8(stored) if is_marc8 else stored.decode()
        tag = directory[at : at + 3]
        fields.append(Field(tag, content, DELIMITER not in content, stored))
    return MarcRecord(leader, fields, place, is_marc8)


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    """Many systems write UTF-8 and leave the leader's mark blank. MARC-8's accents are never valid as UTF-8."""
    with suppress(UnicodeError):
        return not data.decode().isascii()
    return False


def _from_marc8(stored: bytes) -> str:
    if stored.isascii() and _ESCAPE not in stored:
        return resolve_references(stored.decode())
    from pymarc import marc8_to_unicode

    parts = [marc8_to_unicode(part, hide_utf8_warnings=True) for part in stored.split(DELIMITER.encode())]
    return resolve_references(DELIMITER.join(parts))
