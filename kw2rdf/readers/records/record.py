"""From the fields of an exported record to a document. Most readers are a table that fills a `Record`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from kw2rdf.document import ClassMark, Document, Heading
from kw2rdf.readers.fields import find_year, language_tag, one_line
from kw2rdf.readers.records.tidying import (
    IDENTIFIER_FIELDS,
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
# These put their thesaurus's terms in a reference manager's keyword field.
_INDEXED_DATABASE = re.compile(r"medline|pubmed|\bnlm\b|embase|psycinfo|cinahl|\beric\b", re.IGNORECASE)
_MULTILINGUAL = frozenset({"title", "other_title", "abstract", "description", "keywords"})
_NOTHING = ("",)


class Record:
    """A record's values by field, each field's best value first.

    The fields: id, iri, title, subtitle, other_title, abstract, description (stands in for one), text, keywords,
    concepts, authors, date, other_date (the earliest stands in for a date), venue, volume, issue, pages, first_page,
    last_page, language, doi, url (any link or identifier), handle, pmid, eid, uuid, oai, marc, openalex and
    database (that it came from). Titles, abstracts, descriptions and keywords may have a language. `add_subject` takes
    headings, class_marks and machine_subjects.
    """

    __slots__ = ("languages", "subjects", "values")

    def __init__(self) -> None:
        self.values: dict[str, list[str]] = {}
        self.languages: dict[str, str] = {}  # of the values that state one, as primary subtags
        self.subjects: dict[str, list[Heading | ClassMark]] = {}

    def add(self, field: str, text: str, language: str = "") -> None:
        if text := text.strip():
            self.values.setdefault(field, []).append(text)
            if language and field in _MULTILINGUAL and (tag := language_tag(language)):
                self.languages.setdefault(text, tag.partition("-")[0])

    def add_subject(self, field: str, label: str, identifier: str = "", scheme: str = "", language: str = "") -> None:
        if subject := _subject(field == "class_marks", label, identifier, scheme, language):
            self.subjects.setdefault(field, []).append(subject)

    def first(self, field: str) -> str:
        return self.values.get(field, _NOTHING)[0]

    def document(self, reader: str, place: str) -> Document:
        """Raises `ReadError` for an IRI that is none."""
        get, document = self.values.get, Document(reader=reader, source=place)
        self._add_texts(document)
        document.identifiers = found = self._identifiers()
        document.id = one_line(get("id", _NOTHING)[0]) or found.get("dblp") or found.get("doi", "")
        if values := get("iri"):
            document.iri = absolute_iri(values[0], "the iri column")
        if values := get("authors"):
            document.authors = _names(values)
        if values := get("date"):
            document.year = find_year(values[0])
        elif values := get("other_date"):
            document.year = min(filter(None, map(find_year, values)), default=None)
        if values := get("venue"):
            document.venue = without_markup(values[0])
        if values := get("volume"):
            document.volume = _number(values[0])
        if values := get("issue"):
            document.issue = _number(values[0])
        if values := get("pages") or get("first_page", [])[:1] + get("last_page", [])[:1]:
            document.pages = page_range(values[0] if "pages" in self.values else "-".join(values))
        if values := get("concepts"):
            document.concepts = subject_iris(" ".join(values))
        if (values := get("database")) and _INDEXED_DATABASE.search(" ".join(values)):
            for keyword in document.keywords:
                self.add_subject("headings", keyword)
        for field, subjects in self.subjects.items():
            setattr(document, field, tuple(dict.fromkeys(subjects)))
        return document

    def _add_texts(self, document: Document) -> None:
        get, stated = self.values.get, ""
        for name in get("language", ()):
            stated = stated or language_tag(name)
        titles = get("title", []) + get("other_title", [])
        abstracts = get("abstract") or abstracts_among(get("description", []), self.languages)
        (document.language, title, abstract, document.keywords), document.translations = by_language(
            titles, abstracts, get("keywords", []), self.languages, stated
        )
        if title:
            document.title = without_markup(f"{title}: {subtitles[0]}" if (subtitles := get("subtitle")) else title)
        if abstract:
            document.abstract = tidy_abstract(abstract)
        if texts := get("text"):
            document.text = normalize("NFC", "\n\n".join(texts))

    def _identifiers(self) -> dict[str, str]:
        values = self.values
        found = find_identifiers(values.get("doi", _NOTHING)[0], values.get("url", ()))
        for scheme in IDENTIFIER_FIELDS:
            if scheme in values and (match := IDENTIFIER_FIELDS[scheme].fullmatch(values[scheme][0])):
                found[scheme] = match[1].lower() if scheme == "uuid" else match[1]
        return found


@lru_cache(maxsize=1 << 14)  # a catalogue repeats its subjects
def _subject(is_mark: bool, label: str, identifier: str, scheme: str, language: str) -> Heading | ClassMark | None:
    label = one_line(label)
    if is_mark:
        return ClassMark((find_class_mark(label) or ClassMark(label)).notation, scheme) if label else None
    if not identifier and (not label or is_placeholder(label)):
        return None
    return heading(label, identifier, scheme, language_tag(language).partition("-")[0])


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
