"""CSV files that pass through a spreadsheet."""

import codecs
import csv
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import BinaryIO, TextIO

from kw2rdf.errors import ReadError
from kw2rdf.rdf.results import spreadsheet_text
from kw2rdf.readers.source import Source, explaining

Row = Mapping[str, str]  # by the column's name in lower case; a missing cell is empty

_DELIMITERS = ",;\t|"  # spreadsheets save by the custom of their country
_MOST_LINES_ABOVE_HEADER = 30


def write_rows(rows: Iterable[Iterable[str]], file: BinaryIO) -> None:
    csv.writer(codecs.getwriter("utf-8")(file)).writerows(map(spreadsheet_text, row) for row in rows)


def read_rows(source: Source, required: Collection[str], encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """Each row with its line, from a file that has the `required` columns."""
    with explaining(source.name), source.open_text(encoding) as file:
        if (header := _header(file, required)) is None:
            raise ReadError(f"{source.name} has no header with {' and '.join(required)}; name its columns")
        header_line, delimiter, names = header
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = header_line + 1
        try:
            for cells in rows:
                if any(cells):
                    yield line, defaultdict(str, zip(names, map(_plain, cells), strict=False))
                line = header_line + rows.line_num + 1
        except csv.Error as error:
            raise ReadError(f'{source.name}, line {line}: a quote is stray; write one within a cell as ""') from error


def _header(file: TextIO, required: Collection[str]) -> tuple[int, str, list[str]] | None:
    """Its line, its delimiter and its names. A title or a note may stand above it."""
    for number, line in enumerate(islice(file, _MOST_LINES_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS:
            names = [name.strip(' "\r\n').lower() for name in line.split(delimiter)]
            if all(name in names for name in required):
                return number, delimiter, names
    return None


def _plain(cell: str) -> str:
    """Without the apostrophe that guards a formula."""
    cell = cell.strip()
    return cell[1:] if spreadsheet_text(cell[1:]) == cell else cell
