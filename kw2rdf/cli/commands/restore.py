"""`kw2rdf restore`."""

from pathlib import Path

import click

from kw2rdf.cli.display.console import say
from kw2rdf.cli.options.store import remote_options


@click.command("restore")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("location", metavar="STORE")
@remote_options
def command(file: Path, location: str, update_url: str | None, graph_store_url: str | None) -> None:
    """Make a store from a FILE that `backup` wrote.

    STORE is a new or empty folder. For the backup of a SPARQL server it may also be a server that has nothing of
    kw2rdf's.
    """
    from kw2rdf.stores.backup import restore

    papers = restore(file, location, update_url=update_url, graph_store_url=graph_store_url)
    say(f"Restored {papers:,} {'paper' if papers == 1 else 'papers'}.")
