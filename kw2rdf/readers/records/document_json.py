"""A document as JSON, in the shape that `kw2rdf read` prints."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args
from unicodedata import normalize

from kw2rdf.document import Document, Role, Section, paper_iri
from kw2rdf.errors import ReadError
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.readers.fields import find_arxiv, find_doi, find_year, language_tag, split_keywords
from kw2rdf.readers.records.citations.csl import names
from kw2rdf.readers.records.record import absolute_iri, find_identifiers
from kw2rdf.structure.roles import assign_roles

_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}
_JSON_TYPES = {bool: "true or false", str: "text", list: "a list", dict: "an object", type(None): "null"}


def to_json(document: Document, base: str = DEFAULT_BASE) -> dict[str, Any]:
    """The document's `id` and `iri`, and those of its other fields that are filled."""
    iri = paper_iri(document, base)
    fields = {
        "title": document.title,
        "abstract": document.abstract,
        "keywords": list(document.keywords),
        "concepts": list(document.concepts),
        "text": document.text,
        "sections": [{"heading": part.heading, "role": part.role, "text": part.text} for part in document.sections],
        "authors": list(document.authors),
        "year": document.year,
        "venue": document.venue,
        "language": document.language,
        "identifiers": dict(document.identifiers),
        "reader": document.reader,
    }
    return {"id": document.id or iri, "iri": iri} | {name: value for name, value in fields.items() if value}


def from_json(item: Mapping[str, Any], source: str = "") -> Document:
    """The document that a JSON object describes. Unknown fields are ignored; a wrong type raises `ReadError`."""
    if not "".join(item).islower():
        item = {name.lower(): value for name, value in item.items()}
    get = item.get
    keywords = get("keywords")
    document = Document(
        id=_label(get("id"), "id"),
        title=_text(get("title"), "title"),
        abstract=_text(get("abstract"), "abstract"),
        text=_text(get("text"), "text"),
        sections=_sections(sections) if (sections := get("sections")) else (),
        keywords=split_keywords(keywords) if isinstance(keywords, str) else _texts(keywords, "keywords"),
        concepts=_concepts(concepts) if (concepts := get("concepts")) else (),
        authors=_texts(names(get("authors") or get("author")), "authors"),
        year=_year(get("year")),
        venue=_text(get("venue"), "venue"),
        language=language_tag(_text(language, "language")) if (language := get("language")) else "",
        identifiers=_identifiers(get("identifiers"), get("doi")),
        reader=_text(get("reader"), "reader") or "jsonl",
        source=source,
    )
    iri = _text(get("iri"), "iri")
    # An IRI that `to_json` derived is not the document's own, and would outlast a change of base.
    if not iri or iri == paper_iri(document):
        return document
    return replace(document, iri=absolute_iri(iri, '"iri"'))


def _wrong_type(name: str, value: object, expected: str) -> ReadError:
    return ReadError(f'"{name}" holds {_JSON_TYPES.get(type(value), "a number")}; make it {expected}')


def _text(value: object, name: str) -> str:
    if isinstance(value, str):
        return "" if value.isspace() else normalize("NFC", value)
    if value is None:
        return ""
    raise _wrong_type(name, value, "a string")


def _label(value: object, name: str) -> str:
    return str(value) if type(value) is int else _text(value, name)


def _texts(values: object, name: str) -> tuple[str, ...]:
    if not values:
        return ()
    if not isinstance(values, list):
        raise _wrong_type(name, values, "a list of strings")
    try:
        return tuple([text for value in values if value is not None and (text := normalize("NFC", value).strip())])
    except TypeError:
        wrong = next(value for value in values if not isinstance(value, str | None))
        raise _wrong_type(name, wrong, "a list of strings") from None


def _concepts(values: object) -> tuple[str, ...]:
    return _texts(values.split() if isinstance(values, str) else values, "concepts")


def _year(value: object) -> int | None:
    if value is None or (type(value) is int and 0 < value < 10_000):
        return value
    if not isinstance(value, str | int | float):
        raise _wrong_type("year", value, "a number, such as 2007")
    year = find_year(str(value))
    if year is None and value and re.search(r"\d", str(value)):  # "n.d." and "in press" only say that there is none
        raise ReadError(f'"year" holds {value!r}; make it a year, such as 2007')
    return year


def _identifiers(given: object, doi: object) -> dict[str, str]:
    if not given and not doi:
        return {}
    if not isinstance(given, dict | None):
        raise _wrong_type("identifiers", given, 'an object, such as {"doi": "10.1000/182"}')
    identifiers = {}
    for name, raw in [("doi", doi), *(given or {}).items()]:
        if value := _bare(name.lower(), _label(raw, name).strip()):
            identifiers[name.lower()] = value
    return identifiers


def _bare(scheme: str, value: str) -> str:
    """An identifier without its URL. A placeholder such as "n/a" would give all its papers one IRI, and is dropped."""
    match scheme:
        case "doi":
            return find_doi(value) or (value.lower() if value.startswith("10.") else "")
        case "arxiv":
            return find_arxiv(f"arXiv:{value}")
        case "dblp":
            key = find_identifiers("", [value]).get("dblp", value.removeprefix("DBLP:"))
            return key if "/" in key and key.lower() != "n/a" else ""
    return value


def _sections(given: object) -> tuple[Section, ...]:
    if not isinstance(given, list) or not all(isinstance(section, dict) for section in given):
        raise ReadError('"sections" is not a list of objects; give each section as {"heading": …, "text": …}')
    parts = [(_text(part.get("heading"), "heading"), _text(part.get("text"), "text")) for part in given]
    stated = [_ROLES.get(_text(part.get("role"), "role").lower()) for part in given]
    guessed = assign_roles(parts)
    return tuple(replace(section, role=role or section.role) for section, role in zip(guessed, stated, strict=True))
