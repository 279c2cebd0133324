"""How MARC writes subjects, for reading them and for adding ours (https://www.loc.gov/marc/bibliographic/bd6xx.html)."""

import re

from kw2rdf.readers.records.catalogues.marc.record import Field

PROGRAM = "kw2rdf"  # our name in field 883

# The thesauri that a heading's second indicator names. For the others it is 7, and $2 has the code.
THESAURUS_INDICATORS = {"lcsh": "0", "lcshac": "1", "mesh": "2", "nal": "3", "cash": "5", "rvm": "6"}
_THESAURUS_OF_INDICATOR = {indicator: code for code, indicator in THESAURUS_INDICATORS.items()}
# The Library of Congress's subject source codes, by the start of a concept's IRI
_THESAURI = {
    "id.loc.gov/authorities/subjects/": "lcsh",
    "id.nlm.nih.gov/mesh/": "mesh",
    "lod.nal.usda.gov/nalt/": "nal",
    "aims.fao.org/aos/agrovoc/": "agrovoc",
    "d-nb.info/gnd/": "gnd",
    "id.worldcat.org/fast/": "fast",
    "lod.gesis.org/thesoz/": "thesoz",
    "vocab.getty.edu/aat/": "aat",
    "vocabularies.unesco.org/thesaurus/": "unescot",
    "www.yso.fi/onto/yso/": "yso",
    "zbw.eu/stw/": "stw",
}
THESAURUS_CODES = frozenset(_THESAURI.values())
_NAME_TAGS = ("00", "10", "11", "30")  # persons, bodies, meetings and works, whose names span several subfields
# Around an article that sorting skips, and around text that runs from right to left
_MARKS = re.compile(r"[\x88\x89\x98\x9c\u200e\u200f\u202a-\u202e]|<<|>>")
_SIERRA_ESCAPE = re.compile(r"\{u(?!D[89A-F])([0-9A-F]{4})\}")  # that system's way with a character outside MARC-8
# A full stop stays after an initial or a common abbreviation.
_CLOSING_STOP = re.compile(r"(?<!\b[^\W\d])(?<!\.\.)(?<!\b(?:etc|Inc|Ltd))(?<!\b(?:Jr|Sr|Co|St))\.$")
_LINK_NUMBER = re.compile(r"\s*0*(\d+)")


def thesaurus_of(identifier: str) -> str:
    """The code of the thesaurus that an IRI belongs to, or ""."""
    address = identifier.partition("://")[2]
    return next((code for start, code in _THESAURI.items() if address.startswith(start)), "")


def plain(text: str) -> str:
    """A subfield without the punctuation that a cataloguer puts before the next one."""
    if "{u" in text:
        text = _SIERRA_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    text = _MARKS.sub("", text).strip().rstrip(" /:;=,")
    return _CLOSING_STOP.sub("", text) if text.endswith(".") else text


def heading_label(field: Field) -> str:
    """Without its subdivisions. The GND's qualifier in $g goes into brackets, as in "Bank (Möbel)"."""
    if field.tag[1:] in _NAME_TAGS:
        return plain(" ".join(field.all("abcdnpqt")))
    label = plain(" ".join(field.all("ab")))
    return f"{label} ({', '.join(field.all('g'))})" if field.first("g") else label


def heading_identifier(field: Field) -> str:
    """A heading may have several: a public authority's comes before a catalogue's own."""
    identifiers = [value.strip().removeprefix("(uri)").strip().rstrip(".") for value in field.all("01")]
    public = (one for one in identifiers if thesaurus_of(one) or one.startswith("(DE-588)"))
    return next(public, "") or min(identifiers, key=lambda one: "://" not in one, default="")


def heading_source(field: Field) -> tuple[str, str]:
    """The code of the heading's thesaurus, and the language that some add to it, as in "yso/fin"."""
    if field.tag == "689":  # the chains of German-speaking libraries
        return "gnd", ""
    code, _, language = field.first("2").strip(" .").lower().partition("/")
    return code or _THESAURUS_OF_INDICATOR.get(field.indicators[1], ""), language


def links(field: Field) -> list[str]:
    """The numbers in $8, which tie fields of a record together."""
    if "\x1f8" not in field.content:
        return []
    return [match[1] for link in field.all("8") if (match := _LINK_NUMBER.match(link))]
