"""Dublin Core, simple and as DSpace qualifies it: which field of a record each of its own is."""

import re
from functools import lru_cache
from typing import NamedTuple

from kw2rdf.document import Document
from kw2rdf.readers.records.elements import language_of, local_name
from kw2rdf.readers.records.record import SUBJECT_FIELDS, Record
from kw2rdf.readers.subjects.class_marks import find_class_mark
from kw2rdf.readers.xml import Element, raw_text

NAMESPACES = ("{http://purl.org/dc/elements/1.1/}", "{http://purl.org/dc/terms/}")
# By element and qualifier, in any schema. A DOI under dc.relation may be that of any related work.
_FIELDS = {
    name: field
    for field, names in {
        "title": "title",
        "other_title": "title.alternative title.translated title.other alternative",
        "subtitle": "title.subtitle",
        "abstract": "description.abstract abstract description.translatedabstract description.abstractenglish "
        "description.resumo description.resumen description.summary",
        "description": "description",
        "authors": "creator contributor.author",
        "date": "date.issued issued",
        "other_date": "date date.created date.copyright date.submitted date.published created",
        "venue": "relation.journal relation.ispartof source.journal source.journaltitle identifier.journal "
        "citation.title",
        "volume": "citation.volume source.volume identifier.volume relation.volume description.volume",
        "issue": "citation.issue source.issue identifier.issue relation.issue description.issue",
        "pages": "source.pages format.pagerange",
        "first_page": "citation.startpage citation.spage identifier.spage",
        "last_page": "citation.endpage citation.epage identifier.epage",
        "language": "language language.iso language.rfc3066",
        "doi": "identifier.doi",
        "url": "identifier identifier.uri identifier.url identifier.citation",
        "handle": "identifier.handle",
        "pmid": "identifier.pmid identifier.pubmed",
        "eid": "identifier.scopus identifier.eid",
    }.items()
    for name in names.split()
}
_SCHEMAS = ("dc", "dcterms", "oaire")
_FREE_QUALIFIERS = re.compile(r"|keywords?|free|freetext|author|uncontrolled|proposal")
_MACHINE_QUALIFIERS = ("kw2rdf", "auto", "automatic", "machine", "ai")
_CLASSIFICATIONS = ("ddc", "udc", "lcc", "jel", "msc", "pacs", "rvk", "bk", "nlm", "classification")
_NO_SCHEME = ("other", "classification")


class Field(NamedTuple):
    name: str  # of a `Record`; empty if it is of no use
    scheme: str = ""


@lru_cache(maxsize=1024)
def field_of(name: str) -> Field:
    """For a name such as "dc.subject.lcsh"."""
    schema, _, rest = name.lower().partition(".")
    element, _, qualifier = rest.partition(".")
    if schema not in _SCHEMAS:
        return Field("")
    if element != "subject":
        return Field(_FIELDS.get(rest, ""))
    if _FREE_QUALIFIERS.fullmatch(qualifier):
        return Field("keywords")
    scheme = "" if qualifier in _NO_SCHEME else qualifier
    if qualifier in _MACHINE_QUALIFIERS:
        return Field("machine_subjects")
    return Field("class_marks" if qualifier in _CLASSIFICATIONS else "headings", scheme)


def add_value(record: Record, name: str, text: str, language: str, authority: str = "", scheme: str = "") -> None:
    if name not in SUBJECT_FIELDS:
        if name:  # La Referencia appends an ORCID to a name
            record.add(name, text.partition("|||")[0] if name == "authors" else text, language)
        return
    identifier = authority if "://" in authority or scheme else ""
    if authority.startswith("kw2rdf"):
        name, identifier = "machine_subjects", ""
    elif name == "keywords" and (identifier or "--" in text or "::" in text):  # subdivided, or a path in a tree
        name = "headings"
    if name == "keywords":
        record.add(name, text, language)
    elif name == "headings" and (mark := find_class_mark(text.strip())):
        record.add_subject("class_marks", mark.notation, scheme=scheme or mark.scheme)
    else:
        record.add_subject(name, text.rpartition("::")[2], identifier, scheme, language)


def simple_record(element: Element) -> Record:
    """The Dublin Core anywhere within an element."""
    record = Record()
    for child in element.iter([namespace + "*" for namespace in NAMESPACES]):
        if name := _field_of_tag(str(child.tag)):
            add_value(record, name, raw_text(child), language_of(child))
    return record


@lru_cache(maxsize=256)
def _field_of_tag(tag: str) -> str:
    return field_of("dc." + local_name(tag)).name


def from_dublin_core(element: Element, place: str) -> Document:
    return simple_record(element).document("dc", place)
