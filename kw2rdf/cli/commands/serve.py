"""`kw2rdf serve`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from kw2rdf.cli.display.console import say
from kw2rdf.cli.display.flags import with_flags
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.reading import paper_options
from kw2rdf.cli.options.sections import NumberRange, SectionedCommand
from kw2rdf.cli.options.store import remote_options
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.support.extras import needs_extra
from kw2rdf.support.memory import stay_compact

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.readers import ReadOptions

_POSITIVE = NumberRange(min=0, min_open=True)


class _ServingCommand(SectionedCommand):
    def invoke(self, ctx: click.Context) -> Any:
        stay_compact()  # before the options open the store for its set-up
        return super().invoke(ctx)


@click.command("serve", cls=_ServingCommand)
@click.argument("location", metavar="[STORE]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--public", is_flag=True, help="A proxy passes on other machines' requests; see --token.")
@click.option(
    "--token",
    envvar="KW2RDF_TOKEN",
    show_envvar=True,
    default="",
    help="Needed to write and, on a public server, to see texts and decisions.",
)
@click.option("--max-request-megabytes", type=_POSITIVE, default=50, show_default=True, help="The largest request.")
@click.option("--max-query-seconds", type=_POSITIVE, default=30, show_default=True, help="The longest SPARQL query.")
@click.option("--graph", metavar="IRI", default=DEFAULT_GRAPH, show_default=True, help="The graph of added papers.")
@remote_options
@annotator_options
@paper_options
def command(
    location: str | None,
    port: int,
    host: str,
    public: bool,
    token: str,
    max_request_megabytes: float,
    max_query_seconds: float,
    graph: str,
    update_url: str | None,
    graph_store_url: str | None,
    annotator: "Annotator",
    reading: "ReadOptions",
) -> None:
    """Serve the review pages, a SPARQL endpoint and the HTTP API.

    STORE is a folder, which is made if it is new, or a SPARQL endpoint. It brings its own models and vocabularies.
    Without one the server only annotates and reconciles. Off loopback, all but titles and subjects needs --token.
    """
    with needs_extra("serve", "`kw2rdf serve`"):
        from kw2rdf.service.guard import Access
        from kw2rdf.service.server import serve
    from kw2rdf.stores import open_store

    opener = (
        partial(open_store, location, graph=graph, update_url=update_url, graph_store_url=graph_store_url)
        if location
        else None
    )
    access = Access(public, token, max_request_megabytes, max_query_seconds)
    serve(
        annotator,
        opener,
        host=host,
        port=port,
        reading=reading,
        access=access,
        announce=lambda line: say(with_flags(line)),
    )
