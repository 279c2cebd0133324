"""MODS 3, alone, in a collection, or within METS, SRU or OAI-PMH (https://www.loc.gov/standards/mods/userguide/)."""

import re

from kw2rdf.document import Document
from kw2rdf.readers.records.catalogues.marc.subjects import plain
from kw2rdf.readers.records.elements import XML_LANG, Fields, fill, inverted_name, local_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.records.tidying import names_the_work
from kw2rdf.readers.subjects.placeholders import is_placeholder
from kw2rdf.readers.xml import Element, raw_text

_AUTHOR_ROLE = re.compile(r"\b(?:aut|cre\b|creator|dis\b|dissertant|verf)", re.IGNORECASE)
_IDENTIFIERS = {"doi": "doi", "pmid": "pmid", "uri": "url", "url": "url", "arxiv": "url"}
_TERMS = [f"{{*}}{name}" for name in ("topic", "geographic", "name", "titleInfo", "occupation")]
_UNCONTROLLED = ("", "keyword", "keywords", "uncontrolled", "author", "free", "none")


def from_mods(element: Element, place: str) -> Document:
    record = fill(Record(), element, _FIELDS)
    if record.values.keys().isdisjoint(("title", "other_title")):
        record.add("title", record.first("further_title"))
    return record.document("mods", place)


def _text(element: Element) -> str:
    """Records that were converted from a table may say "null" for nothing."""
    text = raw_text(element).strip()
    return "" if text == "null" else text


def _parts(element: Element) -> dict[str, str]:
    return {local_name(child.tag): _text(child) for child in element}


def _language(element: Element) -> str:
    return element.get(XML_LANG) or element.get("lang") or ""


def _title_of(element: Element) -> str:
    parts = _parts(element)
    article = parts.get("nonSort", "")
    title = article + ("" if article.endswith(("'", "’", "-")) else " ") + parts.get("title", "")
    return ": ".join(filter(None, map(plain, [title, parts.get("subTitle", ""), parts.get("partName", "")])))


def _add_title(record: Record, element: Element) -> None:
    language = _language(element) or next(filter(None, map(_language, element)), "")
    if (kind := element.get("type")) is None:
        record.add("title", _title_of(element), language)
    elif kind == "translated" or (kind == "alternative" and language):
        record.add("other_title", _title_of(element), language)
    else:
        record.add("further_title", _title_of(element))


def _add_name(record: Record, element: Element) -> None:
    parts: dict[str | None, list[str]] = {}
    for part in element.iterchildren("{*}namePart"):
        if text := _text(part):
            parts.setdefault(part.get("type"), []).append(text)
    name = inverted_name(" ".join(parts.get("family", ())), " ".join(parts.get("given", ())))
    name = name or ", ".join(map(plain, parts.get(None, ()))) or element.findtext("{*}displayForm") or ""
    roles = name and " ".join(map(_text, element.iter("{*}roleTerm")))
    if not roles or _AUTHOR_ROLE.search(roles) or element.get("usage") == "primary":
        record.add("authors", name)


def _add_subject(record: Record, element: Element) -> None:
    """Terms without an authority are keywords. With one, the terms after the first are its subdivisions."""
    for term in element.iterchildren(_TERMS):
        scheme = (term.get("authority") or element.get("authority") or "").lower()
        identifier = term.get("valueURI") or element.get("valueURI") or ""
        label = ", ".join(map(_text, term.iterchildren("{*}namePart", "{*}title"))) if len(term) else _text(term)
        language = _language(term) or _language(element)
        if identifier or scheme not in _UNCONTROLLED:
            record.add_subject(
                "headings", plain(label), "" if is_placeholder(identifier) else identifier, scheme, language
            )
            if not term.get("valueURI"):
                return
        else:
            record.add("keywords", label, language)


def _add_class_mark(record: Record, element: Element) -> None:
    scheme, notation = (element.get("authority") or "").lower(), _text(element)
    target = "machine_subjects" if element.get("generator") else "class_marks"
    record.add_subject(target, re.sub("[/']", "", notation) if scheme == "ddc" else notation, scheme=scheme)


def _add_identifier(record: Record, element: Element) -> None:
    kind, text = (element.get("type") or "").lower(), _text(element)
    if element.get("invalid"):
        return
    if kind in ("hdl", "handle"):
        record.add("url", text if ":" in text else f"hdl:{text}")
    elif kind == "local":
        record.add("id", text)
    elif kind in _IDENTIFIERS:
        record.add(_IDENTIFIERS[kind], text)


def _add_link(record: Record, element: Element) -> None:
    if names_the_work(link := _text(element)):
        record.add("url", link)


def _add_host(record: Record, element: Element) -> None:
    if element.get("type") == "host" or (element.get("type") is None and element.find("{*}part") is not None):
        fill(record, element, {"titleInfo": lambda _, title: record.add("venue", _title_of(title)), "part": _PART})


def _add_detail(record: Record, element: Element) -> None:
    if (kind := element.get("type")) in ("volume", "issue"):
        record.add(kind, _parts(element).get("number", ""))


def _add_record_identifier(record: Record, element: Element) -> None:
    record.add("id", number := _text(element))
    if re.fullmatch(r"[A-Z][\w-]*", agency := element.get("source", "")) and number:  # MARC's 003 and 001
        record.add("marc", f"({agency}){number}")


_PART: Fields = {
    "detail": _add_detail,
    "extent": {"start": "first_page", "end": "last_page", "list": "pages"},
    "date": "other_date",
}
_FIELDS: Fields = {
    "titleInfo": _add_title,
    "name": _add_name,
    "abstract": lambda record, element: record.add("abstract", _text(element), _language(element)),
    "originInfo": {
        "dateIssued": "date",
        **dict.fromkeys(("copyrightDate", "dateCreated", "dateCaptured", "dateOther"), "other_date"),
    },
    "language": {"languageTerm": "language"},
    "subject": _add_subject,
    "classification": _add_class_mark,
    "identifier": _add_identifier,
    "location": {"url": _add_link},
    "relatedItem": _add_host,
    "part": _PART,
    "recordInfo": {"recordIdentifier": _add_record_identifier},
}
