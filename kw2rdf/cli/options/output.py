"""The options that choose a destination and workers, and the run that they describe."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from kw2rdf.cli.options.annotator import Command, stacked
from kw2rdf.errors import UsageError
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.formats import FORMATS, format_of
from kw2rdf.rdf.terms import is_iri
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


@dataclass(frozen=True, slots=True)
class Output:
    file: Path | None
    format: str | None
    parts: str | None
    store: str | None
    graph: str
    update_url: str | None
    graph_store_url: str | None
    workers: int | None
    scheduler: str | None
    force: bool
    dry_run: bool
    failures: Path | None

    def __post_init__(self) -> None:
        places = [place for place in (self.file, self.parts, self.store) if place is not None]
        if len(places) > 1 or "" in places:
            raise UsageError("give one destination: -o FILE, --parts DIR or --store DIR")
        if self.file and self.failures and self.file.resolve() == self.failures.resolve():
            raise UsageError(f"{self.file} cannot hold both the results and the failures; give --failures another name")
        if self.workers and self.scheduler:
            raise UsageError("give --workers or --scheduler, not both: a cluster brings its own workers")
        if self.format and (self.store or (self.parts and self.format != "nquads")):
            raise UsageError("--format is for standard output and -o; `kw2rdf export` writes a store in any format")
        if (self.update_url or self.graph_store_url) and not self.store:
            raise UsageError("--update-url and --graph-store-url need --store URL")
        if not is_iri(self.graph):
            raise UsageError(f"--graph {self.graph!r} is not an absolute IRI, such as https://example.org/subjects")

    @property
    def has_destination(self) -> bool:
        return bool(self.file or self.parts or self.store)

    def open_store(self, location: str | None = None, mode: Literal["read", "write", "create"] = "create") -> "Store":
        from kw2rdf.stores import open_store

        return open_store(
            location or self.store or "",
            mode=mode,
            graph=self.graph,
            update_url=self.update_url,
            graph_store_url=self.graph_store_url,
        )


def _file_or_standard_output(_: click.Context, __: click.Parameter, name: str | None) -> Path | None:
    if name and name.endswith(("/", os.sep)):
        raise UsageError(f"{name} names a folder; give -o a file, or use --parts or --store")
    return None if name is None or name == "-" else Path(name)


workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Local processes.  [default: all cores, once the input pays for them]",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Write nothing, and list the subjects that would be added (+) and removed (-)."
)

_options = stacked(
    click.option(
        "-o",
        "--output",
        "file",
        callback=_file_or_standard_output,
        metavar="FILE",
        help="Write this file. Its extension tells the format, and .gz compresses it.",
    ),
    click.option("--format", type=click.Choice(FORMATS), help="The format of the output.  [default: turtle]"),
    click.option("--parts", metavar="DIR|URL", help="Let the workers write compressed N-Quads to this shared folder."),
    click.option("--store", metavar="DIR|URL", help="Fill an embedded store, or the one behind a SPARQL endpoint."),
    click.option("--graph", metavar="IRI", default=DEFAULT_GRAPH, show_default=True, help="The named graph to write."),
    click.option("--update-url", metavar="URL", help="A remote store's update endpoint, if it is not the usual one."),
    click.option("--graph-store-url", metavar="URL", help="The same for its Graph Store Protocol endpoint."),
    workers_option,
    click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster with this scheduler."),
    click.option(
        "--force",
        is_flag=True,
        help="Do finished work again, and replace a richer text in a store, or a file that would lose papers.",
    ),
    dry_run_option,
    click.option(
        "--failures",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="List the failures here.  [default: with the destination's ledger]",
    ),
)


def output_options(command: Command) -> Command:
    """Add the options of a run, and hand the command the `output` that they describe."""

    @_options
    @wraps(command)
    def with_output(**options: Any) -> Any:
        output = Output(**{field.name: options.pop(field.name) for field in fields(Output)})
        return command(output=output, **options)

    return with_output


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
