"""`kw2rdf vocab`."""

import sys
from typing import Any

import click
import orjson

from kw2rdf.cli.display.console import say, stages
from kw2rdf.cli.display.tables import print_rows
from kw2rdf.cli.options.annotator import vocabulary_options
from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.known import KNOWN

_CASES_SHOWN = 5

_language_option = click.option("--language", default="en", show_default=True, help="The language of the labels.")


@click.group("vocab")
def command() -> None:
    """Describe, download or extend a vocabulary."""


@command.command()
@click.argument("vocabs", nargs=-1, metavar="[FILE|NAME]...")
@click.option("--vocab", "more_vocabs", multiple=True, metavar="FILE|NAME", help="The same as an argument.")
@click.option("--vocab-base", "--base", "base", metavar="IRI", help="The base for a vocabulary with relative IRIs.")
@_language_option
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="JSON lists every case.")
def info(vocabs: tuple[str, ...], more_vocabs: tuple[str, ...], base: str | None, language: str, style: str) -> None:
    """Report a vocabulary's size, languages and problems. The default is the built-in CSO."""
    from kw2rdf.vocabulary.report import report

    vocabulary = Vocabulary.load(*vocabs + more_vocabs or ["cso"], base=base, language=language)
    reports = [report(thesaurus, vocabulary.language) for thesaurus in vocabulary.thesauri]
    if style == "json":
        click.echo(orjson.dumps(reports, option=orjson.OPT_INDENT_2))
    else:
        click.echo("\n\n".join(map(_described, reports)))


def _described(report: dict[str, Any]) -> str:
    languages = ", ".join(f"{tag or 'untagged'} ({count})" for tag, count in report["languages"].items())
    lines = [
        report["title"],
        f"  scheme:     {report['scheme']}",
        f"  concepts:   {report['concepts']}, of which {report['top_concepts']} at the top",
        f"  deprecated: {report['deprecated']}",
        f"  labels:     {report['labels']}",
        f"  links:      {report['broader_links']} broader, {report['related_links']} related",
        f"  languages:  {languages}",
        f"  problems:{'' if report['problems'] else '   none'}",
    ]
    for kind, cases in report["problems"].items():
        lines.append(f"    {kind}: {len(cases)}")
        lines += [f"      {case if len(case) < 200 else case[:200] + '…'}" for case in cases[:_CASES_SHOWN]]
    return "\n".join(lines)


@command.command()
@click.argument("name", type=click.Choice(list(KNOWN), case_sensitive=False), required=False)
@click.option("--url", help="Another address of the same file, such as a mirror or a newer release.")
def fetch(name: str | None, url: str | None) -> None:
    """Download a known vocabulary for use with --vocab, and print its path. Without a name, list them."""
    if name is None:
        print_rows(["name", "title", "licence", "url"], [(key, *known[:3]) for key, known in KNOWN.items()], "table")
        return
    from kw2rdf.vocabulary import fetching

    with stages() as progress:
        click.echo(fetching.fetch(name, url=url, progress=progress))
    # "cso" stays the built-in one, so a download changes no default.
    say(f"Use it as --vocab {name + '-latest' * (name == 'cso')}. Its licence: {KNOWN[name].licence}.")


@command.command()
@click.argument("store")
@vocabulary_options
@_language_option
@click.option("--min-papers", type=click.IntRange(min=1), default=2, show_default=True, help="How frequent at least.")
@click.option("--limit", "--top", type=click.IntRange(min=1), default=50, show_default=True, help="How many to list.")
@click.option("--graph", metavar="IRI", default=DEFAULT_GRAPH, show_default=True, help="The graph of the annotations.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json", "skos", "turtle"]),
    default="table",
    show_default=True,
    help="skos and turtle both give SKOS in Turtle, for an editor.",
)
def gaps(
    store: str,
    vocabs: tuple[str, ...],
    vocab_base: str | None,
    language: str,
    min_papers: int,
    limit: int,
    graph: str,
    style: str,
) -> None:
    """List the frequent keywords in STORE that the vocabulary lacks, each with a proposed parent.

    The vocabulary is the one that the papers were annotated with. Give --vocab to check against a newer edition.
    """
    from kw2rdf.concepts.gaps import find_gaps, gap_triples
    from kw2rdf.rdf.syntax import write_triples
    from kw2rdf.stores import open_store

    vocabulary = Vocabulary.load(*vocabs, base=vocab_base, language=language)
    with open_store(store, mode="read", graph=graph) as opened:
        found = find_gaps(opened, vocabulary, least_papers=min_papers, limit=limit)
    if not found:
        say(f"No keyword outside the vocabulary is on {min_papers} or more papers; see --min-papers.")
    if style in ("skos", "turtle"):
        write_triples(gap_triples(found), sys.stdout.buffer, "turtle")
        return
    rows = [
        (gap.keyword.label, gap.papers, *((gap.parent.label, gap.parent.iri) if gap.parent else ("", "")), gap.reason)
        for gap in found
    ]
    print_rows(["keyword", "papers", "parent", "parent_iri", "reason"], rows, style)
