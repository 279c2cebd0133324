"""Which DSpace item a paper is, and what values that item has now."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import ReadError, UsageError
from kw2rdf.readers.fields import find_doi
from kw2rdf.readers.source import Source, explaining
from kw2rdf.stores.index import AnnotatedPaper
from kw2rdf.support.tables import STRAY_QUOTE, Table

logger = logging.getLogger(__name__)

DEFAULT_FIELD = "dc.subject.other"  # dc.subject is for the depositors' own keywords
MOST_ROWS = 1000  # DSpace 10 refuses a longer file (bulkedit.import.max.items)
_EXPORT_LIMIT = 500  # where metadata-export stops without a word (bulkedit.export.max.items)
_SUBJECT_FIELD = re.compile(r"dc(?:terms)?\.subject\b")
_IDENTIFIER_COLUMN = re.compile(r"dc\.identifier(?:\.(?:uri|doi))?(?:\[|$)")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HANDLE = re.compile(r"(?:^|hdl\.handle\.net/|/handle/|^hdl:|^oai:[^:]+:)(\d[\d.]*/[^\s/?#]+)/?$")


@dataclass(frozen=True, slots=True)
class DSpace:
    """The repository that the file is meant for."""

    field: str = DEFAULT_FIELD
    items: Path | None = None  # its own metadata export, which has the items' UUIDs and present values
    rows: int = MOST_ROWS  # in one file

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+(\.[\w-]+){1,2}", self.field):
            raise UsageError(f"{self.field!r} is not a DSpace field; give one such as {DEFAULT_FIELD}")
        if self.rows < 1:
            raise UsageError("a file needs room for a row; raise `DSpace.rows`")


@dataclass(frozen=True, slots=True)
class Item:
    uuid: str
    values: Mapping[str, tuple[str, ...]]  # of its subject fields, verbatim, by column


def field_of(column: str) -> str:
    return column.partition("[")[0]


class Items:
    """Finds items in the repository's export. Without one, an item is as the store last read it."""

    def __init__(self, repository: DSpace) -> None:
        self._repository = repository
        self._listed: defaultdict[tuple[str, str], dict[str, Item]] = defaultdict(dict)  # by key, and then by UUID
        if repository.items:
            for item, identifiers in _read(repository.items, repository.field):
                for key in _keys(identifiers):
                    self._listed[key][item.uuid] = item

    def find(self, paper: AnnotatedPaper, document: Document | None) -> Item | None:
        own = document.identifiers if document else {}
        if not self._repository.items:
            is_read = document and document.subject_fields and _SUBJECT_FIELD.match(self._repository.field)
            return Item(own["uuid"], document.subject_fields) if document and is_read and "uuid" in own else None
        keys = _keys([paper.iri, *paper.identifiers, *own.values()])
        # The surest kind of identifier decides. Two items may share a DOI, and then neither is taken.
        for kind in ("uuid", "handle", "doi", "url"):
            found = {uuid: item for key in keys if key[0] == kind for uuid, item in self._listed.get(key, {}).items()}
            if len(found) == 1:
                # The file may have been trimmed, so a column that it lacks is as the store read it.
                [item] = found.values()
                return Item(item.uuid, {**(document.subject_fields if document else {}), **item.values})
            if found or (kind == "uuid" and kind in own):
                break
        return None


def _keys(identifiers: Iterable[str]) -> set[tuple[str, str]]:
    keys = set()
    for text in map(str.strip, identifiers):
        if uuid := _UUID.fullmatch(text.rpartition("/")[2].removeprefix("urn:uuid:")):
            keys.add(("uuid", uuid[0].lower()))
        elif doi := find_doi(text):
            keys.add(("doi", doi))
        elif handle := _HANDLE.search(text):
            keys.add(("handle", handle[1]))
        elif "://" in text:
            keys.add(("url", text))
    return keys


def _read(path: Path, field: str) -> Iterator[tuple[Item, list[str]]]:
    """Each item with its identifiers. Any doubt about a row stops the export, since a value could be lost."""
    count = 0
    with explaining(str(path)), Source(str(path), path).open_text() as file:
        table = Table(file)
        header = next((one for one in table.possible_headers() if "id" in _names(one.cells) and one.cells[1:]), None)
        if header is None:
            raise ReadError(f"{path} has no header with id; give the file that dspace metadata-export writes")
        names = _names(header.cells)
        if "collection" not in names and field not in map(field_of, names):
            raise ReadError(f"{path} has no column of {field} or collection; give DSpace's export with all its columns")
        for line, cells in table.rows(header, verbatim=True):
            if cells is None or len(cells) < len(names) or any(cells[len(names) :]):
                cause = STRAY_QUOTE if cells is None else f"it has {len(cells)} cells for {len(names)} columns"
                raise ReadError(f"{path}, line {line}: {cause}; export it from DSpace again")
            uuid = cells[names.index("id")].strip()
            values: dict[str, tuple[str, ...]] = {}
            identifiers = [uuid]
            for name, cell in zip(names, cells, strict=False):
                if field_of(name) == field or _SUBJECT_FIELD.match(name):
                    values[name] = (*values.get(name, ()), *(cell.split("||") if cell else ()))
                elif _IDENTIFIER_COLUMN.match(name):
                    identifiers += cell.split("||")
            if _UUID.fullmatch(uuid):
                count += 1
                yield Item(uuid, values), identifiers
    if not count:
        raise ReadError(f"{path} has no item with a UUID as its id; give a metadata export of DSpace 6 or later")
    if count == _EXPORT_LIMIT:
        logger.warning("%s has %d items, where DSpace cuts an export; raise bulkedit.export.max.items", path, count)


def _names(cells: list[str]) -> list[str]:
    """A spreadsheet may change a field's case. A language's case is DSpace's own."""
    return [field.lower() + bracket + rest for field, bracket, rest in (cell.strip().partition("[") for cell in cells)]
