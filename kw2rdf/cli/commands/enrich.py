"""`kw2rdf enrich`."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.output import Output, output_options
from kw2rdf.cli.options.reading import paper_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.running import run
from kw2rdf.errors import ReadError
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.readers import ReadOptions

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator
    from kw2rdf.stores import Store


@click.command("enrich", cls=SectionedCommand)
@click.argument("source")
@click.option(
    "--select", metavar="QUERY", help="A SELECT or .rq file that gives ?paper ?title ?abstract ?keyword ?pdf."
)
@click.option("--full-text", is_flag=True, help="Follow the records' links to PDFs.")
@paper_options
@output_options
@annotator_options
def command(
    source: str,
    select: str | None,
    full_text: bool,
    reading: ReadOptions,
    output: Output,
    annotator: "Annotator",
) -> None:
    """Add subjects to the papers in a library's graph, under their own IRIs.

    SOURCE is an RDF file, an embedded store or a SPARQL endpoint, and its triples are never changed. Only the additions
    are written: to standard output, to -o, or to kw2rdf's own graphs in --store, which may be SOURCE itself. There a
    later run does only what is new or changed. --base also resolves a file's relative IRIs.
    """
    from kw2rdf.readers.graph import find_records, select_records
    from kw2rdf.readers.lookup.full_texts import LinkedFullText
    from kw2rdf.retrieval.queries import query_text

    annotator = annotator.using(settings=replace(annotator.settings, describe_papers=False))
    language, base = annotator.model.language, annotator.settings.base
    complete = LinkedFullText(reading, local_files="://" not in source) if full_text else None
    with ExitStack() as resources:
        library, target = _open(source, None if base == DEFAULT_BASE else base, output, resources)
        if select:
            records = select_records(library, query_text(select), language, limits=reading.limits)
        else:
            records = find_records(library, language, limits=reading.limits, links=full_text)
        if (first := next(records, None)) is None:
            raise ReadError(f"no papers were found in {library.location}; say with --select where their titles are")
        run(chain([first], records), annotator, output, store=target, complete=complete)


def _open(source: str, base: str | None, output: Output, resources: ExitStack) -> "tuple[Store, Store | None]":
    """The library's graph, and the store to write to if that is open already."""
    from kw2rdf.cli.options.source import open_source

    if output.store and _same_place(source, output.store):
        both = resources.enter_context(output.open_store(mode="read" if output.dry_run else "write"))
        return both, both
    library = resources.enter_context(open_source(source, base))
    return library, None


def _same_place(one: str, other: str) -> bool:
    return one == other or (Path(one).is_dir() and Path(one).resolve() == Path(other).resolve())
