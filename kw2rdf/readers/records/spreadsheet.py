"""CSV and TSV: the exports of Scopus, Web of Science, IEEE, Springer and Zotero, or any sheet with a title column."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from unicodedata import normalize

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.annif import subject_iris
from kw2rdf.readers.records.record import absolute_iri, find_identifiers, keywords_of, record_document
from kw2rdf.readers.source import ReadOptions, ReadResult, Source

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
_DELIMITERS = ",\t;|"
_MOST_LINES_ABOVE_HEADER = 30
_LONGEST_HEADER = 20_000
_MOST_LINES_OF_TITLE = 2
# Not delimiters: the marks of prose and of thousands, and that which ends an item of a list.
_PUNCTUATION = re.compile(r"[,;|] |(?<=\d),(?=\d{3}\b)|^[^,;|\0]+[,;|]$")
_NOT_IN_HEADING = re.compile(r"\[[\w-]*\]|\(s\)$|[\W_]")
_BETWEEN_NAMES = re.compile(r"\|\||\n|,? and | & |(?<=\.), (?=\w\w)(?!Jr)")
_BETWEEN_NAMES_OR_COMMA = re.compile(r"\|\||\n|,? and | & |,")
_GROUPED_YEAR = re.compile(r"^([12])[,.'\s](\d{3})$")  # in a column that is formatted as numbers
_SCOPUS_AUTHOR_ID = re.compile(r" \(\d+\)")
_LETTER_PAIR = re.compile(r"(?<=[^\W\d_]{2})(?<!\bMc|\bDe|\bDi|\bLa|\bLe)(?<!\bMac)[^\W\d_]")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))  # a cell may hold a full text


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, list[int]]  # of each field, best first
    growing: int | None  # Scopus puts further funding texts here, in cells without a heading
    is_springers: bool
    is_spaced: bool = False  # a space follows each delimiter


def read_sheet(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        top = list(islice(lines, _MOST_LINES_ABOVE_HEADER))
        header = _find_header(top, source.name)
        for number, row in _rows(chain(top[header.line :], lines), header):
            if row is not None and not any(map(str.strip, row)):
                continue
            if row and (later := _later_header(row, header)):
                header = later
                continue
            place = f"{source.name}, line {number}"
            try:
                yield _document(_aligned(row, header), header, place)
            except ReadError as error:
                yield Failure(source.name, f"{place}: {error}")


def _later_header(row: list[str], header: _Header) -> _Header | None:
    """Files that were joined have a header each, perhaps after a BOM and with other columns."""
    known = (header.cells[found[0]] for found in header.columns.values())
    if not any(map(row.__contains__, islice(known, 2))):
        return None
    later = _as_header(header.line, row, header.delimiter)
    return later if later and (len(later.columns) > 1 or len(row) == 1) else None


def _aligned(row: list[str] | None, header: _Header) -> list[str]:
    if row is None:
        raise ReadError('a quote is stray or unclosed; write a quote within a cell as ""')
    if header.growing and (surplus := _width(row) - _width(header.cells)) > 0:
        del row[header.growing : header.growing + surplus]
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


def _find_header(lines: Sequence[str], name: str) -> _Header:
    """The line and delimiter that give the most known columns, as a title or a note may stand above the header."""
    headers: list[_Header] = []
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
            headers += filter(None, [_as_header(number, cells, delimiter)])
        if any(len(header.columns) > 2 for header in headers):
            break
    if not headers:
        raise ReadError(f"{name} has no title column; head one 'title' (others may be 'abstract', 'keywords', 'doi')")
    best = max(headers, key=lambda header: (len(header.columns), len(header.cells) > 1, -header.line))
    if len(best.cells) == 1:  # it has no delimiter, and a comma in it is text
        return replace(best, delimiter="\t")
    return replace(best, is_spaced=lines[best.line - 1].count(f"{best.delimiter} ") >= len(best.cells) - 1)


def _as_header(number: int, cells: list[str], delimiter: str) -> _Header | None:
    headings = [_heading(cell) for cell in cells]
    columns = _columns(headings)
    growing = next((at for at, heading in enumerate(headings) if heading.startswith("fundingtext")), None)
    if _TEXT_FIELDS.isdisjoint(columns):
        return None
    return _Header(number, delimiter, cells, columns, growing, is_springers="itemdoi" in headings)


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


def _rows(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line's number. A stray quote costs at most its own line, and never swallows the next rows."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> Iterator[str]:
        while line := returned.popleft() if returned else next(lines, ""):
            taken.append(line)
            yield line

    number = header.line + 1
    while True:
        with suppress(csv.Error):
            for row in csv.reader(take(), delimiter=header.delimiter, skipinitialspace=True, strict=True):
                if len(taken) > 1 and _holds_several_rows(row, header):
                    break
                yield number, row
                number += len(taken)
                taken.clear()
        if not taken:
            return
        yield number, _loose_row(taken[0], header)
        number += 1
        returned.extendleft(reversed(taken[1:]))
        taken.clear()


def _holds_several_rows(row: list[str], header: _Header) -> bool:
    """Two stray quotes make one cell of all between them. Unlike a real cell's, its lines are as wide as the header."""
    lines = list(filter(None, "\0".join(row).split("\n")))
    if len(header.cells) == 1:
        return "title" in header.columns and len(lines) > _MOST_LINES_OF_TITLE
    if not header.is_spaced:
        lines = [_PUNCTUATION.sub("", line) for line in lines]
    are_rows = [line.count("\0") + line.count(header.delimiter) + 1 == len(header.cells) for line in lines]
    return sum(are_rows) > max(1, len(lines) / 2) and (are_rows[0] or header.delimiter in lines[0])


def _loose_row(line: str, header: _Header) -> list[str] | None:
    """A row from an exporter that does not escape quotes, if its cells still come out right."""
    line = line.rstrip("\n")
    if header.delimiter == "\t":
        return line.split("\t")
    if len(line) > csv.field_size_limit():
        return None
    row = next(csv.reader([line], delimiter=header.delimiter))
    return row if len(row) == len(header.cells) and line.count('"') % 2 == 0 else None


def _document(row: Sequence[str], header: _Header, source: str) -> Document:
    cells = {
        field: cell
        for field, columns in header.columns.items()
        for column in reversed(columns)
        if column < len(row) and (cell := row[column].strip()) not in _NO_VALUE
    }
    document = record_document(
        id=cells.get("id", ""),
        title=cells.get("title", ""),
        abstract=cells.get("abstract", ""),
        keywords=keywords_of(*cells.get("keywords", "").splitlines()),
        authors=_authors(cells.get("authors", ""), run_together=header.is_springers),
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
