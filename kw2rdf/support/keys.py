"""Phrases as 64-bit keys, and the array operations that group and find them."""

from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]
_Key = TypeVar("_Key", np.uint64, np.intp)


@cache
def constant(value: float, kind: type[np.number[Any]] = np.intp) -> NDArray[Any]:
    """An operand for much-used code. Converting a plain number takes numpy as long as an operation on a short array."""
    return np.array(value, kind)


_MULTIPLIER: Keys = constant(0x9E3779B97F4A7C15, np.uint64)
_DOCUMENT_BITS: Keys = constant(20, np.uint64)
_PHRASE_BITS: Keys = constant(44, np.uint64)
_HALF: Indices = constant(32)
_LOW_HALF: Indices = constant(0xFFFFFFFF)
_ONE: Indices = constant(1)
_LARGEST = np.uint64(2**64 - 1)


def extend(keys: Keys, words: Keys) -> Keys:
    """The keys of phrases after one more word. A single word's key is its own hash."""
    return keys * _MULTIPLIER + words


def phrase_keys(words: Keys, starts: Indices, lengths: Indices) -> Keys:
    """The key of each `words[start : start + length]`. An empty phrase has key 0."""
    keys = np.zeros(len(starts), np.uint64)
    for position in range(lengths.max(initial=0)):
        longer = (lengths > position).nonzero()[0]
        keys[longer] = extend(keys[longer], words[starts[longer] + position])
    return keys


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each pair, end to end."""
    shifts: Indices = (starts - np.add.accumulate(lengths) + lengths).repeat(lengths)
    return np.arange(len(shifts)) + shifts


def paired(highs: Indices, lows: Indices) -> Indices:
    """Two numbers of 32 bits as one, which sorts by the first and then by the second."""
    return highs << _HALF | lows


def unpaired(pairs: Indices) -> tuple[Indices, Indices]:
    return pairs >> _HALF, pairs & _LOW_HALF


def run_starts(values: NDArray[np.integer]) -> Indices:
    """Where each run of equal values begins."""
    is_start = _differs_from_previous(values)
    is_start[:1] = True
    return is_start.nonzero()[0]


def _differs_from_previous(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    differs = np.zeros(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def group(keys: NDArray[_Key]) -> tuple[NDArray[_Key], Indices]:
    """The distinct keys in order, and the position of each given key among them."""
    order = keys.argsort()
    return _grouped(keys.take(order), order)


def _grouped(ordered: NDArray[_Key], order: Indices) -> tuple[NDArray[_Key], Indices]:
    is_start = _differs_from_previous(ordered)
    groups = np.empty(len(order), np.intp)
    groups[order] = np.add.accumulate(is_start.astype(np.intp))  # casting while summing is slower
    is_start[:1] = True
    return ordered.compress(is_start), groups


def group_numbers(numbers: Indices) -> tuple[Indices, Indices]:
    """As `group`, and twice as quick, for numbers that leave 64 bits enough room for their positions too."""
    room = constant(len(numbers).bit_length())
    pairs = numbers << room | np.arange(len(numbers))
    pairs.sort()
    ordered = pairs >> room
    return _grouped(ordered, pairs ^ ordered << room)


def in_document(keys: Keys, documents: Indices) -> Keys:
    """Keys that differ between documents and sort by document."""
    return documents.astype(np.uint64) << _PHRASE_BITS | keys >> _DOCUMENT_BITS


def positions_in(distinct: NDArray[_Key], keys: NDArray[_Key]) -> Indices:
    """The position of each key among sorted, distinct ones, or -1. `KeyIndex` is quicker for a lasting table."""
    positions = distinct.searchsorted(keys)
    return _or_minus_one(positions, distinct.take(positions, mode="clip") != keys) if len(distinct) else positions - 1


def ranks(groups: Indices, scores: NDArray[np.floating]) -> Indices:
    """Each score's place within its group, 0 for the highest. Equal scores keep their order."""
    bits = scores.astype(np.float32).view(np.int32).astype(np.intp)
    # The bits of a float are its sign and its magnitude, and those of a magnitude sort as it does.
    falling = (bits & constant(0x7FFFFFFF)) * -np.sign(bits)
    positions = np.arange(len(groups))
    by_score = _stable_order(falling, positions)
    order = by_score.take(_stable_order(groups.take(by_score), positions))
    sizes = np.bincount(groups)
    places = np.empty(len(order), np.intp)
    places[order] = positions - (np.add.accumulate(sizes) - sizes).repeat(sizes)
    return places


def _stable_order(values: Indices, positions: Indices) -> Indices:
    """Sorting values that carry their position is several times as quick as a stable `argsort`."""
    pairs = paired(values, positions)
    pairs.sort()
    return pairs & _LOW_HALF


class KeyIndex:
    """Finds keys among sorted, distinct ones. Hashes spread evenly, so their top bits say where to look."""

    def __init__(self, keys: Keys) -> None:
        bits = len(keys).bit_length() + 1
        self._shift: Keys = constant(64 - bits, np.uint64)
        self._keys = np.append(keys, _LARGEST)
        sizes = np.bincount((keys >> self._shift).view(np.intp), minlength=1 << bits)
        self._bucket_starts = (sizes.cumsum() - sizes).astype(np.int32)

    def find(self, keys: Keys) -> Indices:
        """The position of each key, or -1."""
        positions = self._bucket_starts.take((keys >> self._shift).view(np.intp)).astype(np.intp)
        found = self._keys.take(positions)
        behind = (found < keys).nonzero()[0]
        while len(behind):
            positions[behind] = further = positions.take(behind) + _ONE
            found[behind] = there = self._keys.take(further)
            behind = behind.compress(there < keys.take(behind))
        return _or_minus_one(positions, found != keys)


def _or_minus_one(positions: Indices, is_missing: NDArray[np.bool_]) -> Indices:
    """Several times as quick as `np.where`, which branches."""
    positions |= -is_missing.astype(np.intp)
    return positions
