"""Settings of the garbage collector and of malloc. Either default cost a tenth of the time of a dblp run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_USUAL_THRESHOLDS = gc.get_threshold()
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # see mallopt(3)
_LARGEST_ARRAY_BYTES = 30 << 20  # just under the most that M_MMAP_THRESHOLD may be


def collect_rarely() -> None:
    """For a process of our own that does one job. Imports, parsers and runs make many objects, and few cycles."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def tuned_memory() -> Iterator[None]:
    """For a run in a process that may be the caller's."""
    _keep_freed_pages()
    usual = gc.get_threshold()
    collect_rarely()
    try:
        yield
    finally:
        if usual[0] != _OBJECTS_BETWEEN_COLLECTIONS:  # else it was set before, and is not ours to put back
            gc.set_threshold(*usual)


def stay_compact() -> None:
    """For a process that runs for months. Call it before any thread starts, as some do when a store is opened.

    glibc would give threads heaps of their own. RocksDB's caches then wander between them, and each heap grows to hold
    them all.
    """
    gc.set_threshold(*_USUAL_THRESHOLDS)
    _mallopt({_M_ARENA_MAX: 1})


@cache
def _keep_freed_pages() -> None:
    """Otherwise each batch's arrays go back to the system, and the next batch has to fault them in again."""
    _mallopt({_M_MMAP_THRESHOLD: _LARGEST_ARRAY_BYTES, _M_TRIM_THRESHOLD: 2 * _LARGEST_ARRAY_BYTES})


def _mallopt(settings: dict[int, int]) -> None:
    import ctypes

    with suppress(AttributeError, OSError, TypeError):  # a C library without mallopt
        for setting, value in settings.items():
            ctypes.CDLL(None).mallopt(setting, value)
