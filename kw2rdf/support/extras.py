"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from kw2rdf.errors import MissingExtraError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one is reported with its remedy."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}; install the '{extra}' extra: pip install '.[{extra}]' in kw2rdf's checkout"
        ) from error
