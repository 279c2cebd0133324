"""`kw2rdf query`."""

import click

from kw2rdf.cli.display.tables import format_option, print_rows
from kw2rdf.errors import UsageError


@click.command("query")
@click.argument("location", metavar="STORE")
@click.argument("query", metavar="SPARQL", required=False)
@click.option("-p", "--param", "given", multiple=True, metavar="NAME=VALUE", help="The text or IRI for $NAME.")
@format_option
def command(location: str, query: str | None, given: tuple[str, ...], style: str) -> None:
    """Run a SPARQL query over all graphs of a store, an endpoint or an RDF file.

    SPARQL is the query itself, a .rq file or the name of a ready-made query; without it, those are listed. The usual
    prefixes are declared. A CONSTRUCT prints Turtle, or JSON-LD with --format json.
    """
    from kw2rdf.cli.options.source import open_source
    from kw2rdf.plugin.functions import store_functions
    from kw2rdf.rdf.formats import MEDIA_TYPES
    from kw2rdf.retrieval.queries import query_text, ready_made, run_query
    from kw2rdf.stores import Rows, Triples
    from kw2rdf.stores.sparql.answers import serialize_answer

    if query is None:
        listed = ((ready.name, " ".join(ready.parameters), ready.description) for ready in ready_made().values())
        print_rows(["query", "parameter", "gives"], listed, style)
        return
    if malformed := [parameter for parameter in given if "=" not in parameter]:
        raise UsageError(f"--param {malformed[0]!r} has no name; write it like concept='digital libraries'")
    parameters = dict(parameter.split("=", 1) for parameter in given)
    text = query if query in ready_made() else query_text(query)
    with open_source(location) as store:
        answer = run_query(store, text, parameters, functions=store_functions())
    if isinstance(answer, Triples) and style != "csv":
        click.echo(serialize_answer(answer, MEDIA_TYPES["jsonld" if style == "json" else "turtle"]), nl=False)
    elif isinstance(answer, Triples):
        print_rows(["subject", "predicate", "object"], answer, style)
    elif style == "json":
        click.echo(serialize_answer(answer, "application/sparql-results+json"))
    elif isinstance(answer, Rows):
        print_rows(answer.variables, ([row.get(name) for name in answer.variables] for row in answer), style)
    else:
        click.echo("true" if answer else "false")
