"""Where kw2rdf caches, and how it replaces a file safely."""

import gzip
import lzma
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, BinaryIO


def cache_folder(purpose: str) -> Path:
    """A folder in the user's cache, or under `KW2RDF_CACHE`. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("KW2RDF_CACHE") or user_cache_path("kw2rdf")) / purpose


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is whole and on disk."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def skip_bom(file: IO[bytes]) -> bytes:
    """Move past a byte order mark, which parsers of bytes refuse, and give a preview of the kilobyte after it."""
    start = file.read(1024)
    file.seek(len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0)
    return start.removeprefix(BOM_UTF8)


def compressing(file: BinaryIO, path: Path) -> AbstractContextManager[Any]:
    """Write to `file` as the extension of `path` asks: gzip, xz or plain. The levels are low, for speed."""
    if path.suffix.lower() == ".gz":
        return gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)
    return lzma.LZMAFile(file, "wb", preset=1) if path.suffix.lower() == ".xz" else nullcontext(file)
