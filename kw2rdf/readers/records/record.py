"""From the fields of an exported record to a document. Most readers are a table that fills a `Record`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from kw2rdf.document import ClassMark, Document, Heading, Translation
from kw2rdf.readers.fields import find_year, language_tag, one_line
from kw2rdf.readers.records.tidying import (
    absolute_iri,
    find_identifiers,
    keywords_of,
    subject_iris,
    tidy_abstract,
    without_markup,
)
from kw2rdf.readers.subjects import find_class_mark, heading, is_placeholder

SUBJECT_FIELDS = ("keywords", "headings", "class_marks", "machine_subjects")
_NO_AUTHOR = frozenset({"", "others", "et al", "et al.", "[No author name available]", "[Anonymous]"})
_OWN_IDENTIFIERS = {
    "pmid": re.compile(r"(?:\D*[ /:])?([1-9]\d*)(?:\.0|/)?"),
    "handle": re.compile(r"(?:\S*handle(?:\.net)?/|hdl:)?(\d[\w.]*/\S+)"),
    "eid": re.compile(r"(2-s2\.0-\d+)"),
    "uuid": re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})", re.IGNORECASE),
}
_LEAST_SECOND_ABSTRACT = 200  # characters; a shorter description is a note, such as a funder's name
# What arXiv, cataloguers and DSpace's workflow put among the descriptions.
_NOTE = re.compile(
    r"Comment:|(?:Thesis|Dissertation|Thèse|Tesis|Tese) ?\(|Includes (?:bibliograph|index)|Catalogu?ed from "
    r"|Submitted by |Approved for entry |Made available in DSpace"
)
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
        language, title, abstract, keywords, translations = self._versions(stated)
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

    def _versions(self, stated: str) -> tuple[str, str, str, tuple[str, ...], tuple[Translation, ...]]:
        """The document's language, title, abstract and keywords, and the same in its other languages."""
        titles = self.values.get("title", []) + self.values.get("other_title", [])
        keywords = self.values.get("keywords", [])
        abstracts = self.values.get("abstract") or self._summaries()
        languages, is_single = self.languages, len(titles) < 2 and len(abstracts) < 2
        tags = {languages[text] for text in (*titles, *abstracts, *keywords) if text in languages}
        if len(tags) == 1 and ((titles and titles[0] in languages) or (is_single and not stated)):
            tags.clear()  # DSpace gives every value the site's default language, so a single tag says nothing
            languages.clear()
        if not tags and is_single:
            return stated, "".join(titles), "".join(abstracts), keywords_of(*keywords), ()
        main = self._main_language(stated.partition("-")[0], titles, abstracts)

        def in_language(texts: list[str], tag: str) -> list[str]:
            """Those that state it come first."""
            tagged = [text for text in texts if self.languages.get(text) == tag]
            return tagged + [text for text in texts if text not in self.languages] if tag == main else tagged

        own_titles, own_abstracts = (list(dict.fromkeys(in_language(texts, main))) for texts in (titles, abstracts))
        others = [
            _translation(tag, in_language(titles, tag), in_language(abstracts, tag), in_language(keywords, tag))
            for tag in sorted(tags)
            if tag != main
        ]
        if own_titles[1:] or own_abstracts[1:]:
            others.append(_translation("", own_titles[1:], own_abstracts[1:], []))
        language = stated if stated.partition("-")[0] == main else main
        title, abstract = "".join(own_titles[:1]), "".join(own_abstracts[:1])
        return language, title, abstract, keywords_of(*in_language(keywords, main)), tuple(others)

    def _main_language(self, stated: str, titles: list[str], abstracts: list[str]) -> str:
        """The stated one if there may be a title in it, else the first title's, else that of the abstracts."""
        of_titles = [self.languages.get(title, "") for title in titles] or [""]
        if stated and (stated in of_titles or "" in of_titles):
            return stated
        of_abstracts = [self.languages.get(abstract, "") for abstract in abstracts] or [""]
        return of_titles[0] or ("" if "" in of_abstracts else of_abstracts[0])

    def _summaries(self) -> list[str]:
        """The descriptions that are abstracts: the longest in each language, and any that is nearly as long."""
        descriptions = [text for text in self.values.get("description", ()) if not _NOTE.match(text)]
        if len(descriptions) < 2:
            return descriptions
        longest: dict[str | None, int] = {}
        for text in descriptions:
            longest[self.languages.get(text)] = max(len(text), longest.get(self.languages.get(text), 0))
        return [
            text
            for text in descriptions
            if len(text) >= min(most := longest[self.languages.get(text)], max(most // 2, _LEAST_SECOND_ABSTRACT))
        ]


@lru_cache(maxsize=1 << 14)  # a catalogue repeats its subjects
def _subject(is_mark: bool, label: str, identifier: str, scheme: str, language: str) -> Heading | ClassMark | None:
    label = one_line(label)
    if is_mark:
        return ClassMark((find_class_mark(label) or ClassMark(label)).notation, scheme) if label else None
    if not identifier and (not label or is_placeholder(label)):
        return None
    return heading(label, identifier, scheme, language_tag(language).partition("-")[0])


def _translation(language: str, titles: list[str], abstracts: list[str], keywords: list[str]) -> Translation:
    abstract = " ".join(filter(None, map(tidy_abstract, abstracts)))
    return Translation(language, without_markup("".join(titles[:1])), abstract, keywords_of(*keywords))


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
