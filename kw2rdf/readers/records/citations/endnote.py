"""EndNote's XML, which Zotero and Mendeley write too."""

from lxml import etree

from kw2rdf.document import Document
from kw2rdf.readers.records.elements import Fields, fill
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.xml import Element, raw_text

_FIELDS: Fields = {
    "rec-number": "id",
    "contributors": {"authors": {"author": "authors"}},
    "titles": {"title": "title", "secondary-title": "venue", "translated-title": "other_title"},
    "periodical": {"full-title": "venue"},
    "abstract": "abstract",
    "keywords": {"keyword": lambda record, keyword: record.add("keywords", raw_text(keyword).replace("\r", ";"))},
    "dates": {"year": "date", "pub-dates": {"date": "other_date"}},
    "volume": "volume",
    "number": "issue",
    "pages": "pages",
    "language": "language",
    "electronic-resource-num": "doi",
    "urls": {"related-urls": {"url": "url"}, "web-urls": {"url": "url"}},
    "accession-num": "accession",
    "remote-database-provider": "database",
    "remote-database-name": "database",
}


def from_endnote(element: Element, place: str) -> Document:
    etree.strip_tags(element, "style")  # one is around every value
    record = fill(Record(), element, _FIELDS)
    if record.first("database").lower() in ("nlm", "pubmed", "medline"):
        record.add("pmid", record.first("accession"))
    return record.document("endnote", place)
