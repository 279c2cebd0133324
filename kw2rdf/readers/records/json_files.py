"""Files of JSON records: our own, CSL's, Crossref's, DataCite's, OpenAlex's and Annif's, one to a line or in a list."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import orjson

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.annif import from_annif
from kw2rdf.readers.records.citations.csl import from_csl
from kw2rdf.readers.records.document_json import from_json
from kw2rdf.readers.records.indexes.openalex import from_openalex
from kw2rdf.readers.records.json_values import json_values, loads_leniently
from kw2rdf.readers.source import ReadOptions, ReadResult, Source

_Converter = Callable[[dict[str, Any], str], ReadResult]

_OWN_FIELDS = frozenset({"iri", "text", "sections", "keywords", "concepts", "authors", "year", "venue", "identifiers"})
_OPENALEX_FIELDS = frozenset({"display_name", "publication_year", "authorships", "type"})
_CSL_FIELDS = frozenset({"author", "issued", "container-title", "keyword", "categories", "DOI", "URL"})
_ANNIF_FIELDS = frozenset({"subjects", "document_id", "metadata"})


def read_json_lines(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    # Undecodable bytes are kept as surrogates, so that they cost only their own line.
    with source.open_text(options.encoding, errors="surrogateescape") as file:
        for number, line in enumerate(file, source.first_line):
            place = f"{source.name}, line {number}"
            try:
                value = orjson.loads(line)  # the lenient parser alone would make reading a third slower
            except orjson.JSONDecodeError:
                if not line.strip("\ufeff \t\n"):
                    continue
                try:
                    value = loads_leniently(line)
                except ReadError as error:
                    yield Failure(source.name, f"{place} {error}")
                    continue
            yield from _documents(value, _from_any, source, place)


def read_json(source: Source, options: ReadOptions, convert: _Converter | None = None) -> Iterator[ReadResult]:
    for number, value in enumerate(json_values(source, options), 1):
        yield from _documents(value, convert or _from_any, source, f"{source.name}, record {number}")


read_csl = partial(read_json, convert=from_csl)
read_openalex = partial(read_json, convert=from_openalex)


def _documents(value: object, convert: _Converter, source: Source, place: str) -> list[ReadResult]:
    if isinstance(value, dict) and "title" not in value and (enclosed := _enclosed(value)) is not None:
        return [_document(work, convert, source, f"{place}.{number}") for number, work in enumerate(enclosed, 1)]
    return [_document(value, convert, source, place)]


def _document(value: object, convert: _Converter, source: Source, place: str) -> ReadResult:
    if not isinstance(value, dict):
        return Failure(source.name, f'{place} is not a JSON object; write each record as {{"title": …}}')
    try:
        return convert(value, place)
    except ReadError as error:
        return Failure(source.name, f"{place}: {error}")
    except (TypeError, AttributeError, LookupError, ValueError) as error:
        return Failure(source.name, f"{place} has a field of the wrong shape ({error}); export it again")


def _enclosed(value: dict[str, Any]) -> list[object] | None:
    """The records in an answer of OpenAlex, Crossref or DataCite, or None if the object is itself a record."""
    if "text" in value or "abstract" in value:
        return None
    content = value.get("message", value) if "message-type" in value else value
    for key in ("results", "items", "data"):
        if isinstance(content, dict) and isinstance(records := content.get(key), list | dict):
            return records if isinstance(records, list) else [records]
    return None if content is value else [content]


def _from_any(item: dict[str, Any], place: str) -> ReadResult:
    """The fields tell whose record it is."""
    if "leader" in item and "fields" in item:
        from kw2rdf.readers.records.catalogues.marc.marc_json import from_marc_json

        return from_marc_json(item, place)
    # What `read` printed of a work has its id, but not OpenAlex's fields.
    is_work = "openalex.org/" in str(item.get("id")) and not _OPENALEX_FIELDS.isdisjoint(item)
    if is_work or "abstract_inverted_index" in item:
        return from_openalex(item, place)
    if "title" not in item and ("attributes" in item or "titles" in item):
        from kw2rdf.readers.records.indexes.datacite import from_datacite

        return from_datacite(item, place)
    if _OWN_FIELDS.isdisjoint(item) and not _CSL_FIELDS.isdisjoint(item):
        return from_csl(item, place)
    return from_annif(item, place) if "text" in item and not _ANNIF_FIELDS.isdisjoint(item) else from_json(item, place)
