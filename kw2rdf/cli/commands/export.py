"""`kw2rdf export`."""

from pathlib import Path

import click

from kw2rdf.cli.display.output_file import output_file
from kw2rdf.errors import UsageError
from kw2rdf.export.dspace import DEFAULT_FIELD, DSpace
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import CATALOGUE_FORMATS, FORMATS, export
from kw2rdf.rdf.formats import format_of
from kw2rdf.readers import Source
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
    format = format or (_format_of(output) if output else "turtle")
    if format != "dspace" and (dspace_items or dspace_field != DEFAULT_FIELD):
        raise UsageError("--dspace-field and --dspace-items need --format dspace")
    if output and dspace_items and output.resolve() == dspace_items.resolve():
        raise UsageError(f"{output} is an input, and would be written over; choose another name for the output")
    policy = Policy(accepted_only, min_score or 0) if accepted_only or min_score is not None else None
    dspace = DSpace(dspace_field, Source(str(dspace_items), dspace_items) if dspace_items else None)
    with open_store(location, mode="read") as store, output_file(output) as file:
        export(store, file, format, policy, dspace)


def _format_of(output: Path) -> str:
    name = output.name.lower().removesuffix(".gz").removesuffix(".xz")
    for format, (extension, _) in CATALOGUE_FORMATS.items():
        if name.endswith(extension):
            return format
    if (known := format_of(output) or ("" if output.suffix else "turtle")) in FORMATS:
        return known
    raise UsageError(f"the name {output} does not tell a format; give --format, one of {', '.join(FORMATS)}")
