"""Reading Annif's TSV and CSV vocabularies, other tables, and plain lists of terms."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from unicodedata import normalize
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
_IRI_COLUMN = re.compile(r"(?:concept[ _]?)?[ui]ri")
_LANGUAGE = r"(?:(?:[_@-]| ?[(\[]| (?=[a-z]{2}$))([a-z]{2,3}(?:-\w+)?)[)\]]?)?"
_LABEL_COLUMN = re.compile(
    r"(?:skos:)?(?:pref(?:erred)?[ _]?|subject[ _]|index[ _])?"
    r"(?:(?:label|term|subject|heading|keyword|descriptor|concept|topic|terme|sujet|descripteur|término|materia)s?"
    rf"|schlagw(?:ort|örter)|begriffe?|deskriptor(?:en)?|mots?[ -]clés?|palabras? claves?){_LANGUAGE}"
)
_SYNONYM_COLUMN = re.compile(rf"(?:skos:)?(?:alt(?:ernative)?[ _]?(?:label|term)s?|synonyms?|used? for){_LANGUAGE}")
_NOTATION_COLUMN = re.compile(r"(?:skos:)?(?:notation|code|class(?:ification| ?mark| number)?)s?")
_NOTATION = re.compile(r"\S*\d\S*")


@dataclass(frozen=True, slots=True)
class _Columns:
    """What stands where, counted from 0."""

    width: int | None  # None without a header
    iri: int | None
    labels: dict[int, str]  # with the language of each
    synonyms: dict[int, str] = field(default_factory=dict)
    notations: tuple[int, ...] = ()


def read_table(text: str, extension: str, base: str | None, language: str) -> Listing:
    """A table of labels with their IRIs, notations or synonyms, or else a list with one term on each line."""
    text = normalize("NFC", text)
    table = Table(io.StringIO(text))
    listing = Listing()
    if not (starts := list(filter(_starts_table, table.possible_headers()))):
        listing.scheme = base or _TERMS
        for term in _terms(text, extension, language):
            listing.entries[_term_iri(term, base, language)].labels.append(Label(LabelKind.PREFERRED, term))
        return listing
    header = min(starts, key=lambda header: (header.line, len(header.cells[0])))
    if _IRI.match(header.cells[0].strip()):  # Annif's TSV has no header
        header, columns = replace(header, line=header.line - 1), _Columns(None, 0, {1: ""}, notations=(2,))
    else:
        columns = _columns(header)
    names = [cell.strip() for cell in header.cells]
    for number, row in _rows(table, header):
        if columns.width is None or row != names:  # the header again, where two files were joined
            _add_row(listing, _rejoined(row, header, columns, number), number, columns, base, language)
    if columns.iri is None:
        listing.scheme = base or _TERMS
    return listing


def _starts_table(header: Header) -> bool:
    names = [cell.strip().lower() for cell in header.cells]
    if len(list(filter(None, names))) < 2 or names[0].startswith("# "):
        return False
    if _IRI.match(names[0]) or any(map(_IRI_COLUMN.fullmatch, names)):
        return True
    # "Terms, Technical" is a term of a list.
    is_known = any(map(_NOTATION_COLUMN.fullmatch, names)) or any(map(_SYNONYM_COLUMN.fullmatch, names))
    return any(map(_LABEL_COLUMN.fullmatch, names)) and (is_known or not header.is_spaced)


def _rows(table: Table, header: Header) -> Iterator[_Row]:
    for number, cells in table.rows(header):
        if cells is None:
            raise FormatError(f"the quotes that open at line {number} never close")
        if not cells[0].startswith("# "):
            yield number, [cell.strip() for cell in cells]


def _columns(header: Header) -> _Columns:
    names = [cell.strip().lower() for cell in header.cells]

    def with_languages(pattern: re.Pattern[str]) -> dict[int, str]:
        return {at: match[1] or "" for at, name in enumerate(names) if (match := pattern.fullmatch(name))}

    iri = next((at for at, name in enumerate(names) if _IRI_COLUMN.fullmatch(name)), None)
    if not (labels := with_languages(_LABEL_COLUMN)):
        raise FormatError(f"the header at line {header.line} has no column of labels, such as label_en")
    notations = tuple(at for at, name in enumerate(names) if _NOTATION_COLUMN.fullmatch(name))
    return _Columns(len(names), iri, labels, with_languages(_SYNONYM_COLUMN), notations)


def _rejoined(row: list[str], header: Header, columns: _Columns, number: int) -> list[str]:
    """The row with a label in one cell again, where it has an unquoted comma and is the row's last value."""
    while not row[-1]:
        row.pop()
    if columns.width is None:
        is_split = header.delimiter == "," and len(row) > 2 and not _NOTATION.fullmatch(row[2])
        return [row[0], ", ".join(row[1:])] if is_split else row
    last = columns.width - 1
    if len(row) > columns.width and header.delimiter == "," and list(columns.labels) == [last]:
        return [*row[:last], ", ".join(row[last:])]
    if len(row) > columns.width and header.delimiter != "\t":
        raise FormatError(f"line {number} has more cells than the header; put quotes around a cell with a separator")
    return row


def _add_row(listing: Listing, row: list[str], number: int, columns: _Columns, base: str | None, language: str) -> None:
    cells = {at: cell for at, cell in enumerate(row) if cell}
    labels = [Label(LabelKind.PREFERRED, cells[at], tag) for at, tag in columns.labels.items() if at in cells]
    if not labels:
        raise FormatError(f"line {number} lacks a label")
    if any("://" in label.text and "\n" in label.text for label in labels):
        raise FormatError(f"the quotes that open at line {number} never close")
    if columns.iri is None:
        iri = _term_iri(labels[0].text, base, language)
    elif not (iri := cells.get(columns.iri, "").strip("<> ")):
        raise FormatError(f"line {number} lacks an IRI")
    elif not is_iri(iri) and (":" in iri or "//" in iri):
        raise FormatError(f"line {number} has {iri!r}, which is not an IRI")
    for at, tag in columns.synonyms.items():
        labels += [Label(LabelKind.ALTERNATIVE, text, tag) for text in re.split("[;|]", cells.get(at, "")) if text]
    entry = listing.entries[iri if is_iri(iri) else urljoin(base or NO_BASE, iri)]
    entry.labels += labels
    entry.notations += tuple(cells[at] for at in columns.notations if at in cells)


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


def _term_iri(term: str, base: str | None, language: str) -> str:
    """It comes from the term alone, so it survives any edit of the rest."""
    return (base or _TERMS) + quote(analyser_for(language).singular_form(term).replace(" ", "-"), safe="")
