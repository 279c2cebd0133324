"""Short labels that a text has only as part of a compound, or in the spelling of its own language."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from kw2rdf.language import Analyser
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.strings import Arrays, StringMap

SHORTEST_WORD = 7  # shorter ones are seldom compounds, and resemble words of other languages by chance

_SHORTEST_PART = 4
_SHORTEST_LONE_PART = 5  # beside a part that is no label
_LONGEST_WORD = 60
_MOST_REMEMBERED = 200_000

# How the languages of Europe differ in spelling the words that they all took from Latin and Greek.
_COGNATE_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("ph", "f"),
        ("(?<=[ctr])h", ""),
        ("y", "i"),
        ("k|qu", "c"),
        ("(?<=cra)[tz](?=i)", "c"),
        (r"(.)\1", r"\1"),
        ("^es(?=[cpt])", "s"),
        ("(?:[czt]ion|[ct]ao|(?<=[ac])tie|sjon)(?:e?s|en?|i)?$", "tion"),
        ("(?:it(?:at|e|a|i|eit|et)|idade?)(?:e?s|en)?$", "it"),
        ("z", "s"),
        ("(?<=ism)us$|(?:en|[aeio]+s?|s)$", ""),
    )
]


@lru_cache(_MOST_REMEMBERED)
def cognate_key(word: str) -> str:
    """The same for the search forms of "psychology", "Psychologie" and "psicología"."""
    for pattern, replacement in _COGNATE_RULES:
        word = pattern.sub(replacement, word)
    return word


def pair_key(words: Sequence[str]) -> str:
    """The same for "Latin America" and "América Latina"."""
    return " ".join(sorted([cognate_key(search_form(word[:_LONGEST_WORD])) for word in words]))


def index_words(words: Sequence[str], patterns: Sequence[int], foreign: Sequence[bool], analyser: Analyser) -> Arrays:
    """Index patterns of one word, and foreign ones of two. Where two share a key, the earlier has it."""
    parts: dict[str, int] = {}
    stems: dict[str, int] = {}
    cognates: dict[str, int] = {}
    pairs: dict[str, int] = {}
    for word, pattern, is_foreign in zip(map(search_form, words), patterns, foreign, strict=True):
        if " " in word:
            pairs.setdefault(pair_key(word.replace(",", "").split()), pattern)
        elif is_foreign and len(word) >= SHORTEST_WORD:
            cognates.setdefault(cognate_key(word), pattern)
        elif not is_foreign and analyser.compound_links and len(word) >= _SHORTEST_PART:
            parts.setdefault(word, pattern)
            # The first part of a compound drops its ending: "Schule" in "Schulbuch".
            if len(stem := analyser.stem(word)) >= max(len(word) - 2, _SHORTEST_LONE_PART):
                stems.setdefault(stem, pattern)
    tables = {"parts": stems | parts, "cognates": cognates, "pairs": pairs}
    maps = (StringMap.of(list(table), list(table.values())).arrays(name) for name, table in tables.items())
    return {name: array for arrays in maps for name, array in arrays.items()}


class WordParts:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], analyser: Analyser) -> None:
        self._parts, self._cognates, self.pairs = (
            dict(zip(table.keys, table.numbers.tolist(), strict=True))
            for table in (StringMap.from_arrays(arrays, name) for name in ("parts", "cognates", "pairs"))
        )
        self._endings = analyser.compound_links
        self._found: dict[str, tuple[int, int]] = {}

    def __bool__(self) -> bool:
        return bool(self._parts or self._cognates)

    def find(self, word: str) -> tuple[int, int]:
        """The patterns of the word's first and last part, or -1. A cognate counts as the last part."""
        if (found := self._found.get(word)) is None:
            if len(self._found) >= _MOST_REMEMBERED:
                self._found = {}
            form = search_form(word[:_LONGEST_WORD])
            found = self._split(form) if self._parts else (-1, -1)
            if self._cognates and found == (-1, -1):
                found = -1, self._cognates.get(cognate_key(form), -1)
            self._found[word] = found
        return found

    def _split(self, word: str) -> tuple[int, int]:
        """The longest label at each end. Of two that overlap, the longer stays."""
        parts, cuts = self._parts, range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        end = next((cut for cut in reversed(cuts) if word[:cut] in parts), 0)
        bases = [word.removesuffix(ending) for ending in self._endings if word.endswith(ending)]
        start, head = next(((cut, base[cut:]) for cut in cuts for base in bases if base[cut:] in parts), (0, ""))
        if head and end > start:
            end, head = (end, "") if end > len(head) else (0, head)
        shortest = _SHORTEST_PART if end and head and word[end:start] in self._endings else _SHORTEST_LONE_PART
        return parts[word[:end]] if end >= shortest else -1, parts[head] if len(head) >= shortest else -1
