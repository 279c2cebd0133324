"""Rows on standard output, for people, spreadsheets and programs."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence

import click
import orjson

from kw2rdf.support.tables import spreadsheet_text

format_option = click.option(
    "--format", "style", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_WIDEST_PADDING = 150


def print_rows(header: Sequence[str], rows: Iterable[Sequence[object]], style: str) -> None:
    if style == "json":
        records = [dict(zip(header, row, strict=True)) for row in rows]
        click.echo(orjson.dumps(records, option=orjson.OPT_INDENT_2))
        return
    cells = [["" if value is None else str(value) for value in row] for row in rows]
    if style == "csv":
        text = io.StringIO()
        guarded = ([cell if _NUMBER.fullmatch(cell) else spreadsheet_text(cell) for cell in row] for row in cells)
        csv.writer(text).writerows([header, *guarded])
        click.echo(text.getvalue().encode(), nl=False)
    else:
        _print_table(header, cells)


def _print_table(header: Sequence[str], rows: list[list[str]]) -> None:
    """One line a row with nothing cut or folded, so that IRIs can be copied and `grep` works."""
    lines = [list(header), *([_printable(cell) for cell in row] for row in rows)]
    widths = [min(_WIDEST_PADDING, max(map(len, column))) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    text = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    click.echo(text.encode(sys.stdout.encoding, "replace"))


def _printable(cell: str) -> str:
    return cell if cell.isprintable() else "".join(letter if letter.isprintable() else " " for letter in cell)
