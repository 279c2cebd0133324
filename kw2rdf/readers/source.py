"""What a reader is given."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from kw2rdf.document import Document
from kw2rdf.errors import Failure


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that one document may take. A file of many records is streamed and has no limit."""

    megabytes: float = 200  # --max-megabytes
    pages: int = 2_000  # --max-pages
    characters: int = 5_000_000  # --max-characters
    seconds: float = 60  # --max-seconds


@dataclass(frozen=True, slots=True)
class ReadOptions:
    kind: str | None = None  # overrides the kind that the extension and the content suggest
    grobid: str | None = None  # a GROBID server's URL
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, slots=True)
class Source:
    """The bytes of one input, in a file or in memory. It can be sent to another process."""

    name: str  # for messages, and for its extension
    path: Path | None = None
    data: bytes = b""

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.path else io.BytesIO(self.data)


# Raises `ReadError` if the whole source is unreadable, and yields a `Failure` for one bad record.
Reader = Callable[[Source, ReadOptions], Iterator[Document | Failure]]
