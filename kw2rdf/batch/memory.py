"""Two habits of the runtime that each cost a tenth of a large run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def tuned_memory() -> Iterator[None]:
    """A task makes many objects and no cycles, so look for cycles rarely meanwhile."""
    _keep_freed_pages()
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if usual[0] != _OBJECTS_BETWEEN_COLLECTIONS:  # else another thread came first, and puts it back
            gc.set_threshold(*usual)


@cache
def _keep_freed_pages() -> None:
    """glibc gives freed arrays back to the system, and faults them in again for the next batch.

    Once a block has been freed, it keeps up to twice that size instead; see M_MMAP_THRESHOLD in mallopt(3).
    """
    bytes(30 << 20)
