"""Workbooks of Excel and LibreOffice. Every worksheet that has a title column is read.

The parser holds a worksheet whole, and one far-off cell makes that huge. So it runs in a confined child, which leaves
each worksheet's rows in a temporary file.
"""

import io
import logging
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from kw2rdf.errors import ReadError
from kw2rdf.readers.records.sheets.rows import NO_TITLE_COLUMN, Layout, documents_of_rows
from kw2rdf.readers.source import Limits, ReadOptions, ReadResult, Source
from kw2rdf.support.processes import CrashError, call_isolated
from kw2rdf.support.tables import TOP_LINES

logger = logging.getLogger(__name__)


def read_workbook(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    left_out = []
    with TemporaryDirectory(prefix="kw2rdf-") as folder:
        worksheets = _worksheets(source, options.limits, Path(folder))
        for title, path in worksheets.items():
            with path.open("rb") as file:
                rows = map(orjson.loads, file)
                top = list(islice(rows, TOP_LINES))
                layouts = [Layout(cells, dict(options.columns)) for _, cells in top]
                layout = max(layouts, key=lambda layout: min(len(layout.fields), 3), default=None)
                if layout and layout.columns:
                    rest = chain(top[layouts.index(layout) + 1 :], rows)
                    yield from documents_of_rows(rest, layout, source.name, f"{source.name}, sheet {title!r}, row")
                else:
                    left_out.append(title)
    if len(left_out) == len(worksheets):
        raise ReadError(f"{source.name} {NO_TITLE_COLUMN}")
    if left_out:
        logger.warning("%s: passed over sheets without a title column: %s", source.name, ", ".join(map(repr, left_out)))


def _worksheets(source: Source, limits: Limits, folder: Path) -> dict[str, Path]:
    try:
        return call_isolated(_save_worksheets, source, limits, folder, seconds=limits.seconds)
    except TimeoutError as error:
        raise limits.past_time(source.name) from error
    except (CrashError, MemoryError) as error:
        raise ReadError(f"{source.name} is damaged, or too large for a workbook; save it as CSV") from error


def _save_worksheets(source: Source, limits: Limits, folder: Path) -> dict[str, Path]:
    """Each line of a worksheet's file is the number and the cells of a row that is not blank."""
    from python_calamine import CalamineError, CalamineWorkbook

    content, paths = io.BytesIO(source.loaded(limits).data), {}
    try:
        if zipfile.is_zipfile(content):
            limits.check_size(sum(part.file_size for part in zipfile.ZipFile(content).infolist()), source.name)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        for at, title in enumerate(book.sheet_names):
            if not (sheet := book.get_sheet_by_name(title, load_merged_cells=False)).height:
                continue
            paths[title] = folder / str(at)
            with paths[title].open("wb") as file:
                for number, row in enumerate(sheet.iter_rows(), 1):
                    cells = [cell if type(cell) is str else _text(cell) for cell in row]
                    if any(map(str.strip, cells)):
                        file.write(orjson.dumps((number, cells), option=orjson.OPT_APPEND_NEWLINE))
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise ReadError(f"{source.name} is damaged, locked or no workbook ({error}); save it as CSV") from error
    return paths


def _text(cell: object) -> str:
    """A workbook keeps the year 2020 as 2020.0."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
