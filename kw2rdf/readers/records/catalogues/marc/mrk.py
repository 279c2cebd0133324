"""The text form of MARC that MARCMaker and MarcEdit use (https://www.loc.gov/marc/makrbrkr.html)."""

import re
import unicodedata
from collections.abc import Iterator
from html.entities import html5

from kw2rdf.errors import Failure
from kw2rdf.readers.records.catalogues.marc.record import DELIMITER, Field, MarcRecord, resolve_references
from kw2rdf.readers.source import ReadOptions, Source

_LINE = re.compile(r"=(\w{3})(?:[ \xa0]{1,2}|\t|$)(.*)", re.DOTALL)
_MNEMONIC = re.compile(r"\{(\w+)\}")
# As in MARC-8, an accent stands before its letter.
_ACCENTS = {
    "grave": "\u0300", "acute": "\u0301", "circ": "\u0302", "tilde": "\u0303", "macr": "\u0304", "breve": "\u0306",
    "dot": "\u0307", "uml": "\u0308", "diaer": "\u0308", "hooka": "\u0309", "ring": "\u030a", "dblac": "\u030b",
    "caron": "\u030c", "candra": "\u0310", "commaa": "\u0313", "rcommaa": "\u0315", "rcedil": "\u031c",
    "dotb": "\u0323", "dbldotb": "\u0324", "ringb": "\u0325", "commab": "\u0326", "cedil": "\u0327", "ogon": "\u0328",
    "breveb": "\u032e", "under": "\u0332", "dblunder": "\u0333", "llig": "\ufe20", "rlig": "\ufe21",
    "ldbltil": "\ufe22", "rdbltil": "\ufe23",
}  # fmt: skip
_ACCENTED = re.compile(rf"((?:\{{(?:{'|'.join(_ACCENTS)})\}}){{1,4}})(\{{\w+\}}|[^$])")
# The other mnemonics are HTML's names.
_LETTERS = {
    "Ostrok": "Ø", "ostrok": "ø", "Ohorn": "Ơ", "ohorn": "ơ", "Uhorn": "Ư", "uhorn": "ư", "softsign": "ʹ",
    "hardsign": "ʺ", "mlrhring": "ʼ", "mllhring": "ʻ", "scriptl": "ℓ", "phono": "℗",
}  # fmt: skip


def mrk_records(source: Source, options: ReadOptions) -> Iterator[MarcRecord | Failure]:
    lines: list[str] = []
    first_line = size = 0

    def finished() -> MarcRecord | Failure:
        place = f"{source.name}, line {first_line}"
        if not all(map(_LINE.match, lines)):
            return Failure(source.name, f"{place}: a field does not begin like '=245  '; mend that record")
        return _record(lines, place)

    with source.open_lines(options) as file:
        for number, line in enumerate(file, 1):
            line = line.rstrip("\n").lstrip("\ufeff")
            if lines and (line.startswith(("=LDR", "=000")) or not line.strip()):
                yield finished()
                lines = []
            if not line.strip(" \t\x1a"):
                continue
            if not lines:
                first_line, size = number, 0
            options.limits.check_size(size := size + len(line), f"the record at line {first_line} of {source.name}")
            if line.startswith("=") or not lines:
                lines.append(line)
            else:  # a long field may be wrapped
                lines[-1] += "\n" + line
    if lines:
        yield finished()


def _record(lines: list[str], place: str) -> MarcRecord:
    leader, fields = "", []
    for line in lines:
        tag, text = _LINE.findall(line)[0]
        if tag in ("LDR", "000"):
            leader = text.replace("\\", " ")
        elif tag < "010" or "$" not in text:
            fields.append(Field(tag, _decoded(text.replace("\\", " ")), True, line.encode()))
        else:
            indicators, _, subfields = text.replace("\n", " ").partition("$")
            content = indicators.replace("\\", " ").rjust(2) + DELIMITER + _decoded(subfields)
            fields.append(Field(tag, content, False, line.encode()))
    return MarcRecord(leader, fields, place, is_marc8=leader[9:10] != "a" and all(map(str.isascii, lines)))


def _decoded(text: str) -> str:
    if "{" not in text:
        return resolve_references(text.replace("$", DELIMITER))
    text = _ACCENTED.sub(r"\2\1", text).replace("$", DELIMITER)
    text = _MNEMONIC.sub(lambda m: _ACCENTS.get(m[1]) or _LETTERS.get(m[1]) or html5.get(f"{m[1]};", m[0]), text)
    return unicodedata.normalize("NFC", resolve_references(text))
