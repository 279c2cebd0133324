"""`kw2rdf chains`: the lexical chains of documents."""

import sys
from collections.abc import Iterator

import click

from kw2rdf.cli.display.tables import format_option, print_rows
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.options.training import Corpus
from kw2rdf.document import Document
from kw2rdf.keywords.published.chains.words import lexical_chains
from kw2rdf.readers import ReadOptions


@click.command("chains", cls=SectionedCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(min=1), metavar="K", help="Only each document's K strongest chains.")
@format_option
@reading_options
def command(inputs: tuple[str, ...], top: int | None, style: str, reading: ReadOptions) -> None:
    """Print the lexical chains of English documents, strongest first.

    A chain is a group of words that WordNet relates, each within 80 words of another. Its score adds up the
    relations: 10 for a repetition or synonym, 7 for an antonym, and 4 for a broader or narrower word.
    """
    documents = Corpus(inputs, reading)
    rows = [row for document in documents for row in _rows(document, top)]
    print_rows(["document", "score", "words"], rows, style)
    if documents.failed:
        sys.exit(1)


def _rows(document: Document, top: int | None) -> Iterator[tuple[str, int, str]]:
    for chain in lexical_chains(document)[:top]:
        words = sorted(chain.words.items(), key=lambda counted: -counted[1])
        yield document.id, chain.score, ", ".join(f"{word} ({count})" if count > 1 else word for word, count in words)
