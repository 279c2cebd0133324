"""Oxigraph inside this process, on disk or in memory."""

import shutil
import tempfile
import threading
import traceback
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from kw2rdf.errors import StoreError
from kw2rdf.rdf.loading import load_file
from kw2rdf.rdf.terms import Triple, read_term
from kw2rdf.stores.backends.evaluation import evaluate, evaluate_in_child
from kw2rdf.stores.backends.folder import OUR_FOLDER, SNAPSHOTS, Mode, open_folder, revision_of, sync_log
from kw2rdf.stores.backends.interface import Step, delete
from kw2rdf.stores.ledger import FILE_NAME, FileLedger, Ledger
from kw2rdf.stores.sparql.answers import Answer, native_term, written_triples
from kw2rdf.stores.sparql.query_text import Query

_BULK_FROM = 200_000  # characters; a transaction is quicker for less, and makes no new files
_MOST_LOG_BYTES = 2_000_000  # then flush, since RocksDB holds in memory whatever is only in its log
_DROPPED_AT_ONCE = 50_000  # triples; a transaction is held in memory


class EmbeddedBackend:
    exclusive = True
    is_remote = False
    page_rows = 200_000
    batch_triples = 120_000  # larger batches save a twentieth of the time at most, and each triple takes 2 kB meanwhile

    def __init__(self, path: Path | None = None, mode: Mode = "create", holder: str = "") -> None:
        self.location = str(path or "the store in memory")
        self.folder = path / OUR_FOLDER if path else None
        self._read_only = mode == "read"
        self._ledgers: dict[str, Ledger] = {}
        self._snapshot: Snapshot | None = None
        self._snapshot_lock = threading.Lock()
        self._turn = threading.RLock()
        self._revision = revision_of(path) if path else ""  # as it was before this opening changed it
        with ExitStack() as on_close:
            self._open: ox.Store | None = open_folder(path, mode, holder, on_close) if path else ox.Store()
            self._on_close = on_close.pop_all()

    @property
    def _database(self) -> ox.Store:
        if self._open is None:
            raise StoreError(f"{self.location} is closed; open it again")
        return self._open

    def close(self) -> None:
        for ledger in self._ledgers.values():
            ledger.close()
        if self._open is not None and not self._read_only:
            with suppress(OSError, RuntimeError):  # it only spares the next reader a replay of the log
                self._open.flush()
        self._open = self._snapshot = None  # pyoxigraph closes a store with its last reference
        self._on_close.close()

    def load(self, path: Path, base: str | None) -> None:
        self.location = str(path)
        load_file(self._database, path, base)

    def query(self, query: Query) -> Answer:
        with self._explaining("read"):
            if query.timeout is None:
                return evaluate(self._database, query)
            if self._read_only and self.folder:
                return evaluate_in_child(self.folder.parent, query)
            snapshot = self.snapshot()
            return evaluate_in_child(snapshot.path, query)

    def snapshot(self) -> "Snapshot":
        with self._explaining("read"), self._snapshot_lock:
            self._snapshot = self._snapshot or Snapshot(self._database, self.folder)
            return self._snapshot

    def turn(self) -> AbstractContextManager[object]:
        return self._turn

    def revision(self) -> str:
        return self._revision

    def renew_revision(self) -> None:
        self._revision = revision_of(self.folder.parent) if self.folder else ""

    def about(self, graph: str, subjects: Collection[str]) -> Iterator[Triple]:
        find, name = self._database.quads_for_pattern, _node(graph)
        for subject in subjects:
            for quad in find(_node(subject), None, None, name):
                yield subject, str(quad.predicate), str(quad.object)

    def links_to(self, graph: str, predicates: Collection[str], objects: Collection[str]) -> Iterator[Triple]:
        find, name = self._database.quads_for_pattern, _node(graph)
        for value in objects:
            for quad in find(None, None, _node(value), name):
                if (predicate := str(quad.predicate)) in predicates:
                    yield str(quad.subject), predicate, value

    def linked(self, graph: str, predicates: Sequence[str], objects: Mapping[str, int]) -> set[str]:
        find, name, nodes = self._database.quads_for_pattern, _node(graph), list(map(_node, predicates))

        def links(value: str) -> Iterable[ox.Quad]:
            term = native_term(read_term(value))
            return chain.from_iterable(find(None, predicate, term, name) for predicate in nodes)

        return {value for value, known in objects.items() if next(islice(links(value), known, None), None) is not None}

    def graphs(self) -> list[str]:
        return sorted(map(str, self._database.named_graphs()))

    def triples(self, graph: str | None) -> Iterator[Triple]:
        name: ox.NamedNode | ox.BlankNode | ox.DefaultGraph = ox.DefaultGraph()
        if graph:
            name = ox.BlankNode(graph[2:]) if graph.startswith("_:") else _node(graph)
        return written_triples(self._database.quads_for_pattern(None, None, None, name))

    def dump(self, file: IO[bytes], graphs: Sequence[str] | None) -> None:
        with self._explaining("copied"):
            self._database.dump(file, ox.RdfFormat.N_QUADS)

    def write(self, steps: Sequence[Step]) -> None:
        """One transaction, except that large insertions at the end are loaded in bulk, all in one call.

        Each call makes new files that RocksDB must merge, so several calls side by side would cost more in all.
        """
        steps = [step for step in steps if step.lines]
        insertions = list(takewhile(lambda step: step.action == "insert", reversed(steps)))
        in_bulk = insertions if sum(len(step.lines) for step in insertions) >= _BULK_FROM else []
        with self._changing():
            if others := steps[: len(steps) - len(in_bulk)]:
                updates = (f"{action} DATA {{ GRAPH {graph} {{ {lines} }} }}" for action, graph, lines, _ in others)
                self._database.update(";".join(updates))
            if in_bulk:
                self._database.bulk_load(_as_trig(reversed(in_bulk)), ox.RdfFormat.TRIG, lenient=True)

    def drop(self, graph: str) -> None:
        content = (triple for triple in self.triples(graph) if triple[0] != graph)
        while some := list(islice(content, _DROPPED_AT_ONCE)):
            self.write([delete(graph, some)])
        with self._changing():
            self._database.remove_graph(_node(graph))

    def flush(self) -> None:
        with self._explaining("written"):
            if self.folder and sync_log(self.folder.parent) > _MOST_LOG_BYTES:
                self._database.flush()

    def ledger(self, graph: str) -> Ledger:
        path = self.folder / FILE_NAME if self.folder else None
        return self._ledgers.setdefault(graph, FileLedger(path, graph))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self._explaining("written"):
                yield
        finally:
            with self._snapshot_lock:
                self._snapshot = None

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(
                f"{self.location} cannot be {verb}: {error}; check the free space and run again"
            ) from error
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # they refer to the database, and would keep it open
            raise


class Snapshot:
    """A copy of the store that another process can read. It is deleted once nothing refers to it."""

    def __init__(self, database: ox.Store, folder: Path | None) -> None:
        if folder:
            (folder / SNAPSHOTS).mkdir(exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=folder and folder / SNAPSHOTS))
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        if folder:
            scratch.chmod(folder.stat().st_mode)  # for other users, if they may read the store
            self.path = self.path_in(folder, scratch.name)
            database.backup(self.path)  # hard links, since it is on the store's own file system
        else:
            self.path = scratch / "store.nq"
            database.dump(self.path)

    @staticmethod
    def path_in(folder: Path, name: str) -> Path:
        return folder / SNAPSHOTS / name / "store"


def _as_trig(steps: Iterable[Step]) -> str:
    return "".join([part for step in steps for part in (step.graph, " {\n", step.lines, "}\n")])


def _node(written: str) -> ox.NamedNode:
    return ox.NamedNode(written[1:-1])
