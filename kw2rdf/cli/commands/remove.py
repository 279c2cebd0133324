"""`kw2rdf remove`."""

import sys

import click

from kw2rdf.cli.display.console import complain, say
from kw2rdf.cli.options.store import remote_options
from kw2rdf.errors import UsageError
from kw2rdf.namespaces import DEFAULT_GRAPH


@click.command()
@click.argument("location", metavar="STORE")
@click.argument("names", metavar="[PAPER]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Take back everything, in place of naming papers.")
@click.option("--decisions", is_flag=True, help="Also delete the reviewers' decisions, which no rerun can bring back.")
@click.option("--graph", metavar="IRI", help="Only from this annotation graph.  [default: all of kw2rdf's]")
@remote_options
def command(
    location: str,
    names: tuple[str, ...],
    everything: bool,
    decisions: bool,
    graph: str | None,
    update_url: str | None,
    graph_store_url: str | None,
) -> None:
    """Take back what kw2rdf wrote about each PAPER, or with --all everything.

    A PAPER is any of its identifiers.
    The library's own triples stay as they are. The next run annotates those papers again.
    """
    from kw2rdf.retrieval.labels import typed_paper
    from kw2rdf.stores import open_store

    if everything == bool(names):
        raise UsageError("name the papers to take back, or give --all, but not both")
    with open_store(
        location, mode="write", graph=graph or DEFAULT_GRAPH, update_url=update_url, graph_store_url=graph_store_url
    ) as store:
        papers = [typed_paper(store, name).value for name in names]
        unknown = [paper for paper in papers if not (store.statements(paper) or store.decisions(paper))]
        count = store.remove(None if everything else papers, decisions=decisions, everywhere=graph is None)
        if decisions:
            from kw2rdf.review.renewal import renew_lessons

            renew_lessons(store, None if everything else papers)
        kept = sum(len(store.decisions(paper)) for paper in papers) if papers else len(store.decisions())
    say(f"Took back what kw2rdf wrote about {count:,} {'paper' if count == 1 else 'papers'}.")
    if kept:
        say(f"Kept the reviewers' decisions ({kept:,}) for the next run; add --decisions to delete them too.")
    for paper in unknown:
        complain(f"kw2rdf wrote nothing about {paper} in {store.location}; `kw2rdf search` shows the papers' IRIs")
    sys.exit(1 if unknown else 0)
