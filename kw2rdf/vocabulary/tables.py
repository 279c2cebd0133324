"""Reading Annif's TSV and CSV vocabularies, and plain lists of terms."""

import csv
import io
import re
from collections.abc import Iterator
from urllib.parse import quote, urljoin

from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.text.normalize import singular_form
from kw2rdf.vocabulary.listing import NO_BASE, FormatError, Label, LabelKind, Listing

_Row = tuple[int, list[str]]  # a line number and the cells

_TERMS = DEFAULT_BASE + "term/"
_IRI = re.compile(r"<[^<>]+>$|(?:https?://|urn:|info:)\S+$")
_IRI_COLUMNS = ("uri", "iri")
_LABEL_COLUMN = re.compile(r"(?:pref[ _]?)?(?:label|term)s?(?:[ _@-]([a-z]{2,3}(?:-\w+)?))?")
_HEADER_LINES = 20  # a spreadsheet may have a title and notes above its table


def read_table(text: str, extension: str, base: str | None, language: str) -> Listing:
    """A table of IRIs and labels, or else a list with one term on each line."""
    for delimiter in "\t,;|":
        rows = _rows(text, delimiter)
        for _, (number, cells) in zip(range(_HEADER_LINES), rows, strict=False):
            names = [cell.lower() for cell in cells]
            if len(cells) > 1 and any(name in _IRI_COLUMNS for name in names):
                return _concepts(rows, _columns(number, names), base)
            if len(cells) > 1 and _IRI.match(cells[0]):  # Annif's TSV has no header
                return _concepts(iter([(number, cells), *rows]), (0, {1: ""}), base)
    return _terms(text, extension, base, language)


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


def _concepts(rows: Iterator[_Row], columns: tuple[int, dict[int, str]], base: str | None) -> Listing:
    iri_column, label_columns = columns
    listing = Listing()
    for number, row in rows:
        cells = dict(enumerate(row))
        iri = cells.get(iri_column, "").strip("<>")
        if iri.lower() in _IRI_COLUMNS:  # the header again, where two files were joined
            continue
        labels = [Label(LabelKind.PREFERRED, cells[at], tag) for at, tag in label_columns.items() if cells.get(at)]
        if not iri or not labels:
            raise FormatError(f"line {number} lacks {'a label' if iri else 'an IRI'}")
        if any("://" in label.text and "\n" in label.text for label in labels):
            raise FormatError(f"the quotes that open at line {number} never close")
        listing.entries[iri if ":" in iri else urljoin(base or NO_BASE, iri)].labels += labels
    return listing


def _terms(text: str, extension: str, base: str | None, language: str) -> Listing:
    """Each term is a concept. Its IRI comes from the term alone, so it survives any edit of the rest."""
    listing = Listing(scheme=base or _TERMS)
    rows = list(_rows(text, "," if extension == "csv" else "\t"))
    for position, (number, cells) in enumerate(rows):
        term, *others = filter(None, cells)
        if others or _IRI.search(term):
            raise FormatError(
                f"line {number} is not a single term, and the file is not a table with the header uri,label_{language}"
            )
        if position > 0 or not _LABEL_COLUMN.fullmatch(term.lower()):
            slug = quote(singular_form(term, language).replace(" ", "-"), safe="")
            listing.entries[listing.scheme + slug].labels.append(Label(LabelKind.PREFERRED, term))
    return listing
