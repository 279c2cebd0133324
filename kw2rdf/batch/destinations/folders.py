"""A flat folder of small files that appear whole or not at all: on this machine, or behind an fsspec URL."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kw2rdf.errors import StoreError, UsageError
from kw2rdf.support.extras import needs_extra
from kw2rdf.support.files import replacing


@dataclass(frozen=True, slots=True)
class LocalFolder:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def names(self) -> set[str]:
        return {path.name for path in self.path.iterdir()} if self.path.is_dir() else set()

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        with writing(self.path), replacing(self.path / name) as file:
            file.write(data)

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)


class RemoteFolder:
    def __init__(self, url: str) -> None:
        with needs_extra("dask", "a URL for `to_parts`"):
            from fsspec import url_to_fs
        self._files: Any
        try:
            self._files, self._root = url_to_fs(url)
        except (ImportError, ValueError) as error:
            raise UsageError(f"this kind of URL cannot be used for `to_parts`: {error}") from error

    def __str__(self) -> str:
        return str(self._files.unstrip_protocol(self._root))  # without a password

    def names(self) -> set[str]:
        with self._explaining():
            self._files.invalidate_cache()
            paths = self._files.ls(self._root, detail=False) if self._files.exists(self._root) else []
        return {path.rstrip("/").rpartition("/")[2] for path in paths}

    def read(self, name: str) -> bytes:
        with self._explaining():
            return bytes(self._files.cat_file(f"{self._root}/{name}"))

    def write(self, name: str, data: bytes) -> None:
        with self._explaining():
            self._files.makedirs(self._root, exist_ok=True)
            self._files.pipe_file(f"{self._root}/{name}", data)

    def delete(self, name: str) -> None:
        with self._explaining():
            self._files.rm_file(f"{self._root}/{name}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each service's package has errors of its own
            raise StoreError(f"{self} cannot be used: {error!r}; check the URL and the login, and run again") from error


Folder = LocalFolder | RemoteFolder


@contextmanager
def writing(name: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader of a pipe has seen enough, which is no fault
    except OSError as error:
        raise StoreError(
            f"{name} cannot be written: {error.strerror or error}; check the path, its rights and the free space, "
            "and run the same command again"
        ) from error
