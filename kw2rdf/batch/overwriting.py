"""No output takes the place of an input."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kw2rdf.errors import ReadError, UsageError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.results import CSV_HEADER
from kw2rdf.readers.source import Source, explaining

_HEAD_BYTES = 1 << 16
_TABLE_ROW = rb"  (?:keyword  |concept  |\(no subjects\))"
_OURS = re.compile(
    b"|".join(
        [
            re.escape(PREFIXES["kw"].encode()),  # RDF
            rb'\A\{"id":.*"keywords":\[.*"concepts":\[.*"extent":"',  # JSON Lines
            rb"\A" + re.escape(CSV_HEADER),
            rb"\A.*\n\S+:\S+\n" + _TABLE_ROW,
            rb'\A\{"source": .*"message": ',  # a list of failures
            rb"\APK(?s:.{28})header\.json",  # a model
            rb"Matplotlib",  # a plot
        ]
    )
)


def protect_inputs(output: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that is one of the inputs, or a file in one of their folders that kw2rdf did not write."""
    if not output.is_file():
        return
    for given in inputs:
        if _is_same_file(given, output):
            raise UsageError(f"{output} is an input, and would be written over; choose another name for the output")
        if given and os.path.isdir(given) and not is_ours(output) and _holds(Path(given), output):  # noqa: PTH112
            raise UsageError(
                f"{output} is in the input folder {given}, and would be written over; "
                "choose another name for the output"
            )


def is_ours(path: Path) -> bool:
    """Whether the file is empty, or is a result of kw2rdf's, which the same command may write again."""
    try:
        with explaining(str(path)), Source(str(path), path).open() as file:
            head = file.read(_HEAD_BYTES)
    except ReadError:
        return False
    return not head.strip(b"[] \n") or _OURS.search(head) is not None


def _is_same_file(given: str | Path, output: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):  # no such file, or no real standard input
        status = os.fstat(sys.stdin.fileno()) if given == "-" else Path(given).stat()
        return os.path.samestat(status, output.stat())
    return False


def _holds(folder: Path, file: Path) -> bool:
    """Links are followed, as when the folder is read."""
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        visited.add(Path(parent).resolve())
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in visited]
        if any(_is_same_file(Path(parent, name), file) for name in names):
            return True
    return False
