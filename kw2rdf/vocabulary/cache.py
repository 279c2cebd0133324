"""What is slow to work out from a vocabulary is kept in the user's cache."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from kw2rdf.support.archive import State, load_archive, save_archive
from kw2rdf.support.files import cache_folder

logger = logging.getLogger(__name__)

_KIND, _FORMAT = "cached part of a vocabulary", 1


def cached(name: str, build: Callable[[], State]) -> State:
    """The state under this name, which must change with whatever it depends on. A damaged one is built again."""
    path = cache_folder("vocabularies") / name
    if state := _stored(path):
        return state
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # other workers wait for the first one's result
            held.enter_context(FileLock(path.with_name(f"{name}.lock")))
        if state := _stored(path):
            return state
        state = build()
        try:
            save_archive(path, _KIND, _FORMAT, {"state": state}, compress=False)
        except OSError as error:
            logger.warning("the vocabulary is compiled on every run, since %s; set KW2RDF_CACHE to a folder", error)
        return state


def _stored(path: Path) -> State | None:
    with suppress(OSError, ValueError):
        return load_archive(path, _KIND, _FORMAT)["state"]
    return None
