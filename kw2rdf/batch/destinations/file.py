"""One file as a destination, which is joined from parts."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from glob import escape
from pathlib import Path
from typing import Any

from kw2rdf.batch.destinations.folders import LocalFolder
from kw2rdf.batch.destinations.interface import PieceState
from kw2rdf.batch.destinations.joined_file import JoinedFile
from kw2rdf.batch.destinations.losses import papers_in
from kw2rdf.batch.destinations.resuming import ResumingDestination, packed_part
from kw2rdf.batch.destinations.saved_parts import SavedParts, part_name
from kw2rdf.batch.overwriting import protect_inputs
from kw2rdf.batch.summary import Summary
from kw2rdf.errors import StoreError, UsageError
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.formats import format_of
from kw2rdf.vocabulary import Vocabulary

# A job smaller than both is quickly done again, and leaves nothing beside its file.
_PAPERS_WORTH_KEEPING = 1_000
_PARTS_WORTH_KEEPING = 10


class FileDestination(ResumingDestination):
    """A file, which is replaced only when the new one is whole. Its parts lie in a hidden folder beside it."""

    def __init__(self, path: str | Path, format: str | None = None, graph: str = DEFAULT_GRAPH) -> None:
        self._path = Path(path).resolve()
        if self._path.is_dir():
            raise UsageError(f"{path} is a folder; give `to_file` a file, or use `to_parts` or `to_store`")
        self._format = format or format_of(path) or "turtle"
        self._hidden = LocalFolder(self._path.with_name(f".{self._path.name}.kw2rdf"))
        super().__init__(path, SavedParts(self._hidden, self._hidden, ".gz"), self._format, graph)
        self.render = partial(packed_part, self._format, graph)
        self._draft: JoinedFile | None = None

    def open(self, *, force: bool, vocabulary: Vocabulary) -> None:
        super().open(force=force, vocabulary=vocabulary)
        self._joins_early = self._path.is_file() or not self._path.exists()  # a pipe gives nothing back
        self._resources.callback(self._tidy)
        self._resources.callback(self._discard_draft)
        for draft in self._path.parent.glob(f".{escape(self._path.name)}.{'[0-9a-f]' * 8}.part"):
            draft.unlink()  # of a run that was killed while it joined the parts

    def protect(self, inputs: Iterable[str | Path]) -> None:
        protect_inputs(self._path, inputs)

    def owns(self, path: Path) -> bool:
        return path.resolve() == self._path

    def receive(self, rendered: Any) -> str:
        return self._saved.save(rendered)

    def write(self, finished: PieceState, summary: Summary) -> None:
        super().write(finished, summary)
        if self._superseded:
            self._discard_draft()  # it has papers that must go, and only the end tells all of them
        elif self._joins_early and summary.annotated:
            try:
                self._join()  # while the workers are busy, rather than after them
            except StoreError:  # the work goes on, and the end tries again
                self._discard_draft()

    def _publish(self, summary: Summary) -> None:
        if summary.annotated or "joined" not in self._hidden.names() or self._hidden.read("joined") != self._stamp():
            self._join().publish()
        if summary.failed or summary.done >= _PAPERS_WORTH_KEEPING or len(self._parts) >= _PARTS_WORTH_KEEPING:
            self._hidden.write("joined", self._stamp())
            self._saved.keep_only({*self._parts.values(), *self._keys, *self._trimmed})
        else:
            self._saved.keep_only(set())

    def _has_result(self) -> bool:
        return self._path.is_file() and self._path.stat().st_size > 0

    def _published_papers(self) -> Iterator[tuple[str, int]]:
        return papers_in(self._path, self._format)

    def _join(self) -> JoinedFile:
        """The draft, with all the parts so far."""
        draft = self._draft = self._draft or JoinedFile(self._path, self._format, self._name)
        for name in [*self._parts.values()][draft.chunks :]:
            draft.add(self._saved.chunk(name))
        return draft

    def _discard_draft(self) -> None:
        self._joins_early = False
        if self._draft:
            self._draft.discard()
            self._draft = None

    def _stamp(self) -> bytes:
        """Changes if the file would be joined from other parts, or if anything else has touched it."""
        if not self._path.exists():
            return b""
        status = self._path.stat()
        return f"{part_name([self.variant, *self._parts.values()])} {status.st_size} {status.st_mtime_ns}".encode()

    def _tidy(self) -> None:
        with suppress(OSError):
            if not self._saved.inventory()[0]:
                shutil.rmtree(self._hidden.path)
