"""Reading MARC 21 authority records in any syntax (https://www.loc.gov/marc/authority/)."""

from urllib.parse import quote

from kw2rdf.errors import Failure, ReadError
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.readers.fields import language_tag
from kw2rdf.readers.records.catalogues.marc.reading import marc_records
from kw2rdf.readers.records.catalogues.marc.record import Field, MarcRecord
from kw2rdf.readers.records.catalogues.marc.subjects import heading_label, heading_source, plain
from kw2rdf.readers.source import ReadOptions, Source
from kw2rdf.readers.subjects.headings import authority_iri
from kw2rdf.vocabulary.listing import FormatError, Label, LabelKind, ListedConcept, Listing

# A tag's last two digits: persons, bodies, meetings, works, events, periods, topics, places and genres
_HEADINGS = frozenset({"00", "10", "11", "30", "47", "48", "50", "51", "55"})
_BROADER = {"g", "obal", "obge", "obin", "obpa"}  # in $w, or the GND's codes in $4
_DELETED = "dosx"  # position 5 of the leader


def read_authorities(source: Source, base: str | None) -> Listing:
    listing = Listing()
    by_name: dict[str, str] = {}  # each record's IRI, by its heading and by its control numbers
    references: list[tuple[str, str, list[str]]] = []  # a record, a relation, and the names of the other record
    for record in marc_records(source, ReadOptions()):
        if isinstance(record, Failure):
            raise ReadError(record.message)
        heading = next((field for field in record.fields if field.tag[:1] == "1" and field.tag[1:] in _HEADINGS), None)
        # Position 9 of 008 is b or c in a record that only refers the reader to other headings.
        if record.leader[6:7] != "z" or heading is None or record.control("008")[9:10] in ("b", "c"):
            continue
        numbers = _control_numbers(record)
        iri = _iri(record, numbers, base)
        entry = listing.entries[iri] = ListedConcept(deprecated=record.leader[5] in _DELETED)
        entry.identifiers = tuple(numbers)
        own = language_tag("".join(field.first("b") for field in record.tagged("040")))
        for field in (field for field in record.fields if field.tag[1:] in _HEADINGS):
            if field is heading or field.tag[0] == "4":
                kind = LabelKind.PREFERRED if field is heading else LabelKind.ALTERNATIVE
                entry.labels.append(Label(kind, _label(field), _language(field) or own))
            elif field.tag[0] == "7" and (language := _language(field)) and language != own:
                entry.labels.append(Label(LabelKind.PREFERRED, _label(field), language))
            elif field.tag[0] == "5":
                codes = {field.first("w")[:1], *field.all("4")}
                relation = "broader" if codes & _BROADER else "narrower" if "h" in codes else "related"
                references.append((iri, relation, [*map(_compact, field.all("0")), _label(field).casefold()]))
        by_name |= dict.fromkeys((iri, *numbers, _label(heading).casefold()), iri)
    if not listing.entries:
        raise FormatError("it has no MARC authority records with a heading")
    for iri, relation, names in references:
        if other := next(filter(None, map(by_name.get, names)), None):
            start, end = (other, iri) if relation == "narrower" else (iri, other)
            (listing.entries[start].related if relation == "related" else listing.entries[start].broader).append(end)
    return listing


def _label(field: Field) -> str:
    return "--".join([heading_label(field), *map(plain, field.all("vxyz"))])


def _language(field: Field) -> str:
    """Finnish authorities give it after the source's code, as in "yso/swe", and the GND in $9, as in "L:eng"."""
    stated = [value[2:] for value in field.all("9") if value.startswith("L:")]
    return language_tag(stated[0] if stated else heading_source(field)[1])


def _compact(number: str) -> str:
    return number.replace(" ", "").removeprefix("(uri)")


def _control_numbers(record: MarcRecord) -> list[str]:
    numbers = [f"(DLC){field.first('a')}" for field in record.tagged("010") if field.first("a")]
    numbers += [field.first("a") for field in record.tagged("035", "016")]
    if own := record.control("001"):
        numbers.append(f"({record.control('003')}){own}".removeprefix("()"))
    return list(dict.fromkeys(filter(None, map(_compact, numbers))))


def _iri(record: MarcRecord, numbers: list[str], base: str | None) -> str:
    """A public authority's IRI, else the one that the record states, else one from its control number."""
    if public := next(filter(None, map(authority_iri, numbers)), ""):
        return public
    for field in record.tagged("024"):
        if field.first("2") == "uri" and "://" in field.first("a"):
            return field.first("a").strip()
    if not numbers:
        raise FormatError(f"{record.place} has no control number (001)")
    agency = quote(record.control("003").strip() or "local", safe="")
    number = record.control("001").strip() or numbers[0]
    return (base or f"{DEFAULT_BASE}authority/{agency}/") + quote(number, safe="")
