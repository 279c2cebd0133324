"""A job for the workers of one machine, whose large arrays are in memory once however many workers there are."""

import mmap
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kw2rdf.batch.task import Job

_LARGE = 6 << 20  # bytes; only a catalogue or a large vocabulary has such arrays, so other runs write no file


class SharedJob(NamedTuple):
    pickled: bytes  # without the large arrays
    path: str
    spans: list[slice]  # where each of them is in the file

    def load(self) -> Job:
        arrays = memoryview(b"")
        if self.spans:
            with Path(self.path).open("rb") as file:
                arrays = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        job: Job = pickle.loads(self.pickled, buffers=[arrays[span] for span in self.spans])
        return job


@contextmanager
def shared(job: Job) -> Iterator[SharedJob]:
    """Workers can load it until the context ends."""
    large: list[memoryview] = []

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if (raw := buffer.raw()).nbytes >= _LARGE:
            large.append(raw)
        return raw.nbytes < _LARGE

    pickled = job.pickled(stays_in_pickle)
    if not large:
        yield SharedJob(pickled, "", [])
        return
    with tempfile.TemporaryDirectory(prefix="kw2rdf-", ignore_cleanup_errors=True) as folder:
        spans, path = [], Path(folder) / "arrays"
        with path.open("wb") as file:
            for raw in large:
                start = file.seek(-file.tell() % mmap.PAGESIZE, 1)
                spans.append(slice(start, start + file.write(raw)))
        yield SharedJob(pickled, str(path), spans)
