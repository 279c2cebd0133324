"""Records that are XML elements: streaming them, filling a `Record` by a table, and finding them in wrappers."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import TypeAlias

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.kinds import Kind, kind_of
from kw2rdf.readers.recognition import kind_of_record
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, iterparse, parse, raw_text, text_of

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# What each child holds, by its local name: a field's value, further children, or whatever a function makes of it.
Fields: TypeAlias = Mapping[str, "str | Fields | Callable[[Record, Element], None]"]


def read_xml_records(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """The reader of every kind that has `xml_records` and `from_element`."""
    kind = kind_of(source)
    with source.open() as file:
        for element in iterparse(file, source.name, kind.xml_records, options.limits):
            yield converted(kind, element, source, f"{source.name}, line {element.sourceline}")


def read_sru(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """A catalogue's answer to a search, with records in any schema that a kind claims."""
    with source.open() as file:
        for number, data in enumerate(
            iterparse(file, source.name, ["{*}recordData", "{*}diagnostics"], options.limits), 1
        ):
            place = f"{source.name}, record {number}"
            if local_name(data.tag) == "diagnostics":
                if not text_of(data):  # Alma sends the element even when all is well
                    continue
                raise ReadError(f"{source.name} is an SRU error ({text_of(data)}); check the query and the schema")
            if not len(data) and data.text and data.text.strip():  # recordPacking=string
                data.append(parse(data.text.encode(), place))
            unknown = Failure(source.name, f"{place} is in an unknown schema; ask for recordSchema=marcxml")
            yield wrapped_record(data, source, place) or unknown


def wrapped_record(wrapper: Element, source: Source, place: str) -> ReadResult | None:
    """The first record within an element, read by the kind that claims it."""
    for element in wrapper.iterdescendants():
        if kind := kind_of_record(str(element.tag)):
            return converted(kind, element, source, place)
    return None


def converted(kind: Kind, element: Element, source: Source, place: str) -> ReadResult:
    try:
        return kind.load_converter()(element, place)
    except ReadError as error:
        return Failure(source.name, f"{place}: {error}")


def fill(record: Record, element: Element, fields: Fields) -> Record:
    for child in element:
        if (target := fields.get(local_name(child.tag))) is None:
            continue
        if isinstance(target, str):
            record.add(target, raw_text(child), language_of(child))
        elif callable(target):
            target(record, child)
        else:
            fill(record, child, target)
    return record


def language_of(element: Element) -> str:
    """Most elements have no attribute, which is quicker to see than that they lack this one."""
    return element.get(XML_LANG, "") if element.keys() else ""


def child_texts(element: Element) -> dict[str, str]:
    """The text of each child, by its local name."""
    return {local_name(child.tag): raw_text(child).strip() for child in element}


def inverted_name(family: str | None, given: str | None) -> str:
    return f"{family}, {given}" if family and given else family or given or ""


def _local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


local_name: Callable[[object], str] = lru_cache(maxsize=4096)(_local_name)
