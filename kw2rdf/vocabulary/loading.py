"""Loading a vocabulary by file or name, compiled once and then cached by content."""

import hashlib
import logging
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from kw2rdf.errors import ReadError, UsageError, VocabularyError
from kw2rdf.language import analyser_for
from kw2rdf.language.tokens import tokenize
from kw2rdf.support.archive import State, load_archive, save_archive
from kw2rdf.support.files import cache_folder
from kw2rdf.version import VERSION
from kw2rdf.vocabulary.known import KNOWN, fetched_path
from kw2rdf.vocabulary.thesaurus import Thesaurus

logger = logging.getLogger(__name__)

KIND = "compiled vocabulary"
FORMAT = 4  # raise it whenever the same file would compile to something else
CSO_TABLE = Path(__file__).parents[1] / "data" / "cso.csv.xz"
CSO_COMPILED = CSO_TABLE.with_name("cso.compiled")

# The index holds hashes of stems, so other stemmers or stop words must not reuse it.
_PROBE = "Organizations' generously internationalized analyses of evening C++ pasting Bücher été"


def load_thesaurus(file_or_name: str | Path, base: str | None, language: str) -> Thesaurus:
    if base and not re.match(r"(?!file:)[A-Za-z][\w+.-]+:\S*$", base):
        raise UsageError(f"the base {base!r} is not a public, absolute IRI, such as https://example.org/thesaurus/")
    path, base = _locate(file_or_name, base)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise VocabularyError(f"the vocabulary {path} cannot be read ({error.strerror}); name one file") from error
    key = content_key(path, data, base, language)
    cached = cache_folder("vocabularies") / f"{key}.compiled"
    parts = (path == CSO_TABLE and _stored(CSO_COMPILED, key)) or _stored(cached, key)
    if not parts:
        parts = compile_file(path, data, base, language)
        try:
            save_archive(cached, KIND, FORMAT, parts, compress=False)
        except OSError as error:
            logger.warning("%s is compiled on every run, since %s; set KW2RDF_CACHE to another folder", path, error)
    return Thesaurus(path.name.partition(".")[0] or path.name, language, key, parts)


def content_key(path: Path, data: bytes, base: str | None, language: str) -> str:
    suffixes = [suffix for suffix in path.suffixes[-2:] if suffix[1:].isalpha()]
    digest = hashlib.sha256(repr((VERSION, FORMAT, suffixes, base, language)).encode())
    digest.update(_token_signature(language))
    digest.update(data)
    return digest.hexdigest()[:32]


def compile_file(path: Path, data: bytes, base: str | None, language: str) -> dict[str, State]:
    from kw2rdf.readers.source import Source, explaining
    from kw2rdf.vocabulary.compiling import compile_listing
    from kw2rdf.vocabulary.formats.dispatch import read_listing
    from kw2rdf.vocabulary.listing import FormatError

    name = "the built-in vocabulary cso" if path == CSO_TABLE else str(path)
    try:
        with explaining(name):
            listing = read_listing(Source(str(path), data=data), base, language)
    except FormatError as error:
        raise VocabularyError(f"{name} cannot be read: {error}; mend it, or export it again") from error
    except ReadError as error:
        is_encoding = isinstance(error.__cause__, UnicodeError)
        raise VocabularyError(f"{name} is not UTF-8 text; save it as UTF-8" if is_encoding else error) from error
    source = State({"key": content_key(path, data, base, language)})
    return compile_listing(listing, name, language) | {"source": source}


def _locate(file_or_name: str | Path, base: str | None) -> tuple[Path, str | None]:
    """The file and its base. A string is a name before it is a file, so no stray file changes the default."""
    if file_or_name == "cso":
        return CSO_TABLE, None
    if isinstance(file_or_name, str) and (name := file_or_name.removesuffix("-latest")) in KNOWN:
        if (fetched := fetched_path(name)).exists():
            return fetched, base or KNOWN[name].base
        if not Path(file_or_name).is_file():
            raise VocabularyError(f"the vocabulary {file_or_name} is not here yet; run: kw2rdf vocab fetch {name}")
    if not Path(file_or_name).exists():
        raise VocabularyError(
            f"the vocabulary {file_or_name} does not exist; give a file, none, or one of {', '.join(KNOWN)}"
        )
    return Path(file_or_name), base


def _stored(path: Path, key: str) -> dict[str, State] | None:
    """A missing, damaged or outdated file is compiled again."""
    with suppress(OSError, ValueError):
        parts = load_archive(path, KIND, FORMAT)
        if parts["source"].settings["key"] == key:
            return parts
    return None


@cache
def _token_signature(language: str) -> bytes:
    tokens = tokenize([_PROBE], language)
    return (
        tokens.stems.tobytes() + tokens.forms.tobytes() + " ".join(sorted(analyser_for(language).stop_words)).encode()
    )
