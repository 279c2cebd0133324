"""Reading Annif's TSV and CSV vocabularies, and plain lists of terms."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote, urljoin

from kw2rdf.language.normalize import singular_form, words
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import is_iri
from kw2rdf.vocabulary.listing import NO_BASE, FormatError, Label, LabelKind, Listing

_Row = tuple[int, list[str]]  # a line number and the cells

_TERMS = DEFAULT_BASE + "term/"
_IRI = re.compile(r"<[^<>]+>$|(?:https?://|urn:|info:)\S+$")
_IRI_COLUMNS = ("uri", "iri")
_LABEL_COLUMN = re.compile(r"(?:pref[ _]?)?(?:label|term)s?(?:[ _@-]([a-z]{2,3}(?:-\w+)?))?")
_HEADER_LINES = 20  # a spreadsheet may have a title and notes above its table


def read_table(text: str, extension: str, base: str | None, language: str) -> Listing:
    """A table of IRIs and labels, or else a list with one term on each line."""
    starts = [
        (number, len(cells[0]), delimiter)
        for delimiter in "\t,;|"
        for number, cells in islice(_rows(text, delimiter), _HEADER_LINES)
        if len(cells) > 1 and (_IRI.match(cells[0]) or any(cell.lower() in _IRI_COLUMNS for cell in cells))
    ]
    if not starts:
        return _list(_terms(text, extension, language), base, language)
    first_line, _, delimiter = min(starts)
    rows = [row for row in _rows(text, delimiter) if row[0] >= first_line]
    if _IRI.match(rows[0][1][0]):  # Annif's TSV has no header
        return _concepts(rows, (0, {1: ""}), base)
    return _concepts(rows[1:], _columns(first_line, [cell.lower() for cell in rows[0][1]]), base)


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    last_line = 0
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("# "):
                yield last_line + 1, cells
            last_line = reader.line_num
    except csv.Error as error:
        raise FormatError(f"the quotes that open at line {last_line + 1} never close") from error


def _columns(number: int, names: list[str]) -> tuple[int, dict[int, str]]:
    """The column of the IRIs, and the language of each column of labels."""
    labels = {at: match[1] or "" for at, name in enumerate(names) if (match := _LABEL_COLUMN.fullmatch(name))}
    if not labels:
        raise FormatError(f"the header at line {number} has no column of labels, such as label_en")
    return next(at for at, name in enumerate(names) if name in _IRI_COLUMNS), labels


def _concepts(rows: list[_Row], columns: tuple[int, dict[int, str]], base: str | None) -> Listing:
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
        rows = list(_rows(text.removeprefix("sep=,"), ","))
    else:
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        rows = [(number, line.split("\t")) for number, line in lines if line and not line.startswith("# ")]
    terms: list[str] = []
    has_header, previous = False, 0
    for number, cells in rows:
        term = ", ".join(filter(None, cells))
        opens_table = not terms or (extension == "csv" and previous + 1 < number <= _HEADER_LINES)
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
        slug = quote(singular_form(term, language).replace(" ", "-"), safe="")
        listing.entries[listing.scheme + slug].labels.append(Label(LabelKind.PREFERRED, term))
    return listing
