"""CSV files that pass through a spreadsheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

from kw2rdf.errors import ReadError
from kw2rdf.rdf.results import spreadsheet_text
from kw2rdf.readers.source import Source, explaining

Row = Mapping[str, str]  # a missing cell is empty


def write_rows(rows: Iterable[Iterable[str]], file: BinaryIO) -> None:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(spreadsheet_text, row))
        file.write(line.getvalue().encode())


def read_rows(source: Source, column: str, encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """Each row with its line, from a file that must have `column`."""
    with explaining(source.name), source.open_text(encoding) as file:
        header = file.readline()
        delimiter = max(",;\t", key=header.count)  # spreadsheets save by the custom of their country
        try:
            names = [name.strip() for name in next(csv.reader([header], delimiter=delimiter), [])]
            if column not in names:
                raise ReadError(f"{source.name} has no column {column!r}; name the columns in its first line")
            rows = csv.reader(file, delimiter=delimiter)
            for cells in rows:
                if any(cells):
                    yield rows.line_num + 1, defaultdict(str, zip(names, map(_plain, cells), strict=False))
        except csv.Error as error:
            raise ReadError(f"{source.name} is not CSV ({error}); save it again") from error


def _plain(cell: str) -> str:
    """Without the apostrophe that guards a formula."""
    return cell[1:] if spreadsheet_text(cell[1:]) == cell else cell.strip()
