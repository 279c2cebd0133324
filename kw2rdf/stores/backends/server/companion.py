"""The local folder that keeps a remote store's texts, index, lessons and set-up."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import urlsplit


def companion_folder(address: str) -> Path | None:
    """It may not exist yet. None where it cannot be made, as for an account without a home."""
    from platformdirs import user_data_path

    root = Path(os.environ.get("KW2RDF_COMPANIONS") or user_data_path("kw2rdf") / "companions").absolute()
    address = usual_spelling(address)
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", address.partition("://")[2])[:60]
    folder = root / f"{readable}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110  (never raises)
    return folder if nearest.is_dir() and os.access(nearest, os.W_OK) else None


def usual_spelling(address: str) -> str:
    """The same for every way of writing one server's address."""
    parts = urlsplit(address)
    host = (parts.hostname or "").removesuffix(".")
    host = "localhost" if host in ("127.0.0.1", "::1") else f"[{host}]" if ":" in host else host
    port = "" if parts.port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}{parts.path.rstrip('/')}"
