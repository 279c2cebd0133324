"""The options that choose a destination and workers."""

import os
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from kw2rdf.cli.options.sections import Command, option_in, stacked
from kw2rdf.cli.options.store import remote_options
from kw2rdf.errors import UsageError
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.formats import FORMATS
from kw2rdf.rdf.terms import is_iri

if TYPE_CHECKING:
    from kw2rdf.stores import Store

_option = option_in("Output")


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


workers_option = _option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Local processes.  [default: all cores, once the input pays for them]",
)
dry_run_option = _option(
    "--dry-run", is_flag=True, help="Write nothing, and list the subjects that would be added (+) and removed (-)."
)

_options = stacked(
    _option(
        "-o",
        "--output",
        "file",
        callback=_file_or_standard_output,
        metavar="FILE",
        help="Write this file. Its extension tells the format, and .gz compresses it.",
    ),
    _option("--format", type=click.Choice(FORMATS), metavar="NAME", help=f"{', '.join(FORMATS)}.  [default: turtle]"),
    _option("--parts", metavar="DIR|URL", help="Let the workers write compressed N-Quads to this shared folder."),
    _option("--store", metavar="DIR|URL", help="Fill an embedded store, or the one behind a SPARQL endpoint."),
    _option("--graph", metavar="IRI", default=DEFAULT_GRAPH, show_default=True, help="The named graph to write."),
    remote_options,
    workers_option,
    _option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster with this scheduler."),
    _option(
        "--force",
        is_flag=True,
        help="Do finished work again, and replace a richer text in a store, or a file that would lose papers.",
    ),
    dry_run_option,
    _option(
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
