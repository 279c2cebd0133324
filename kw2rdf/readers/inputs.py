"""From what the user names (files, folders, URLs and `-`) to sources."""

import atexit
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO
from urllib.parse import parse_qsl, urlsplit

from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.kinds import KINDS, holds_one_paper, kind_name, kind_of
from kw2rdf.readers.recognition import REMEDIES, UnknownKindError, identify
from kw2rdf.readers.source import ReadOptions, Source, explaining, is_url, plain_name
from kw2rdf.support.files import skip_bom

logger = logging.getLogger(__name__)

_BLOCK_BYTES = 1 << 16
_MEMORY_BYTES = 1 << 23
_FOLDER_MARKERS = frozenset(kind.folder_marker for kind in KINDS.values())
_HIDDEN = re.compile(r"\.|~\$|(?:Thumbs\.db|desktop\.ini|__MACOSX)$")  # "~$" begins the name of Office's lock files
_OWN_RESULTS = re.compile(rb'id,iri,title,kind,subject,|\{"id":.*?,"keywords":\[(?:\{"text":|\],"concepts":)')
_NOT_PAPERS = frozenset({"readme", "license", "licence", "changelog"})
# The files that belong to a paper of the same name, best first: GROBID's TEI, and Annif's subjects.
_COMPANIONS = {".pdf": (".grobid.tei.xml", ".tei.xml", ".pdf.tei.xml", ".tei", ".xml"), ".txt": (".tsv", ".key")}


def find_sources(inputs: Iterable[str | Path], options: ReadOptions) -> Iterator[Source | Failure]:
    """The sources behind the inputs, in order and each with its kind. A `Path` is never taken for a URL."""
    for given in inputs:
        try:
            with explaining(str(given)):
                yield from _sources_of(given, options)
        except ReadError as error:
            yield Failure(str(given), str(error))


def harvest_key(given: str | Path, options: ReadOptions) -> str:
    """What names a harvest from run to run: its address, set and format, but no dates. Empty for any other input."""
    if not isinstance(given, str) or not is_url(given):
        return ""
    has_option = options.oai_set or options.oai_from or options.oai_until or options.oai_prefix
    if not (has_option or "verb=ListRecords" in given or (options.kind and kind_name(options.kind) == "oai")):
        return ""
    address = urlsplit(given)
    query = dict(parse_qsl(address.query))
    chosen = (options.oai_set or query.get("set", ""), options.oai_prefix or query.get("metadataPrefix", ""))
    return " ".join((address.netloc.rpartition("@")[2] + address.path.rstrip("/"), *chosen))


def _sources_of(given: str | Path, options: ReadOptions) -> Iterable[Source | Failure]:
    if given == "-":
        if sys.stdin is None:
            raise ReadError("standard input is closed; pipe the input in, or name a file")
        return [_from_stream("-", _blocks(sys.stdin.buffer), options)]
    if isinstance(given, str) and is_url(given):
        return _from_url(given, options)
    if not given:
        raise ReadError("an input's name is empty; give a file, a folder, a URL or -")
    path = Path(given)
    if _is_store(path):
        raise ReadError(f"{given} is a store; name the papers to read, or use reindex or export")
    if path.is_dir():
        return _from_folder(path, options)
    if path.is_file():
        return [identify(Source(str(given), path.absolute()), options)]
    with path.open("rb") as pipe:  # can be read only once
        return [_from_stream(str(given), _blocks(pipe), options)]


def _from_url(url: str, options: ReadOptions) -> Iterable[Source]:
    from kw2rdf.readers.harvest import harvest
    from kw2rdf.support import net

    if key := harvest_key(url, options):
        return harvest(url, key, options)
    for name, kind in KINDS.items():
        if kind.address and (kind_name(options.kind) == name if options.kind else re.match(kind.address, url)):
            return [Source(re.sub(r"(?<=://)[^/]*@", "", url, count=1), data=url.encode(), kind=name)]
    with net.session(timeout=options.limits.seconds) as session, net.explaining(url, ReadError):
        response = session.get(url, stream=True)
        response.raise_for_status()
        return [_from_stream(url, response.iter_content(_BLOCK_BYTES), options)]


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK_BYTES), b"")


def _from_stream(name: str, blocks: Iterator[bytes], options: ReadOptions) -> Source:
    """One paper is held in memory, up to the limit. A long stream of records waits in a temporary file."""
    data = bytearray()
    while len(data) <= min(_MEMORY_BYTES, options.limits.size) and (block := next(blocks, b"")):
        data += block
    source = identify(Source(name, data=bytes(data)), options)
    if holds_one_paper(source):
        for block in chain([b""], blocks):
            data += block
            options.limits.check_size(len(data), name)
        return replace(source, data=bytes(data))
    if not (block := next(blocks, b"")):
        return source
    with NamedTemporaryFile(prefix="kw2rdf-", delete=False) as file:
        atexit.register(Path(file.name).unlink, missing_ok=True)
        file.writelines(chain([source.data, block], blocks))
    return replace(source, data=b"", path=Path(file.name))


def _from_folder(folder: Path, options: ReadOptions) -> Iterator[Source | Failure]:
    unknown: Counter[str] = Counter()
    found = False
    for entry in _walk(folder, set()):
        result = _identified(entry, options) if isinstance(entry, Source) else entry
        if isinstance(result, Source) and not result.kind:
            unknown[plain_name(result.name).suffix.lower() or "without an extension"] += 1
            continue
        found = True
        yield result
    if unknown:
        counts = ", ".join(f"{count} {extension}" for extension, count in unknown.most_common())
        advice = "".join(f"; for {extension}, {REMEDIES[extension]}" for extension in unknown if extension in REMEDIES)
        logger.warning("%s: passed over %d file(s) of unknown kinds (%s)%s", folder, unknown.total(), counts, advice)
    if not found:
        raise ReadError(f"{folder} holds no file of a known kind; check the path, or name the kind with `kind`")


def _identified(source: Source, options: ReadOptions) -> Source | Failure:
    """A folder's file with its kind, or without one if it is no paper, holds no records, or is our own output."""
    try:
        if plain_name(source.name).stem.lower() in _NOT_PAPERS:
            return source
        found = identify(source, options, in_folder=True)
        is_ours = found.kind in ("csv", "jsonl") and _OWN_RESULTS.match(found.head(4096))
        return source if (kind_of(found).only_if_named or is_ours) and not options.kind else found
    except UnknownKindError:
        return source
    except ReadError as error:
        return Failure(source.name, str(error))


def _walk(folder: Path, visited: set[Path]) -> Iterator[Source | Failure]:
    """The files below a folder in sorted order, without hidden ones and stores. No link is followed twice."""
    if folder.resolve() in visited or _is_store(folder):
        return
    visited.add(folder.resolve())
    try:
        with explaining(str(folder)):
            paths = sorted(path for path in folder.iterdir() if not _HIDDEN.match(path.name))
    except ReadError as error:
        yield Failure(str(folder), str(error))
        return
    if marker := next((path for path in paths if path.name in _FOLDER_MARKERS), None):
        pdfs = (path for path in paths if path.suffix.lower() == ".pdf" and path.is_file())
        paper = max(pdfs, key=lambda path: path.stat().st_size, default=None)  # the others are forms and licences
        yield Source(str(marker), marker.absolute(), companion=Source(str(paper), paper.absolute()) if paper else None)
        return
    companions = _companions(paths)
    taken = {companion.name for companion in companions.values()}
    for path in paths:
        if path.is_dir():
            yield from _walk(path, visited)
        elif str(path) not in taken and (path.is_file() or not path.exists()):  # a broken link is reported
            yield Source(str(path), path.absolute(), companion=companions.get(path))


def _is_store(folder: Path) -> bool:
    """RocksDB, on which a store rests, keeps these two files."""
    return (folder / "CURRENT").is_file() and (folder / "IDENTITY").is_file()


def _companions(paths: list[Path]) -> dict[Path, Source]:
    by_name = {plain_name(path.name).name: path for path in paths}
    companions = {}
    for path in paths:
        name = plain_name(path.name)
        for ending in _COMPANIONS.get(name.suffix.lower(), ()):
            if (other := by_name.get(name.stem + ending)) and (companion := _as_companion(other, ending)):
                companions[path] = companion
                break
    return companions


def _as_companion(path: Path, ending: str) -> Source | None:
    source = Source(str(path), path.absolute())
    try:
        with explaining(source.name), source.open() as file:
            if ending == ".key" or (ending == ".tsv" and skip_bom(file)[:1] in b"<"):
                return source
        source = identify(source, ReadOptions())
    except ReadError:
        return None  # it is then an input of its own, and reported as such
    return source if source.kind in ("tei", "jats") else None
