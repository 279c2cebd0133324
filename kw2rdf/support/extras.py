"""Optional dependencies."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kw2rdf.errors import MissingExtraError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one is reported with its remedy."""
    try:
        yield
    except ModuleNotFoundError as error:
        # In this environment pip takes the extra's list from the installed kw2rdf, wherever that came from.
        command = f"{shlex.quote(sys.executable)} -m pip install 'kw2rdf[{extra}]'"
        raise MissingExtraError(f"{purpose} needs {error.name}; install the '{extra}' extra: {command}") from error
