"""Delimited text as spreadsheets and databases really save it: any delimiter, notes on top, stray quotes."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

Row = tuple[int, list[str] | None]  # the number of its first line, and its cells unless a quote in it is stray

STRAY_QUOTE = 'a quote is stray or unclosed; write a quote within a cell as ""'
TOP_LINES = 30  # a title, notes or a search query may stand above the header
_DELIMITERS = ",\t;|"
_LONGEST_HEADER = 20_000
_MOST_LOOSE_QUOTES = 1000
_MOST_LINES_OF_SHORT_CELL = 2
# Commas and the like that part no cells: before a space, within "1,000", or at the end of a list's item.
_PUNCTUATION = re.compile(r"[,;|] |(?<=\d),(?=\d{3}\b)|^[^,;|\0]+[,;|]$")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))  # a cell may hold a full text


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    is_spaced: bool = False  # a space follows each delimiter


class Table:
    """The caller chooses one of the `possible_headers` by the names that it knows, and then reads the `rows`."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._top = list(islice(lines, TOP_LINES))
        self._rest = lines

    def possible_headers(self) -> Iterator[Header]:
        """Each of the top lines, split at each delimiter. In a table of one column, a comma is text."""
        for number, line in enumerate(self._top, 1):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
                is_spaced = line.count(f"{delimiter} ") >= len(cells) - 1
                yield Header(number, delimiter if len(cells) > 1 else "\t", cells, is_spaced)

    def rows(self, header: Header, *, long_cells: bool = False, verbatim: bool = False) -> Iterator[Row]:
        """The rows under the header that are not blank. A stray quote costs its own line, and never the next rows.

        `long_cells` says that a table of one column may have cells of many lines. `verbatim` keeps leading spaces.
        """
        lines = chain(self._top[header.line :], self._rest)
        taken: list[str] = []  # the lines of the row that is being parsed
        returned: deque[str] = deque()  # lines that a stray quote swallowed, to be parsed again

        def take() -> Iterator[str]:
            while line := returned.popleft() if returned else next(lines, ""):
                taken.append(line)
                yield line

        number = header.line + 1
        while True:
            with suppress(csv.Error):
                for row in csv.reader(take(), delimiter=header.delimiter, skipinitialspace=not verbatim, strict=True):
                    if len(taken) > 1 and _holds_several_rows(row, header, long_cells):
                        break
                    if any(map(str.strip, row)):
                        yield number, row
                    number += len(taken)
                    taken.clear()
            if not taken:
                return
            yield number, _loose_row(taken[0], header)
            number += 1
            returned.extendleft(reversed(taken[1:]))
            taken.clear()


def spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from taking a text for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """Rows as CSV that is safe to open in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _holds_several_rows(row: list[str], header: Header, long_cells: bool) -> bool:
    """Two stray quotes make one cell of all between them. Unlike a real cell's, its lines are as wide as the header."""
    lines = list(filter(None, "\0".join(row).split("\n")))
    if len(header.cells) == 1:
        return not long_cells and len(lines) > _MOST_LINES_OF_SHORT_CELL
    if not header.is_spaced:
        lines = [_PUNCTUATION.sub("", line) for line in lines]
    are_rows = [line.count("\0") + line.count(header.delimiter) + 1 == len(header.cells) for line in lines]
    return sum(are_rows) > max(1, len(lines) / 2) and (are_rows[0] or header.delimiter in lines[0])


def _loose_row(line: str, header: Header) -> list[str] | None:
    """A row from an exporter that does not escape quotes, if its cells still come out right."""
    line = line.rstrip("\n")
    if header.delimiter == "\t":
        return line.split("\t")
    if line.count('"') % 2 or line.count('"') > _MOST_LOOSE_QUOTES:
        return None
    delimiter = re.escape(header.delimiter)
    cells = re.findall(rf'{delimiter} *(?:"(.*?)"(?={delimiter}|$)|([^{delimiter}]*))', header.delimiter + line)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells] if len(cells) == len(header.cells) else None
