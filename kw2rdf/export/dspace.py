"""Subjects as the CSV of DSpace's batch metadata editing.

DSpace finds an item by the UUID in the first column, and replaces all its values of each field that the file has.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kw2rdf.errors import UsageError
from kw2rdf.readers import Source
from kw2rdf.readers.fields import find_doi
from kw2rdf.review.papers import AnnotatedPaper
from kw2rdf.review.spreadsheets import Row, read_rows, write_rows

logger = logging.getLogger(__name__)

# Not dc.subject, where the depositors' own keywords are, which an import would replace.
DEFAULT_FIELD = "dc.subject.other"
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SEPARATORS = re.compile(r"\|+|:{2,}")  # of values, and of a value from its authority


@dataclass(frozen=True, slots=True)
class DSpace:
    """The repository that the file is meant for."""

    field: str = DEFAULT_FIELD
    items: Path | None = None  # its own metadata export, which has the items' UUIDs and present values

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+(\.[\w-]+){1,2}", self.field):
            raise UsageError(f"{self.field!r} is not a DSpace field; give one such as {DEFAULT_FIELD}")


def write_dspace(papers: Iterable[AnnotatedPaper], file: BinaryIO, repository: DSpace) -> None:
    items = _by_identifier(Source(str(repository.items), repository.items)) if repository.items else {}
    subjects: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for paper in papers:
        item = _item_id(paper, items)
        for heading in paper.headings:
            column = f"{repository.field}[{heading.language}]" if heading.language else repository.field
            subjects[item][column].append(_SEPARATORS.sub(" ", heading.label))

    def cell(item: str, column: str) -> str:
        row = items.get(item, {})
        in_any_language = (cell for name, cell in row.items() if name.partition("[")[0] == repository.field.lower())
        known = {value.partition("::")[0].casefold() for value in "||".join(in_any_language).split("||")}
        new = [label for label in subjects[item][column] if label.casefold() not in known]
        return "||".join(filter(None, [row.get(column.lower()), *new]))

    columns = sorted({column for own in subjects.values() for column in own}) or [repository.field]
    write_rows([["id", *columns]], file)
    write_rows(([item, *(cell(item, column) for column in columns)] for item in subjects), file)
    if unknown := sum(not _UUID.fullmatch(item) for item in subjects):
        logger.warning(
            "papers with their IRI where DSpace needs the item's UUID: %d; give its metadata export as `dspace_items`",
            unknown,
        )


def _item_id(paper: AnnotatedPaper, items: dict[str, Row]) -> str:
    """The UUID, or else the IRI, which DSpace refuses. An empty id or "+" would make it create a second item."""
    names = [name for given in (paper.iri, *paper.identifiers) for name in (given, find_doi(given))]
    listed = (items[name]["id"] for name in names if name in items)
    own = (match[0] for name in names if (match := _UUID.fullmatch(name.rpartition("/")[2])))
    return next(listed, None) or next(own, paper.iri)


def _by_identifier(export: Source) -> dict[str, Row]:
    items = {}
    for _, row in read_rows(export, ["id"]):
        cells = [cell for column, cell in row.items() if re.match(r"id$|dc\.identifier(\.(uri|doi))?(\[|$)", column)]
        for name in "||".join(cells).split("||"):
            items[name] = items[find_doi(name) or name] = row
    items.pop("", None)
    return items
