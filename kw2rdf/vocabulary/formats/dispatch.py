"""Choosing the reader of a vocabulary file."""

import bz2
import io
import zipfile
from pathlib import PurePath

from kw2rdf.errors import VocabularyError
from kw2rdf.rdf.loading import SYNTAXES, read_quads
from kw2rdf.readers.source import Source
from kw2rdf.vocabulary.formats.cso import is_cso_table, read_cso_table
from kw2rdf.vocabulary.formats.obo import read_obo
from kw2rdf.vocabulary.formats.statements import list_concepts, statements_of
from kw2rdf.vocabulary.formats.tables import read_table
from kw2rdf.vocabulary.listing import FormatError, Listing

_TEXT = ("obo", "csv", "tsv", "txt", "")


def read_listing(source: Source, base: str | None, language: str) -> Listing:
    """Raises `FormatError` for broken content."""
    name = source.name.lower().removesuffix(".gz").removesuffix(".xz")
    extension = PurePath(name).suffix.removeprefix(".")
    if extension in ("zip", "bz2"):
        return read_listing(_unpacked(source, extension), base, language)
    if extension in SYNTAXES:
        with source.open() as file:
            return list_concepts(statements_of(read_quads(file, source.name, base)))
    if extension not in _TEXT:
        known = ", ".join(f".{known}" for known in (*SYNTAXES, *_TEXT) if known)
        raise VocabularyError(f"{source.name} is not a kind of vocabulary that kw2rdf reads; give it one of {known}")
    text = source.text()
    if extension == "obo":
        return read_obo(text)
    return read_cso_table(text) if is_cso_table(text) else read_table(text, extension, base, language)


def _unpacked(source: Source, extension: str) -> Source:
    try:
        if extension == "bz2":
            return Source(source.name[:-4], data=bz2.decompress(source.data))
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX/") and name[-1] != "/"]
            if len(names) == 1:
                return Source(f"{source.name}/{names[0]}", data=archive.read(names[0]))
    except (zipfile.BadZipFile, OSError, ValueError) as error:
        raise FormatError(f"it is cut short or damaged ({error})") from error
    raise VocabularyError(f"{source.name} holds {len(names)} files; unpack it and name the vocabulary")
