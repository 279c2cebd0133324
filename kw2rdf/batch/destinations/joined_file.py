"""The file that parts are joined into."""

from contextlib import ExitStack, suppress
from pathlib import Path

from kw2rdf.batch.destinations.folders import writing
from kw2rdf.rdf.writer import Chunk, Writer
from kw2rdf.support.files import compressing, replacing


class JoinedFile:
    """A hidden file that grows chunk by chunk, and takes the place of the one at `path` only if it is published."""

    def __init__(self, path: Path, format: str, name: object) -> None:
        self.chunks = 0
        self._name = name
        self._files = ExitStack()
        with writing(name):
            file = self._files.enter_context(replacing(path))
            self._writer = Writer(self._files.enter_context(compressing(file, path)), format)

    def add(self, chunk: Chunk) -> None:
        with writing(self._name):
            self._writer.write(chunk)
        self.chunks += 1

    def publish(self) -> None:
        with writing(self._name), self._files:
            self._writer.close()

    def discard(self) -> None:
        with suppress(OSError), self._files:
            raise InterruptedError  # so that `replacing` leaves the old file
