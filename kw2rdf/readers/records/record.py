"""From the fields of an exported record to a document. Most readers are a table that fills a `Record`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from kw2rdf.document import ClassMark, Document, Heading
from kw2rdf.readers.fields import find_year, language_tag, one_line
from kw2rdf.readers.records.tidying import (
    absolute_iri,
    find_identifiers,
    subject_iris,
    tidy_abstract,
    without_markup,
)
from kw2rdf.readers.records.versions import abstracts_among, by_language
from kw2rdf.readers.subjects.class_marks import find_class_mark
from kw2rdf.readers.subjects.headings import heading
from kw2rdf.readers.subjects.placeholders import is_placeholder

SUBJECT_FIELDS = ("keywords", "headings", "class_marks", "machine_subjects")
_NO_AUTHOR = frozenset({"", "others", "et al", "et al.", "[No author name available]", "[Anonymous]"})
_OWN_IDENTIFIERS = {
    "pmid": re.compile(r"(?:\D*[ /:])?([1-9]\d*)(?:\.0|/)?"),
    "handle": re.compile(r"(?:\S*handle(?:\.net)?/|hdl:)?(\d[\w.]*/\S+)"),
    "eid": re.compile(r"(2-s2\.0-\d+)"),
    "uuid": re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})", re.IGNORECASE),
}
# These put their thesaurus's terms in a reference manager's keyword field.
_INDEXED_DATABASE = re.compile(r"medline|pubmed|\bnlm\b|embase|psycinfo|cinahl|\beric\b", re.IGNORECASE)
_NOTHING = ("",)


class Record:
    """A record's values by field, each field's best value first.

    The fields: id, iri, title, subtitle, other_title, abstract, description (stands in for one), text, keywords,
    concepts, authors, date, other_date (the earliest stands in for a date), venue, volume, issue, pages, first_page,
    last_page, language, doi, url (any link or identifier), handle, pmid, eid, uuid, oai, marc and database (that it
    came from). Titles, abstracts, descriptions and keywords may have a language. `add_subject` takes headings,
    class_marks and machine_subjects.
    """

    __slots__ = ("languages", "subjects", "values")

    def __init__(self) -> None:
        self.values: dict[str, list[str]] = {}
        self.languages: dict[str, str] = {}  # of the values that state one, as primary subtags
        self.subjects: dict[str, list[Heading | ClassMark]] = {}

    def add(self, field: str, text: str, language: str = "") -> None:
        if text := text.strip():
            self.values.setdefault(field, []).append(text)
            if language and (tag := language_tag(language)):
                self.languages.setdefault(text, tag.partition("-")[0])

    def add_subject(self, field: str, label: str, identifier: str = "", scheme: str = "", language: str = "") -> None:
        if subject := _subject(field == "class_marks", label, identifier, scheme, language):
            self.subjects.setdefault(field, []).append(subject)

    def first(self, field: str) -> str:
        return self.values.get(field, _NOTHING)[0]

    def document(self, reader: str, place: str, **others: Any) -> Document:
        """Raises `ReadError` for an IRI that is none. `others` are further fields of the document."""
        get, first = self.values.get, self.first
        stated = next(filter(None, map(language_tag, get("language", ()))), "")
        titles = get("title", []) + get("other_title", [])
        abstracts = get("abstract") or abstracts_among(get("description", []), self.languages)
        (language, title, abstract, keywords), translations = by_language(
            titles, abstracts, get("keywords", []), self.languages, stated
        )
        if any(map(_INDEXED_DATABASE.search, get("database", ()))):
            for keyword in keywords:
                self.add_subject("headings", keyword)
        for field, subjects in self.subjects.items():
            others[field] = tuple(dict.fromkeys(subjects))
        if "iri" in self.values:
            others["iri"] = absolute_iri(first("iri"), "the iri column")
        if "text" in self.values:
            others["text"] = normalize("NFC", "\n\n".join(self.values["text"]))
        if "concepts" in self.values:
            others["concepts"] = subject_iris(" ".join(self.values["concepts"]))
        return record_document(
            id=first("id"),
            title=f"{title}: {first('subtitle')}" if title and "subtitle" in self.values else title,
            abstract=abstract,
            keywords=keywords,
            translations=translations,
            authors=get("authors", ()),
            date=first("date") or min(get("other_date", _NOTHING), key=lambda date: find_year(date) or 9999),
            venue=first("venue"),
            volume=first("volume"),
            issue=first("issue"),
            pages=first("pages") or "-".join(get("first_page", [])[:1] + get("last_page", [])[:1]),
            language=language,
            identifiers=self._identifiers(),
            reader=reader,
            source=place,
            **others,
        )

    def _identifiers(self) -> dict[str, str]:
        found = find_identifiers(self.first("doi"), self.values.get("url", ()))
        for scheme, pattern in _OWN_IDENTIFIERS.items():
            if scheme in self.values and (match := pattern.fullmatch(self.values[scheme][0])):
                found[scheme] = match[1] if scheme == "handle" else match[1].lower()
        for scheme in ("oai", "marc"):
            if scheme in self.values:
                found[scheme] = self.first(scheme)
        return found


@lru_cache(maxsize=1 << 14)  # a catalogue repeats its subjects
def _subject(is_mark: bool, label: str, identifier: str, scheme: str, language: str) -> Heading | ClassMark | None:
    label = one_line(label)
    if is_mark:
        return ClassMark((find_class_mark(label) or ClassMark(label)).notation, scheme) if label else None
    if not identifier and (not label or is_placeholder(label)):
        return None
    return heading(label, identifier, scheme, language_tag(language).partition("-")[0])


def record_document(
    *,
    reader: str,
    source: str,
    title: str,
    id: str = "",
    abstract: str = "",
    authors: Iterable[str] = (),
    date: str = "",
    venue: str = "",
    volume: str = "",
    issue: str = "",
    pages: str = "",
    language: str = "",
    identifiers: Mapping[str, str],
    **others: Any,
) -> Document:
    """A document from an export's fields, tidied. `others` are further fields of the document, taken as they are."""
    return Document(
        id=one_line(id) if id else identifiers.get("dblp") or identifiers.get("doi", ""),
        title=without_markup(title),
        abstract=abstract and tidy_abstract(abstract),
        authors=_names(authors),
        year=find_year(date),
        venue=venue and without_markup(venue),
        volume=volume and _number(volume),
        issue=issue and _number(issue),
        pages=pages and page_range(pages),
        language=language and language_tag(language),
        identifiers=identifiers,
        reader=reader,
        source=source,
        **others,
    )


def _names(authors: Iterable[str]) -> tuple[str, ...]:
    """All are tidied in one go, as a paper may have hundreds. RefWorks writes "null" for a missing given name."""
    names = one_line("|".join(authors)).replace(",null", "").split("|")
    return tuple([name for name in map(str.strip, names) if name not in _NO_AUTHOR])


@lru_cache(maxsize=1024)
def _number(text: str) -> str:
    """A volume's or issue's number, also after a spreadsheet or pandas has made 12 into "12.0"."""
    return normalize("NFKC", one_line(text)).removesuffix(".0")


def page_range(pages: str) -> str:
    """The same for "12--19", "12 – 19" and PubMed's "12-9", since pages tell papers apart."""
    first, _, last = pages.replace("–", "-").replace("—", "-").partition("-")
    first, last = first.strip().removesuffix(".0"), last.lstrip("-").strip().removesuffix(".0")
    if first.isdigit() and last.isdigit() and len(last) < len(first):
        last = first[: -len(last)] + last
    return f"{first}-{last}" if last and last != first else first
