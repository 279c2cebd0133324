"""`kw2rdf reindex`."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from kw2rdf.cli.display.console import complain, say
from kw2rdf.cli.display.tables import print_rows
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.output import dry_run_option, workers_option
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.options.store import remote_options
from kw2rdf.namespaces import DEFAULT_GRAPH

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.stores.backends.folder import Mode

_MOST_NAMED = 5


@click.command("reindex", cls=SectionedCommand)
@click.argument("location", metavar="STORE")
@dry_run_option
@click.option("--force", is_flag=True, help="Also do the papers that are up to date.")
@click.option("--graph", metavar="IRI", default=DEFAULT_GRAPH, show_default=True, help="The named graph to renew.")
@workers_option
@remote_options
@partial(annotator_options, changes_setup=True)
def command(
    location: str,
    dry_run: bool,
    force: bool,
    graph: str,
    workers: int | None,
    update_url: str | None,
    graph_store_url: str | None,
    annotator: "Annotator",
) -> None:
    """Annotate a store's papers again, from the texts that it keeps.

    A model, vocabulary or setting that is given becomes the store's set-up, and the concepts of a vocabulary that
    leaves the set-up are taken away. Decisions follow a replaced concept to its successor. Those whose concept has gone
    are kept, and listed. The same command resumes.
    """
    from kw2rdf.batch.reindex import reindex
    from kw2rdf.cli.display.changes import ChangeList
    from kw2rdf.cli.display.run_report import RunReport
    from kw2rdf.stores import open_store

    changes = ChangeList() if dry_run else None
    mode: Mode = "read" if dry_run else "write"
    with (
        open_store(location, mode=mode, graph=graph, update_url=update_url, graph_store_url=graph_store_url) as store,
        RunReport(None, None, has_destination=not dry_run, changes=changes) as report,
    ):
        summary = report.summary = reindex(
            store, annotator, workers=workers, force=force, dry_run=changes, observer=report
        )
    if summary.orphaned:
        say(f"{len(summary.orphaned):,} decisions are kept, but their concepts have gone or were split:")
        rows = [(decision.paper, decision.verdict, decision.concept) for decision in summary.orphaned]
        print_rows(("paper", "verdict", "concept"), rows, "table")
    if textless := summary.textless:
        named = ", ".join(textless[:_MOST_NAMED]) + (" and others" if len(textless) > _MOST_NAMED else "")
        cause = f"as their texts are not kept ({named})"
        complain(f"{len(textless):,} papers stay as they were, {cause}; annotate their sources again")
    if summary.failed or summary.textless:
        sys.exit(1)
