"""Dividing the input into pieces: the unit that a worker does, and that a destination saves."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import Failure, Kw2rdfError, ReadError
from kw2rdf.readers import ReadOptions, Source, find_sources, holds_one_paper, read_source, split_source
from kw2rdf.readers.source import explaining

Input = str | Path | Document | Failure

_RECORD_BYTES = 400  # what a record weighs besides its text
_SLOW_KINDS = ("pdf", "postscript")


@dataclass(slots=True)
class Piece:
    """Sources for a worker to read, or records that are read already, each with the name of its file."""

    items: list[Source | Failure | tuple[str, Document]] = field(default_factory=list)
    size: int = 0  # in bytes, roughly
    reached: int = 0  # the stored bytes of all inputs up to its end

    @property
    def is_slow_to_read(self) -> bool:
        return any(isinstance(item, Source) and item.kind in _SLOW_KINDS for item in self.items)

    def key(self, salt: str) -> str:
        """A hash of its bytes, under which what they held can be recalled. Empty unless it is all sources."""
        digest = hashlib.sha256(salt.encode())
        for item in self.items:
            if not isinstance(item, Source):
                return ""
            try:
                digest.update(f"{Path(item.name).name}\n{item.kind}\n{item.digest()}\n".encode(errors="replace"))
            except OSError:
                return ""  # reading it will tell the user why
        return digest.hexdigest()[:32]


def find_pieces(inputs: Iterable[Input], options: ReadOptions, passed_over: Counter[str], size: int) -> Iterator[Piece]:
    """The inputs in order. Small things are joined up to `size` bytes, and a PDF is a piece by itself."""
    held = Piece()
    try:
        for piece in _atoms(inputs, options, passed_over):
            if held.items and (piece.is_slow_to_read or held.size + piece.size > size):
                yield held
                held = Piece()
            held.items += piece.items
            held.size += piece.size
            held.reached = piece.reached
            if piece.is_slow_to_read or held.size >= size:
                yield held
                held = Piece()
    except Kw2rdfError:
        if held.items:  # what came before a spent quota is not wasted
            yield held
        raise
    if held.items:
        yield held


def stored_size(inputs: Iterable[Input]) -> int | None:
    """What `Piece.reached` will come to, if all inputs are files and folders."""
    total = 0
    for given in inputs:
        if not isinstance(given, str | Path) or not os.path.exists(given):  # noqa: PTH110 (a long URL is no error)
            return None
        path = Path(given)
        total += sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file())
    return total


def _atoms(inputs: Iterable[Input], options: ReadOptions, passed_over: Counter[str]) -> Iterator[Piece]:
    reached = 0
    for given in inputs:
        if isinstance(given, Document | Failure):
            yield _already_read(given, "", reached)
            continue
        for source in find_sources([given], options):
            if isinstance(source, Failure):
                yield Piece([source], _RECORD_BYTES, reached)
                continue
            try:
                with explaining(source.name):
                    size = source.path.stat().st_size if source.path else len(source.data)
            except ReadError as error:
                yield Piece([Failure(source.name, str(error))], _RECORD_BYTES, reached)
                continue
            yield from _cuts(source, size, reached, options, passed_over)
            reached += size


def _cuts(source: Source, size: int, before: int, options: ReadOptions, passed_over: Counter[str]) -> Iterator[Piece]:
    if holds_one_paper(source):
        yield Piece([source], size, before + size)
        return
    for cut in split_source(source, options):
        if isinstance(cut, Failure):
            yield Piece([cut], _RECORD_BYTES, before + size)
        elif cut.piece:
            yield Piece([cut], cut.piece.stop - cut.piece.start, before + cut.piece.reached)
        else:
            for record in read_source(cut, options, passed_over):
                yield _already_read(record, source_name(source), before)


def _already_read(record: Document | Failure, name: str, reached: int) -> Piece:
    if isinstance(record, Failure):
        return Piece([record], _RECORD_BYTES, reached)
    text = len(record.abstract) + len(record.text) + sum(len(section.text) for section in record.sections)
    return Piece([(name or record.source, record)], _RECORD_BYTES + text, reached)


def source_name(source: Source) -> str:
    """The file or URL, the same from whichever folder the command is given."""
    name = source.name if source.name == "-" or "://" in source.name else str(Path(source.name).absolute())
    return name.encode(errors="replace").decode()
