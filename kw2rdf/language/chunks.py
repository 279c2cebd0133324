"""Cutting a text at its spaces, and remembering what each chunk was analysed into.

This is a dictionary from chunks to records, kept in arrays so that a chunk that has been seen costs no Python object.
"""

import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.keys import Indices, Keys, constant, group, paired, ranges, unpaired

_SLOT_BITS = 18
_MIXER: Keys = constant(0x9E3779B97F4A7C15, np.uint64)
_HALF: Keys = constant(32, np.uint64)
_MOST_BYTES = 12_000_000  # of records, after which all is forgotten
_SHORT = 16  # bytes, which are two 64-bit words
# By the size of a chunk, the bits of its first word that belong to it, and of its second.
_FIRST_MASKS = np.array([(256**size - 1) % 2**64 for size in range(_SHORT + 1)], np.uint64)
_SECOND_MASKS = np.array([(256**size - 1) >> 64 for size in range(_SHORT + 1)], np.uint64)


class ChunkTable:
    """A chunk has one slot, by its hash, and takes it from whichever chunk was there."""

    def __init__(self, analyse: Callable[[str], bytes], record: np.dtype[np.void]) -> None:
        """`analyse` gives the bytes of a chunk's records, which are of the type `record`."""
        self._analyse, self._record = analyse, record
        self._lock = threading.Lock()
        self._forget()

    def records(self, text: str) -> NDArray[np.void]:
        """The records of all chunks, end to end."""
        data = f"{text} ".encode("utf-8", "surrogatepass") + bytes(_SHORT)  # so that the last chunk has two words too
        ends = (np.frombuffer(data, np.uint8) == ord(" ")).nonzero()[0] + 1
        starts = np.zeros(len(ends), np.intp)
        starts[1:] = ends[:-1]
        keys = _keys(data, starts, ends)
        with self._lock:
            entries = self._slots.take(_slots_of(keys), axis=0)
            missing = (entries[:, 0] != keys.view(np.intp)).nonzero()[0]
            if len(missing):
                new_keys, groups = group(keys.take(missing))
                examples = np.empty(len(new_keys), np.intp)
                examples[groups] = missing
                spans = zip(starts.take(examples).tolist(), (ends.take(examples) - 1).tolist(), strict=True)
                chunks = [data[start:end].decode("utf-8", "surrogatepass") for start, end in spans]
                entries[missing] = self._learn(new_keys, chunks).take(groups, axis=0)
            places = ranges(*unpaired(entries[:, 1]))
            records = np.frombuffer(self._records, self._record).take(places)
            if len(self._records) > _MOST_BYTES:
                self._forget()
        return records

    def _learn(self, keys: Keys, chunks: list[str]) -> Indices:
        """Make and keep an entry for each chunk: its key, and where its records begin and how many, 32 bits each."""
        analysed = list(map(self._analyse, chunks))
        counts = np.fromiter(map(len, analysed), np.intp, len(analysed)) // self._record.itemsize
        firsts = len(self._records) // self._record.itemsize + counts.cumsum() - counts
        self._records += b"".join(analysed)
        entries = np.array([keys.view(np.intp), paired(firsts, counts)]).T
        self._slots[_slots_of(keys)] = entries
        return entries

    def _forget(self) -> None:
        self._slots = np.zeros((1 << _SLOT_BITS, 2), np.intp)
        self._records = bytearray()


def _slots_of(keys: Keys) -> Indices:
    return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.intp)


def _keys(data: bytes, starts: Indices, ends: Indices) -> Keys:
    """A hash of each chunk, with the space that ends it."""
    words: Keys = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # one begins at every byte
    sizes = ends - starts
    keys = _mixed(words[starts] & _FIRST_MASKS.take(sizes, mode="clip"))
    keys = _mixed(keys + (words[8:][starts] & _SECOND_MASKS.take(sizes, mode="clip")))
    if len(long := (sizes > _SHORT).nonzero()[0]):
        spans = zip(starts.take(long).tolist(), ends.take(long).tolist(), strict=True)
        keys.view(np.intp)[long] = [hash(data[start:end]) for start, end in spans]
    return keys


def _mixed(keys: Keys) -> Keys:
    keys = keys * _MIXER
    return keys ^ keys >> _HALF
