"""CSL-JSON, as Zotero, Pandoc and the DOI agencies write it."""

from typing import Any

from kw2rdf.document import Document
from kw2rdf.readers.records.record import Record

_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal", "name")


_FIELDS = {
    "id": "id", "title": "title", "subtitle": "subtitle", "original-title": "other_title", "abstract": "abstract",
    "container-title": "venue", "event-title": "venue", "volume": "volume", "issue": "issue", "page": "pages",
    "language": "language", "DOI": "doi", "doi": "doi", "URL": "url", "PMID": "pmid",
}  # fmt: skip


def from_csl(item: dict[str, Any], source: str) -> Document:
    """Crossref's `subject` is the journal's, and is not read."""
    record = Record()
    for key, field in _FIELDS.items():
        if value := item.get(key):
            record.add(field, value if isinstance(value, str) else _first(value))
    keywords = item.get("keyword") or item.get("categories") or []
    record.values["keywords"] = [keywords] if isinstance(keywords, str) else keywords
    record.values["authors"] = names(item.get("author"))
    record.add("date", _date(item.get("issued")) or _date(item.get("published") or item.get("approved")))
    return record.document("csl", source)


def names(people: Any) -> Any:
    """Each person's name, whether it is given whole or in parts. One string may hold several."""
    if not isinstance(people, list):
        return people.split(";") if isinstance(people, str) else people or []
    return [_name(person) if isinstance(person, dict) else person for person in people]


def _name(person: dict[str, Any]) -> str:
    return " ".join([part for key in _NAME_PARTS if key in person and (part := person[key])])


def _first(value: object) -> str:
    """Crossref gives a list where CSL has one string."""
    while isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        raise TypeError("an object in place of a string")
    return "" if value is None or value == [] else str(value)


def _date(issued: object) -> str:
    if isinstance(issued, dict):
        issued = issued.get("date-parts") or issued.get("raw") or issued.get("literal")
    return _first(issued)
