"""What the commands that train and evaluate share: their documents, and a method's options."""

from collections.abc import Iterator
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kw2rdf.cli.display.console import complain
from kw2rdf.cli.options.sections import Command
from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers import ReadOptions, read_inputs
from kw2rdf.support.progress import Progress, silent


class Corpus:
    """The documents of some inputs, as a stream. Each failure is reported; if nothing is left, the command ends."""

    def __init__(self, inputs: tuple[str, ...], reading: ReadOptions, progress: Progress = silent) -> None:
        self._inputs, self._reading, self._progress = inputs, reading, progress
        self.failed = False

    def __iter__(self) -> Iterator[Document]:
        count = 0
        for result in read_inputs(self._inputs, self._reading):
            if isinstance(result, Failure):
                complain(result.message)
                self.failed = True
            else:
                self._progress("Reading", count := count + 1, None)
                yield result
        if self.failed and not count:
            raise SystemExit(1)


unresolved_option = click.option(
    "--unresolved",
    type=click.Path(dir_okay=False, path_type=Path),
    help="List the headings that the vocabulary lacks in this CSV file.",
)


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
