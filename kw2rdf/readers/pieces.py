"""Cutting a large file into runs of whole records, without parsing it."""

import io
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from kw2rdf.errors import ReadError
from kw2rdf.readers.kinds import kind_of
from kw2rdf.readers.source import ByteRange, Limits, Source, explaining

PIECE_BYTES = 1 << 19
_BLOCK_BYTES = 1 << 16
_BOUNDARY_BYTES = 256


def cut(source: Source, limits: Limits, size: int = PIECE_BYTES) -> Iterator[Source]:
    """Pieces of about `size` bytes that each read like a file of their own; the whole source if its kind has none."""
    splitting = kind_of(source).splitting
    with explaining(source.name):
        if source.is_piece or not splitting or "utf-8" not in json.detect_encoding(source.head(4)):
            yield source
            return
        by_position = source.path is not None and not source.is_compressed
    head, tail, start, line = b"", b"", 0, 1
    for run, reached, is_last in _runs(source, splitting.boundary, limits, size):
        if start == 0 and (opening := splitting.head.match(run)):
            head, tail = opening[0], splitting.tail
        piece = ByteRange(start, start + len(run), line, reached, head if start else b"", b"" if is_last else tail)
        if by_position:
            yield replace(source, piece=piece)
        else:
            yield replace(source, piece=piece, path=None, data=b"".join((piece.head, run, piece.tail)))
        start, line = piece.stop, line + run.count(b"\n")


def _runs(
    source: Source, boundary: re.Pattern[bytes], limits: Limits, size: int
) -> Iterator[tuple[bytearray, int, bool]]:
    """Runs of whole records, each with the position in the stored file, and whether it is the last."""
    pending, reached = bytearray(), len(source.data)
    try:
        with explaining(source.name), source.open() as file:
            while block := cast(io.BufferedIOBase, file).read1(_BLOCK_BYTES):
                unsearched = max(size, len(pending) - _BOUNDARY_BYTES)
                pending += block
                if source.path:
                    reached = os.lseek(file.fileno(), 0, os.SEEK_CUR)
                while match := boundary.search(pending, unsearched):
                    yield pending[: match.end()], reached, False
                    pending, unsearched = pending[match.end() :], size
                limits.check_size(len(pending) - size, f"a record of {source.name}")
    except ReadError:
        if ends := [match.end() for match in boundary.finditer(pending)]:  # the records before the damage are good
            yield pending[: ends[-1]], reached, False
        raise
    if pending:
        yield pending, reached, True
