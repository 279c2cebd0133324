"""CSV and TSV: the exports of Scopus, Web of Science, IEEE, Springer and Zotero, or any sheet with a title column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.annif import subject_iris
from kw2rdf.readers.records.record import absolute_iri, find_identifiers, keywords_of, record_document
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.support.tables import STRAY_QUOTE, Header, Table

# The headings of each field, best first, as `_heading` gives them. The short ones are Web of Science's.
_HEADINGS = {
    "title": ("title", "documenttitle", "articletitle", "itemtitle", "papertitle", "ti", "dctitle", "titles"),
    "abstract": ("abstract", "abstractnote", "ab", "dcdescriptionabstract", "abstracttext", "summary", "description"),
    "text": ("text", "fulltext"),
    "keywords": ("authorkeywords", "de", "manualtags", "keywords", "keyword", "dcsubject"),
    "concepts": ("concepts", "subjecturis"),
    "authors": ("af", "authorfullnames", "authors", "author", "au", "dccontributorauthor", "dccreator", "creator"),
    "date": ("year", "publicationyear", "yearofpublication", "py", "dcdateissued", "publicationdate", "date"),
    "venue": ("sourcetitle", "publicationtitle", "so", "venue", "journal", "journalbook", "booktitle"),
    "language": ("language", "languageoforiginaldocument", "la", "dclanguageiso"),
    "doi": ("doi", "itemdoi", "di", "dcidentifierdoi", "doilink"),
    "url": ("url", "link", "dcidentifieruri"),
    "iri": ("iri",),
    "id": ("ut", "utuniquewosid", "eid", "id", "key", "documentid"),
}
_TEXT_FIELDS = frozenset({"title", "abstract", "text"})
# Such as "Title of paper", where no usual heading is present.
_OTHER_TITLE = re.compile(r"(?!.*(?:source|journal|book|series|short|conference))\w{0,20}title\w{0,20}")
_NO_VALUE = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "nan", "-"})  # as R, pandas and people write it
_NOT_IN_HEADING = re.compile(r"\[[\w-]*\]|\(s\)$|[\W_]")
_BETWEEN_NAMES = re.compile(r"\|\||\n|,? and | & |(?<=\.), (?=\w\w)(?!Jr)")
_BETWEEN_NAMES_OR_COMMA = re.compile(r"\|\||\n|,? and | & |,")
_GROUPED_YEAR = re.compile(r"^([12])[,.'\s](\d{3})$")  # in a column that is formatted as numbers
_SCOPUS_AUTHOR_ID = re.compile(r" \(\d+\)")
_LETTER_PAIR = re.compile(r"(?<=[^\W\d_]{2})(?<!\bMc|\bDe|\bDi|\bLa|\bLe)(?<!\bMac)[^\W\d_]")


@dataclass(frozen=True, slots=True)
class _Layout:
    header: Header
    columns: dict[str, list[int]]  # of each field, best first
    funding: int | None  # Scopus puts further funding texts here, in cells without a heading
    is_springers: bool


def read_sheet(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        table = Table(lines)
        layout = _find_layout(table, source.name)
        for number, row in table.rows(layout.header, long_cells="title" not in layout.columns):
            if row and (later := _later_layout(row, layout)):
                layout = later
                continue
            place = f"{source.name}, line {number}"
            try:
                yield _document(_aligned(row, layout), layout, place)
            except ReadError as error:
                yield Failure(source.name, f"{place}: {error}")


def _later_layout(row: list[str], layout: _Layout) -> _Layout | None:
    """Files that were joined have a header each, perhaps with other columns."""
    known = (layout.header.cells[found[0]] for found in layout.columns.values())
    if not any(map(row.__contains__, islice(known, 2))):
        return None
    later = _layout(replace(layout.header, cells=row))
    return later if later and (len(later.columns) > 1 or len(row) == 1) else None


def _aligned(row: list[str] | None, layout: _Layout) -> list[str]:
    if row is None:
        raise ReadError(STRAY_QUOTE)
    header = layout.header
    if layout.funding and (surplus := _width(row) - _width(header.cells)) > 0:
        del row[layout.funding : layout.funding + surplus]
    if _width(row) > len(header.cells):
        raise ReadError(f"there are more cells than headings; put quotes around a cell that holds {header.delimiter!r}")
    return row


def _width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _heading(cell: str) -> str:
    return _NOT_IN_HEADING.sub("", cell.strip().lower())


def _find_layout(table: Table, name: str) -> _Layout:
    """That of the line and delimiter which give the most known columns."""
    layouts: list[_Layout] = []
    for header in table.possible_headers():
        if any(len(layout.columns) > 2 and layout.header.line < header.line for layout in layouts):
            break
        layouts += filter(None, [_layout(header)])
    if not layouts:
        raise ReadError(f"{name} has no title column; head one 'title' (others may be 'abstract', 'keywords', 'doi')")
    return max(layouts, key=lambda layout: (len(layout.columns), len(layout.header.cells) > 1, -layout.header.line))


def _layout(header: Header) -> _Layout | None:
    headings = [_heading(cell) for cell in header.cells]
    columns = _columns(headings)
    funding = next((at for at, heading in enumerate(headings) if heading.startswith("fundingtext")), None)
    return None if _TEXT_FIELDS.isdisjoint(columns) else _Layout(header, columns, funding, "itemdoi" in headings)


def _columns(headings: Sequence[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        positions.setdefault(heading, []).append(position)
    if "ti" in positions:  # Web of Science's ID holds index terms
        positions.pop("id", None)
    columns = {field: [at for name in names for at in positions.get(name, ())] for field, names in _HEADINGS.items()}
    if not columns["title"] and any(columns.values()):
        columns["title"] = [at for at, heading in enumerate(headings) if _OTHER_TITLE.fullmatch(heading)]
    return {field: found for field, found in columns.items() if found}


def _document(row: Sequence[str], layout: _Layout, source: str) -> Document:
    cells = {
        field: cell
        for field, columns in layout.columns.items()
        for column in reversed(columns)
        if column < len(row) and (cell := row[column].strip()) not in _NO_VALUE
    }
    document = record_document(
        id=cells.get("id", ""),
        title=cells.get("title", ""),
        abstract=cells.get("abstract", ""),
        keywords=keywords_of(*cells.get("keywords", "").splitlines()),
        authors=_authors(cells.get("authors", ""), run_together=layout.is_springers),
        date=_GROUPED_YEAR.sub(r"\1\2", cells.get("date", "")),
        venue=cells.get("venue", ""),
        language=cells.get("language", ""),
        identifiers=find_identifiers(cells.get("doi", ""), [cells.get("url", "")]),
        reader="csv",
        source=source,
    )
    if cells.keys().isdisjoint(("text", "concepts", "iri")):
        return document
    iri = absolute_iri(cells["iri"], "the iri column") if "iri" in cells else ""
    return replace(
        document,
        iri=iri,
        text=normalize("NFC", cells.get("text", "")),
        concepts=subject_iris(cells.get("concepts", "")),
    )


def _authors(cell: str, run_together: bool) -> list[str]:
    if run_together:  # Springer writes "Ann LeeBo Ray"
        cell = _LETTER_PAIR.sub(_parted, normalize("NFC", cell))
    cell = _SCOPUS_AUTHOR_ID.sub("", cell.replace("\xa0", " "))
    if ";" in cell:
        return cell.split(";")
    # Commas stand between whole names in "Ann Lee, Bo Ray", but not in "Lee, Ann".
    names = _BETWEEN_NAMES_OR_COMMA.split(cell)
    return names if all(" " in name.strip() for name in names) else _BETWEEN_NAMES.split(cell)


def _parted(letter: re.Match[str]) -> str:
    return f";{letter[0]}" if letter[0].isupper() and letter.string[letter.start() - 1].islower() else letter[0]
