"""`kw2rdf review`."""

import sys
from contextlib import suppress
from getpass import getuser
from pathlib import Path

import click

from kw2rdf.annotator import Annotator
from kw2rdf.cli.display.console import complain, say, stages
from kw2rdf.cli.display.output_file import output_file
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.reading import check_encoding
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.options.store import remote_options
from kw2rdf.readers import Source
from kw2rdf.review.desk import Desk
from kw2rdf.review.exchange import check_replaceable, export_decisions, import_decisions
from kw2rdf.review.live_store import forget_lessons
from kw2rdf.stores import open_store

_store_argument = click.argument("location", metavar="STORE")


@click.group("review")
def command() -> None:
    """Export and import reviewers' decisions, and learn from them."""


@command.command("export")
@_store_argument
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write this file.")
@click.option("--force", is_flag=True, help="Replace the file even if the store has no decisions.")
def export_command(location: str, output: Path | None, force: bool) -> None:
    """Write every decision as CSV, with its reviewer and time."""
    with open_store(location, mode="read") as store:
        if output and not force:
            check_replaceable(output, store)
        with output_file(output) as file:
            export_decisions(store, file)


@command.command("import", cls=SectionedCommand)
@_store_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--encoding", callback=check_encoding, metavar="NAME", help="Of a file without a BOM.  [default: UTF-8]")
@click.option("--reviewer", metavar="NAME", help="Who made the file's changes.  [default: your login name]")
@remote_options
@annotator_options
def import_command(
    location: str,
    file: Path,
    encoding: str | None,
    reviewer: str | None,
    update_url: str | None,
    graph_store_url: str | None,
    annotator: Annotator,
) -> None:
    """Keep the decisions in a CSV file, and learn from them.

    FILE needs the columns paper, verdict (accepted or rejected), and one of concept, keyword and label. A row never
    replaces a later decision.
    """
    with open_store(location, mode="write", update_url=update_url, graph_store_url=graph_store_url) as store:
        imported = import_decisions(
            Desk(store, annotator), Source(str(file), file), encoding, reviewer or _login_name()
        )
    for failure in imported.failures:
        complain(failure)
    say(str(imported))
    sys.exit(1 if imported.failures else 0)


@command.command(cls=SectionedCommand)
@_store_argument
@annotator_options
def learn(location: str, annotator: Annotator) -> None:
    """Learn from every decision, as after a reset or with a new model.

    The model itself never changes. `serve` applies what was learnt, and other commands do with --corrector STORE.
    """
    with open_store(location, mode="write") as store, stages() as progress:
        say(f"papers learnt from: {Desk(store, annotator).learn_again(progress):,}")


@command.command()
@_store_argument
def reset(location: str) -> None:
    """Forget what was learnt. The decisions stay."""
    with open_store(location, mode="write") as store:
        forget_lessons(store)
    say("what was learnt is forgotten; `kw2rdf review learn` learns it again")


def _login_name() -> str:
    with suppress(KeyError, OSError):  # a container's user may have none
        return getuser()
    return ""
