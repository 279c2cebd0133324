"""What the commands around the keyword methods share: a whole corpus in memory, and a method's options."""

from functools import wraps
from typing import Any

import click

from kw2rdf.cli.display.console import complain
from kw2rdf.cli.options.annotator import Command
from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers import ReadOptions, read_inputs
from kw2rdf.support.progress import Progress, silent


def read_corpus(
    inputs: tuple[str, ...], reading: ReadOptions, progress: Progress = silent
) -> tuple[list[Document], bool]:
    """The documents, and whether some input failed. Each failure is reported; if nothing is left, the command ends."""
    documents, failed = [], False
    for result in read_inputs(inputs, reading):
        if isinstance(result, Failure):
            complain(result.message)
            failed = True
        else:
            documents.append(result)
            progress("Reading", len(documents), None)
    if failed and not documents:
        raise SystemExit(1)
    return documents, failed


def method_options(command: Command) -> Command:
    """Add `--learner` and `--option`, and hand them to the command as `options`."""

    @click.option("--learner", type=click.Choice(["c45", "bayes"]), help="For the method chains.  [default: c45]")
    @click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE", help="A setting of the method; repeatable.")
    @wraps(command)
    def with_options(*arguments: Any, learner: str | None, pairs: tuple[str, ...], **others: Any) -> Any:
        options = {"learner": learner} if learner else {}
        for pair in pairs:
            name, equals, value = pair.partition("=")
            if not equals:
                raise click.BadParameter(f"{pair!r} is not NAME=VALUE, such as sigma=2", param_hint="--option")
            options[name] = value
        return command(*arguments, options=options, **others)

    return with_options
