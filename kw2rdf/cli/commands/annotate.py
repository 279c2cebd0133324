"""`kw2rdf annotate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kw2rdf.cli.display.failures import read_failures
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.output import Output, output_options
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.running import run
from kw2rdf.errors import UsageError

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.readers import ReadOptions


@click.command("annotate", cls=SectionedCommand)
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option(
    "--retry",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Take the inputs from an earlier run's list of failures.",
)
@output_options
@reading_options
@annotator_options
def command(
    inputs: tuple[str, ...], retry: Path | None, output: Output, reading: "ReadOptions", annotator: "Annotator"
) -> None:
    """Give papers and records their keywords and concepts.

    An INPUT is a file, a folder (searched in depth), an http(s) URL, or - for standard input. The results go to
    standard output, or to -o, --parts or --store, where the same command resumes and does only what is new.

    Exit status: 0 if all was done, 1 if an input failed (the others are finished), 2 for wrong usage.
    """
    if not inputs and not retry:
        raise UsageError("give at least one INPUT: a file, a folder, a URL or -")
    if retry and (output.parts or (output.file and output.file.is_file())):
        raise UsageError(
            f"--retry would replace {output.parts or output.file} with the retried inputs alone; "
            "give the first command again, which does only what is missing"
        )
    inputs = (*inputs, *read_failures(retry)) if retry else inputs
    run(inputs, annotator, output, reading=reading)
