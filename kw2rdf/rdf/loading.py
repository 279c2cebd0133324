"""A library's RDF file, read as its tools wrote it: IRIs with spaces are common, and so are relative ones."""

import gzip
import lzma
import re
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
_SCHEMA_ORG_CONTEXT = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')


def rdf_format(path: Path) -> ox.RdfFormat | None:
    extension = (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix[1:].lower()
    return ox.RdfFormat.from_extension(_OTHER_EXTENSIONS.get(extension, extension))


def load_file(database: ox.Store, path: Path, base: str | None) -> None:
    format = rdf_format(path)
    if format is None:
        raise ReadError(f"{path} has no extension of an RDF format; name it .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            if file.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
                file.read(len(BOM_UTF8))
            content = _with_inline_context(file.read()) if format == ox.RdfFormat.JSON_LD else file
            database.bulk_load(content, format, base_iri=base or NO_BASE, lenient=True)
    except SyntaxError as error:
        if "remote context" in error.msg:
            raise ReadError(f"{path} names its @context by an address, which is never fetched; paste it in") from error
        raise ReadError(f"{path} is not valid {format.name}: {error.msg}; correct it there") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ReadError(
            f"{path} cannot be read: {getattr(error, 'strerror', None) or error}; check the file"
        ) from error


def _with_inline_context(json: bytes) -> bytes:
    """schema.org's context is the one that most JSON-LD names, and this much of it finds papers."""
    return _SCHEMA_ORG_CONTEXT.sub(rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}', json)
