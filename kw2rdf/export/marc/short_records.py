"""Short records that hold a paper's identifiers and subjects, for a catalogue to merge into its own."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from hashlib import blake2b

from kw2rdf.export.marc.subject_fields import (
    FULLY_MACHINE_MADE,
    origin,
    provenance_field,
    subject_field,
    with_subjects,
)
from kw2rdf.export.policy import Publication
from kw2rdf.readers.fields import find_doi
from kw2rdf.readers.records.catalogues.marc.record import Field, MarcRecord, data_field
from kw2rdf.readers.records.catalogues.marc.subjects import PROGRAM

# Together these keep the description within a record, and leave room for subjects.
_LONGEST_TEXT = 2000  # characters of up to four bytes
_MOST_IDENTIFIERS = 20
_LONGEST_IDENTIFIER = 500


def short_records(publications: Iterable[Publication], source_code: str) -> Iterator[MarcRecord]:
    today = f"{date.today():%y%m%d}"
    for publication in publications:
        subjects = []
        for number, heading in enumerate(publication.paper.headings, 1):
            link = f"{number}\\p" if origin(heading) == FULLY_MACHINE_MADE else ""
            field = subject_field(heading, link, source_code)
            subjects.append([field, provenance_field(heading, link)] if link else [field])
        if subjects:
            yield with_subjects(_description(publication, today), subjects, publication.paper.iri)


def _description(publication: Publication, today: str) -> MarcRecord:
    paper = publication.paper
    dates = f"s{paper.year:04}    " if paper.year and 0 < paper.year <= 9999 else "nuuuuuuuu"
    # Our own control number: with the catalogue's, loading this record would replace the full one.
    fields = [
        Field("001", blake2b(paper.iri.encode(), digest_size=10).hexdigest(), is_control=True),
        Field("003", PROGRAM, is_control=True),
        Field("008", f"{today}{dates}xx {'|' * 17}{_language_code(paper.language)} d", True),
        data_field("024", "7 ", [("a", paper.iri[:_LONGEST_TEXT]), ("2", "uri")]),
    ]
    for identifier in paper.identifiers[:_MOST_IDENTIFIERS]:
        if 0 < len(identifier) <= _LONGEST_IDENTIFIER:
            code = "doi" if find_doi(identifier) == identifier else ""
            fields.append(data_field("024", "7 " if code else "8 ", [("a", identifier), ("2", code)]))
    fields.append(data_field("245", "00", [("a", paper.title[:_LONGEST_TEXT] or "[Untitled]")]))
    level = "m"  # a monograph; "a" is a part of one, and "b" a part of a serial
    if paper.venue:
        document = publication.document
        level = "b" if document and (document.volume or document.issue) else "a"
        fields.append(data_field("773", "0 ", [("t", paper.venue[:_LONGEST_TEXT])]))
    # New, text, Unicode, abbreviated, and without cataloguers' punctuation
    return MarcRecord(f"00000na{level} a22000003n 4500", fields)


@cache
def _language_code(tag: str) -> str:
    import langcodes

    try:
        return langcodes.get(tag).to_alpha3(variant="B") if tag else "und"
    except (ValueError, LookupError):
        return "und"
