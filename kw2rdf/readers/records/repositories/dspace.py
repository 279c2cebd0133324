"""DSpace's own XML formats, which keep qualified fields apart: dim, xoai and the Simple Archive Format."""

from collections.abc import Iterator
from functools import lru_cache

from kw2rdf.document import Document
from kw2rdf.readers.records.elements import local_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.records.repositories.dublin_core import add_value, field_of
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, parse

NO_SUBJECTS = {"dc.subject": ()}  # unlike an empty mapping, it says that the item's present values were read
_MAIN_FILE = "dublin_core.xml"


class Item:
    """A record that also keeps its subject values verbatim, under the names of DSpace's CSV columns."""

    def __init__(self) -> None:
        self.record = Record()
        self._subjects: dict[str, tuple[str, ...]] = {}

    def add(self, name: str, text: str, language: str, authority: str = "", confidence: str = "") -> None:
        field, scheme = field_of(name)
        add_value(self.record, field, text, language, authority, scheme)
        if is_subject_field(name) and text:
            column = f"{name}[{language}]" if language else name
            value = f"{text}::{authority}::{confidence or 600}" if authority else text
            self._subjects[column] = (*self._subjects.get(column, ()), value)

    def document(self, place: str) -> Document:
        document = self.record.document("dspace", place)
        document.subject_fields = self._subjects or NO_SUBJECTS
        return document


def is_subject_field(name: str) -> bool:
    return ".subject" in name


@lru_cache(maxsize=1024)
def _is_wanted(name: str) -> bool:
    return bool(field_of(name).name) or is_subject_field(name)


def from_dim(element: Element, place: str) -> Document:
    item = Item()
    for field in element:
        get = field.get
        if _is_wanted(name := _field_name(get("mdschema"), get("element"), get("qualifier"))):
            item.add(name, field.text or "", get("lang", ""), get("authority", ""), get("confidence", ""))
    return item.document(place)


def from_xoai(element: Element, place: str) -> Document:
    item = Item()
    for schema in element:
        if schema.get("name") == "others":
            others = {field.get("name"): field.text or "" for field in schema}
            item.record.add("oai", others.get("identifier", ""))
            item.record.add("handle", others.get("handle", ""))
        elif schema.get("name") not in ("bundles", "repository", "license"):
            for part in schema:
                _add_xoai(item, part, f"{schema.get('name')}.{part.get('name')}")
    return item.document(place)


def _add_xoai(item: Item, element: Element, name: str) -> None:
    """Within an element there is perhaps a qualifier, and then a language. An authority follows its value."""
    for child in element:
        label = child.get("name", "")
        if len(child) and local_name(child[0].tag) == "element":
            if name.count(".") == 1:
                _add_xoai(item, child, f"{name}.{label}")
        elif _is_wanted(name):
            values: list[dict[str, str]] = []
            for field in child:
                if (role := field.get("name", "")) == "value":
                    values.append({role: field.text or ""})
                elif values:
                    values[-1][role] = field.text or ""
            for value in values:
                language = "" if label == "none" else label
                item.add(name, value["value"], language, value.get("authority", ""), value.get("confidence", ""))


def read_archive_item(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """The item that a metadata file belongs to, with its other schemas and its handle."""
    folder = source.path.parent if source.path and (source.path.parent / _MAIN_FILE).is_file() else None
    files = [source]
    if folder and source.path and source.path.name.startswith((_MAIN_FILE, "metadata_")):
        paths = [folder / _MAIN_FILE, *sorted(folder.glob("metadata_*.xml"))]
        files = [Source(str(path), path) for path in paths]
    else:
        folder = None
    item = Item()
    for file in files:
        root = parse(file.loaded(options.limits).data, file.name)
        for value in root:
            get = value.get
            name = _field_name(root.get("schema", "dc"), get("element"), get("qualifier"))
            item.add(name, value.text or "", get("language", ""), get("authority", ""), get("confidence", ""))
    if folder and (folder / "handle").is_file():
        item.record.add("handle", Source(source.name, folder / "handle").loaded(options.limits).text())
    yield item.document(source.name)


def _field_name(schema: str | None, element: str | None, qualifier: str | None) -> str:
    return f"{schema}.{element}.{qualifier}" if qualifier and qualifier != "none" else f"{schema}.{element}"
