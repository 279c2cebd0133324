"""What the user sees of a run: failures as they come, progress, and a closing summary."""

import shlex
import sys
from collections import deque
from contextlib import AbstractContextManager, ExitStack
from datetime import timedelta
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from kw2rdf.batch import Observer, Summary
from kw2rdf.batch.summary import LossError
from kw2rdf.cli.display.changes import ChangeList
from kw2rdf.cli.display.console import complain, say
from kw2rdf.cli.display.failures import FailureList
from kw2rdf.errors import Failure, Kw2rdfError

if TYPE_CHECKING:
    from rich.progress import Progress

_BAR_AFTER_SECONDS = 1
_LINE_EVERY_SECONDS = 10
_RATE_OVER_SECONDS = 30


class RunReport(Observer, AbstractContextManager["RunReport"]):
    """Progress is a bar on a terminal, and now and then a line in a log."""

    def __init__(
        self, failures: Path | None, total: int | None, *, has_destination: bool, changes: ChangeList | None = None
    ) -> None:
        self.summary = Summary()
        self._failures = FailureList(failures) if failures else None
        self._total = total
        self._changes = changes  # of a dry run
        self._has_destination = has_destination
        # A bar would be drawn through results that go to the same terminal.
        self._draws = sys.stderr.isatty() and (has_destination or not sys.stdout.isatty())
        self._bar: Progress | None = None
        self._resources = ExitStack()
        self._samples = deque([(0.0, 0, 0.0)])  # seconds, papers and share
        self._last_line = 0.0

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._resources.close()
        if error is None:
            self._conclude()
        elif isinstance(error, LossError):
            self._tell_failures()
        elif isinstance(error, KeyboardInterrupt | Kw2rdfError) and self.summary.done and self._has_destination:
            say(f"stopped with {_papers(self.summary.done)} saved; the same command goes on from there")

    def owns(self, path: Path) -> bool:
        return self._failures is not None and path.resolve() == self._failures.path.resolve()

    def failed(self, failure: Failure) -> None:
        complain(failure.message)
        if self._failures:
            self._failures.add(failure)

    def advanced(self, summary: Summary, share: float | None) -> None:
        self.summary = summary
        if self._total:
            share = min((summary.done + summary.failed) / self._total, 1)
        status = self._status(share or 0)
        if self._draws and summary.seconds > _BAR_AFTER_SECONDS:
            self._draw(status, share)
        elif not self._draws and summary.seconds - self._last_line > _LINE_EVERY_SECONDS:
            say(status)
            self._last_line = summary.seconds

    def _status(self, share: float) -> str:
        """The rate is that of the recent past, since a run that resumes begins by flying over finished work."""
        now, done = self.summary.seconds, self.summary.done
        while len(self._samples) > 1 and now - self._samples[1][0] > _RATE_OVER_SECONDS:
            self._samples.popleft()
        then, done_then, share_then = self._samples[0]
        self._samples.append((now, done, share))
        status = f"{_papers(done)}, {_rate(done - done_then, now - then)}"
        if share <= share_then:
            return status
        left = timedelta(seconds=round((now - then) * (1 - share) / (share - share_then)))
        return f"{status}, {share:.0%}, {left} left"

    def _draw(self, status: str, share: float | None) -> None:
        if not self._bar:
            from rich.console import Console
            from rich.progress import BarColumn, Progress

            bar = Progress(
                BarColumn(), "{task.description}", console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            bar.add_task(status, total=None)
            self._bar = self._resources.enter_context(bar)
        self._bar.update(self._bar.task_ids[0], description=status, completed=share, total=1 if share else None)

    def _conclude(self) -> None:
        summary = self.summary
        if self._changes:
            self._changes.conclude(summary)
        elif self._has_destination or summary.done != 1 or summary.failed:  # one printed result speaks for itself
            say(_summary_line(summary))
        if summary.moved and self._has_destination:
            say(f"{summary.moved:,} decisions moved to the successors of their concepts")
        if unreadable := summary.unreadable:
            languages = ", ".join(sorted(language or "unknown" for language in unreadable))
            say(f"{_papers(unreadable.total())} in unread languages ({languages}) got no keywords from the text")
        self._tell_failures()

    def _tell_failures(self) -> None:
        if self._failures:
            self._failures.finish()
            if self.summary.failed and self._failures.path.is_file():
                path = shlex.quote(str(self._failures.path))
                again = "the same command retries them" if self._has_destination else "give it to --retry"
                say(f"the failures are listed in {path}; {again}")


def _summary_line(summary: Summary) -> str:
    counts = {
        "unchanged": summary.unchanged,
        "kept from a richer text (--force replaces them)": summary.kept,
        "given twice": summary.repeats,
        "withdrawn": summary.withdrawn,
        "failed": summary.failed,
        "with another paper's identifier": summary.clashes,
    }
    parts = [f"{summary.annotated:,} annotated", *(f"{count:,} {what}" for what, count in counts.items() if count)]
    return f"{', '.join(parts)}, in {summary.seconds:,.1f} s ({_rate(summary.done, summary.seconds)})"


def _papers(count: int) -> str:
    return "1 paper" if count == 1 else f"{count:,} papers"


def _rate(count: int, seconds: float) -> str:
    rate = count / max(seconds, 1e-3)
    return f"{rate:,.{0 if rate >= 10 else 1}f} a second"
