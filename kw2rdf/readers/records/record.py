"""What the readers of exported records share: tidying their fields into a document."""

import html
import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.rdf.terms import iri, is_iri
from kw2rdf.readers.fields import find_arxiv, find_doi, find_year, language_tag, one_line, split_keywords

# Only known tags, as "a<b and c>d" is mathematics.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
_INLINE_TAG = re.compile(
    rf"</?(?:(?:jats:)?(?:i|b|u|a|em|tt|sc|scp|sub|sup|inf|span|font|strong|italic|bold|code|uri)|tex-math|inline-formula|mml:\w+){_ATTRIBUTES}",
    re.I,
)
_BLOCK_TAG = re.compile(rf"</?(?:p|br|div|pre|blockquote|li|ul|ol|h[1-6]|jats:[\w-]+){_ATTRIBUTES}", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_NO_ABSTRACT = re.compile(r"\[?(?:no abstract(?: available)?|abstract not available|n/a)\.?\]?", re.I)
_NO_AUTHOR = frozenset({"", "others", "[No author name available]", "[Anonymous]"})
_DBLP_RECORD = re.compile(r"dblp\.[\w.-]{1,30}/rec/(?:bib(?:tex)?/)?([^\s?]{1,200}?)(?:\.bib|\.html|\.xml)?(?:\?|$)")


def record_document(
    *,
    reader: str,
    source: str,
    title: str,
    id: str = "",
    abstract: str = "",
    keywords: tuple[str, ...] = (),
    authors: Iterable[str] = (),
    date: str = "",
    venue: str = "",
    language: str = "",
    identifiers: Mapping[str, str],
) -> Document:
    """A document from an export's fields, without the markup and the placeholders that publishers leave in them."""
    abstract = without_markup(abstract)
    return Document(
        id=one_line(id),
        title=without_markup(title),
        abstract="" if _NO_ABSTRACT.fullmatch(abstract) else abstract,
        keywords=keywords,
        authors=tuple([name for author in authors if (name := one_line(author)) not in _NO_AUTHOR]),
        year=find_year(date),
        venue=without_markup(venue),
        language=language_tag(language),
        identifiers=identifiers,
        reader=reader,
        source=source,
    )


def without_markup(text: str) -> str:
    """The text on one line, without HTML's and JATS's tags and entities."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return one_line(text)


def keywords_of(*fields: str) -> tuple[str, ...]:
    """The keywords in a record's fields. Commas part them only where nothing else does: "Neoplasms, Lung" is one."""
    lines = [line for field in fields if (line := without_markup(field))]
    return split_keywords(*lines, commas=len(lines) == 1 and ";" not in lines[0]) if lines else ()


def find_identifiers(doi: str, links: Iterable[str]) -> dict[str, str]:
    """A record's identifiers, from its DOI field and its links. A plain URL counts only where there is no other."""
    found = {"doi": find_doi(doi)}
    url = ""
    for link in filter(None, map(str.strip, links)):
        if "doi.org/" in link or link.lower().startswith(("doi:", "10.", "info:doi/")):
            found["doi"] = found["doi"] or find_doi(link)
        elif record := _DBLP_RECORD.search(link):
            found.setdefault("dblp", unquote(record[1]))
        elif arxiv := find_arxiv(link):
            found.setdefault("arxiv", arxiv)
        elif link.startswith(("http://", "https://")):
            url = url or link.split()[0]
    return {scheme: value for scheme, value in found.items() if value} or ({"url": url} if url else {})


def absolute_iri(text: str, field: str) -> str:
    """The text as an IRI that a strict parser accepts."""
    text = text.strip()
    if not is_iri(text):
        raise ReadError(f"{field} holds {text[:80]!r}; make it an absolute IRI, such as https://example.org/paper/1")
    return iri(text)[1:-1]
