"""An embedded store's folder: Oxigraph's own files, and ours in a subfolder that Oxigraph ignores."""

import os
import shlex
import shutil
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

import pyoxigraph as ox

from kw2rdf.errors import StoreError
from kw2rdf.stores.errors import StoreLockedError, UnreadableError
from kw2rdf.support.files import replacing

Mode = Literal["read", "write", "create"]

FORMAT = 2  # a store of format 1 is read as it is, and the first writer raises its number
OUR_FOLDER = "kw2rdf"
HOST_FILE = "host.json"  # says how to reach the process that has the folder open, if it takes guests
SNAPSHOTS = "snapshots"
_OLDER_FORMAT = "not possible to upgrade read-only"  # in pyoxigraph's message

# A file lock does not keep out its own process, and closing a second descriptor would release it. So opening a
# folder twice in one process is refused here.
_open_here: set[Path] = set()
_opening = threading.Lock()


def open_folder(path: Path, mode: Mode, holder: str, on_close: ExitStack) -> ox.Store:
    """Open for any number of readers, or for one writer. Readers change nothing in the folder."""
    _check_content(path, mode)
    resolved = path.resolve()
    with _opening:
        if resolved in _open_here:
            raise StoreLockedError(f"{path} is already open in this process; use that store, or close it first")
        _open_here.add(resolved)
    on_close.callback(_open_here.discard, resolved)
    try:
        return _open_to_read(path, on_close) if mode == "read" else _open_to_write(path, holder, on_close)
    except (OSError, RuntimeError) as error:
        if _OLDER_FORMAT in str(error):
            raise StoreError(
                f"{path} is in the format of an older Oxigraph, which could not open it after an upgrade, so it was "
                "left as it is; serve it with that Oxigraph and give its address, or upgrade it (or a copy) for good "
                f"with: python -c 'import pyoxigraph, sys; pyoxigraph.Store(sys.argv[1])' {shlex.quote(str(path))}"
            ) from error
        if isinstance(error, BlockingIOError) or "lock file" in str(error):
            raise _locked(path) from error
        raise UnreadableError(f"{path} cannot be opened: {error}; check its permissions and the free space") from error


def sync_log(path: Path) -> int:
    """Make writes durable by syncing RocksDB's log, which is far cheaper than a flush. Gives the log's size."""
    size = 0
    for log in path.glob("[0-9]*.log"):
        with suppress(FileNotFoundError), log.open("r+b") as file:  # RocksDB deletes only flushed logs
            os.fsync(file.fileno())
            size += file.seek(0, os.SEEK_END)
    return size


def revision_of(path: Path) -> str:
    """RocksDB starts a new manifest, and names it in CURRENT, whenever any program opens it for writing."""
    with suppress(OSError):
        return " ".join((path / name).read_text(errors="replace").strip() for name in ("IDENTITY", "CURRENT"))
    return ""


def mark_format(ours: Path) -> None:
    with replacing(ours / "format") as file:
        file.write(f"{FORMAT}\n".encode())


def _check_content(path: Path, mode: Mode) -> None:
    if path.is_file():
        raise StoreError(f"{path} is a file, and a store is a folder; give the store's folder or a server's address")
    if (version_file := path / OUR_FOLDER / "format").is_file():
        version = version_file.read_text(errors="replace").strip()
        if version not in ("1", str(FORMAT)):
            raise StoreError(
                f"{path} has store format {version}, and this release reads format {FORMAT}; upgrade kw2rdf"
            )
    if (path / "CURRENT").exists():
        return
    if mode != "create":
        raise StoreError(
            f"there is no store at {path}; check the name, or annotate some papers into it with `to_store`"
        )
    names = {entry.name for entry in path.iterdir()} if path.exists() else set()
    if not version_file.is_file() and any(name[0] != "." and name not in (OUR_FOLDER, "lost+found") for name in names):
        raise StoreError(f"{path} holds other files and is not a store; give a new or empty folder")


def _open_to_read(path: Path, on_close: ExitStack) -> ox.Store:
    # Reading beside a writer is undefined. Sharing the lock that every writer takes keeps them apart.
    if sys.platform != "win32" and (path / "LOCK").exists():
        import fcntl

        fcntl.lockf(on_close.enter_context((path / "LOCK").open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
    return ox.Store.read_only(os.fspath(path))


def _open_to_write(path: Path, holder: str, on_close: ExitStack) -> ox.Store:
    if (path / "CURRENT").exists():
        _refuse_older_format(path)
    ours = path / OUR_FOLDER
    if not (ours / "format").exists():  # first, so that a store whose creation was interrupted is known for ours
        mark_format(ours)
    database = ox.Store(path)
    if (ours / "format").read_text().strip() != str(FORMAT):
        mark_format(ours)
    shutil.rmtree(ours / SNAPSHOTS, ignore_errors=True)
    for left_by_a_killed_writer in ("holder", HOST_FILE):
        (ours / left_by_a_killed_writer).unlink(missing_ok=True)
    if holder:
        (ours / "holder").write_text(holder, encoding="utf-8")
        on_close.callback((ours / "holder").unlink, missing_ok=True)
    return database


def _refuse_older_format(path: Path) -> None:
    """Opening for writing would upgrade it silently, but opening for reading fails."""
    try:
        with ExitStack() as trial:
            _open_to_read(path, trial)
    except (OSError, RuntimeError) as error:
        # Any other failure, as of a store whose creation was interrupted, is for the writer to mend or to report.
        if _OLDER_FORMAT in str(error) or isinstance(error, BlockingIOError):
            raise


def _locked(path: Path) -> StoreLockedError:
    holder = "another process; wait until that has finished, or stop it"
    with suppress(OSError):
        holder = (path / OUR_FOLDER / "holder").read_text(encoding="utf-8")
    return StoreLockedError(f"{path} is in use by {holder}")
