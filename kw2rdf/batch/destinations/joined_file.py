"""The file that parts are joined into."""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from kw2rdf.batch.destinations.folders import writing
from kw2rdf.errors import StoreError
from kw2rdf.rdf.writer import Chunk, Writer
from kw2rdf.support.files import compressing, replacing


class JoinedFile:
    """A hidden file that grows chunk by chunk, and takes the place of the one at `path` only if it is published."""

    def __init__(self, path: Path, format: str, name: object) -> None:
        self.chunks = 0
        self._writer = _write(path, format, name)
        next(self._writer)

    def add(self, chunk: Chunk) -> None:
        self._writer.send(chunk)
        self.chunks += 1

    def publish(self) -> None:
        with suppress(StopIteration):
            self._writer.send(None)

    def discard(self) -> None:
        with suppress(StoreError):  # its last bytes may not fit on the disk, and are not needed
            self._writer.close()


def _write(path: Path, format: str, name: object) -> Generator[None, Chunk | None, None]:
    """Closing the generator raises within it, and so leaves the old file as it is."""
    with writing(name), replacing(path) as raw, compressing(raw, path) as file:
        writer = Writer(file, format)
        while chunk := (yield):
            writer.write(chunk)
        writer.close()
