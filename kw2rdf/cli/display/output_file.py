"""Where a command that writes one file puts it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kw2rdf.support.files import compressing, replacing


@contextmanager
def output_file(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None or path == Path("-"):
        yield sys.stdout.buffer
    else:
        with replacing(path) as file, compressing(file, path) as compressed:
            yield compressed
