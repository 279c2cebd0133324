"""Reading a CSV file that has passed through a spreadsheet."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from kw2rdf.errors import ReadError
from kw2rdf.readers.source import Source, explaining
from kw2rdf.support.tables import STRAY_QUOTE, Table, spreadsheet_text

Row = Mapping[str, str]  # by the column's name in lower case; a missing cell is empty


def read_rows(source: Source, required: Collection[str], encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """Each row with its line, from a file that has the `required` columns."""
    with explaining(source.name), source.open_text(encoding) as file:
        table = Table(file)
        for header in table.possible_headers():
            names = [cell.strip().lower() for cell in header.cells]
            if all(name in names for name in required):
                break
        else:
            raise ReadError(f"{source.name} has no header with {' and '.join(required)}; name its columns")
        for line, cells in table.rows(header):
            if cells is None:
                raise ReadError(f"{source.name}, line {line}: {STRAY_QUOTE}")
            yield line, defaultdict(str, zip(names, map(_plain, cells), strict=False))


def _plain(cell: str) -> str:
    """Without the apostrophe that guards a formula."""
    cell = cell.strip()
    return cell[1:] if spreadsheet_text(cell[1:]) == cell else cell
