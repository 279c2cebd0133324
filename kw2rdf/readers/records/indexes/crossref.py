"""Crossref's XML, as publishers deposit it and as its API returns it. Its JSON is CSL."""

from collections.abc import Iterator

from kw2rdf.readers.records.elements import XML_LANG, Fields, child_texts, fill, inverted_name, local_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, iterparse, raw_text

_WORKS = ("journal_article", "conference_paper", "content_item", "dissertation", "posted_content", "dataset")
_CONTAINERS = ("journal", "conference", "book", "report-paper", "database")
_WHOLE_BOOKS = ("book_metadata", "book_series_metadata", "report-paper_metadata")


def _add_person(record: Record, person: Element) -> None:
    if person.get("contributor_role", "author") == "author":
        parts = child_texts(person)
        record.add("authors", inverted_name(parts.get("surname"), parts.get("given_name")) or raw_text(person))


def _add_abstract(record: Record, abstract: Element) -> None:
    record.add("abstract", " ".join(map(raw_text, abstract.iter("{*}p"))), abstract.get(XML_LANG, ""))


def _add_original_title(record: Record, title: Element) -> None:
    record.add("other_title", raw_text(title), title.get("language", ""))


_DATE: Fields = {"year": "other_date"}
_WORK: Fields = {
    "titles": {"title": "title", "subtitle": "subtitle", "original_language_title": _add_original_title},
    "contributors": {"person_name": _add_person, "organization": _add_person},
    "person_name": _add_person,
    "abstract": _add_abstract,
    **dict.fromkeys(("publication_date", "approval_date", "posted_date"), _DATE),
    "pages": {"first_page": "first_page", "last_page": "last_page"},
    "doi_data": {"doi": "doi"},
}
_CONTAINER: Fields = {
    "journal_metadata": {"full_title": "venue"},
    "journal_issue": {"journal_volume": {"volume": "volume"}, "issue": "issue", "publication_date": _DATE},
    "proceedings_metadata": {"proceedings_title": "venue", "publication_date": _DATE},
    **dict.fromkeys(_WHOLE_BOOKS, {"titles": {"title": "venue"}, "publication_date": _DATE}),  # noqa: RUF024
}


def read_crossref(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    tags = [f"{{*}}{name}" for name in (*_CONTAINERS, "dissertation", "posted_content")]
    with source.open() as file:
        for container in iterparse(file, source.name, tags, options.limits):
            parts = [element for element in (container, *container) if local_name(element.tag) in _WORKS]
            shared = fill(Record(), container, _CONTAINER).values if parts else {}
            for work in parts or [element for element in container if local_name(element.tag) in _WHOLE_BOOKS]:
                record = fill(Record(), work, _WORK)
                record.values = shared | record.values
                record.add("language", work.get("language", ""))
                yield record.document("crossref", f"{source.name}, line {work.sourceline}")
