"""EPrints' XML export."""

import re

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document
from kw2rdf.readers.records.elements import Fields, child_texts, fill, inverted_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.records.tidying import absolute_iri
from kw2rdf.readers.source import PassedOver
from kw2rdf.readers.subjects.class_marks import find_class_mark
from kw2rdf.readers.xml import Element, raw_text

_UNPUBLISHED = PassedOver("EPrints items that are retired or not yet deposited")
_LCC = re.compile(r"[A-Z]{1,3}\d*")  # the subject tree that EPrints comes with


def _add_name(record: Record, name: Element) -> None:
    parts = child_texts(name)
    record.add("authors", inverted_name(parts.get("family"), parts.get("given")))


def _add_subject(record: Record, item: Element) -> None:
    notation = (item.text or "").strip()
    mark = find_class_mark(notation)
    record.add_subject(
        "class_marks", notation, scheme="lcc" if _LCC.fullmatch(notation) else mark.scheme if mark else ""
    )


def _in_languages(field: str) -> Fields:
    def add(record: Record, element: Element) -> None:
        """A multilingual field is a list of items, each a text and its `lang`."""
        for item in element.iterfind("{*}item"):
            parts = child_texts(item)
            language = parts.pop("lang", "")
            record.add(field, next(iter(parts.values()), item.text or ""), language)
        if element.find("{*}item") is None:
            text = raw_text(element).strip()
            is_one_a_line = field == "keywords" and "," not in text
            record.add(field, text.replace("\n", ";") if is_one_a_line else text)

    return {field: add}


_FIELDS: Fields = {
    **_in_languages("title"),
    **_in_languages("abstract"),
    **_in_languages("keywords"),
    "eprintid": "id",
    "eprint_status": "status",
    "creators": {"item": {"name": _add_name}},
    "creators_name": {"item": _add_name},
    "corp_creators": {"item": "authors"},
    "subjects": {"item": _add_subject},
    "date": "date",
    "publication": "venue",
    "book_title": "venue",
    "event_title": "venue",
    "volume": "volume",
    "number": "issue",
    "pagerange": "pages",
    "language": "language",
    "doi": "doi",
    "id_number": "url",
    "official_url": "url",
    "pmid": "pmid",
    "pubmed_id": "pmid",
}


def from_eprint(element: Element, place: str) -> Document | PassedOver:
    record = fill(Record(), element, _FIELDS)
    if record.first("status") in ("deletion", "inbox"):
        return _UNPUBLISHED
    document = record.document("eprints", place)
    address = element.get("id", "")
    if address.startswith(("http://", "https://")) and document.identifiers.keys().isdisjoint(PUBLIC_IRI_PREFIXES):
        document.iri = absolute_iri(address, "its id")
    return document
