"""Subjects as a plain sheet, with the columns of the CSV that `annotate` writes."""

from kw2rdf.export.policy import Publication, is_authors
from kw2rdf.stores.index import SubjectHeading
from kw2rdf.support.tables import csv_bytes


def sheet_rows(publication: Publication) -> bytes:
    """A row for each subject. A paper without any has one row, so that it is not lost."""
    paper, document = publication.paper, publication.document
    subjects = [_cells(heading) for heading in paper.headings] or [("",) * 5]
    name, extent = (document.id, document.extent) if document else ("", "")
    return csv_bytes((name, paper.iri, paper.title, *subject, extent, "") for subject in subjects)


def _cells(heading: SubjectHeading) -> tuple[str, ...]:
    if heading.added:
        source = "reviewer"
    elif heading.is_controlled:
        source = ""
    else:
        source = "author" if is_authors(heading) else "extracted"
    kind, concept = "concept" if heading.is_controlled else "keyword", heading.concept.iri if heading.concept else ""
    return kind, heading.label, concept, "" if heading.score is None else f"{heading.score:g}", source
