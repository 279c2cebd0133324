"""The local folder that keeps a remote store's texts, index, lessons and set-up."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


def companion_folder(address: str) -> Path | None:
    """It may not exist yet. None where it cannot be made, as for an account without a home."""
    from platformdirs import user_data_path

    root = Path(os.environ.get("KW2RDF_COMPANIONS") or user_data_path("kw2rdf") / "companions").absolute()
    address = address.rstrip("/")
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", address.partition("://")[2])[:60]
    folder = root / f"{readable}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110  (never raises)
    return folder if nearest.is_dir() and os.access(nearest, os.W_OK) else None


class Turns:
    """Lets the processes that share a companion folder write one after the other."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._threads = threading.RLock()
        self._locks = [FileLock(folder / name) for name in ("next.lock", "turn.lock")] if folder else []

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._threads:
            if not self._folder or self._locks[1].is_locked:
                yield
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            waiting, turn = self._locks
            with waiting:  # so that a long import, which asks again at once, has to let the waiting process go first
                turn.acquire()
            try:
                yield
            finally:
                turn.release()
