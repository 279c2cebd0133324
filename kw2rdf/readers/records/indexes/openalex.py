"""OpenAlex's works. Their keywords and concepts are a machine's, so they are not taken for the author's."""

from typing import Any

from kw2rdf.document import Document
from kw2rdf.readers.records.record import Record

_NUMBERING = ("volume", "issue", "first_page", "last_page")


def from_openalex(work: dict[str, Any], place: str) -> Document:
    location, biblio = work.get("primary_location") or {}, work.get("biblio") or {}
    record = Record()
    for field, value in (
        *((field, work.get(field)) for field in ("id", "doi", "language")),
        *((field, biblio.get(field)) for field in _NUMBERING),
        ("title", work.get("title") or work.get("display_name")),
        ("abstract", abstract_of(work)),
        ("date", str(work.get("publication_year") or work.get("publication_date") or "")),
        ("venue", (location.get("source") or {}).get("display_name")),
        ("url", location.get("landing_page_url")),
        ("pmid", (work.get("ids") or {}).get("pmid")),
        ("openalex", (work.get("id") or "").rpartition("/")[2]),
    ):
        record.add(field, value or "")
    record.values["authors"] = [_name(authorship) for authorship in work.get("authorships") or ()]
    for term in work.get("mesh") or ():
        record.add_subject("headings", term["descriptor_name"], term["descriptor_ui"] or "", "mesh", "en")
    return record.document("openalex", place)


def abstract_of(work: dict[str, Any]) -> str:
    """The abstract, from the index that maps each of its words to their positions."""
    index = work.get("abstract_inverted_index") or {}
    words = {int(position): word for word, positions in index.items() for position in positions}
    return " ".join([words[position] for position in sorted(words)]) or work.get("abstract") or ""


def _name(authorship: dict[str, Any]) -> str:
    return (authorship.get("author") or {}).get("display_name") or authorship.get("raw_author_name") or ""
