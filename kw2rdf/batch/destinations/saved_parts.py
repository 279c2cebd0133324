"""Finished pieces, saved as compressed parts. They are the ledger of a file or a folder of parts.

A part is named by the digests of its papers and never changes, so nothing has to be kept in step. Its index is written
last, and marks it as whole. A piece's contents are saved too, so the same bytes need not be read again.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import orjson
from isal import isal_zlib

from kw2rdf.batch.destinations.folders import Folder
from kw2rdf.batch.task import PieceContents
from kw2rdf.errors import StoreError
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.rdf.writer import Chunk

FORMAT = 2  # part of the recipe, so older parts only tell which papers they had; format 1 had other `needs`
_INDEX = "index-{}.json.gz"
_CONTENTS = "scan-{}.json.gz"
_LAST_RUN = "count.json.gz"
_GZIP = 16 + isal_zlib.MAX_WBITS

# Also matches the drafts that a killed writer leaves.
_OURS = re.compile(r"\.?(?:part|index|scan)-([0-9a-f]{32})\..+")


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    data: bytes
    index: bytes


def part_name(digests: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:32]


def pack(chunk: Chunk, papers: Sequence[tuple[str, str]]) -> Part:
    """Compress a chunk, given the IRI and the digest of each of its papers."""
    texts = [*chunk.papers, *chunk.shared]
    index = {"papers": papers, "needs": chunk.needs, "sizes": [*map(len, texts)]}
    return Part(part_name(digest for _, digest in papers), _compress(b"".join(texts)), _dump(index))


@dataclass(frozen=True, slots=True)
class SavedParts:
    parts: Folder
    notes: Folder
    suffix: str  # of a part

    def inventory(self) -> tuple[set[str], set[str]]:
        """The names of the whole parts, and the keys of the saved contents."""
        notes, parts = self.notes.names(), self.parts.names()
        names = {match[1] for note in notes if (match := _OURS.fullmatch(note))}
        whole = {name for name in names if _INDEX.format(name) in notes and self._part(name) in parts}
        return whole, {key for key in names if _CONTENTS.format(key) in notes}

    def save(self, part: Part) -> str:
        self.parts.write(self._part(part.name), part.data)
        self.notes.write(_INDEX.format(part.name), part.index)
        return part.name

    def papers(self, name: str) -> list[tuple[str, str]]:
        """The IRI and the digest of each paper of a part."""
        return [(iri, digest) for iri, digest in self._load(_INDEX.format(name))["papers"]]

    def chunk(self, name: str) -> Chunk:
        index = self._load(_INDEX.format(name))
        with self._reading():
            data = isal_zlib.decompress(self.parts.read(self._part(name)), _GZIP, sum(index["sizes"]))
        texts = [data[start:stop] for start, stop in pairwise(accumulate(index["sizes"], initial=0))]
        count = len(index["papers"])
        return Chunk(texts[:count], index["needs"], texts[count:])

    def save_contents(self, key: str, contents: PieceContents) -> None:
        self.notes.write(
            _CONTENTS.format(key),
            _dump({"entries": [*map(tuple, contents.versions)], "passed_over": contents.passed_over}),
        )

    def contents(self, key: str) -> PieceContents:
        saved = self._load(_CONTENTS.format(key))
        return PieceContents([*map(PaperVersion._make, saved["entries"])], passed_over=Counter(saved["passed_over"]))

    def save_last_run(self, parts: Iterable[str], failures: Iterable[str]) -> None:
        self.notes.write(_LAST_RUN, _dump({"parts": sorted(parts), "failures": sorted(failures)}))

    def last_run(self) -> dict[str, list[str]]:
        """The names of the "parts" that were published last, and hashes of that run's "failures", where known."""
        return self._load(_LAST_RUN) if _LAST_RUN in self.notes.names() else {}

    def keep_only(self, wanted: set[str]) -> None:
        """Delete all other parts and contents, and nothing that is not ours."""
        for folder in (self.notes, self.parts):
            for name in folder.names():
                if (match := _OURS.fullmatch(name)) and (match[1] not in wanted or name.startswith(".")):
                    folder.delete(name)

    def _part(self, name: str) -> str:
        return f"part-{name}{self.suffix}"

    def _load(self, name: str) -> dict[str, Any]:
        with self._reading():
            content: dict[str, Any] = orjson.loads(isal_zlib.decompress(self.notes.read(name), _GZIP))
        if content["format"] > FORMAT:
            raise StoreError(f"{self.notes} is from a newer release of kw2rdf; upgrade, or run again with `force`")
        return content

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, isal_zlib.error, orjson.JSONDecodeError) as error:  # type: ignore[misc]
            raise StoreError(f"{self.parts} is damaged ({error}); run again with `force`") from error


def _dump(content: dict[str, Any]) -> bytes:
    return _compress(orjson.dumps({"format": FORMAT, **content}))


def _compress(data: bytes) -> bytes:
    return isal_zlib.compress(data, level=2, wbits=_GZIP)  # four times as fast as zlib
