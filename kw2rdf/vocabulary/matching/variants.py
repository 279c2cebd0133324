"""The ways in which a text may write a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kw2rdf.language import Analyser

_BRACKETED = re.compile(r"(?P<before>.*?\S) +\((?P<inside>[^()]+)\)(?P<after>(?: .+)?)")
_ANGLED = re.compile(r" <([^<>]+)>")  # the qualifier of "Bank <Möbel>"
_INVERTED = re.compile(r"(?P<head>[^,]+), +(?P<modifier>(?!.*\b(?:and|or)\b)[^,&]+)")
_OF = re.compile(r"(?P<head>[\w-]+) of (?P<modifier>(?!the |an? )[\w-]+(?: [\w-]+)?)", re.IGNORECASE)
_INNER_MARKS = re.compile(r"[,/()]|--")  # the last before a subdivision: "Wages--Germany"
_OTHER_ORDER = re.compile(r"[,/()<]|--| [Oo][Ff] ")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LONGEST_ACRONYM = 6


class Variant(NamedTuple):
    text: str
    lacks_qualifier: bool
    needs_context: bool  # one word that lacks it is too vague
    needs_capitals: bool  # or to be a whole keyword: "IT" is not "it", and "02" is not "Table 02"


def variants(label: str, analyser: Analyser) -> list[Variant]:
    """The label itself, and then its other word orders and spellings. Some may be the same."""
    found = []
    for text, lacks_qualifier in _word_orders(label) if _OTHER_ORDER.search(label) else [(label, False)]:
        lowered, is_one_word = text.lower(), " " not in text and "-" not in text
        needs_capitals = is_one_word and (_is_vague(lowered, analyser) or _is_acronym(text))
        found.append(first := Variant(text, lacks_qualifier, lacks_qualifier and is_one_word, needs_capitals))
        if not needs_capitals and len(spellings := analyser.spellings(lowered)) > 1:
            found += [Variant(spelling, *first[1:]) for spelling in sorted(spellings - {lowered})]
    return found


def _is_vague(word: str, analyser: Analyser) -> bool:
    return len(word) == 1 or word in analyser.stop_words or _NUMBER.fullmatch(word) is not None


def _is_acronym(word: str) -> bool:
    letters = word.removesuffix("s")
    return 1 < len(letters) <= _LONGEST_ACRONYM and letters.isupper() and letters.isalnum()


def _word_orders(label: str) -> Iterator[tuple[str, bool]]:
    """Each way to word the label, and whether it lacks something that the label needs to be clear."""
    yield label, False
    is_qualified = False
    label = _ANGLED.sub(r" (\1)", label)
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
