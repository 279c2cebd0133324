"""DataCite's records: the XML of its kernels, and the JSON of its REST API."""

from collections.abc import Callable, Mapping
from typing import Any

from kw2rdf.document import Document
from kw2rdf.readers.records.elements import XML_LANG, Fields, fill, inverted_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.xml import Element, raw_text

_Attributes = Mapping[str, Any]  # of an element or an object, which have the same names

_TITLES = {None: "title", "Subtitle": "subtitle", "TranslatedTitle": "other_title", "AlternativeTitle": "other_title"}
_DESCRIPTIONS = {"Abstract": "abstract", "Other": "description", None: "description"}
_LEAST_SUMMARY_WORDS = 12  # a shorter description is a note, such as "Published by …"
# By a word in the scheme's name or address.
_CLASSIFICATIONS = {"dewey": "ddc", "ddc": "ddc", "udc": "udc", "lcc": "lcc", "jel": "jel", "msc": "msc"}
_THESAURI = {"lcsh": "lcsh", "congress": "lcsh", "mesh": "mesh", "gnd": "gnd"}


def _add_title(record: Record, text: str, language: str, given: _Attributes) -> None:
    if field := _TITLES.get(given.get("titleType") or None):
        record.add(field, text, language)


def _add_description(record: Record, text: str, language: str, given: _Attributes) -> None:
    field = _DESCRIPTIONS.get(given.get("descriptionType"))
    if field == "abstract" or (field and len(text.split()) >= _LEAST_SUMMARY_WORDS):
        record.add(field, text, language)


def _add_subject(record: Record, text: str, language: str, given: _Attributes) -> None:
    scheme = (given.get("subjectScheme") or "").lower()
    names = f"{scheme} {given.get('schemeURI') or given.get('schemeUri') or ''}".lower().strip()
    identifier = given.get("valueURI") or given.get("valueUri") or ""
    classification = next((code for word, code in _CLASSIFICATIONS.items() if word in names), "")
    if notation := given.get("classificationCode"):
        record.add_subject("class_marks", notation, scheme=classification or scheme)
    elif classification and any(map(str.isdigit, text)):
        record.add_subject("class_marks", text, scheme=classification)
    elif (names and "keyword" not in names) or identifier or text.startswith("FOS: "):
        scheme = next((code for word, code in _THESAURI.items() if word in names), classification or scheme)
        record.add_subject("headings", text.removeprefix("FOS: "), identifier, scheme, language)
    else:
        record.add("keywords", text, language)


def _of_element(add: Callable[[Record, str, str, _Attributes], None]) -> Callable[[Record, Element], None]:
    def add_element(record: Record, element: Element) -> None:
        text = " ".join(element.itertext()) if len(element) else raw_text(element)  # its only children are <br/>
        add(record, text, element.get(XML_LANG, ""), dict(element.items()))

    return add_element


_FIELDS: Fields = {
    "identifier": "url",
    "alternateIdentifiers": {"alternateIdentifier": "url"},
    "creators": {"creator": {"creatorName": "authors"}},
    "titles": {"title": _of_element(_add_title)},
    "descriptions": {"description": _of_element(_add_description)},
    "description": "description",  # OpenAIRE's guidelines mix in Dublin Core
    "subjects": {"subject": _of_element(_add_subject)},
    "publicationYear": "date",
    "dates": {"date": "other_date"},
    "language": "language",
}
_LISTS = (
    ("titles", "title", _add_title),
    ("descriptions", "description", _add_description),
    ("subjects", "subject", _add_subject),
)
_CONTAINER = {
    "title": "venue",
    "volume": "volume",
    "issue": "issue",
    "firstPage": "first_page",
    "lastPage": "last_page",
}


def from_resource(element: Element, place: str) -> Document:
    return fill(Record(), element, _FIELDS).document("datacite", place)


def from_datacite(item: dict[str, Any], place: str) -> Document:
    fields = item.get("attributes", item)
    record = Record()
    for name, key, add in _LISTS:
        for entry in fields.get(name) or ():
            add(record, entry.get(key) or "", entry.get("lang") or "", entry)
    for creator in fields.get("creators") or ():
        record.add("authors", creator.get("name") or inverted_name(creator.get("familyName"), creator.get("givenName")))
    for key, field in _CONTAINER.items():
        record.add(field, str((fields.get("container") or {}).get(key) or ""))
    record.add("doi", fields.get("doi") or item.get("id") or "")
    record.add("url", fields.get("url") or "")
    record.add("date", str(fields.get("publicationYear") or ""))
    record.add("language", fields.get("language") or "")
    return record.document("datacite", place)
