"""Workbooks of Excel and LibreOffice. Every worksheet that has a title column is read."""

import io
import logging
import zipfile
from collections.abc import Iterator

from kw2rdf.errors import ReadError
from kw2rdf.readers.records.sheets.rows import NO_TITLE_COLUMN, Layout, documents_of_rows
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.support.processes import CrashError, call_isolated
from kw2rdf.support.tables import TOP_LINES

logger = logging.getLogger(__name__)


def read_workbook(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    worksheets = _worksheets(source, options)
    left_out = []
    for title, rows in worksheets.items():
        layouts = [Layout(cells, dict(options.columns)) for cells in rows[:TOP_LINES] if any(cells)]
        layout = max(layouts, key=lambda layout: min(len(layout.fields), 3), default=None)
        if layout and layout.columns:
            start = rows.index(list(layout.cells)) + 1
            filled = ((number, row) for number, row in enumerate(rows[start:], start + 1) if any(map(str.strip, row)))
            yield from documents_of_rows(filled, layout, source.name, f"{source.name}, sheet {title!r}, row")
        else:
            left_out.append(title)
    if len(left_out) == len(worksheets):
        raise ReadError(f"{source.name} {NO_TITLE_COLUMN}")
    if left_out:
        logger.warning("%s: passed over sheets without a title column: %s", source.name, ", ".join(map(repr, left_out)))


def _worksheets(source: Source, options: ReadOptions) -> dict[str, list[list[str]]]:
    """The parser holds a worksheet whole, and one far-off cell makes that huge. So it runs in a confined child."""
    data = source.loaded(options.limits).data
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            options.limits.check_size(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), source.name
            )
        return call_isolated(_parse, data, source.name, seconds=options.limits.seconds)
    except TimeoutError as error:
        raise options.limits.past_time(source.name) from error
    except (CrashError, MemoryError, zipfile.BadZipFile) as error:
        raise ReadError(f"{source.name} is damaged, or too large for a workbook; save it as CSV") from error


def _parse(data: bytes, name: str) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except CalamineError as error:
        raise ReadError(f"{name} is damaged, locked or no workbook ({error}); save it again, or as CSV") from error
    return {title: [list(map(_text, row)) for row in rows] for title, rows in sheets.items() if rows}


def _text(cell: object) -> str:
    """A workbook keeps the year 2020 as 2020.0."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
