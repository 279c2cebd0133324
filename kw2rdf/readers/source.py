"""What a reader is given, and what it gives back."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import BinaryIO, TextIO, cast

from kw2rdf.document import Document
from kw2rdf.errors import Failure, LimitError, ReadError

_DECOMPRESSORS: dict[bytes, Callable[..., object]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}
PACKED_EXTENSIONS = (".gz", ".xz", ".bz2")


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that one document may take. A file of many records is streamed and has no limit."""

    megabytes: float = 200
    pages: int = 2_000
    characters: int = 5_000_000
    seconds: float = 60

    @property
    def size(self) -> int:
        """In bytes."""
        return int(self.megabytes * 1e6)

    def check_size(self, size: int, name: str) -> None:
        if size > self.size:
            raise LimitError(f"{name} is past the limit of {self.megabytes:g} MB a document; raise `Limits.megabytes`")

    def check_length(self, characters: int, name: str) -> None:
        if characters > self.characters:
            raise LimitError(
                f"{name} is past the limit of {self.characters:,} characters a document; raise `Limits.characters`"
            )

    def check_document(self, document: Document, name: str = "") -> None:
        if (length := document.length) > self.characters:
            self.check_length(length, name or document.source or document.id or "the document")

    def past_time(self, name: str) -> LimitError:
        return LimitError(f"{name} is past the limit of {self.seconds:g} s of reading; raise `Limits.seconds`")


@dataclass(frozen=True, slots=True)
class Selection:
    """Which records are wanted. What is left empty admits all."""

    years: tuple[range, ...] = ()
    venues: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # dblp's and BibTeX's, such as "article"

    def admits_type(self, record_type: str) -> bool:
        return not self.types or record_type in self.types

    def admits(self, document: Document) -> bool:
        if self.years and not any(document.year in years for years in self.years if document.year):
            return False
        if not self.venues:
            return True
        stream = document.identifiers.get("dblp", "").rpartition("/")[0].casefold()  # such as conf/jcdl
        names = (document.venue.casefold(), stream, stream.partition("/")[2])
        return any(venue.casefold() in names for venue in self.venues)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    kind: str | None = None  # overrides the kind that the extension and the content suggest
    grobid: str | None = None  # a GROBID server's URL
    limits: Limits = field(default_factory=Limits)
    encoding: str | None = None  # of text that is neither UTF-8 nor marked with a BOM
    selection: Selection = field(default_factory=Selection)
    abstracts: str | None = None  # "openalex", "semanticscholar" or a file of records
    pdfs: Path | None = None  # a folder of full texts
    oai_set: str | None = None
    oai_from: str | None = None
    oai_until: str | None = None
    oai_prefix: str | None = None  # the metadata format to harvest, in place of the richest
    columns: tuple[tuple[str, str], ...] = ()  # a sheet's headings, each with its field, such as ("Inhalt", "abstract")
    deletions: bool = False  # give a record that its repository deleted as a `withdrawn` document


@dataclass(frozen=True, slots=True)
class HarvestEnd:
    """A harvest has fetched all that there was."""

    key: str  # see `harvest_key`
    date: str  # the repository's day at its start, as YYYY-MM-DD: the next harvest's `oai_from`


@dataclass(frozen=True, slots=True)
class ByteRange:
    """A run of whole records in a larger file."""

    start: int
    stop: int
    first_line: int
    reached: int  # how many of the file's stored, perhaps compressed, bytes have been read
    head: bytes = b""  # what goes before and after the records to make them a file of their own
    tail: bytes = b""


@dataclass(frozen=True, slots=True)
class Source:
    """The bytes of one input, in a file or in memory. It can be sent to another process."""

    name: str  # for messages, and for its extension
    path: Path | None = None
    data: bytes = field(default=b"", repr=False)
    kind: str = ""
    piece: ByteRange | None = None
    companion: "Source | None" = None  # more about the same paper: a PDF's TEI, a text's subjects, an item's PDF
    harvest_end: HarvestEnd | None = None  # on the last page of a harvest in which no page was broken

    @property
    def is_piece(self) -> bool:
        return self.piece is not None

    @property
    def first_line(self) -> int:
        return self.piece.first_line if self.piece else 1

    @property
    def is_compressed(self) -> bool:
        with self._open_stored() as file:
            return decompressor(file) is not None

    def open(self) -> BinaryIO:
        """The content, decompressed."""
        with self._open_stored() as file:
            decompress = decompressor(file)
        if decompress is None:
            return self._open_stored()
        return cast(BinaryIO, decompress(self.path or io.BytesIO(self.data)))

    @contextmanager
    def open_text(self, encoding: str | None = None, errors: str = "strict") -> Iterator[TextIO]:
        """The content as text, with every kind of line end as a line feed."""
        marked = json.detect_encoding(self.head(4))  # the standard library's reading of a BOM
        encoding = (encoding or marked) if marked == "utf-8" else marked
        try:
            with io.TextIOWrapper(self.open(), encoding, errors) as file:
                yield file
        except UnicodeError as error:
            raise ReadError(
                f"{self.name} is not {encoding.upper().removesuffix('-SIG')} text; "
                "save it as UTF-8, or name its encoding, as in `encoding` cp1252"
            ) from error

    @contextmanager
    def open_lines(self, options: ReadOptions, errors: str = "strict") -> Iterator[Iterator[str]]:
        """The lines of a file of records, none of which may be longer than a document."""

        def lines(file: TextIO) -> Iterator[str]:
            longest = options.limits.size
            while line := file.readline(longest + 1):
                if len(line) > longest:
                    options.limits.check_size(len(line), f"a line of {self.name}")
                yield line.removeprefix("\ufeff")  # files that were joined have a BOM each

        with self.open_text(options.encoding, errors) as file:
            yield lines(file)

    def text(self, encoding: str | None = None) -> str:
        with self.open_text(encoding) as file:
            return file.read()

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def loaded(self, limits: Limits) -> "Source":
        """One document's bytes, decompressed and in memory."""
        if self.path and not self.is_compressed:
            limits.check_size(self.path.stat().st_size, self.name)
        content = io.BytesIO()
        with self.open() as file:
            while block := file.read(1 << 20):
                content.write(block)
                limits.check_size(content.tell(), self.name)
        return replace(self, path=None, data=content.getvalue())

    def in_memory(self) -> "Source":
        """The same source, for a process that cannot see its files."""
        with self._open_stored() as file:
            return replace(self, path=None, data=file.read(), companion=self.companion and self.companion.in_memory())

    def digest(self) -> str:
        """The SHA-256 of the stored bytes, and of the companion's."""
        with self._open_stored() as file:
            digest = hashlib.file_digest(cast(io.BytesIO, file), "sha256")
        if self.companion:
            digest.update(self.companion.digest().encode())
        return digest.hexdigest()

    def _open_stored(self) -> BinaryIO:
        if self.path is None:
            return io.BytesIO(self.data)
        if self.piece is None:
            return self.path.open("rb")
        with self.path.open("rb") as file:
            file.seek(self.piece.start)
            return io.BytesIO(self.piece.head + file.read(self.piece.stop - self.piece.start) + self.piece.tail)


@dataclass(frozen=True, slots=True)
class PassedOver:
    """A record that is left out on purpose. These are counted by reason and reported."""

    reason: str  # a plural, such as "person pages"


@dataclass(frozen=True, slots=True)
class Deletion:
    """A record that its repository or catalogue has deleted."""

    identifier: str
    scheme: str = "oai"


FILTERED_OUT = PassedOver("records outside `Selection.years`, `Selection.venues` or `Selection.types`")

ReadResult = Document | Failure | PassedOver | Deletion

# Raises `ReadError` if the whole source is unreadable, and yields a `Failure` for one bad record.
Reader = Callable[[Source, ReadOptions], Iterator[ReadResult]]


def decompressor(stored: BinaryIO) -> Callable[..., object] | None:
    """By the first bytes, since a browser may unpack a file and keep its name."""
    start = stored.read(5)
    stored.seek(0)
    return next((unpack for magic, unpack in _DECOMPRESSORS.items() if start.startswith(magic)), None)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def plain_name(name: str) -> PurePath:
    """A file's or URL's name without its folder and without the extension of its compression."""
    path = PurePath(PurePath(name.partition("?")[0] if is_url(name) else name).name)
    return PurePath(path.stem) if path.suffix.lower() in PACKED_EXTENSIONS else path


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn what the file system and the decompressors raise into a `ReadError`."""
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
        raise ReadError(f"{name} is cut short or damaged ({error}); fetch it again") from error
    except FileNotFoundError as error:
        raise ReadError(f"{name} does not exist; check the path") from error
    except OSError as error:
        raise ReadError(f"{name} cannot be read ({error.strerror or error}); check the path and its rights") from error
