"""Lets the processes that share a server's companion folder write one after the other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


class WriteLock:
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
