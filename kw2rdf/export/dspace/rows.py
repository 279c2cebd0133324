"""The rows for DSpace: each item's present values, less ours that were rejected, and then our new ones."""

import csv
import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from kw2rdf.errors import ReadError, StoreError
from kw2rdf.export.dspace.items import DSpace, Item, Items, field_of
from kw2rdf.export.policy import Publication, is_authors
from kw2rdf.identity.own_subjects import likely_exported
from kw2rdf.stores import Store
from kw2rdf.stores.register import exported
from kw2rdf.support.tables import spreadsheet_text

logger = logging.getLogger(__name__)

_SEPARATORS = re.compile(r"\|+|:{2,}")  # of values, and of a value from its authority


@dataclass(slots=True)
class _Row:
    item: Item
    paper: str
    added: dict[str, str]  # the values that are ours, each with the key of its subject
    changed: dict[str, list[str]] = field(default_factory=dict)  # the new values of columns

    def values(self, column: str) -> list[str]:
        return self.changed[column] if column in self.changed else list(self.item.values.get(column, ()))

    def cell(self, column: str) -> str:
        """DSpace would keep the apostrophe that guards a formula in a spreadsheet. A space does too, and is trimmed."""
        cell = "||".join(values := self.values(column))
        return f" {cell}" if spreadsheet_text(cell) != cell and values[0] in self.added else cell


class BatchEdit:
    """The changes to a repository's items."""

    def __init__(self, store: Store, publications: Iterable[Publication], repository: DSpace) -> None:
        self._folder, self._repository = store.folder, repository
        self._rows: dict[str, _Row] = {}
        items, earlier = Items(repository), exported.by_item(store.folder, repository.field)
        unknown = []
        for publication in publications:
            if (item := items.find(publication.paper, publication.document)) is None:
                unknown += [publication.paper] if publication.paper.headings else []
                continue
            if item.uuid not in self._rows:
                if (added := earlier.get(item.uuid)) is None:
                    added = dict.fromkeys(_unrecorded_additions(item, publication), "")
                self._rows[item.uuid] = _Row(item, publication.paper.iri, added)
            self._change(self._rows[item.uuid], publication)
        self._rows = {uuid: row for uuid, row in self._rows.items() if row.changed}
        if repository.items:
            cause = f"{repository.items} does not list them, or lists several items for one; export those from DSpace"
        else:
            cause = "their items' UUIDs and present values are unknown; give DSpace's metadata export as `DSpace.items`"
        if unknown and not self._rows:
            raise ReadError(f"no paper gets a row for DSpace, as {cause}, or give `format` csv for a plain sheet")
        if self._rows and not repository.items:
            logger.warning(
                "the rows have the items' values as the store last read them; "
                "if anyone has edited those since, give a new metadata export as `DSpace.items`"
            )
        self.without_row = [(paper.iri, paper.title) for paper in unknown]
        for iri, title in self.without_row:
            logger.warning("no row for %s (%s)", iri, title[:80])
        if unknown:
            logger.warning("papers without a row: %d, as %s", len(unknown), cause)

    def __len__(self) -> int:
        return len(self._rows)

    def files(self, most_rows: int) -> Iterator[bytes]:
        rows = list(self._rows.values())
        for start in range(0, len(rows) or 1, most_rows):
            part = rows[start : start + most_rows]
            columns = sorted({column for row in part for column in row.changed}) or [self._repository.field]
            text = io.StringIO()
            lines = ([row.item.uuid, *map(row.cell, columns)] for row in part)
            csv.writer(text).writerows(chain([["id", *columns]], lines))
            yield text.getvalue().encode()

    def remember(self) -> None:
        """Call it once the files are written."""
        items = [(uuid, row.paper, row.added) for uuid, row in self._rows.items()]
        try:
            exported.record(self._folder, self._repository.field, items)
        except StoreError as error:
            logger.warning("a later export may not know these subjects as ours, and leave rejected ones: %s", error)

    def _change(self, row: _Row, publication: Publication) -> None:
        name = self._repository.field
        columns = [column for column in row.item.values.keys() | row.changed.keys() if field_of(column) == name]
        labels = set(map(_value, publication.rejected_labels))
        rejected = {value for value, key in row.added.items() if value in labels or publication.is_rejected(key)}
        for column in columns:
            if rejected.intersection(values := row.values(column)):
                row.changed[column] = [value for value in values if value not in rejected]
        if self._repository.items:  # once ours has left the item, the same value again is somebody else's
            for value in rejected.difference(*row.item.values.values()):
                del row.added[value]
        elif rejected:  # it went in after the store read the item, and leaves when that reading is written back
            languages = {publication.paper.language, *(heading.language for heading in publication.headings)}
            for column in (_column(name, language) for language in languages):
                row.changed[column] = row.values(column)

        present = {_plain(value) for column in row.item.values.keys() | row.changed for value in row.values(column)}
        typed = list(map(_plain, chain(*row.item.values.values())))
        new: defaultdict[str, list[str]] = defaultdict(list)
        for heading in publication.paper.headings:
            values = new[_column(name, heading.language)]
            # An author's keyword may be one of several that a depositor typed into one value.
            is_typed = is_authors(heading) and any(heading.label.casefold() in one for one in typed)
            if (value := _value(heading.label)) and value.casefold() not in present and not is_typed:
                present.add(value.casefold())
                values.append(value)
                row.added[value] = heading.key
        for column, values in new.items():
            row.changed[column] = row.values(column) + values


def _unrecorded_additions(item: Item, publication: Publication) -> set[str]:
    """What an export by an earlier release added. That shows only if the store has read the item's subjects."""
    document = publication.document
    if document is None or not (document.subject_fields or "oai" in document.identifiers):
        return set()
    present = set(chain(*item.values.values()))
    returned = present.intersection(heading.label for heading in document.machine_subjects)
    return likely_exported(map(_value, publication.all_labels), document, present) | returned


def _column(field: str, language: str) -> str:
    return f"{field}[{language}]" if language else field


def _value(label: str) -> str:
    return " ".join(_SEPARATORS.sub(" ", label).split())


def _plain(value: str) -> str:
    return value.partition("::")[0].strip().casefold()
