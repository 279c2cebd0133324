"""`kw2rdf serve`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from kw2rdf.cli.display.console import say
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.reading import paper_options
from kw2rdf.cli.options.store import remote_options
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.support.extras import needs_extra

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.readers import ReadOptions

_POSITIVE = click.FloatRange(min=0, min_open=True)


@click.command("serve")
@click.argument("location", metavar="[STORE]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--public", is_flag=True, help="A proxy passes on other machines' requests, so writing needs the token.")
@click.option("--token", envvar="KW2RDF_TOKEN", show_envvar=True, default="", help="The secret that a write must show.")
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

    STORE is a folder, which is made if it is new, or a SPARQL endpoint. Give the --model and --vocab that filled it.
    Without one the server only annotates and reconciles. On an address other than loopback, writing needs --token.
    """
    with needs_extra("serve", "`kw2rdf serve`"):
        from kw2rdf.service.app import create_app
        from kw2rdf.service.guard import Access, is_loopback
        from kw2rdf.service.server import address, listen, serve, share_one_heap
    from kw2rdf.stores import open_store

    share_one_heap()
    with ExitStack() as resources:
        listener = resources.enter_context(listen(host, port))
        url, store = address(listener), None
        access = Access(
            public or not is_loopback(listener.getsockname()[0]), token, max_request_megabytes, max_query_seconds
        )
        if location:
            holder = (
                f"`kw2rdf serve` at {url}; to query, search or export, give {url}/sparql as the store; "
                "for anything else use its pages, or stop it first"
            )
            opened = open_store(
                location, graph=graph, update_url=update_url, graph_store_url=graph_store_url, holder=holder
            )
            store = resources.enter_context(opened)
        app = create_app(annotator, store, reading=reading, access=access)
        if access.public and not token:
            say("Other machines can reach this server, so it only reads until you give it a --token.")
        say(f"Serving {store.location if store else 'without a store'} at {url} (Ctrl+C stops it)")
        serve(app, listener)
