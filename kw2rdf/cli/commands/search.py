"""`kw2rdf search`."""

import click

from kw2rdf.cli.display.console import say
from kw2rdf.cli.display.tables import format_option, print_rows
from kw2rdf.cli.options.reading import year_spans
from kw2rdf.cli.options.sections import NumberRange


@click.command("search")
@click.argument("location", metavar="STORE")
@click.argument("words", metavar="[TERM]...", nargs=-1)
@click.option("--title", default="", metavar="WORDS", help="Only papers with all these words in the title.")
@click.option("--author", default="", metavar="NAME", help="Only papers with an author who has all these names.")
@click.option("--year", "years", multiple=True, callback=year_spans, metavar="YEARS", help="Only 2020, or 2015-2020.")
@click.option("--min-score", type=NumberRange(0, 1), help="Only subjects with this score or more.")
@click.option("--limit", type=click.IntRange(min=0), default=100, show_default=True, help="The most papers; 0 for all.")
@format_option
def command(
    location: str,
    words: tuple[str, ...],
    title: str,
    author: str,
    years: tuple[range, ...],
    min_score: float | None,
    limit: int,
    style: str,
) -> None:
    """List the papers on a keyword or concept, its synonyms and narrower concepts included.

    A TERM is a label or an IRI. Join several with AND, OR and NOT, in capitals; OR binds least tightly. With
    --title or --author no term is needed.
    """
    from kw2rdf.cli.options.source import open_source
    from kw2rdf.retrieval import search

    if not (words or title or author):
        raise click.UsageError("give a TERM, --title or --author")
    with open_source(location) as store:
        result = search(
            store, " ".join(words), title=title, author=author, years=years, min_score=min_score, limit=limit
        )
    rows = [(hit.score, hit.year, hit.title, hit.iri, "; ".join(hit.subjects)) for hit in result.hits]
    if rows or style != "table":
        print_rows(["score", "year", "title", "iri", "subjects"], rows, style)
    if result.unknown:
        hint = f" Did you mean {' or '.join(map(repr, result.suggestions))}?" if result.suggestions else ""
        say(f"No subject is called {' or '.join(map(repr, result.unknown))}.{hint}")
    elif not rows:
        say("No paper matches.")
    if result.total > len(rows):
        say(f"These are the best {len(rows):,} of {result.total:,} papers; --limit 0 lists all.")
