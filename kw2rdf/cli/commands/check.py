"""`kw2rdf check`: the headings of a catalogue that are most probably missing or wrong."""

import sys
from pathlib import Path

import click

from kw2rdf.cli.display.console import say, stages
from kw2rdf.cli.display.output_file import output_file
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.options.training import Corpus
from kw2rdf.concepts.catalogue.checking import COLUMNS, check_catalogue
from kw2rdf.keywords.model import Model
from kw2rdf.readers import ReadOptions
from kw2rdf.support.tables import csv_bytes


@click.command("check", cls=SectionedCommand)
@click.argument("inputs", metavar="CATALOGUE...", nargs=-1, required=True)
@click.option("--model", required=True, type=click.Path(path_type=Path), help="What `train` made from the catalogue.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The CSV file.  [default: print]")
@click.option("--top", type=click.IntRange(min=1), default=500, show_default=True, help="The most rows of each kind.")
@reading_options
def command(inputs: tuple[str, ...], model: Path, output: Path | None, top: int, reading: ReadOptions) -> None:
    """List the headings that are most probably missing or wrong, as a sheet for a cataloguer.

    Each record is judged by the others, never by itself.
    """
    loaded = Model.load(model)
    with stages() as progress:
        doubts = check_catalogue(corpus := Corpus(inputs, reading), loaded, most=top, progress=progress)
    with output_file(output) as file:
        file.write(csv_bytes([COLUMNS, *(doubt.row() for doubt in doubts)]))
    missing = sum(doubt.finding == "missing" for doubt in doubts)
    say(f"Headings to look at: {missing:,} that may be missing, and {len(doubts) - missing:,} that may be wrong.")
    if corpus.failed:
        sys.exit(1)
