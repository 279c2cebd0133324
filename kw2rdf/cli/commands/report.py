"""`kw2rdf report`."""

from dataclasses import astuple

import click
import orjson

from kw2rdf.cli.display.tables import print_rows


@click.command("report")
@click.argument("location", metavar="STORE")
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True, help="The longest list.")
def command(location: str, style: str, limit: int) -> None:
    """Show which papers lack subjects, and how review is going."""
    from kw2rdf.retrieval.report import report
    from kw2rdf.stores import open_store

    with open_store(location, mode="read") as store:
        state = report(store, limit)
    if style == "json":
        click.echo(orjson.dumps(state, option=orjson.OPT_INDENT_2))
        return
    review = state.review
    click.echo(
        f"Papers: {state.papers:,}, of them {state.without_subjects:,} without subjects "
        f"and {state.without_concepts:,} without a vocabulary's concept.\n"
        f"Review: {review.reviewed:,} finished and {review.waiting:,} waiting. Decisions: {review.decisions:,}."
    )
    coverage, verdicts = ["papers", "without subjects", "without concepts"], ["accepted", "rejected", "share accepted"]
    for header, items in (
        (["language", *coverage], state.by_language),
        (["source", *coverage], state.by_source),
        (["score", *verdicts], state.acceptance_by_score),
        (["vocabulary", *verdicts], state.acceptance_by_vocabulary),
        (["most rejected", "iri", "papers"], state.most_rejected),
        (["most added", "iri", "papers"], state.most_added),
    ):
        if items:
            click.echo()
            print_rows(header, ((name or "(unknown)", *rest) for name, *rest in map(astuple, items)), style)
