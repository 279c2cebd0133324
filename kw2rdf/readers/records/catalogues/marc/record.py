"""A MARC record that can be written back as it was read.

pymarc's own records cannot: they mend indicators, drop empty subfields and forget MARC-8.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

UNIMARC = "is UNIMARC, which is not read; export it as MARC 21, MODS or Dublin Core"
DELIMITER = "\x1f"  # before each subfield's code
_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{4,5}|10[0-9A-Fa-f]{4});")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Field(NamedTuple):
    tag: str
    content: str  # a control field's data, or two indicators and the delimited subfields
    is_control: bool = False
    stored: bytes = b""  # as it stood in a binary or .mrk file

    @property
    def indicators(self) -> str:
        return self.content.partition(DELIMITER)[0].ljust(2)

    @property
    def subfields(self) -> list[tuple[str, str]]:
        return [(part[0], part[1:]) for part in self.content.split(DELIMITER)[1:] if part]

    def all(self, codes: str) -> list[str]:
        """The values of the subfields with any of these codes, in their order."""
        return [part[1:] for part in self.content.split(DELIMITER)[1:] if part and part[0] in codes]

    def first(self, code: str) -> str:
        return self.content.partition(DELIMITER + code)[2].partition(DELIMITER)[0]


@dataclass(frozen=True, slots=True)
class MarcRecord:
    leader: str
    fields: list[Field]
    place: str = ""  # where it was read, for messages
    is_marc8: bool = False  # of the fields' `stored` bytes; their `content` is always decoded

    def tagged(self, *tags: str) -> list[Field]:
        return [field for field in self.fields if field.tag in tags]

    @property
    def is_unimarc(self) -> bool:
        """It has the same syntaxes and other tags: no 008, a title in 200, and a date at the start of 100."""
        return not self.tagged("008", "245") and any(
            field.tag == "200" or field.first("a")[:8].isdigit() for field in self.tagged("100", "200")
        )

    def control(self, tag: str) -> str:
        return next((field.content for field in self.fields if field.tag == tag), "")


def data_field(tag: str, indicators: str, subfields: Iterable[tuple[str, str]]) -> Field:
    """A field without its empty subfields. Control characters, which would end it or break XML, become spaces."""
    parts = [indicators, *[code + value for code, value in subfields if value]]
    if not "".join(parts).isprintable():
        parts = [CONTROL_CHARACTER.sub(" ", part) for part in parts]
    return Field(tag, DELIMITER.join(parts))


def resolve_references(text: str) -> str:
    """MARC-8 writes a character that it lacks as in "&#x20AC;"."""
    if "&#x" not in text:
        return text
    return _CHARACTER_REFERENCE.sub(lambda match: CONTROL_CHARACTER.sub(" ", chr(int(match[1], 16))), text)
