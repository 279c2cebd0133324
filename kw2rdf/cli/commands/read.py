"""`kw2rdf read`: the parsed documents as JSON Lines."""

import sys

import click
import orjson

from kw2rdf.cli.display.console import complain
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.errors import Failure
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import checked_iri
from kw2rdf.readers import ReadOptions, read_inputs
from kw2rdf.readers.records.document_json import to_json


@click.command("read", cls=SectionedCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--base", metavar="IRI", default=DEFAULT_BASE, show_default=True, help="The prefix of minted IRIs.")
@reading_options
def command(inputs: tuple[str, ...], base: str, reading: ReadOptions) -> None:
    """Print the parsed documents as JSON Lines.

    An INPUT is a file, a folder, an http(s) URL, or - for standard input. Every other command reads this output,
    so slow inputs need to be parsed only once.
    """
    checked_iri(base, "--base")
    failed = False
    for result in read_inputs(inputs, reading):
        if isinstance(result, Failure):
            complain(result.message)
            failed = True
        else:
            sys.stdout.buffer.write(orjson.dumps(to_json(result, base), option=orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()
    if failed:
        sys.exit(1)
