"""Choosing a response's media type by the request's `Accept` header (RFC 9110, section 12.5.1)."""

import re
from collections.abc import Iterable

_QUALITY = re.compile(r";\s*q=([01](?:\.\d*)?)")


def preferred(accept: str, offered: Iterable[str]) -> str | None:
    """The offered type that the client likes best; of equals, the one it names, and then the first."""
    qualities = {}
    for wish in (accept.lower() or "*/*").split(","):
        quality = _QUALITY.search(wish)
        qualities[wish.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0

    def liking(media_type: str) -> tuple[float, bool]:
        ranges = (media_type, media_type.partition("/")[0] + "/*", "*/*")
        return next((qualities[name] for name in ranges if name in qualities), 0), media_type in qualities

    best = max(offered, key=liking)
    return best if liking(best)[0] else None
