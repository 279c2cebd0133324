"""Short labels that a text has only as part of a compound, or in the spelling of its own language."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import Analyser
from kw2rdf.support.keys import Indices, Keys, group, paired, positions_in
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.strings import Arrays, StringMap

SHORTEST_WORD = 7  # shorter ones are seldom compounds, and resemble words of other languages by chance

_SHORTEST_PART = 4
_SHORTEST_LONE_PART = 5  # beside a part that is no label
_LONGEST_WORD = 60
_MOST_REMEMBERED = 200_000

# How the languages of Europe differ in spelling the words that they all took from Latin and Greek.
_COGNATE_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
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


def cognate_keys(words: Sequence[str]) -> list[str]:
    """Of search forms. "psychology", "psychologie" and "psicologia" have the same key."""
    lines = "\n".join(words)
    for pattern, replacement in _COGNATE_RULES:
        lines = pattern.sub(replacement, lines)
    return lines.split("\n")[: len(words)]


def index_words(words: Sequence[str], patterns: Sequence[int], foreign: Sequence[bool], analyser: Analyser) -> Arrays:
    """Index patterns of one word, and foreign ones of two. Where two share a key, the earlier has it."""
    parts: dict[str, int] = {}
    stems: dict[str, int] = {}
    borrowed: list[tuple[list[str], int]] = []
    for word, pattern, is_foreign in zip(map(search_form, words), patterns, foreign, strict=True):
        if " " in word:
            borrowed.append((word.replace(",", "").split(), pattern))
        elif is_foreign and len(word) >= SHORTEST_WORD:
            borrowed.append(([word], pattern))
        elif not is_foreign and analyser.compound_links and len(word) >= _SHORTEST_PART:
            parts.setdefault(word, pattern)
            # The first part of a compound drops its ending: "Schule" in "Schulbuch".
            if len(stem := analyser.stem(word)) >= max(len(word) - 2, _SHORTEST_LONE_PART):
                stems.setdefault(stem, pattern)
    tables = {"parts": stems | parts, "cognates": {}, "pairs": {}}
    keys = iter(cognate_keys([word for own, _ in borrowed for word in own]))
    for own, pattern in borrowed:  # sorted, so that "América Latina" has the key of "Latin America"
        tables["pairs" if own[1:] else "cognates"].setdefault(" ".join(sorted(islice(keys, len(own)))), pattern)
    maps = (StringMap.of(list(table), list(table.values())).arrays(name) for name, table in tables.items())
    return {name: array for arrays in maps for name, array in arrays.items()}


class WordParts:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], analyser: Analyser) -> None:
        self._parts, self._cognates, pairs = (
            dict(zip(table.keys, table.numbers.tolist(), strict=True))
            for table in (StringMap.from_arrays(arrays, name) for name in ("parts", "cognates", "pairs"))
        )
        self._endings = analyser.compound_links
        self._found: dict[int, bytes] = {}
        pairs = {pair: pattern for pair, pattern in pairs.items() if pair.count(" ") == 1}
        halves = [half for pair in pairs for half in pair.split(" ")]
        self._halves = {half: number for number, half in enumerate(dict.fromkeys(halves))}
        keys = _unordered(*np.array([self._halves[half] for half in halves], np.intp).reshape(-1, 2).T)
        order = keys.argsort()
        self._pair_keys, self._pair_patterns = keys[order], np.append(np.array([*pairs.values()], np.intp)[order], -1)

    def __bool__(self) -> bool:
        return bool(self._parts or self._cognates or self._halves)

    def find(self, keys: Keys, written: Callable[[Indices], list[str]]) -> Indices:
        """(n_words, 3): the patterns of each word's first and last part, and its number for `pairs`; -1 for none.

        A cognate counts as the last part. Words with the same key are the same; `written` spells out some of them.
        """
        distinct, groups = group(keys)
        found = list(map(self._found.get, distinct.tolist(), repeat(b"")))
        if new := [at for at, own in enumerate(found) if not own]:
            if len(self._found) >= _MOST_REMEMBERED:
                self._found = {}
            examples = np.empty(len(distinct), np.intp)
            examples[groups] = np.arange(len(keys))
            for at, own in zip(new, self._analysed(written(examples[new])), strict=True):
                found[at] = self._found[distinct.item(at)] = own
        return np.frombuffer(b"".join(found), np.int64).reshape(-1, 3).take(groups, axis=0)

    def pairs(self, firsts: Indices, seconds: Indices) -> Indices:
        """The foreign pattern that has cognates of both words, or -1. The words are numbers from `find`."""
        return self._pair_patterns[positions_in(self._pair_keys, _unordered(firsts, seconds))]

    def _analysed(self, words: list[str]) -> Iterator[bytes]:
        forms = [search_form(word[:_LONGEST_WORD]) for word in words]
        keys = cognate_keys(forms) if self._cognates or self._halves else forms
        for form, key in zip(forms, keys, strict=True):
            first, last = self._split(form) if self._parts else (-1, -1)
            if first == last == -1:
                last = self._cognates.get(key, -1)
            yield struct.pack("3q", first, last, self._halves.get(key, -1))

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


def _unordered(firsts: Indices, seconds: Indices) -> Indices:
    return paired(np.minimum(firsts, seconds), np.maximum(firsts, seconds))
