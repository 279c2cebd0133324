"""Whether two documents that claim one identifier are one paper."""

import re
import unicodedata
from difflib import SequenceMatcher

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document
from kw2rdf.identity.paper_version import PaperVersion

_UNTITLED = "\N{HORIZONTAL ELLIPSIS}"
_OFTEN_MISCOPIED = (PUBLIC_IRI_PREFIXES["doi"], PUBLIC_IRI_PREFIXES["arxiv"])
_NUMBER = re.compile(r"\d+|[ivx]+")
_SUBTITLE = re.compile(r"[:.?!(\[–—]|\s-+\s")
_TELLING_WORDS = 4  # "Preface" is many papers, and a title this long is one


def title_or_opening(document: Document) -> str:
    """The title, or else the opening words."""
    if document.title:
        return document.title[:300]
    return _UNTITLED + (document.abstract or document.text or "".join(part.text for part in document.sections))[:100]


def same_paper(one: PaperVersion, other: PaperVersion) -> bool:
    """Allows for case, accents, a subtitle and a slip or two, but not for another word, number or author."""
    if one.title == other.title and one.author == other.author:
        return True  # as for every paper when a store is filled again
    if one.title.startswith(_UNTITLED) != other.title.startswith(_UNTITLED):
        return True  # there is nothing to compare
    authors, other_authors = set(_words(one.author)), set(_words(other.author))
    shorter, longer = sorted((_words(one.title), _words(other.title)), key=len)
    if authors and other_authors and authors.isdisjoint(other_authors):
        return shorter == longer and len(shorter) >= _TELLING_WORDS
    if shorter == longer:
        return True
    if longer[: len(shorter)] == shorter:
        is_sequel = all(word == "part" or _NUMBER.fullmatch(word) for word in longer[len(shorter) :])
        main_titles = _main_title(one.title) == _main_title(other.title)
        return not is_sequel and (main_titles or len(shorter) >= _TELLING_WORDS)
    if [*filter(_NUMBER.fullmatch, shorter)] != [*filter(_NUMBER.fullmatch, longer)]:
        return False
    dropped, added = [word for word in shorter if word not in longer], [word for word in longer if word not in shorter]
    return _likeness(shorter, longer) >= 0.85 and (not dropped or not added or _likeness(dropped, added) >= 0.7)


def corrects(version: PaperVersion, earlier: PaperVersion) -> bool:
    """Whether `version` is a new version of what an earlier run stored, although it looks like another paper."""
    same_file = version.source == earlier.source and version.source not in ("", "-")
    return version.iri == earlier.iri and (same_file or not version.iri.startswith(_OFTEN_MISCOPIED))


def _main_title(title: str) -> list[str]:
    return _words(_SUBTITLE.split(title, maxsplit=1)[0])


def _likeness(words: list[str], others: list[str]) -> float:
    one, other = sorted(("".join(words), "".join(others)))  # the measure is not quite symmetric
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def _words(text: str) -> list[str]:
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return re.findall(r"\w+", letters.casefold())
