"""One run at a time for each destination. The system frees a lock when its process dies."""

import hashlib
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kw2rdf.errors import StoreError
from kw2rdf.support.files import cache_folder


def lock(path: Path, destination: object, held: ExitStack) -> None:
    """Take the lock file at `path`, until `held` is closed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(FileLock(path, timeout=0))
    except Timeout:
        raise StoreError(f"{destination} is being written by another run; wait for it to end") from None


def lock_url(url: str, held: ExitStack) -> None:
    """A server has no locks, so this keeps out only this user's other runs on this machine."""
    with suppress(OSError):  # a run must not need a writable cache
        lock(cache_folder("locks") / hashlib.sha256(url.encode()).hexdigest()[:16], url, held)
