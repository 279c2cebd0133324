"""Choosing a response's media type by the request's `Accept` header."""

from collections.abc import Iterable

import mimeparse


def preferred(accept: str, offered: Iterable[str]) -> str | None:
    """The offered type that the client likes best; of equals, the one it names, and then the first."""
    try:
        return mimeparse.best_match(list(offered)[::-1], accept.lower() or "*/*") or None
    except mimeparse.MimeTypeParseException:
        return None
