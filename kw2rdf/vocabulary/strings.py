"""Millions of strings in two arrays, so that they load at once and take little memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.keys import Indices

Arrays = dict[str, NDArray[Any]]


class Strings:
    """A read-only list. `data` has each string in UTF-8 and then a zero byte, which no string may hold."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.starts: Indices = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == 0) + 1)

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls("\0".join([*texts, ""]).encode(errors="replace"))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(arrays[name].tobytes())

    def arrays(self, name: str) -> Arrays:
        return {name: np.frombuffer(self.data, np.uint8)}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> str:
        position += len(self) if position < 0 else 0
        return self.data[self.starts.item(position) : self.starts.item(position + 1) - 1].decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.decode().split("\0")[:-1])

    def take(self, positions: Indices) -> list[str]:
        bounds = zip(self.starts.take(positions).tolist(), (self.starts.take(positions + 1) - 1).tolist(), strict=True)
        return [self.data[start:end].decode() for start, end in bounds]

    def positions(self, text: str) -> range:
        """Where the text is, if the strings are sorted."""
        start = end = bisect_left(self, text)
        while end < len(self) and self[end] == text:
            end += 1
        return range(start, end)

    def first_positions(self, texts: Sequence[str]) -> Indices:
        """The same for many texts: where each first is, or -1. It reads all strings from the least to the greatest."""
        if not texts:
            return np.zeros(0, np.intp)
        start, end = bisect_left(self, min(texts)), bisect_right(self, max(texts))
        between = self.data[self.starts[start] : self.starts[end]].decode().split("\0")[:-1]
        positions = dict(zip(reversed(between), reversed(range(start, end)), strict=True))
        return np.array([positions.get(text, -1) for text in texts], np.intp)


@dataclass(frozen=True, slots=True)
class StringMap:
    """Leads from a string to any number of numbers."""

    keys: Strings  # sorted, and repeated for each number
    numbers: NDArray[np.int32]

    @classmethod
    def of(cls, keys: Sequence[str], numbers: Sequence[int] | Indices) -> Self:
        """The numbers of one key keep their order."""
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return cls(Strings.of([keys[at] for at in order]), np.array(numbers, np.int32)[order])

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(Strings.from_arrays(arrays, f"{name}.keys"), arrays[f"{name}.numbers"])

    def arrays(self, name: str) -> Arrays:
        return self.keys.arrays(f"{name}.keys") | {f"{name}.numbers": self.numbers}

    def __getitem__(self, key: str) -> list[int]:
        found = self.keys.positions(key)
        return list(dict.fromkeys(self.numbers[found.start : found.stop].tolist()))
