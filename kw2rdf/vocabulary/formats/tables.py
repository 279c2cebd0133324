"""Reading Annif's TSV and CSV vocabularies, and plain lists of terms."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, urljoin

from kw2rdf.language import analyser_for
from kw2rdf.language.normalize import words
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import NO_BASE, is_iri
from kw2rdf.support.tables import TOP_LINES, Header, Table
from kw2rdf.vocabulary.listing import FormatError, Label, LabelKind, Listing

_Row = tuple[int, list[str]]  # a line number and the cells

_TERMS = DEFAULT_BASE + "term/"
_IRI = re.compile(r"<[^<>]+>$|(?:https?://|urn:|info:)\S+$")
_IRI_COLUMNS = ("uri", "iri")
_LABEL_COLUMN = re.compile(r"(?:pref[ _]?)?(?:label|term)s?(?:[ _@-]([a-z]{2,3}(?:-\w+)?))?")


def read_table(text: str, extension: str, base: str | None, language: str) -> Listing:
    """A table of IRIs and labels, or else a list with one term on each line."""
    table = Table(io.StringIO(text))
    starts = [header for header in table.possible_headers() if _starts_table([cell.strip() for cell in header.cells])]
    if not starts:
        return _list(_terms(text, extension, language), base, language)
    first = min(starts, key=lambda header: (header.line, len(header.cells[0])))
    if _IRI.match(first.cells[0].strip()):  # Annif's TSV has no header
        return _concepts(_rows(table, replace(first, line=first.line - 1)), (0, {1: ""}), base)
    return _concepts(_rows(table, first), _columns(first.line, [cell.strip().lower() for cell in first.cells]), base)


def _starts_table(cells: list[str]) -> bool:
    if len(cells) < 2 or cells[0].startswith("# "):
        return False
    return bool(_IRI.match(cells[0])) or any(cell.lower() in _IRI_COLUMNS for cell in cells)


def _rows(table: Table, header: Header) -> Iterator[_Row]:
    for number, cells in table.rows(header):
        if cells is None:
            raise FormatError(f"the quotes that open at line {number} never close")
        if not cells[0].startswith("# "):
            yield number, [cell.strip() for cell in cells]


def _columns(number: int, names: list[str]) -> tuple[int, dict[int, str]]:
    """The column of the IRIs, and the language of each column of labels."""
    labels = {at: match[1] or "" for at, name in enumerate(names) if (match := _LABEL_COLUMN.fullmatch(name))}
    if not labels:
        raise FormatError(f"the header at line {number} has no column of labels, such as label_en")
    return next(at for at, name in enumerate(names) if name in _IRI_COLUMNS), labels


def _concepts(rows: Iterator[_Row], columns: tuple[int, dict[int, str]], base: str | None) -> Listing:
    iri_column, label_columns = columns
    listing = Listing()
    for number, row in rows:
        cells = dict(enumerate(row))
        iri = cells.get(iri_column, "").strip("<> ")
        if iri.lower() in _IRI_COLUMNS:  # the header again, where two files were joined
            continue
        labels = [Label(LabelKind.PREFERRED, cells[at], tag) for at, tag in label_columns.items() if cells.get(at)]
        if not iri or not labels:
            raise FormatError(f"line {number} lacks {'a label' if iri else 'an IRI'}")
        if any("://" in label.text and "\n" in label.text for label in labels):
            raise FormatError(f"the quotes that open at line {number} never close")
        if not is_iri(iri) and (":" in iri or "//" in iri):
            raise FormatError(f"line {number} has {iri!r}, which is not an IRI")
        listing.entries[iri if is_iri(iri) else urljoin(base or NO_BASE, iri)].labels += labels
    return listing


def _terms(text: str, extension: str, language: str) -> list[str]:
    """The terms of a list. A header such as "Term" is optional, and a title may stand apart above it."""
    if extension == "csv":
        rows = list(_rows(Table(io.StringIO(text.removeprefix("sep=,"))), Header(0, ",", ["term"])))
    else:
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        rows = [(number, line.split("\t")) for number, line in lines if line and not line.startswith("# ")]
    terms: list[str] = []
    has_header, previous = False, 0
    for number, cells in rows:
        term = ", ".join(filter(None, cells))
        opens_table = not terms or (extension == "csv" and previous + 1 < number <= TOP_LINES)
        if opens_table and not has_header and _LABEL_COLUMN.fullmatch(term.lower()):
            terms, has_header = [], True
        elif (term not in cells and not has_header) or "\n" in term or _IRI.search(term):
            raise FormatError(
                f"line {number} is not a single term, and the file is not a table with the header uri,label_{language}"
            )
        elif words(term):
            terms.append(term)
        previous = number
    return terms


def _list(terms: list[str], base: str | None, language: str) -> Listing:
    """Each term is a concept. Its IRI comes from the term alone, so it survives any edit of the rest."""
    listing = Listing(scheme=base or _TERMS)
    for term in terms:
        slug = quote(analyser_for(language).singular_form(term).replace(" ", "-"), safe="")
        listing.entries[listing.scheme + slug].labels.append(Label(LabelKind.PREFERRED, term))
    return listing
