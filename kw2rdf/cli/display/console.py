"""Messages and progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from kw2rdf.cli.display.flags import with_flags
from kw2rdf.support.progress import Progress


def say(message: str) -> None:
    click.echo(message, err=True)


def complain(message: str) -> None:
    say(f"error: {with_flags(message)}")


class _WarningHandler(logging.Handler):
    _last = ""  # a command may load one model twice, and be told the same about it

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) != self._last:
            say(f"warning: {with_flags(message)}")
        self._last = message


def show_warnings() -> None:
    logging.getLogger("kw2rdf").handlers = [_WarningHandler(logging.WARNING)]


@contextmanager
def stages() -> Iterator[Progress]:
    """Show each stage of a job: as a bar on a terminal, and as one line in a log."""
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    tasks: dict[str, TaskID] = {}
    with Bars(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars:

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if bars.disable:
                    say(f"{stage} ...")
            bars.update(tasks[stage], completed=done, total=total)

        yield report
