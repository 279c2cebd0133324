"""Self-describing files of JSON and plain arrays, never a pickle: models and compiled vocabularies."""

import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from kw2rdf.support.files import replacing

_HEADER = "header.json"


@dataclass(frozen=True, slots=True)
class State:
    """All that one trained or compiled part needs to be rebuilt."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # anything that JSON can hold
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def join(cls, parts: Mapping[str, "State"]) -> "State":
        """Several states as one, from which `part` takes each out again."""
        arrays = {f"{name}/{key}": array for name, part in parts.items() for key, array in part.arrays.items()}
        return cls({name: dict(part.settings) for name, part in parts.items()}, arrays)

    def part(self, name: str) -> "State":
        prefix = f"{name}/"
        arrays = {key.removeprefix(prefix): array for key, array in self.arrays.items() if key.startswith(prefix)}
        return State(self.settings[name], arrays)


def save_archive(path: Path, kind: str, version: int, parts: Mapping[str, State], *, compress: bool = True) -> None:
    """Write `parts` atomically. The same parts give the same bytes."""
    header = {"kind": kind, "format": version, "parts": {name: dict(part.settings) for name, part in parts.items()}}
    compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with replacing(path) as file, zipfile.ZipFile(file, "w", compression) as archive:
        with archive.open(_HEADER, "w") as member:
            member.write(orjson.dumps(header, option=orjson.OPT_SORT_KEYS))
        for name, part in sorted(parts.items()):
            for array_name, array in sorted(part.arrays.items()):
                with archive.open(f"{name}/{array_name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)


def load_archive(path: Path, kind: str, version: int, *, oldest: int | None = None) -> dict[str, State]:
    """Read the parts. Raises `ValueError`, with the cause, if the file is not a whole `kind` of that format.

    With `oldest`, the formats from that one on are read too.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            header = orjson.loads(archive.read(_HEADER))
            if header["kind"] != kind:
                raise ValueError(f"it is a {header['kind']}, not a {kind}")
            if header["format"] not in range(oldest or version, version + 1):
                raise ValueError(f"it has format {header['format']}, and this release reads format {version}")
            return {name: State(settings, _arrays(archive, name)) for name, settings in header["parts"].items()}
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, EOFError) as error:
        raise ValueError(f"it is damaged, or not a kw2rdf {kind}") from error


def _arrays(archive: zipfile.ZipFile, part: str) -> dict[str, NDArray[Any]]:
    return {
        name.removeprefix(f"{part}/").removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False)
        for name in archive.namelist()
        if name.startswith(f"{part}/")
    }
