"""`kw2rdf export`."""

import sys
from pathlib import Path

import click

from kw2rdf.cli.display.flags import with_flags
from kw2rdf.cli.options.sections import NumberRange
from kw2rdf.export.dspace.items import DEFAULT_FIELD, MOST_ROWS, DSpace
from kw2rdf.export.marc.catalogue import LOCAL_SOURCE, Marc
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import FORMATS, export, export_file
from kw2rdf.stores import open_store

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("export")
@click.argument("location", metavar="STORE")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file. Its extension tells the format, and .gz compresses it.",
)
@click.option("--format", type=click.Choice(FORMATS), help="RDF, DSpace's, MARC or a plain CSV.  [default: turtle]")
@click.option("--accepted-only", is_flag=True, help="Only the subjects that a reviewer has accepted.")
@click.option("--min-score", type=NumberRange(0, 1), help="The accepted ones, and undecided ones with this score.")
@click.option("--language", metavar="TAG", help="Give concepts their labels in this language, where they have one.")
@click.option("--dspace-field", default=DEFAULT_FIELD, show_default=True, help="The field that gets the subjects.")
@click.option("--dspace-items", type=_INPUT, help="DSpace's metadata export, with the items' UUIDs and present values.")
@click.option("--dspace-rows", default=MOST_ROWS, show_default=True, help="The most rows in one file.")
@click.option("--marc-records", type=_INPUT, help="The library's own MARC records, to be returned with subjects added.")
@click.option("--marc-source", default=LOCAL_SOURCE, show_default=True, help="650 $2 for an unlisted thesaurus.")
@click.option("--force", is_flag=True, help="Replace the file even if the new one is empty or lacks records.")
def command(
    location: str,
    output: Path | None,
    format: str | None,
    accepted_only: bool,
    min_score: float | None,
    language: str | None,
    dspace_field: str,
    dspace_items: Path | None,
    dspace_rows: int,
    marc_records: Path | None,
    marc_source: str,
    force: bool,
) -> None:
    """Write a store's content, or only what may be published.

    STORE is a folder or a SPARQL endpoint. Plain RDF holds everything, with the decisions, and N-Quads also the
    reviewers' names. With --accepted-only, --min-score or --language, and in the other formats, those and the rejected
    subjects are left out.
    """
    is_chosen = accepted_only or min_score is not None or language
    policy = Policy(accepted_only, min_score or 0, language or "") if is_chosen else None
    dspace, marc = DSpace(dspace_field, dspace_items, dspace_rows), Marc(marc_records, marc_source)
    with open_store(location, mode="read") as store:
        if output and output != Path("-"):
            result = export_file(store, output, format, policy, dspace, marc, force=force)
        else:
            result = export(store, sys.stdout.buffer, format, policy, dspace, marc)
            sys.stdout.buffer.flush()
    for failure in result.failures:
        click.echo(with_flags(failure.message), err=True)
    if result.failures:
        raise SystemExit(1)
