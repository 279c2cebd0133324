"""A whole store in one ZIP file: its triples as N-Quads, and the files that lie beside them.

N-Quads do not depend on Oxigraph's own format, which changes. The index is left out, and made again on restoring.
"""

import logging
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

import orjson
import pyoxigraph as ox

from kw2rdf.errors import StoreError, UsageError
from kw2rdf.rdf.terms import iri
from kw2rdf.stores import Store, is_address, open_store, texts
from kw2rdf.stores.backends import folder as folders
from kw2rdf.stores.backends.interface import LEDGER_PREFIX, insert
from kw2rdf.stores.graphs import our_graphs
from kw2rdf.stores.index import file as index_file
from kw2rdf.stores.sparql.answers import written_triples
from kw2rdf.support.files import replacing
from kw2rdf.version import VERSION

logger = logging.getLogger(__name__)

FORMAT = 1
_ABOUT = "backup.json"
_TRIPLES = "triples.nq"
_UNFINISHED = ".restoring"
# What is derived, or belongs to a process that has the store open.
_LEFT_OUT = (folders.SNAPSHOTS, folders.HOST_FILE, "holder", "format", index_file.FILE_NAME)
_SENT_AT_ONCE = 50_000  # triples


def backup(location: str | Path, path: str | Path) -> None:
    """Write the store as it is at one moment, also while a server has it open. Of a remote store, our graphs only."""
    path = Path(path)
    if not is_address(location) and path.resolve().is_relative_to(Path(location).resolve()):
        raise UsageError(f"{path} would lie in the store that it is to protect; choose another place")
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise UsageError(f"{path} is not a file; give the name of the file to write")
    with ExitStack() as held:
        store = held.enter_context(open_store(location, mode="read"))
        file = held.enter_context(replacing(path))
        scratch = Path(held.enter_context(TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.")))
        pause = held.enter_context(ExitStack())
        pause.enter_context(store.paused())
        # A guest takes its snapshot at this first question.
        has_content = store.has_content() if is_address(location) else store.ask("ASK { ?s ?p ?o }")
        if not has_content and path.exists():
            raise StoreError(f"{store.location} is empty, so {path} stays as it is; check the store's name")
        files = {name: held.enter_context(_as_it_is_now(own, store)) for name, own in _files_beside(store).items()}
        if is_address(location) and has_content and texts.FILE_NAME not in files:
            message = "the backup has no texts, lessons or set-up, as this user has no companion folder for %s"
            logger.warning(message, store.location)
        if not is_address(location):  # a server has no snapshots, so there others wait until the end
            pause.close()
        # The small ones first: a database without a write-ahead log holds up its writers until it is copied.
        for name in sorted(files, key=lambda name: _size(files[name])):
            if isinstance(database := files[name], sqlite3.Connection):
                with closing(sqlite3.connect(scratch / name.replace("/", "-"))) as copy:
                    database.backup(copy)
                database.close()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            made = datetime.now(UTC).isoformat(timespec="seconds")
            about = {"format": FORMAT, "store_format": folders.FORMAT, "release": VERSION, "made": made}
            archive.writestr(_ABOUT, orjson.dumps(about | {"remote": is_address(location)}))
            with archive.open(_TRIPLES, "w", force_zip64=True) as member:
                store.backend.dump(member, our_graphs(store.backend) if is_address(location) else None)
            for name, source in files.items():
                if isinstance(source, sqlite3.Connection):
                    source = held.enter_context((scratch / name.replace("/", "-")).open("rb"))
                with archive.open(f"{folders.OUR_FOLDER}/{name}", "w", force_zip64=True) as member:
                    shutil.copyfileobj(source, member)


def _files_beside(store: Store) -> dict[str, Path]:
    """By their names within the folder. A log of SQLite's counts only if no process is using it."""
    passing = ("-shm", ".lock", ".part") + (() if store.backend.exclusive else ("-wal", "-journal"))
    found: dict[str, Path] = {}
    for top in store.folder.iterdir() if store.folder and store.folder.is_dir() else ():
        if top.name.removesuffix("-wal") not in _LEFT_OUT:
            own = [path for path in (top, *top.rglob("*")) if path.is_file() and not path.name.endswith(passing)]
            found |= {path.relative_to(top.parent).as_posix(): path for path in own}
    return found


@contextmanager
def _as_it_is_now(path: Path, store: Store) -> Iterator[IO[bytes] | sqlite3.Connection]:
    """Other files are only ever replaced whole, but a database that is in use needs a transaction to stay still."""
    if path.suffix != ".sqlite" or store.backend.exclusive:
        with path.open("rb") as file:
            yield file
        return
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("BEGIN")
            _size(database)
            yield database
    except sqlite3.Error as error:
        raise StoreError(f"{path} cannot be copied: {error}; check the free space and the permissions") from error


def _size(source: IO[bytes] | sqlite3.Connection) -> int:
    return int(source.execute("PRAGMA page_count").fetchone()[0]) if isinstance(source, sqlite3.Connection) else 0


def restore(path: str | Path, location: str | Path, **addresses: Any) -> int:
    """Make a store from a backup, in a new or empty folder, and give its number of papers.

    A server's backup can also go to a server that has nothing of ours, with the `addresses` of `open_store`.
    """
    if not Path(path).is_file():
        raise StoreError(f"there is no file {path}; give one that was made by `backup`")
    try:
        with zipfile.ZipFile(path) as archive:
            about = orjson.loads(archive.read(_ABOUT))
            if about["format"] > FORMAT or about["store_format"] > folders.FORMAT:
                raise StoreError(f"{path} is a backup by kw2rdf {about['release']}, in a later format; upgrade kw2rdf")
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} has a wrong checksum")
            if not is_address(location):
                return _restore_folder(archive, Path(location))
            if not about["remote"]:
                raise UsageError(f"{path} is the backup of a folder; restore it to a folder")
            with open_store(location, **addresses) as store:
                return _restore_server(archive, store)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, SyntaxError) as error:
        raise StoreError(f"{path} is damaged, or is not a backup ({error}); give a file made by `backup`") from error


def _restore_folder(archive: zipfile.ZipFile, folder: Path) -> int:
    """The store is made in a subfolder, so that an interruption leaves nothing that looks like one."""
    if folder.exists() and (folder.is_file() or {p.name for p in folder.iterdir()} - {_UNFINISHED, "lost+found"}):
        raise StoreError(f"{folder} is not empty, and a backup replaces nothing; give a new or empty folder")
    draft, is_new = folder / _UNFINISHED, not folder.exists()
    shutil.rmtree(draft, ignore_errors=True)
    try:
        _extract(archive, draft / folders.OUR_FOLDER)
        database = ox.Store(draft)
        with archive.open(_TRIPLES) as triples:
            database.bulk_load(triples, ox.RdfFormat.N_QUADS, lenient=True)
        for graph in list(database.named_graphs()):
            if graph.value.startswith(LEDGER_PREFIX):  # a server's; a folder makes up its own
                database.remove_graph(graph)
        del database
        with open_store(draft) as store:
            papers = store.index.totals().papers
    except BaseException:
        shutil.rmtree(folder if is_new else draft, ignore_errors=True)
        raise
    for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == "CURRENT"):
        entry.rename(folder / entry.name)
    draft.rmdir()
    return papers


def _restore_server(archive: zipfile.ZipFile, store: Store) -> int:
    backend = store.backend
    with store.paused():
        if store.has_content():
            raise StoreError(
                f"{store.location} has triples of kw2rdf's, and a backup replaces nothing; "
                "take back all papers and decisions with `kw2rdf remove`, or restore to a folder"
            )
        if store.folder:
            for stale in store.folder.glob("*.sqlite*"):  # of papers that the server no longer has
                stale.unlink()
            _extract(archive, store.folder)
        for graph in our_graphs(backend):  # a ledger may have outlived its papers
            backend.drop(iri(graph))
        with archive.open(_TRIPLES) as triples:
            for name, quads in groupby(ox.parse(triples, ox.RdfFormat.N_QUADS), lambda quad: str(quad.graph_name)):
                while some := list(islice(quads, _SENT_AT_ONCE)):
                    backend.write([insert(name, written_triples(some))])
        return store.index.totals().papers


def _extract(archive: zipfile.ZipFile, ours: Path) -> None:
    ours.mkdir(parents=True, exist_ok=True)
    for name in archive.namelist():
        top, *parts = PurePosixPath(name).parts
        if top == folders.OUR_FOLDER and parts:
            if not (target := ours.joinpath(*parts)).resolve().is_relative_to(ours.resolve()):
                raise zipfile.BadZipFile(f"{name} lies outside the store")
            with archive.open(name) as member, replacing(target) as file:
                shutil.copyfileobj(member, file)
