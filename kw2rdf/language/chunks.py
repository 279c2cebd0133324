"""Cutting a text at its spaces, and remembering what each chunk was analysed into.

This is a dictionary from chunks to records, kept in arrays so that a chunk that has been seen costs no Python object.
"""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.keys import Indices, Keys, constant, group, ranges

Records = NDArray[np.void]

_SLOT_BITS = 20
_MIXER: Keys = constant(0x9E3779B97F4A7C15, np.uint64)
_HALF: Keys = constant(32, np.uint64)
_SPACE = constant(ord(" "), np.uint8)
_MOST_BYTES = 16_000_000  # of records, after which all is forgotten
_SHORT = 16  # bytes, which are two 64-bit words
# By the size of a chunk, the bits of its first word that belong to it, and of its second.
_FIRST_MASKS = np.array([(256**size - 1) % 2**64 for size in range(_SHORT + 1)], np.uint64)
_SECOND_MASKS = np.array([(256**size - 1) >> 64 for size in range(_SHORT + 1)], np.uint64)
_ENTRY = np.dtype([("key", np.uint64), ("first", np.intp), ("count", np.intp), ("width", np.intp)])


class Analysis(NamedTuple):
    """Of some chunks, each with the space that ends it."""

    records: Records  # end to end
    counts: Indices  # of each chunk's records
    widths: Indices  # of each chunk, in characters


class ChunkTable:
    """A chunk has one slot, by its hash, and takes it from whichever chunk was there."""

    def __init__(self, analyse: Callable[[str], Analysis], record: np.dtype[np.void]) -> None:
        """`analyse` is given all the new chunks of a text together. Its records are of the type `record`."""
        self._analyse, self._record = analyse, record
        self._lock = threading.Lock()
        self._forget()

    def analysis(self, text: str) -> Analysis:
        data = f"{text} ".encode("utf-8", "surrogatepass") + bytes(_SHORT)  # so that the last chunk has two words too
        octets = np.frombuffer(data, np.uint8)
        ends = (octets == _SPACE).nonzero()[0] + constant(1)
        starts = np.zeros(len(ends), np.intp)
        starts[1:] = ends[:-1]
        sizes = ends - starts
        keys = _keys(data, starts, sizes)
        with self._lock:
            entries = np.frombuffer(self._entries, _ENTRY).take(self._slots.take(_slots_of(keys)))
            missing = (entries["key"] != keys).nonzero()[0]
            if len(missing):
                new_keys, groups = group(keys.take(missing))
                examples = np.empty(len(new_keys), np.intp)
                examples[groups] = missing
                chunks = octets.take(ranges(starts.take(examples), sizes.take(examples))).tobytes()
                entries.put(missing, self._learn(new_keys, chunks.decode("utf-8", "surrogatepass")).take(groups))
            counts = entries["count"].copy()
            records = np.frombuffer(self._records, self._record).take(ranges(entries["first"], counts))
            if len(self._records) + len(self._entries) > _MOST_BYTES:
                self._forget()
        return Analysis(records, counts, entries["width"])

    def _learn(self, keys: Keys, chunks: str) -> Records:
        """Make and keep an entry for each chunk."""
        records, counts, widths = self._analyse(chunks)
        entries = np.empty(len(keys), _ENTRY)
        entries["key"], entries["count"], entries["width"] = keys, counts, widths
        entries["first"] = np.add.accumulate(counts) - counts + len(self._records) // self._record.itemsize
        known = len(self._entries) // _ENTRY.itemsize
        self._slots[_slots_of(keys)] = np.arange(known, known + len(keys))
        self._records += records.tobytes()
        self._entries += entries.tobytes()
        return entries

    def _forget(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)  # positions among the entries, of which the first is blank
        self._entries, self._records = bytearray(_ENTRY.itemsize), bytearray()


def _slots_of(keys: Keys) -> Indices:
    return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.intp)


def _keys(data: bytes, starts: Indices, sizes: Indices) -> Keys:
    """A hash of each chunk, with the space that ends it."""
    words: Keys = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # one begins at every byte
    keys = _mixed(words[starts] & _FIRST_MASKS.take(sizes, mode="clip"))
    keys = _mixed(keys + (words[8:][starts] & _SECOND_MASKS.take(sizes, mode="clip")))
    if len(long := (sizes > constant(_SHORT)).nonzero()[0]):
        spans = zip(starts.take(long).tolist(), sizes.take(long).tolist(), strict=True)
        keys.view(np.intp)[long] = [hash(data[start : start + size]) for start, size in spans]
    return keys


def _mixed(keys: Keys) -> Keys:
    keys = keys * _MIXER
    return keys ^ keys >> _HALF
