"""What a dry run prints: the subjects that would be added and removed."""

from collections.abc import Sequence

import click

from kw2rdf.batch import Summary
from kw2rdf.batch.summary import SubjectChange
from kw2rdf.cli.display.console import say


class ChangeList:
    def __init__(self) -> None:
        self._added = self._removed = 0

    def __call__(self, changes: Sequence[SubjectChange]) -> None:
        for change in changes:
            click.echo(f"{'+' if change.is_added else '-'} {change.paper} {change.predicate} {change.subject} .")
            self._added += change.is_added
            self._removed += not change.is_added

    def conclude(self, summary: Summary) -> None:
        papers = summary.annotated + summary.withdrawn
        say(f"Dry run: {papers:,} papers would gain {self._added:,} subjects and lose {self._removed:,}.")
        if summary.withdrawn:
            say(f"{summary.withdrawn:,} of them would be withdrawn.")
        if summary.moved:
            say(f"{summary.moved:,} decisions would move to their concepts' successors.")
