"""Leaving only an author's words in a document's keywords."""

import re
from dataclasses import replace

from kw2rdf.document import ClassMark, Document, Heading
from kw2rdf.readers.subjects.class_marks import LCC_CAPTIONS, bare_jel_codes, find_class_mark
from kw2rdf.readers.subjects.headings import are_headings, heading, without_qualifiers
from kw2rdf.readers.subjects.placeholders import PLACEHOLDERS, is_placeholder

_MAY_BE_NO_KEYWORD = re.compile(r"[0-9*/:\[#?]")
_SUBDIVISION = " -- "  # without the spaces it may be TeX's dash, as in "Navier--Stokes"
_NO_KEYWORDS = LCC_CAPTIONS | {form % term for term in PLACEHOLDERS for form in ("%s", "%s.", "(%s)")} | set("-–—.")


def with_true_keywords(document: Document) -> Document:
    """The document with nothing but words as its keywords. Class marks and IRIs move to their own fields.

    A list with MeSH's stars or qualifiers is an indexer's, perhaps mixed with the author's, and serves as headings too.
    """
    keywords = document.keywords
    for version in document.translations:
        keywords += version.keywords
    if not _needs_sorting(keywords):
        return document
    text = " ".join([document.title, document.abstract, *(f"{v.title} {v.abstract}" for v in document.translations)])
    marks, headings = list(document.class_marks), list(document.headings)
    jel_codes = bare_jel_codes(keywords, text)

    def words_among(keywords: tuple[str, ...]) -> tuple[str, ...]:
        words = []
        for keyword in keywords:
            if not _needs_sorting((keyword,)):
                words.append(keyword)
            elif is_placeholder(keyword):
                continue
            elif mark := find_class_mark(keyword, text):
                marks.append(mark)
            elif keyword in jel_codes:
                marks.append(ClassMark(keyword, "jel"))
            elif keyword.startswith(("http://", "https://", "info:", "urn:")):
                headings.append(Heading(identifier=keyword))
            elif _SUBDIVISION in keyword:
                headings.append(heading(keyword))
            else:
                words.append(without_qualifiers(keyword))
        return tuple(dict.fromkeys(words))

    keywords = words_among(document.keywords)
    translations = tuple(replace(version, keywords=words_among(version.keywords)) for version in document.translations)
    if (keywords, translations) == (document.keywords, document.translations):
        return document
    if are_headings(document.keywords):
        headings += map(Heading, keywords)
    return replace(
        document,
        keywords=keywords,
        translations=translations,
        class_marks=tuple(dict.fromkeys(marks)),
        headings=tuple(dict.fromkeys(headings)),
    )


def _needs_sorting(keywords: tuple[str, ...]) -> bool:
    """Most lists are plain words, which one look at them all shows."""
    text = "\n".join(keywords)
    has_sign = _SUBDIVISION in text or _MAY_BE_NO_KEYWORD.search(text) is not None
    return has_sign or not _NO_KEYWORDS.isdisjoint(text.lower().split("\n"))
