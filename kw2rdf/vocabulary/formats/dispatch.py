"""Unpacking a vocabulary file, and choosing its reader."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO, cast

from kw2rdf.errors import VocabularyError
from kw2rdf.rdf.loading import SYNTAXES, read_quads
from kw2rdf.readers.source import PACKED_EXTENSIONS, Source, decompressor
from kw2rdf.readers.xml import root_tag
from kw2rdf.vocabulary.formats.cso import is_cso_table, read_cso_table
from kw2rdf.vocabulary.formats.marc_authority import read_authorities
from kw2rdf.vocabulary.formats.mesh import read_mesh
from kw2rdf.vocabulary.formats.obo import read_obo
from kw2rdf.vocabulary.formats.statements import list_concepts, statements_in_results, statements_of
from kw2rdf.vocabulary.formats.tables import read_table
from kw2rdf.vocabulary.listing import FormatError, Listing

_PACKED = (*(extension[1:] for extension in PACKED_EXTENSIONS), "zip")
_MARC = ("mrc", "marc", "mrk", "marcxml")
_TEXT = ("obo", "csv", "tsv", "txt", "")
_MARC_ROOTS = ("collection", "record", "OAI-PMH", "searchRetrieveResponse")

MOST_UNPACKED_MEGABYTES = 4_000
MOST_TEXT_MEGABYTES = 500  # of the formats that are read whole: tables, OBO and JSON-LD
# Text does not pack this well unless it repeats itself, so such a file is refused before it is all unpacked.
_MOST_RATIO, _RATIO_FROM_BYTES = 200, 50_000_000


def read_listing(source: Source, base: str | None, language: str) -> Listing:
    """Raises `FormatError` for broken content."""
    extension = PurePath(source.name.lower()).suffix.removeprefix(".")
    if extension in _PACKED or source.is_compressed:
        with _unpacked(source, extension) as unpacked:
            return _read_plain(unpacked, source.name, base, language)
    return _read_plain(source, source.name, base, language)


def _read_plain(source: Source, packed_name: str, base: str | None, language: str) -> Listing:
    extension = PurePath(source.name.lower()).suffix.removeprefix(".")
    head = source.head(1 << 15)
    source_as_given = Source(packed_name, source.path, source.data)
    if source.is_compressed or extension not in (*SYNTAXES, *_MARC, *_TEXT):
        known = ", ".join(f".{known}" for known in (*SYNTAXES, *_MARC, *_TEXT) if known)
        raise VocabularyError(f"{packed_name} is not a kind of vocabulary that kw2rdf reads; give it one of {known}")
    root = root_tag(head).rpartition("}")[2] if extension in ("xml", "") else ""
    if root == "DescriptorRecordSet":
        return read_mesh(source_as_given)
    if extension in _MARC or root in _MARC_ROOTS or (extension == "json" and b'"leader"' in head):
        return read_authorities(source_as_given, base)
    size = source.path.stat().st_size if source.path else len(source.data)
    if extension in (*_TEXT, "json", "jsonld") and size > MOST_TEXT_MEGABYTES * 1e6:
        raise VocabularyError(
            f"{packed_name} is past {MOST_TEXT_MEGABYTES} MB; give it as Turtle, N-Triples or RDF/XML"
        )
    if extension == "json" and b'"vars"' in head and b'"bindings"' in head:
        return list_concepts(statements_in_results(source_as_given.text()))
    if extension in SYNTAXES:
        with source.open() as file:
            return list_concepts(statements_of(read_quads(file, source.name, base)))
    text = source_as_given.text()
    if extension == "obo":
        return read_obo(text)
    return read_cso_table(text) if is_cso_table(text) else read_table(text, extension, base, language)


@contextmanager
def _unpacked(source: Source, extension: str) -> Iterator[Source]:
    """Into a temporary file, so that the limits are checked before the slower parsing begins."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "vocabulary")
        try:
            with ExitStack() as opened, path.open("wb") as file:
                stored: BinaryIO = source.path.open("rb") if source.path else io.BytesIO(source.data)
                opened.enter_context(stored)
                name, content = _content(stored, source.name, extension, opened)
                while block := content.read(1 << 22):
                    file.write(block)
                    _check_unpacked(source.name, file.tell(), stored.tell())
        except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
            raise FormatError(f"it is cut short, damaged or encrypted ({error})") from error
        yield Source(name, path)


def _check_unpacked(name: str, unpacked: int, packed: int) -> None:
    if unpacked > MOST_UNPACKED_MEGABYTES * 1e6:
        limit = f"{MOST_UNPACKED_MEGABYTES:,} MB"
    elif unpacked > max(_RATIO_FROM_BYTES, _MOST_RATIO * packed):
        limit = f"{_MOST_RATIO} times its size"
    else:
        return
    raise VocabularyError(f"{name} unpacks to over {limit}, which is the limit; unpack it yourself and give that file")


def _content(stored: BinaryIO, name: str, extension: str, opened: ExitStack) -> tuple[str, IO[bytes]]:
    """The name and the bytes of what is packed."""
    if extension != "zip":
        content = opened.enter_context(cast(BinaryIO, unpack(stored))) if (unpack := decompressor(stored)) else stored
        return name.rpartition(".")[0] if extension in _PACKED else name, content
    archive = opened.enter_context(zipfile.ZipFile(stored))
    members = [member for member in archive.namelist() if not member.startswith("__MACOSX/") and member[-1] != "/"]
    if len(members) != 1:
        raise VocabularyError(f"{name} holds {len(members)} files; unpack it and name the vocabulary")
    return f"{name}/{members[0]}", opened.enter_context(archive.open(members[0]))
