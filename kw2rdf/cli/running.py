"""The run that the options of `annotate` and `enrich` describe."""

import hashlib
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from kw2rdf.cli.options.output import Output
from kw2rdf.rdf.formats import format_of
from kw2rdf.support.files import cache_folder

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.batch import Destination
    from kw2rdf.batch.pieces import Input
    from kw2rdf.batch.task import Complete
    from kw2rdf.cli.display.changes import ChangeList
    from kw2rdf.readers import ReadOptions
    from kw2rdf.stores import Store

_DEVICES = (Path("/dev"), Path("/dev/fd"))  # /dev/stdout may lead to a file, which is not ours to replace


def run(
    inputs: Iterable["Input"],
    annotator: "Annotator",
    output: Output,
    *,
    reading: "ReadOptions | None" = None,
    store: "Store | None" = None,
    total: int | None = None,
    complete: "Complete | None" = None,
) -> None:
    """Run a batch with progress and a summary, and exit with 1 if an input failed.

    `store` is already open, and stands in for `output.store`. `total` is the number of records, if they are given.
    """
    from kw2rdf.batch import run_batch
    from kw2rdf.cli.display.changes import ChangeList
    from kw2rdf.cli.display.run_report import RunReport

    changes = ChangeList() if output.dry_run else None
    with ExitStack() as resources:
        if changes:
            destination, failures = _dry_destination(output, store, changes, resources), None
        else:
            destination = _destination(output, store, annotator, resources)
            failures = _failures_path(output, destination)
        has_destination = output.has_destination and not changes
        with RunReport(failures, total, has_destination=has_destination, changes=changes) as report:
            report.summary = run_batch(
                inputs,
                annotator,
                destination,
                reading=reading,
                workers=output.workers,
                scheduler=output.scheduler,
                force=output.force,
                complete=complete,
                observer=report,
            )
    if report.summary.failed:
        sys.exit(1)


def _dry_destination(
    output: Output, store: "Store | None", changes: "ChangeList", resources: ExitStack
) -> "Destination":
    """Without a store to compare with, every subject is new."""
    from kw2rdf.batch.destinations.store import StoreDestination
    from kw2rdf.stores import memory_store, store_exists

    if store is None:
        exists = output.store and store_exists(output.store)
        store = resources.enter_context(output.open_store(mode="read") if exists else memory_store())
    return StoreDestination(store, changes)


def _destination(output: Output, store: "Store | None", annotator: "Annotator", resources: ExitStack) -> "Destination":
    from kw2rdf.batch import to_file, to_parts, to_store, to_stream

    if output.store and store is None:
        store = resources.enter_context(output.open_store())
    if store is not None:
        from kw2rdf.store_setup import adopt_setup

        adopt_setup(store, annotator)
        return to_store(store)
    if output.parts:
        return to_parts(output.parts, output.graph)
    if not output.file:
        return to_stream(sys.stdout.buffer, output.format or "turtle", output.graph)
    if output.file.is_fifo() or output.file.parent in _DEVICES:
        format = output.format or format_of(output.file) or "turtle"
        return to_stream(resources.enter_context(output.file.open("ab")), format, output.graph)
    return to_file(output.file, output.format, output.graph)


def _failures_path(output: Output, destination: "Destination") -> Path | None:
    if output.failures:
        return output.failures
    if destination.folder:
        return destination.folder / "failures.jsonl"
    if remote := output.store or output.parts:
        return cache_folder("failures") / f"{hashlib.sha256(remote.encode()).hexdigest()[:16]}.jsonl"
    return None
