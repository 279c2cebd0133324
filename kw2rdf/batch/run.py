"""Running a batch."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from kw2rdf.annotator import Annotator
from kw2rdf.batch.destinations.interface import Destination, PieceState
from kw2rdf.batch.executors.local import Executor, LocalExecutor
from kw2rdf.batch.pieces import Input, Piece, find_pieces, joined, stored_size
from kw2rdf.batch.pipeline import Pipeline
from kw2rdf.batch.summary import Observer, Summary
from kw2rdf.batch.task import Complete, Job
from kw2rdf.errors import Kw2rdfError, UsageError
from kw2rdf.identity.paper_version import short_hash
from kw2rdf.readers import ReadOptions, report_passed_over
from kw2rdf.readers.pieces import PIECE_BYTES
from kw2rdf.support.memory import tuned_memory

_PDFS_AT_ONCE = 8
_INCOMPLETE_PIECE_BYTES = 4_000  # a few records, each of which may grow into a full text


def run_batch(
    inputs: Iterable[Input],
    annotator: Annotator,
    destination: Destination,
    *,
    reading: ReadOptions | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    complete: Complete | None = None,
    observer: Observer | None = None,
) -> Summary:
    """Annotate files, folders, URLs or documents into a destination, leaving out what it has already.

    Bad input is counted and told to the `observer`. An error of the destination or of a service is raised, after the
    finished work has been saved. `complete` may add to a document, such as its full text, once it is found pending.
    """
    if isinstance(inputs, str | Path):
        raise UsageError(f"give the inputs as a list, such as [{inputs!r}]")
    observer, summary, start = observer or Observer(), Summary(), time.monotonic()
    job = job_of(annotator, reading, destination, complete, force)
    total = stored_size(inputs) if isinstance(inputs, Sequence) else None
    if isinstance(inputs, Sequence):
        destination.protect(given for given in inputs if isinstance(given, str | Path))
    with closing(destination), tuned_memory():
        destination.open(force=force, vocabulary=annotator.vocabulary)
        with closing(_executor(job, workers, scheduler, total)) as executor, flushing(destination, summary):
            pipeline = Pipeline(job, destination, executor)
            for finished in pipeline.results(_pieces(inputs, job, pipeline.passed_over, destination, observer)):
                _report(finished, summary, observer)
                destination.write(finished, summary)
                summary.seconds = time.monotonic() - start
                observer.advanced(
                    summary, min(finished.piece.reached / total, 1) if total and finished.piece.reached else None
                )
        destination.finish(summary)
    report_passed_over(pipeline.passed_over)
    summary.seconds = time.monotonic() - start
    return summary


def job_of(
    annotator: Annotator, reading: ReadOptions | None, destination: Destination, complete: Complete | None, force: bool
) -> Job:
    causes = annotator.provenance.fingerprint, destination.variant, complete is not None
    recipe = short_hash(*causes)[:12] if destination.variant else ""
    reading = replace(reading or ReadOptions(), deletions=bool(recipe) and destination.repeats != "list")
    return Job(annotator, reading, destination.render, recipe, destination.repeats, complete, force)


def _pieces(
    inputs: Iterable[Input], job: Job, passed_over: Counter[str], destination: Destination, observer: Observer
) -> Iterator[Piece]:
    size = _INCOMPLETE_PIECE_BYTES if job.complete else PIECE_BYTES
    # Alone, a PDF is found again whatever its neighbours are, and waits for GROBID beside the others.
    pdfs = 1 if job.recipe or job.reading.grobid else _PDFS_AT_ONCE
    pieces = find_pieces(
        inputs,
        job.reading,
        passed_over,
        is_output=lambda path: destination.owns(path) or observer.owns(path),
        last_harvest=lambda key: "" if job.force else destination.last_harvest(key),
    )
    return joined(pieces, size, pdfs)


def _executor(job: Job, workers: int | None, scheduler: str | None, total: int | None) -> Executor:
    if scheduler:
        from kw2rdf.batch.executors.cluster import Cluster

        return Cluster(job.pickled(), scheduler)
    return LocalExecutor(job, workers, total)


@contextmanager
def flushing(destination: Destination, summary: Summary) -> Iterator[None]:
    """Save the finished work, also when the run stops early."""
    try:
        yield
    except (Kw2rdfError, KeyboardInterrupt):
        with suppress(Kw2rdfError):  # the first error is the one to tell
            destination.flush(summary)
        raise
    destination.flush(summary)


def _report(finished: PieceState, summary: Summary, observer: Observer) -> None:
    for failure in finished.failures:
        observer.failed(failure)
    summary.unreadable.update(finished.unreadable)
    summary.failed += len(finished.failures)
    summary.clashes += len(finished.resolution.logged().clashes)
    summary.repeats += finished.resolution.repeats
