"""The ways in which a text may write a label."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kw2rdf.language.stopwords import stop_words

_BRACKETED = re.compile(r"(?P<before>.*?\S) +\((?P<inside>[^()]+)\)(?P<after>(?: .+)?)")
_INVERTED = re.compile(r"(?P<head>[^,]+), +(?P<modifier>(?!.*\b(?:and|or)\b)[^,&]+)")
_OF = re.compile(r"(?P<head>[\w-]+) of (?P<modifier>(?!the |an? )[\w-]+(?: [\w-]+)?)", re.IGNORECASE)
_INNER_MARKS = re.compile(r"[,/()]")
_HYPHEN_IN_WORD = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_COMPOUND = re.compile(
    r"\b(?:agro|anti|bio|cyber|geo|hyper|inter|meta|micro|multi|nano|non|post|pre|semi|sub|tele)(?=[a-z]{4})"
    r"|\b(?:data|ground|life|smart|waste|web|work)(?=[a-z]{3})|\be(?=mail|book|commerce|learning|health)"
)
_OPEN_COMPOUND = re.compile(
    r"\b(cyber|data|ground|life|smart|waste|web|work|health|child|time) (?=(?:base|care|cycle|flow|line|page|phone"
    r"|place|security|set|site|space|style|water)s?\b)"
)
_ACCENTS = re.compile("(?<=[a-z])[\\u0300-\\u036f]")
_LONGEST_ACRONYM = 6

# What comes before, the British letters, the American ones, and what comes after.
_SPELLINGS = (
    (r"\b(?:arm|behavi|col|discol|fav|flav|harb|hon|hum|lab|neighb|od|tum|vap|vig)", "our", "or", ""),
    (r"\w{3}", "is", "iz", r"(?:e[drs]?|ers|ing|ations?|able)\b"),
    (r"l", "ys", "yz", r"(?:e[dr]?|ers|ing)\b"),
    (r"(?:cent|fib|\blit|met|theat)", "re", "er", r"s?\b"),
    (r"(?:anal|catal|dial)", "ogue", "og", r"s?\b"),
    (r"catal", "ogu", "og", r"(?:ing|ers?)\b"),
    (r"(?:counse|labe|mode|signa|trave|tunne)", "ll", "l", r"(?:ed|ers?|ing)\b"),
    (r"(?:defe|lice|offe)n", "c", "s", r"es?\b"),
    (r"\b(?:an|f|gyn|h|isch|leuk|orthop|p|pal)", "ae", "e", r"(?:sth|mi|mo|mat|dia|dic|ces|col|o[a-z])"),
    (r"(?:\b|\bf|diarrh)", "oe", "e", r"(?:str[ou]|soph|dema|t(?:al|us)|a\b)"),
    (r"\bprogra", "mme", "m", r"s?\b"),
    (r"sul", "ph", "f", ""),
    (r"\balumin", "ium", "um", ""),
    (r"\bag", "eing", "ing", ""),
    (r"\bart", "e", "i", "fact"),
    (r"\bgr", "ey", "ay", ""),
)
_TO_AMERICAN = [(old, re.compile(f"({before}){old}(?={after})"), rf"\1{new}") for before, old, new, after in _SPELLINGS]
_TO_BRITISH = [(old, re.compile(f"({before}){old}(?={after})"), rf"\1{new}") for before, new, old, after in _SPELLINGS]


class Variant(NamedTuple):
    text: str
    lacks_qualifier: bool
    needs_context: bool  # one word that lacks it is too vague
    needs_capitals: bool  # "IT" is not "it"


def variants(label: str, language: str) -> Iterator[Variant]:
    """The label itself, and then its other word orders and spellings. Some may be the same."""
    for text, lacks_qualifier in _word_orders(label):
        is_one_word = " " not in text and "-" not in text
        needs_capitals = is_one_word and (_is_acronym(text) or len(text) == 1 or text.lower() in stop_words(language))
        for spelling in [text] if needs_capitals else [text, *_spellings(text.lower(), language)]:
            yield Variant(spelling, lacks_qualifier, lacks_qualifier and is_one_word, needs_capitals)


def _is_acronym(word: str) -> bool:
    letters = word.removesuffix("s")
    return 1 < len(letters) <= _LONGEST_ACRONYM and letters.isupper() and letters.isalnum()


def _word_orders(label: str) -> Iterator[tuple[str, bool]]:
    """Each way to word the label, and whether it lacks something that the label needs to be clear."""
    yield label, False
    is_qualified = False
    if "(" in label and (parts := _BRACKETED.fullmatch(label)):
        before, inside, after = parts.groups()
        label = before + after
        if _abbreviates(inside, before):
            yield inside.upper() + after, len(inside) < 3  # two letters stand for too many things
        elif _abbreviates(before, inside):
            label = before.upper() + after
            yield inside + after, False
        else:
            is_qualified = True
            yield f"{label} {inside}", False
            yield f"{inside} {label}", False
        yield label, is_qualified
    if parts := _INVERTED.fullmatch(label) or _OF.fullmatch(label):
        yield f"{parts['modifier']} {parts['head']}", is_qualified
    if _INNER_MARKS.search(label):
        yield _INNER_MARKS.sub(" ", label), is_qualified


def _abbreviates(short: str, phrase: str) -> bool:
    if len(short) > _LONGEST_ACRONYM + 1 or not short.isalnum() or len(phrase) < 2 * len(short):
        return False
    letters = iter(phrase.lower())
    return short[0].lower() == phrase[0].lower() and all(letter in letters for letter in short.lower().rstrip("s"))


def _spellings(text: str, language: str) -> list[str]:
    found = {text, _HYPHEN_IN_WORD.sub("", text)}
    if language == "en":
        found |= {_COMPOUND.sub(r"\g<0> ", text), _OPEN_COMPOUND.sub(r"\1", text), text.replace(" & ", " and ")}
        if not text.isascii():  # English often drops the accents of borrowed words
            found.add(_ACCENTS.sub("", unicodedata.normalize("NFD", text)))
        for spelling in tuple(found):
            found.update(map(" ".join, zip(*map(_american_and_british, spelling.split()), strict=True)))
    return sorted(found - {text})


@lru_cache(maxsize=100_000)
def _american_and_british(word: str) -> tuple[str, str]:
    return _respelt(word, _TO_AMERICAN), _respelt(word, _TO_BRITISH)


def _respelt(word: str, rules: list[tuple[str, re.Pattern[str], str]]) -> str:
    for letters, pattern, replacement in rules:
        if letters in word:
            word = pattern.sub(replacement, word)
    return word
