"""A subject as MARC fields, and as many subjects as a record has room for."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from kw2rdf.export.marc.syntaxes import MOST_FIELD_BYTES, MOST_RECORD_BYTES, field_bytes, record_bytes
from kw2rdf.export.policy import is_authors
from kw2rdf.readers.records.catalogues.marc.record import Field, MarcRecord, data_field
from kw2rdf.readers.records.catalogues.marc.subjects import PROGRAM, THESAURUS_INDICATORS, thesaurus_of
from kw2rdf.stores.index import SubjectHeading

logger = logging.getLogger(__name__)

# The first indicator of 883
FULLY_MACHINE_MADE, PARTLY_MACHINE_MADE, NOT_MACHINE_MADE = "0", "1", "2"


def origin(heading: SubjectHeading) -> str:
    if heading.added or is_authors(heading):
        return NOT_MACHINE_MADE
    return PARTLY_MACHINE_MADE if heading.decision else FULLY_MACHINE_MADE


def subject_field(heading: SubjectHeading, link: str, source_code: str) -> Field:
    """`link` is the $8 that ties it to its 883. `source_code` names a thesaurus that we do not know."""
    if not heading.is_controlled:
        return data_field("653", " 0", [("8", link), ("a", heading.label)])
    indicator, code, number = _authority(heading.key, source_code)
    subfields = [("8", link), ("a", heading.label), ("2", code), ("0", heading.key), ("0", number)]
    return data_field("650", f" {indicator}", subfields)


def provenance_field(heading: SubjectHeading, link: str) -> Field:
    made = origin(heading)
    score = f"{heading.score:g}" if heading.score is not None and made == FULLY_MACHINE_MADE else ""
    return data_field("883", f"{made} ", [("8", link), ("a", PROGRAM), ("c", score)])


@lru_cache(maxsize=20_000)
def _authority(concept: str, source_code: str) -> tuple[str, str, str]:
    """The second indicator of 650, its $2, and the control number by which catalogues link to the GND."""
    thesaurus = thesaurus_of(concept) or source_code
    if indicator := THESAURUS_INDICATORS.get(thesaurus):
        return indicator, "", ""
    return "7", thesaurus, f"(DE-588){concept.rpartition('/')[2]}" if "//d-nb.info/gnd/" in concept else ""


def with_subjects(record: MarcRecord, subjects: Sequence[Sequence[Field]], name: str) -> MarcRecord:
    """Adds each subject's fields, the best first, while the record stays valid. Each goes after those of its tag."""
    room = MOST_RECORD_BYTES - record_bytes(record)
    added: list[Field] = []
    left_out = 0
    for fields in subjects:
        sizes = [field_bytes(field, record.is_marc8) for field in fields]
        if sum(sizes) > room or max(sizes) > MOST_FIELD_BYTES:
            left_out += 1
        else:
            room -= sum(sizes)
            added += fields
    if left_out:
        logger.warning("%s: %d of its subjects are left out, as they do not fit into a MARC record", name, left_out)
    fields = list(record.fields)
    for tag in sorted({field.tag for field in added}):
        earlier = (at for at in range(len(fields), 0, -1) if fields[at - 1].tag <= tag and _is_in_order(fields[at - 1]))
        place = next(earlier, len(fields))
        fields[place:place] = [field for field in added if field.tag == tag]
    return replace(record, fields=fields)


def _is_in_order(field: Field) -> bool:
    """Systems append control numbers and local fields to a record, whatever their tags."""
    return "100" <= field.tag <= "999"
