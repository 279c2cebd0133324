"""Where the texts that were looked up are kept."""

import hashlib
import os
from contextlib import closing

from kw2rdf.errors import ServiceError
from kw2rdf.support.database import Database
from kw2rdf.support.files import cache_folder

_FORMAT = 1  # part of each file's name, so that no other version opens it


def open_cache(origin: str, schema: str) -> closing[Database]:
    """The database for the texts of one service, file or folder."""
    path = cache_folder("texts") / f"{hashlib.sha256(os.fsencode(origin)).hexdigest()[:16]}.v{_FORMAT}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    return closing(Database(path, schema, remedy="delete it, or set KW2RDF_CACHE elsewhere", error=ServiceError))
