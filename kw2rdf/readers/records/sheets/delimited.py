"""CSV and TSV. A row whose cells are not under their headings is named, and never read askew."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from kw2rdf.errors import ReadError
from kw2rdf.readers.fields import find_year
from kw2rdf.readers.records.sheets.rows import NO_TITLE_COLUMN, SAMPLE_ROWS, Layout, documents_of_rows
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.support.tables import STRAY_QUOTE, Header, Row, Table

_BROKEN_ROW = "a line break in a cell cuts a row in two; put quotes around that cell"


def read_sheet(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open_lines(options) as lines:
        table = Table(lines)
        header, layout = _find_header(table, options, source.name)
        is_dspace = any(column.is_dspace for column in layout.columns)
        rows = table.rows(header, long_cells="title" not in layout.fields, verbatim=is_dspace and not header.is_spaced)
        yield from documents_of_rows(_aligned(rows, layout, header), layout, source.name, f"{source.name}, line")


def _find_header(table: Table, options: ReadOptions, name: str) -> tuple[Header, Layout]:
    """The line and delimiter that give the most known fields."""
    found: list[tuple[Header, Layout]] = []
    for header in table.possible_headers():
        if any(len(layout.fields) > 2 and earlier.line < header.line for earlier, layout in found):
            break
        if (layout := Layout(header.cells, dict(options.columns))).columns:
            found.append((header, layout))
    if not found:
        raise ReadError(f"{name} {NO_TITLE_COLUMN}")
    return max(found, key=lambda pair: (len(pair[1].fields), len(pair[0].cells) > 1, -pair[0].line))


def _aligned(rows: Iterator[Row], layout: Layout, header: Header) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's cells, or what is wrong with it."""
    sample = list(islice(rows, SAMPLE_ROWS))
    lengths = Counter(len(row) for _, row in sample if row)
    # Some exporters end every row with a delimiter.
    longest = max(len(header.cells), min(lengths, key=lambda length: (-lengths[length], length), default=0))
    previous: list[str] = []
    for (number, row), following in _with_next(chain(sample, rows)):
        result: list[str] | str = STRAY_QUOTE if row is None else row
        if row and len(row) != len(layout.cells):
            if len(row) > len(layout.cells) and not layout.of_joined_file(row):
                result = _without_surplus(row, layout, longest) or (
                    f"there are more cells than headings; put quotes around a cell that holds {header.delimiter!r}"
                )
            elif _is_cut(previous, row, layout) or _is_cut(row, following or [], layout):
                result = _BROKEN_ROW
        if row and (later := layout.of_joined_file(row)):
            layout, longest, result = later, len(row) + longest - len(layout.cells), row
        previous = row or []
        yield number, result


def _with_next(rows: Iterable[Row]) -> Iterator[tuple[Row, list[str] | None]]:
    held = None
    try:
        for row in rows:
            if held:
                yield held, row[1]
            held = row
    except ReadError:
        if held:  # the rows before a fault in the file are good
            yield held, None
        raise
    if held:
        yield held, None


def _without_surplus(row: list[str], layout: Layout, longest: int) -> list[str] | None:
    """A row that is longer than the header, if its cells are in place all the same."""
    funding = next((at for at, cell in enumerate(layout.cells) if cell.lower().startswith("funding text")), None)
    surplus = _width(row) - _width(layout.cells)
    if funding is not None and surplus > 0:  # Scopus adds further funding texts, in cells without a heading
        return row[:funding] + row[funding + surplus :]
    date = layout.cell(row, "date")
    is_shifted = len(row) > longest or (len(date) > len("in press") and not any(map(str.isdigit, date)))
    return None if is_shifted or _width(row) > len(layout.cells) else row


def _is_cut(first: Sequence[str], second: Sequence[str], layout: Layout) -> bool:
    """Whether two lines are one row. A sheet may also leave out empty last cells, so the text must show it."""
    if not first or not second or len(first) + len(second) - 1 != len(layout.cells):
        return False
    rest = second[0].strip()
    in_prose = any(
        column.position == len(first) - 1 and column.field in ("abstract", "text") for column in layout.columns
    )
    joined = [*first, *second[1:]]
    has_its_year = find_year(layout.cell(joined, "date")) and not any(
        find_year(layout.cell(part, "date")) for part in (first, second)
    )
    return bool(first[-1].strip()) and (rest[:1].islower() or (in_prose and rest.endswith(".")) or bool(has_its_year))


def _width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width
