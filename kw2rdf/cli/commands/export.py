"""`kw2rdf export`."""

from pathlib import Path

import click

from kw2rdf.cli.display.output_file import output_file
from kw2rdf.export.dspace import DEFAULT_FIELD, DSpace
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import FORMATS, check_output, export, format_for
from kw2rdf.stores import open_store


@click.command("export")
@click.argument("location", metavar="STORE")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file. Its extension tells the format, and .gz compresses it.",
)
@click.option("--format", type=click.Choice(FORMATS), help="RDF, DSpace's batch-edit CSV, or MARC.  [default: turtle]")
@click.option("--accepted-only", is_flag=True, help="Only the subjects that a reviewer has accepted.")
@click.option("--min-score", type=click.FloatRange(0, 1), help="The accepted ones, and undecided ones with this score.")
@click.option("--dspace-field", default=DEFAULT_FIELD, show_default=True, help="The field that gets the subjects.")
@click.option(
    "--dspace-items",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="DSpace's metadata export, to find the items' ids by handle or DOI and keep their present values.",
)
def command(
    location: str,
    output: Path | None,
    format: str | None,
    accepted_only: bool,
    min_score: float | None,
    dspace_field: str,
    dspace_items: Path | None,
) -> None:
    """Write a store's content, or only what may be published.

    STORE is a folder or a SPARQL endpoint. Plain RDF holds everything, with the decisions and the reviewers' names.
    With --accepted-only or --min-score, and for DSpace and MARC, those and the rejected subjects are left out.
    """
    format = format or format_for(output)
    policy = Policy(accepted_only, min_score or 0) if accepted_only or min_score is not None else None
    dspace = DSpace(dspace_field, dspace_items)
    check_output(output, dspace)
    with open_store(location, mode="read") as store, output_file(output) as file:
        export(store, file, format, policy, dspace)
