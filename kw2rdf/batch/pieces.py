"""Dividing the input into pieces: the unit that a worker does, and that a destination saves."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure, Kw2rdfError
from kw2rdf.identity.paper_version import short_hash, source_name
from kw2rdf.readers import (
    ReadOptions,
    Source,
    find_sources,
    harvest_key,
    holds_one_paper,
    kind_of,
    read_source,
    split_source,
)

Input = str | Path | Document | Failure

_RECORD_BYTES = 400  # what a record weighs besides its text


@dataclass(slots=True)
class Piece:
    """Sources for a worker to read, or records that are read already, each with the name of its file if known."""

    items: list[Source | Failure | tuple[str, Document]] = field(default_factory=list)
    size: int = 0  # in bytes, roughly
    reached: int = 0  # the stored bytes of all inputs up to its end
    harvests: dict[str, str] = field(default_factory=dict)  # those that end with it: the day of each, by key

    @property
    def is_slow_to_read(self) -> bool:
        return any(isinstance(item, Source) and kind_of(item).is_slow for item in self.items)

    def key(self, salt: str) -> str:
        """A hash of its bytes, under which what they held can be found again. Empty unless it is all sources."""
        digest = hashlib.sha256(salt.encode())
        for item in self.items:
            if not isinstance(item, Source):
                return ""
            try:
                digest.update(f"{Path(item.name).name}\n{item.kind}\n{item.digest()}\n".encode(errors="replace"))
            except OSError:
                return ""  # reading it will tell the user why
        return digest.hexdigest()[:32]


def joined(pieces: Iterable[Piece], size: int, pdfs: int) -> Iterator[Piece]:
    """Small pieces joined up to `size` bytes, or up to `pdfs` files that are slow to read."""
    held = Piece()
    try:
        for piece in pieces:
            weight = size // pdfs if piece.is_slow_to_read else piece.size
            if held.items and held.size + weight > size:
                yield held
                held = Piece()
            held.items += piece.items
            held.harvests |= piece.harvests
            held.size += weight
            held.reached = piece.reached
            if held.size >= size:
                yield held
                held = Piece()
    except Kw2rdfError:
        if held.items:  # what came before a spent quota is not wasted
            yield held
        raise
    if held.items or held.harvests:
        yield held


def stored_size(inputs: Iterable[Input]) -> int | None:
    """About what `Piece.reached` will come to, if all inputs are files and folders."""
    paths = [Path(given) if isinstance(given, str | Path) else None for given in inputs]
    try:
        return sum(map(_size, filter(None, paths))) if all(paths) else None
    except (OSError, ValueError):
        return None


def _size(path: Path) -> int:
    if not path.is_dir():
        return path.stat().st_size
    inside = (child for child in path.iterdir() if not child.name.startswith("."))
    return sum(_size(child) for child in inside if child.is_file() or not child.is_symlink())


def find_pieces(
    inputs: Iterable[Input],
    options: ReadOptions,
    passed_over: Counter[str],
    is_output: Callable[[Path], bool],
    last_harvest: Callable[[str], str],
) -> Iterator[Piece]:
    """Each paper's file, each cut of a large file, and each record of a file that cannot be cut, in order."""
    reached = 0
    for given in inputs:
        if isinstance(given, Document | Failure):
            yield piece_of(given, "", reached)
            continue
        # Only the same command goes on where it ended: with other options it may want records that it passed over.
        key = short_hash(given, repr(options)) if isinstance(given, str) and harvest_key(given, options) else ""
        since = key and last_harvest(key)
        for source in find_sources([given], replace(options, oai_from=since) if since else options):
            name = source.source if isinstance(source, Failure) else source.name
            if name != str(given) and is_output(Path(name)):  # found in a folder
                continue
            if isinstance(source, Failure):
                yield piece_of(source, "", reached)
            else:
                size = (stored_size([source.path]) or 0) if source.path else len(source.data)
                yield from _cuts(source, size, reached, options, passed_over)
                reached += size
                if source.harvest_end:
                    yield Piece(reached=reached, harvests={key: source.harvest_end.date})


def _cuts(source: Source, size: int, before: int, options: ReadOptions, passed_over: Counter[str]) -> Iterator[Piece]:
    if holds_one_paper(source):
        yield Piece([source], size, before + size)
        return
    name = source_name(source.name)
    for cut in split_source(source, options):
        if isinstance(cut, Failure):
            yield piece_of(cut, name, before + size)
        elif cut.piece:
            yield Piece([cut], cut.piece.stop - cut.piece.start, before + cut.piece.reached)
        else:
            yield from (piece_of(record, name, before) for record in read_source(cut, options, passed_over))


def piece_of(record: Document | Failure, name: str, reached: int) -> Piece:
    if isinstance(record, Failure):
        return Piece([record], _RECORD_BYTES, reached)
    text = len(record.abstract) + len(record.text) + sum(len(section.text) for section in record.sections)
    return Piece([(name, record)], _RECORD_BYTES + text, reached)
