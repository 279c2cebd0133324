"""`kw2rdf enrich`."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kw2rdf.cli.display.console import complain, say
from kw2rdf.cli.options.annotator import annotator_options
from kw2rdf.cli.options.output import Output, output_options, run
from kw2rdf.cli.options.reading import paper_options
from kw2rdf.errors import Failure, ReadError
from kw2rdf.namespaces import DC, DCTERMS, DEFAULT_BASE
from kw2rdf.rdf.terms import iri
from kw2rdf.readers import ReadOptions

if TYPE_CHECKING:
    from kw2rdf.annotation import Annotation
    from kw2rdf.annotator import Annotator
    from kw2rdf.stores import Store


@click.command("enrich")
@click.argument("source")
@click.option(
    "--select", metavar="QUERY", help="A SELECT or .rq file that gives ?paper ?title ?abstract ?keyword ?pdf."
)
@click.option("--full-text", is_flag=True, help="Follow the records' links to PDFs.")
@click.option("--dry-run", is_flag=True, help="List the subjects that would be added (+) and removed (-).")
@paper_options
@output_options
@annotator_options
def command(
    source: str,
    select: str | None,
    full_text: bool,
    dry_run: bool,
    reading: ReadOptions,
    output: Output,
    annotator: "Annotator",
) -> None:
    """Add subjects to the papers in a library's graph, under their own IRIs.

    SOURCE is an RDF file, an embedded store or a SPARQL endpoint, and its triples are never changed. Only the additions
    are written: to standard output, to -o, or to kw2rdf's own graphs in --store, which may be SOURCE itself. There a
    later run does only what is new or changed. --base also resolves a file's relative IRIs.
    """
    from kw2rdf.batch import pending_annotations
    from kw2rdf.readers.graph import find_records, select_records
    from kw2rdf.readers.lookup.full_texts import LinkedFullText
    from kw2rdf.retrieval.queries import query_text

    annotator = annotator.using(settings=replace(annotator.settings, describe_papers=False))
    language, base = annotator.model.language, annotator.settings.base
    complete = LinkedFullText(reading, local_files="://" not in source) if full_text else None
    with ExitStack() as resources:
        library, target = _open(source, None if base == DEFAULT_BASE else base, output, dry_run, resources)
        if select:
            records = select_records(library, query_text(select), language, limits=reading.limits)
        else:
            records = find_records(library, language, limits=reading.limits, links=full_text)
        if (first := next(records, None)) is None:
            raise ReadError(f"no papers were found in {library.location}; say with --select where their titles are")
        found = chain([first], records)
        if dry_run:
            pending = pending_annotations(found, annotator, target, force=output.force, complete=complete)
            _show_changes(pending, target, output.force)
        else:
            run(found, annotator, output, store=target, complete=complete)


def _open(
    source: str, base: str | None, output: Output, dry_run: bool, resources: ExitStack
) -> "tuple[Store, Store | None]":
    """The library's graph, and the store to write to if that is open already or a dry run looks into it."""
    from kw2rdf.cli.options.source import open_source

    if output.store and _same_place(source, output.store):
        both = resources.enter_context(output.open_store(mode="read" if dry_run else "write"))
        return both, both
    library = resources.enter_context(open_source(source, base))
    if dry_run and output.store and ("://" in output.store or Path(output.store).exists()):
        return library, resources.enter_context(output.open_store(mode="read"))
    return library, None


def _same_place(one: str, other: str) -> bool:
    return one == other or (Path(one).is_dir() and Path(one).resolve() == Path(other).resolve())


def _show_changes(pending: "Iterable[Annotation | Failure]", target: "Store | None", force: bool) -> None:
    from kw2rdf.stores import memory_store

    failures: list[Failure] = []
    stated: set[tuple[str, str]] = set()

    def annotations() -> "Iterable[Annotation]":
        for outcome in pending:
            if isinstance(outcome, Failure):
                failures.append(outcome)
                complain(outcome.message)
            else:
                stated.update((iri(outcome.iri), subject) for subject in outcome.document.stated)
                yield outcome

    report = (target or memory_store()).replace(annotations(), force=force, dry_run=True)
    changes = sorted(
        (paper, predicate, subject, sign)
        for sign, triples in (("-", report.removed), ("+", report.added))
        for paper, predicate, subject in triples
        if predicate in (DC.subject, DCTERMS.subject) and (paper, subject) not in stated
    )
    for paper, predicate, subject, sign in changes:
        click.echo(f"{sign} {paper} {predicate} {subject} .")
    added = sum(change[3] == "+" for change in changes)
    say(f"Dry run: {report.papers:,} papers would gain {added:,} subjects and lose {len(changes) - added:,}.")
    if failures:
        sys.exit(1)
