"""Subjects as MARC 21 records, to be merged into a catalogue's own: concepts in 650, keywords in 653."""

from collections.abc import Iterable
from typing import BinaryIO

from pymarc import Field, Indicators, Record, Subfield, XMLWriter

from kw2rdf.readers.fields import find_doi
from kw2rdf.review.papers import AnnotatedPaper, SubjectHeading

_LEADER = "     nam a22     3u 4500"  # new, text, Unicode, abbreviated level
_LONGEST_TEXT = 2000  # characters; a field holds 9,999 bytes

# By the start of a concept's IRI: the second indicator of 650, and the source code that indicator 7 calls for.
_THESAURI = {
    "id.loc.gov/authorities/subjects/": ("0", ""),
    "id.nlm.nih.gov/mesh/": ("2", ""),
    "aims.fao.org/aos/agrovoc/": ("7", "agrovoc"),
    "d-nb.info/gnd/": ("7", "gnd"),
    "id.worldcat.org/fast/": ("7", "fast"),
    "zbw.eu/stw/": ("7", "stw"),
}
_UNSPECIFIED = ("4", "")


def write_marc(papers: Iterable[AnnotatedPaper], file: BinaryIO, *, as_xml: bool) -> None:
    if as_xml:
        writer = XMLWriter(file)
        for paper in papers:
            writer.write(_record(paper))
        writer.close(close_fh=False)
    else:
        file.writelines(_record(paper).as_marc() for paper in papers)


def _record(paper: AnnotatedPaper) -> Record:
    fields = [_field("024", "7 ", {"a": paper.iri, "2": "uri"})]
    for identifier in paper.identifiers:
        is_doi = find_doi(identifier) == identifier
        fields.append(_field("024", "7 " if is_doi else "8 ", {"a": identifier, "2": "doi" if is_doi else ""}))
    if paper.title:
        fields.append(_field("245", "00", {"a": paper.title}))
    for number, heading in enumerate(paper.headings, 1):
        # Field 883 tells a machine's unreviewed heading from a cataloguer's, and $8 ties the two fields together.
        is_authors = not heading.is_controlled and any(phrase.by_author for phrase in heading.phrases)
        is_machines = not heading.decision and not is_authors
        link = f"{number}\\p" if is_machines else ""
        fields.append(_subject(heading, link))
        if is_machines:
            score = "" if heading.score is None else f"{heading.score:g}"
            fields.append(_field("883", "0 ", {"8": link, "a": "kw2rdf", "c": score}))
    record = Record(leader=_LEADER, force_utf8=True)
    record.fields = sorted(fields, key=lambda field: field.tag)
    return record


def _subject(heading: SubjectHeading, link: str) -> Field:
    if not heading.is_controlled:
        return _field("653", " 0", {"8": link, "a": heading.label})
    address = heading.key.partition("://")[2]
    thesaurus, code = next((known for start, known in _THESAURI.items() if address.startswith(start)), _UNSPECIFIED)
    return _field("650", f" {thesaurus}", {"8": link, "a": heading.label, "2": code, "0": heading.key})


def _field(tag: str, indicators: str, subfields: dict[str, str]) -> Field:
    filled = [Subfield(code, value[:_LONGEST_TEXT]) for code, value in subfields.items() if value]
    return Field(tag, Indicators(*indicators), filled)
