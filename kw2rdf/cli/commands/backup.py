"""`kw2rdf backup`."""

from pathlib import Path

import click

from kw2rdf.cli.display.console import say


@click.command("backup")
@click.argument("location", metavar="STORE")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="Write this file.")
def command(location: str, output: Path) -> None:
    """Write a whole store to one file, with its texts, decisions and set-up.

    The file shows the store at one moment, also while `serve` has it open. An old file stays until the new one is
    whole. Of a SPARQL server, kw2rdf's own graphs and its companion folder are written.
    """
    from kw2rdf.stores.backup import backup

    backup(location, output)
    say(f"Wrote {output} ({output.stat().st_size / 1e6:,.1f} MB).")
