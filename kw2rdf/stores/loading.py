"""A library's RDF file, read as its tools wrote it: IRIs with spaces are common, and so are relative ones."""

import gzip
import lzma
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kw2rdf.errors import ReadError

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".xz": lzma.open}
_OTHER_EXTENSIONS = {"owl": "rdf", "rdfs": "rdf", "turtle": "ttl", "nquads": "nq", "n3": "ttl"}
NO_BASE = "http://no-base.invalid/"


def load_file(database: ox.Store, path: Path, base: str | None) -> None:
    compression = path.suffix.lower()
    extension = (path.with_suffix("") if compression in _OPENERS else path).suffix[1:].lower()
    format = ox.RdfFormat.from_extension(_OTHER_EXTENSIONS.get(extension, extension))
    if format is None:
        raise ReadError(f"{path} has no extension of an RDF format; name it .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    try:
        with _OPENERS.get(compression, open)(path, "rb") as file:
            if file.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
                file.read(len(BOM_UTF8))
            database.bulk_load(file, format, base_iri=base or NO_BASE, lenient=True)
    except SyntaxError as error:
        raise ReadError(f"{path} is not valid {format.name}: {error.msg}; correct it there") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ReadError(
            f"{path} cannot be read: {getattr(error, 'strerror', None) or error}; check the file"
        ) from error
