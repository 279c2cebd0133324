"""Writing a store's decisions as CSV."""

from pathlib import Path
from typing import BinaryIO

from kw2rdf.errors import StoreError
from kw2rdf.stores import Store
from kw2rdf.support.tables import csv_bytes

COLUMNS = ("paper", "title", "verdict", "label", "concept", "keyword", "language", "reviewer", "time")


def export_decisions(store: Store, file: BinaryIO) -> None:
    """Write every standing decision, paper by paper."""
    file.write(csv_bytes([COLUMNS]))
    for paper in store.index.get(sorted({decision.paper for decision in store.decisions()})):
        rows = (
            (paper.iri, paper.title, d.verdict, heading.label, d.concept, d.keyword, d.language, d.reviewer, d.time)
            for heading in paper.headings
            if (d := heading.decision)
        )
        file.write(csv_bytes(rows))


def check_replaceable(path: Path, store: Store) -> None:
    """An export from the wrong store must not empty a file of decisions."""
    if path.is_file() and path.stat().st_size and not store.index.totals().decisions and not store.decisions():
        raise StoreError(f"{path} stays as it was, since {store.location} has no decisions; give `force` to replace it")
