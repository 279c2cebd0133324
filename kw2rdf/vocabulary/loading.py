"""Loading a vocabulary by file or name, compiled once and then cached by content."""

import gc
import hashlib
import re
from functools import cache
from pathlib import Path

from kw2rdf.errors import ReadError, UsageError, VocabularyError
from kw2rdf.support.archive import State, load_archive, save_archive
from kw2rdf.version import VERSION
from kw2rdf.vocabulary.cache import cached
from kw2rdf.vocabulary.known import KNOWN, fetched_path
from kw2rdf.vocabulary.thesaurus import FORMAT, Thesaurus

KIND = "compiled vocabulary"
SAVED_SUFFIX = ".kw2vocab"
CSO_COMPILED = Path(__file__).parents[1] / "data" / "cso.compiled"

_COMPILER = 6  # raise it whenever the same file would compile to something else
_LISTS = {".txt", ".csv", ".tsv"}  # the IRIs of a list's terms depend on its language


def load_thesauri(file_or_name: str | Path, base: str | None, language: str) -> list[Thesaurus]:
    """One thesaurus, unless the file was saved from several. A string is a name before it is a file."""
    if base and not re.match(r"(?!file:)[A-Za-z][\w+.-]+:\S*$", base):
        raise UsageError(f"the base {base!r} is not a public, absolute IRI, such as https://example.org/thesaurus/")
    if file_or_name == "cso":
        return [Thesaurus("cso", _cso_parts()["tables"], _cso_parts())]
    path, base = _locate(file_or_name, base)
    try:
        if path.suffix == SAVED_SUFFIX:
            return _saved(path)
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise VocabularyError(f"the vocabulary {path} cannot be read ({error.strerror}); name one file") from error
    suffixes = [suffix.lower() for suffix in path.suffixes[-2:] if suffix[1:].isalpha()]
    is_list = not suffixes or not _LISTS.isdisjoint(suffixes)
    key = hashlib.sha256(repr((VERSION, _COMPILER, suffixes, base, language * is_list, content)).encode()).hexdigest()
    tables = cached(f"{key[:32]}.compiled", lambda: compile_file(path, base, language))
    return [Thesaurus(path.name.partition(".")[0] or path.name, tables)]


def save_thesauri(path: Path, state: State) -> None:
    if path.suffix != SAVED_SUFFIX:
        raise UsageError(f"the name of a compiled vocabulary must end in {SAVED_SUFFIX}, and {path} does not")
    try:
        save_archive(path, KIND, FORMAT, {order: state.part(order) for order in state.settings}, compress=False)
    except OSError as error:
        raise VocabularyError(f"cannot write {path}: {error.strerror}; choose another place") from error


def compile_file(path: Path, base: str | None, language: str) -> State:
    from kw2rdf.readers.source import Source, explaining
    from kw2rdf.vocabulary.compiling import compile_listing
    from kw2rdf.vocabulary.formats.dispatch import read_listing
    from kw2rdf.vocabulary.listing import FormatError

    was_collecting = gc.isenabled()
    gc.disable()  # a listing is millions of objects without a cycle, which the collector would search again and again
    try:
        with explaining(str(path)):
            listing = read_listing(Source(str(path), path), base, language)
        return compile_listing(listing, str(path))
    except FormatError as error:
        raise VocabularyError(f"{path} cannot be read: {error}; mend it, or export it again") from error
    except ReadError as error:
        is_encoding = isinstance(error.__cause__, UnicodeError)
        raise VocabularyError(f"{path} is not UTF-8 text; save it as UTF-8" if is_encoding else error) from error
    finally:
        if was_collecting:
            gc.enable()


@cache
def _cso_parts() -> dict[str, State]:
    """Its tables, and its English index."""
    return load_archive(CSO_COMPILED, KIND, FORMAT)


def _saved(path: Path) -> list[Thesaurus]:
    try:
        parts = load_archive(path, KIND, FORMAT)
        return [Thesaurus.from_state(parts[str(order)]) for order in range(len(parts))]
    except (ValueError, KeyError) as error:
        raise VocabularyError(f"cannot use the vocabulary {path}: {error}; give the file that it came from") from error


def _locate(file_or_name: str | Path, base: str | None) -> tuple[Path, str | None]:
    """The file and its base."""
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
