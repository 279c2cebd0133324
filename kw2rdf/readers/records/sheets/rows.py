"""From a sheet's rows to documents, whatever file they came in."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain, filterfalse, islice

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.names import are_inverted, part_run_together, split_names
from kw2rdf.readers.records.record import SUBJECT_FIELDS, Record
from kw2rdf.readers.records.repositories.dspace import NO_SUBJECTS, is_subject_field
from kw2rdf.readers.records.repositories.dublin_core import add_value
from kw2rdf.readers.records.sheets.columns import Column, dspace_name, find_columns, unused_headings
from kw2rdf.readers.source import PassedOver, ReadResult

logger = logging.getLogger(__name__)

NO_TITLE_COLUMN = "has no title column; head one 'title', or say which it is with `columns`, as in Name=title"
SAMPLE_ROWS = 50  # enough to see how a sheet writes its rows
# As R, pandas, spreadsheets and people write it.
_NO_VALUE = frozenset({"", "NA", "N/A", "n/a", "#N/A", "#REF!", "#VALUE!", "#NAME?", "NULL", "None", "NaN", "nan", "-"})
_TOTAL = re.compile(
    r"(?:grand |sub)?totals?\b[\W\d]*(?:(?:number )?(?:of )?(?:records|papers|items|rows|theses|count)[\W\d]*)?"
    r"|(?:sum|summe|gesamt|count|average|mean)[\W\d]*"
    r"|(?:©|copyright ©|(?:exported|generated|downloaded|printed|retrieved)(?: on| at|:) ?\d).*",
    re.I,
)
_NUMBERS = re.compile(r"[\W\d]*(?:records|papers|items|rows)?|=.*")
_GROUPED_YEAR = re.compile(r"^([12])[,.'\s](\d{3})$")
_DAY_ZERO = date(1899, 12, 30)  # from which spreadsheets count
_EMTREE_TERM = re.compile(r"\s*([^,(]+)(?:\([^)]*\))?")  # between commas, with its qualifiers in brackets
# Cells of the other fields are taken as they are.
_SPECIAL_FIELDS = frozenset({"title", "other_title", "abstract", "authors", *SUBJECT_FIELDS})
_LIST_FIELDS = frozenset({"authors", *SUBJECT_FIELDS})
_QUOTED = r"'[^']*'|\"[^\"]*\""
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_QUOTED}),? ?)*\]")  # as pandas writes a list into a cell
_NO_HEADING = re.compile(r"\d|\S+:\S+[:/]|.{100}")  # a number, an IRI or prose
_WITH_AUTHORITY = re.compile(r"(.*?)::((?:virtual::)?(?:(?!::).)*)::-?\d+", re.DOTALL)  # and DSpace's confidence in it
_WORD = re.compile(r"\w")
_MOST_NAMED_COLUMNS = 12


class Layout:
    """A header, and how the cells under it fill a record."""

    def __init__(self, cells: Sequence[str], chosen: Mapping[str, str]) -> None:
        self.cells = cells
        self.chosen = chosen
        self.columns = find_columns(cells, chosen)
        self.fields = {column.field for column in self.columns}
        self.are_names_inverted = False
        self._used = [column for column in self.columns if column.field != "ignore"]
        self._is_springers = "itemdoi" in (cell.lower().replace(" ", "") for cell in cells)
        self._subject_columns = [
            (at, cell.strip()) for at, cell in enumerate(cells) if is_subject_field(dspace_name(cell))
        ]
        self._is_dspace = any(column.is_dspace for column in self.columns)
        self._own_headings = {cells[column.position] for column in self.columns}

    def cell(self, row: Sequence[str], field: str) -> str:
        """The row's first value for a field."""
        cells = (
            row[column.position].strip()
            for column in self.columns
            if column.field == field and column.position < len(row)
        )
        return next((cell for cell in cells if cell not in _NO_VALUE), "")

    def of_joined_file(self, row: Sequence[str]) -> "Layout | None":
        """Files that were joined have a header each, perhaps with other columns."""
        if self._own_headings.isdisjoint(row[:_MOST_NAMED_COLUMNS]):
            return None
        if list(row) != list(self.cells) and any(map(_NO_HEADING.match, row)):
            return None
        later = Layout(row, self.chosen)
        return later if len(later.fields) > 1 or (later.fields and len(row) == 1) else None

    def report_unused(self, name: str) -> None:
        headings = {cell.strip().casefold() for cell in self.cells}
        if missing := [heading for heading in self.chosen if heading.strip().casefold() not in headings]:
            logger.warning("%s has no column %s, which `columns` names", name, ", ".join(map(repr, missing)))
        if unused := unused_headings(self.cells, self.columns):
            listed = ", ".join(map(repr, unused[:_MOST_NAMED_COLUMNS])) + (
                ", …" if unused[_MOST_NAMED_COLUMNS:] else ""
            )
            logger.warning(
                "%s: columns not used: %s; to use one, give `columns` '%s=FIELD', such as abstract or keywords",
                name,
                listed,
                unused[0],
            )

    def document(self, row: Sequence[str], place: str) -> Document:
        record, width = Record(), len(row)
        values = record.values
        best: dict[tuple[str, str], int] = {}  # the rank of the column that gave a field its value in a language
        for column in self._used:
            if column.position >= width or (cell := row[column.position].strip()) in _NO_VALUE:
                continue
            field = column.field
            if cell[0] == "[" and field in _LIST_FIELDS and _PRINTED_LIST.fullmatch(cell):
                cell = "".join(f"{item[1:-1]};" for item in re.findall(_QUOTED, cell))
            if column.is_dspace:
                _add_dspace_cell(record, column, cell)
            elif field not in _SPECIAL_FIELDS:
                values.setdefault(field, []).append(cell)
            elif field in SUBJECT_FIELDS:
                _add_subjects(record, column, cell)
            elif best.setdefault((field, column.language), column.rank) == column.rank:
                self._add_text(record, column, cell)
        for dates in filter(None, (values.get("date"), values.get("other_date"))):
            dates[:] = map(_plain_date, dates)
        if not self._is_dspace:
            return record.document("csv", place)
        record.add("uuid", record.first("id"))
        document = record.document("csv", place)
        document.subject_fields = {
            name: tuple(filter(None, row[at].split("||"))) if at < width else () for at, name in self._subject_columns
        } or NO_SUBJECTS
        return document

    def _add_text(self, record: Record, column: Column, cell: str) -> None:
        if column.field == "authors":
            names = split_names(part_run_together(cell) if self._is_springers else cell, self.are_names_inverted)
            record.values.setdefault("authors", []).extend(names)
        elif (
            column.field == "abstract"
            and not column.language
            and (earlier := record.first("abstract"))
            and earlier not in record.languages
        ):
            record.values["abstract"][0] += f" {cell}"
        else:
            record.add(column.field, cell, column.language)


def documents_of_rows(
    rows: Iterable[tuple[int, list[str] | str]], layout: Layout, name: str, unit: str
) -> Iterator[ReadResult]:
    """A row is its cells, or else what is wrong with it. `unit` begins its place, as in "a.csv, line"."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    layout.are_names_inverted = are_inverted(layout.cell(row, "authors") for _, row in sample if isinstance(row, list))
    layout.report_unused(name)
    for number, row in chain(sample, rows):
        place = f"{unit} {number}"
        if isinstance(row, str):
            yield Failure(name, f"{place}: {row}")
        elif later := layout.of_joined_file(row):
            if list(later.cells) != list(layout.cells):
                layout = later
                layout.report_unused(name)
        elif _is_totals(row):
            yield PassedOver(f"rows of totals or notes, at {place}")
        elif any(map(_WORD.search, row)):  # not a ruled line
            try:
                yield layout.document(row, place)
            except ReadError as error:
                yield Failure(name, f"{place}: {error}")


def _plain_date(cell: str) -> str:
    """A column that is formatted as numbers shows the year 2004 as "2,004", and a day as a count such as 38139."""
    if len(cell) != 5:
        return cell
    return str(_DAY_ZERO + timedelta(int(cell))) if cell.isdecimal() else _GROUPED_YEAR.sub(r"\1\2", cell)


def _is_totals(row: Sequence[str]) -> bool:
    """Nothing but numbers beside a word such as "Total", or beside an exporter's closing note."""
    words = filterfalse(_NUMBERS.fullmatch, row)
    return bool(_TOTAL.fullmatch(next(words, "").strip())) and next(words, None) is None


def _add_subjects(record: Record, column: Column, cell: str) -> None:
    if column.field == "keywords":
        for line in cell.splitlines():
            record.add("keywords", line, column.language)
        return
    if column.scheme == "emtree":
        terms = _EMTREE_TERM.findall(cell)
    else:
        terms = cell.replace("|", ";").replace("\n", ";").replace(" , ", ";").split(";")  # the last is ProQuest's
    for term in terms:
        record.add_subject(column.field, term, scheme=column.scheme, language=column.language)


def _add_dspace_cell(record: Record, column: Column, cell: str) -> None:
    for value in cell.split("||"):
        text, authority = value, ""
        if "::" in value and (controlled := _WITH_AUTHORITY.fullmatch(value)):
            text, authority = controlled.groups()
        for part in text.split(";") if column.field == "authors" else (text,):
            add_value(record, column.field, part, column.language, authority, column.scheme)
