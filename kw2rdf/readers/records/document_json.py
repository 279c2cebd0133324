"""A document as JSON, in the shape that `kw2rdf read` prints."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, get_args
from unicodedata import normalize

from kw2rdf.document import ClassMark, Document, Heading, Role, Section, Translation, paper_iri
from kw2rdf.errors import ReadError
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.readers.fields import find_arxiv, find_doi, find_year, language_tag, split_keywords
from kw2rdf.readers.records.citations.csl import names
from kw2rdf.readers.records.record import page_range
from kw2rdf.readers.records.tidying import absolute_iri, find_identifiers
from kw2rdf.readers.subjects.placeholders import is_placeholder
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
        "translations": _objects(document.translations),
        "headings": _objects(document.headings),
        "class_marks": _objects(document.class_marks),
        "machine_subjects": _objects(document.machine_subjects),
        "subject_fields": {column: list(values) for column, values in document.subject_fields.items()},
        "text": document.text,
        "sections": [{"heading": part.heading, "role": part.role, "text": part.text} for part in document.sections],
        "authors": list(document.authors),
        "year": document.year,
        "venue": document.venue,
        "volume": document.volume,
        "issue": document.issue,
        "pages": document.pages,
        "language": document.language,
        "identifiers": dict(document.identifiers),
        "reader": document.reader,
    }
    return {"id": document.id or iri, "iri": iri} | {name: value for name, value in fields.items() if value}


def from_json(item: Mapping[str, Any], source: str = "") -> Document:
    """The document that a JSON object describes. Unknown fields are ignored; a wrong type raises `ReadError`."""
    document = Document(reader="jsonl", source=source)
    stand_ins = {}
    for key, value in item.items():
        if value is not None and (convert := _FIELDS.get(key) or _FIELDS.get(key := key.lower())):
            if value := convert(value, key):
                setattr(document, key, value)
        elif value and key in ("author", "doi"):
            stand_ins[key] = value
    if "author" in stand_ins and not document.authors:
        document.authors = _authors(stand_ins["author"], "authors")
    if "doi" in stand_ins:
        document.identifiers = {**_identifiers({"doi": stand_ins["doi"]}, "doi"), **document.identifiers}
    if iri := document.iri:
        document.iri = ""
        # An IRI that `to_json` derived is not the document's own, and would outlast a change of base.
        if iri != paper_iri(document):
            document.iri = absolute_iri(iri, '"iri"')
    return document


def _objects(values: Sequence[Translation | Heading | ClassMark]) -> list[dict[str, Any]]:
    return [
        {name: list(value) if name == "keywords" else value for name, value in asdict(each).items() if value}
        for each in values
    ]


def _headings(given: object, name: str) -> tuple[Heading, ...]:
    return tuple(
        Heading(*(_text(entry.get(key), key) for key in ("label", "identifier", "scheme", "language")))
        for entry in _entries(given, name, "label")
    )


def _class_marks(given: object, name: str) -> tuple[ClassMark, ...]:
    return tuple(
        ClassMark(_label(entry.get("notation"), "notation"), _text(entry.get("scheme"), "scheme"))
        for entry in _entries(given, name, "notation")
    )


def _translations(given: object, name: str) -> tuple[Translation, ...]:
    return tuple(
        Translation(
            _language(entry.get("language"), "language"),
            _text(entry.get("title"), "title"),
            _text(entry.get("abstract"), "abstract"),
            _keywords(entry.get("keywords"), "keywords"),
        )
        for entry in _entries(given, name, "title")
    )


def _subject_fields(given: object, name: str) -> dict[str, tuple[str, ...]]:
    columns = given or {}
    if not isinstance(columns, dict) or not all(isinstance(values, list) for values in columns.values()):
        raise _wrong_type(name, columns, 'an object of lists, such as {"dc.subject": ["maps"]}')
    return {column: tuple(map(str, values)) for column, values in columns.items()}


def _entries(given: object, name: str, main_key: str) -> list[Mapping[str, Any]]:
    """A list of objects, in which a string stands for an object with only its main key."""
    entries = given or []
    if not isinstance(entries, list) or not all(isinstance(entry, str | dict) for entry in entries):
        raise _wrong_type(name, entries, f'a list of objects, such as {{"{main_key}": …}}')
    return [{main_key: entry} if isinstance(entry, str) else entry for entry in entries]


def _keywords(given: object, name: str) -> tuple[str, ...]:
    return split_keywords(given) if isinstance(given, str) else _texts(given, name)


def _authors(given: object, name: str) -> tuple[str, ...]:
    return _texts(names(given), name)


def _language(given: object, name: str) -> str:
    return language_tag(_text(given, name)) if given else ""


def _pages(given: object, name: str) -> str:
    return page_range(_label(given, name))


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


def _concepts(values: object, name: str) -> tuple[str, ...]:
    return _texts(values.split() if isinstance(values, str) else values, name)


def _year(value: object, name: str) -> int | None:
    if type(value) is int and 0 < value < 10_000:
        return value
    if not isinstance(value, str | int | float):
        raise _wrong_type(name, value, "a number, such as 2007")
    year = find_year(str(value))
    if year is None and value and re.search(r"\d", str(value)):  # "n.d." and "in press" only say that there is none
        raise ReadError(f'"year" holds {value!r}; make it a year, such as 2007')
    return year


def _identifiers(given: object, name: str) -> dict[str, str]:
    if not given:
        return {}
    if not isinstance(given, dict):
        raise _wrong_type(name, given, 'an object, such as {"doi": "10.1000/182"}')
    pairs = ((scheme.lower(), _label(raw, scheme).strip()) for scheme, raw in given.items())
    return {scheme: value for scheme, raw in pairs if (value := _bare(scheme, raw))}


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
        case "handle" | "pmid" | "eid" if "://" in value:
            return find_identifiers("", [value]).get(scheme, "")
    return "" if not value.isdigit() and is_placeholder(value) else value.lower() if scheme == "uuid" else value


def _sections(given: object, name: str) -> tuple[Section, ...]:
    if not given:
        return ()
    if not isinstance(given, list) or not all(isinstance(section, dict) for section in given):
        raise ReadError(f'"{name}" is not a list of objects; give each section as {{"heading": …, "text": …}}')
    parts = [(_text(part.get("heading"), "heading"), _text(part.get("text"), "text")) for part in given]
    stated = [_ROLES.get(_text(part.get("role"), "role").lower()) for part in given]
    guessed = assign_roles(parts)
    return tuple(replace(section, role=role or section.role) for section, role in zip(guessed, stated, strict=True))


_FIELDS: dict[str, Callable[[object, str], Any]] = {
    **dict.fromkeys(("iri", "title", "abstract", "text", "venue", "reader"), _text),
    **dict.fromkeys(("id", "volume", "issue"), _label),
    **dict.fromkeys(("headings", "machine_subjects"), _headings),
    "sections": _sections,
    "keywords": _keywords,
    "concepts": _concepts,
    "translations": _translations,
    "class_marks": _class_marks,
    "subject_fields": _subject_fields,
    "authors": _authors,
    "year": _year,
    "pages": _pages,
    "language": _language,
    "identifiers": _identifiers,
}
