"""OpenAlex's works. Their keywords and concepts are a machine's, so they are not taken for the author's."""

from typing import Any

from kw2rdf.document import Document
from kw2rdf.readers.records.record import record_document
from kw2rdf.readers.records.tidying import find_identifiers
from kw2rdf.readers.subjects.headings import heading


def from_openalex(work: dict[str, Any], source: str) -> Document:
    key = (work.get("id") or "").rpartition("/")[2]
    location = work.get("primary_location") or {}
    identifiers = find_identifiers(
        work.get("doi") or "", [location.get("landing_page_url") or "", (work.get("ids") or {}).get("pmid") or ""]
    )
    biblio = work.get("biblio") or {}
    mesh = (heading(term["descriptor_name"], term["descriptor_ui"], "mesh", "en") for term in work.get("mesh") or ())
    return record_document(
        id=work.get("id") or "",
        title=work.get("title") or work.get("display_name") or "",
        abstract=abstract_of(work),
        authors=[_name(authorship) for authorship in work.get("authorships") or ()],
        date=str(work.get("publication_year") or work.get("publication_date") or ""),
        venue=(location.get("source") or {}).get("display_name") or "",
        volume=biblio.get("volume") or "",
        issue=biblio.get("issue") or "",
        pages="-".join(filter(None, (biblio.get("first_page"), biblio.get("last_page")))),
        headings=tuple(dict.fromkeys(mesh)),
        language=work.get("language") or "",
        identifiers=identifiers | {"openalex": key} if key else identifiers,
        reader="openalex",
        source=source,
    )


def abstract_of(work: dict[str, Any]) -> str:
    """The abstract, from the index that maps each of its words to their positions."""
    index = work.get("abstract_inverted_index") or {}
    words = {int(position): word for word, positions in index.items() for position in positions}
    return " ".join([words[position] for position in sorted(words)]) or work.get("abstract") or ""


def _name(authorship: dict[str, Any]) -> str:
    return (authorship.get("author") or {}).get("display_name") or authorship.get("raw_author_name") or ""
