"""The vocabularies that `vocab fetch` knows."""

from pathlib import Path
from typing import NamedTuple

from kw2rdf.files import cache_folder


class Known(NamedTuple):
    title: str
    licence: str
    url: str
    extension: str


KNOWN = {
    "cso": Known(
        "Computer Science Ontology 3.5",
        "CC BY 4.0",
        "https://cso.kmi.open.ac.uk/download/version-3.5/CSO.3.5.csv.zip",
        "csv.zip",
    ),
}


def fetched_path(name: str) -> Path:
    return cache_folder("fetched") / f"{name}.{KNOWN[name].extension}"
