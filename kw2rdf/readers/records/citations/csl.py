"""CSL-JSON, as Zotero, Pandoc and the DOI agencies write it."""

from typing import Any

from kw2rdf.document import Document
from kw2rdf.readers.records.record import find_identifiers, keywords_of, record_document

_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal", "name")


def from_csl(item: dict[str, Any], source: str) -> Document:
    keywords = item.get("keyword") or item.get("categories") or ""
    return record_document(
        id=_first(item.get("id")),
        title=_first(item.get("title")),
        abstract=_first(item.get("abstract")),
        keywords=keywords_of(keywords) if isinstance(keywords, str) else keywords_of(*keywords),
        authors=names(item.get("author")),
        date=_date(item.get("issued")),
        venue=_first(item.get("container-title") or item.get("event-title")),
        language=_first(item.get("language")),
        identifiers=find_identifiers(_first(item.get("DOI") or item.get("doi")), [_first(item.get("URL"))]),
        reader="csl",
        source=source,
    )


def names(people: Any) -> Any:
    """Each person's name, whether it is given whole or in parts. One string may hold several."""
    if not isinstance(people, list):
        return people.split(";") if isinstance(people, str) else people or []
    return [_name(person) if isinstance(person, dict) else person for person in people]


def _name(person: dict[str, Any]) -> str:
    return " ".join(filter(None, map(person.get, _NAME_PARTS)))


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
