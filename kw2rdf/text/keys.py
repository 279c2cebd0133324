"""Phrases as 64-bit keys, and the array operations that group and find them."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_DOCUMENT_SHIFT = np.uint64(44)
_LARGEST = np.uint64(2**64 - 1)


def extend(keys: Keys, words: Keys) -> Keys:
    """The keys of phrases after one more word. A single word's key is its own hash."""
    return keys * _MULTIPLIER + words


def phrase_keys(words: Keys, starts: Indices, lengths: Indices) -> Keys:
    """The key of each `words[start : start + length]`. An empty phrase has key 0."""
    keys = np.zeros(len(starts), np.uint64)
    for position in range(lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > position)
        keys[longer] = extend(keys[longer], words[starts[longer] + position])
    return keys


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each pair, end to end."""
    ends = lengths.cumsum()
    shifts: Indices = (starts - ends + lengths).repeat(lengths)
    return np.arange(len(shifts)) + shifts


def run_starts(values: NDArray[np.integer]) -> Indices:
    """Where each run of equal values begins."""
    return _differs_from_previous(values).nonzero()[0]


def _differs_from_previous(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    differs = np.empty(len(values), np.bool_)
    differs[:1] = True
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def group(keys: Keys) -> tuple[Keys, Indices]:
    """The distinct keys in order, and the position of each given key among them."""
    order = keys.argsort()
    ordered = keys.take(order)
    is_start = _differs_from_previous(ordered)
    groups = np.empty(len(keys), np.intp)
    groups[order] = is_start.astype(np.intp).cumsum() - 1  # casting while summing is slower
    return ordered.compress(is_start), groups


def in_document(keys: Keys, documents: Indices) -> Keys:
    """Keys that differ between documents and sort by document."""
    return documents.astype(np.uint64) << _DOCUMENT_SHIFT | keys >> np.uint64(64) - _DOCUMENT_SHIFT


def positions_in(distinct: Keys, keys: Keys) -> Indices:
    """The position of each key among sorted, distinct ones, or -1. `KeyIndex` is quicker for a lasting table."""
    positions = distinct.searchsorted(keys)
    return _or_minus_one(positions, distinct.take(positions, mode="clip") != keys) if len(distinct) else positions - 1


def ranks(groups: Indices, scores: NDArray[np.floating]) -> Indices:
    """Each score's place within its group, 0 for the highest. Equal scores keep their order."""
    bits = scores.astype(np.float32).view(np.int32).astype(np.intp)
    falling = np.where(bits < 0, bits & 0x7FFFFFFF, -bits)  # the bits of a float sort as its magnitude does
    # Sorting values that carry their position is several times as quick as a stable `argsort`.
    positions = np.arange(len(groups))
    by_score = np.sort(falling << 32 | positions) & 0xFFFFFFFF
    order = by_score.take(np.sort(groups.take(by_score) << 32 | positions) & 0xFFFFFFFF)
    sizes = np.bincount(groups)
    places = np.empty(len(order), np.intp)
    places[order] = positions - (sizes.cumsum() - sizes).repeat(sizes)
    return places


class KeyIndex:
    """Finds keys among sorted, distinct ones. Hashes spread evenly, so their top bits say where to look."""

    def __init__(self, keys: Keys) -> None:
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, _LARGEST)
        sizes = np.bincount((keys >> self._shift).view(np.intp), minlength=1 << bits)
        self._bucket_starts = (sizes.cumsum() - sizes).astype(np.int32)

    def find(self, keys: Keys) -> Indices:
        """The position of each key, or -1."""
        positions = self._bucket_starts.take((keys >> self._shift).view(np.intp)).astype(np.intp)
        found = self._keys.take(positions)
        behind = (found < keys).nonzero()[0]
        while len(behind):
            positions[behind] = further = positions.take(behind) + 1
            found[behind] = there = self._keys.take(further)
            behind = behind.compress(there < keys.take(behind))
        return _or_minus_one(positions, found != keys)


def _or_minus_one(positions: Indices, is_missing: NDArray[np.bool_]) -> Indices:
    """Several times as quick as `np.where`, which branches."""
    positions |= -is_missing.view(np.int8)
    return positions
