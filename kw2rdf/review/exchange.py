"""Decisions as CSV, to keep, to move to another store, or to make in a spreadsheet."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import BinaryIO

from kw2rdf.annotation import Concept
from kw2rdf.errors import UsageError
from kw2rdf.rdf.local import base_of
from kw2rdf.readers import Source
from kw2rdf.review.desk import Desk, Verdict, decision_on
from kw2rdf.review.papers import AnnotatedPaper, Phrase, SubjectHeading
from kw2rdf.review.spreadsheets import Row, read_rows, write_rows
from kw2rdf.review.stored_papers import StoredPapers
from kw2rdf.stores import Decision, Store

COLUMNS = ("paper", "title", "verdict", "label", "concept", "keyword", "language", "reviewer", "time")


@dataclass(frozen=True, slots=True)
class Imported:
    decisions: int
    known: int  # rows that say what the store has already
    older: int  # rows that say something else than a later decision
    failures: list[str]

    def __str__(self) -> str:
        return f"decisions imported: {self.decisions:,}; known: {self.known:,}; older than the store's: {self.older:,}"


def export_decisions(store: Store, file: BinaryIO) -> None:
    """Write every decision, paper by paper."""
    iris = sorted({decision.paper for decision in store.decisions()})
    rows = (
        (paper.iri, paper.title, d.verdict, heading.label, d.concept, d.keyword, d.language, d.reviewer, d.time)
        for paper in StoredPapers(store).get(iris)
        for heading in paper.headings
        if (d := heading.decision)
    )
    write_rows([COLUMNS], file)
    write_rows(rows, file)


def import_decisions(desk: Desk, source: Source, encoding: str | None = None) -> Imported:
    """Keep the file's decisions and learn from them. A bad row is named, and the others are finished."""
    rows = [(line, row) for line, row in read_rows(source, ("paper", "verdict"), encoding) if row["verdict"]]
    papers = {paper.iri: paper for paper in desk.papers.get(sorted({row["paper"] for _, row in rows}))}
    newer: dict[tuple[str, str], Decision] = {}
    concepts: set[Concept] = set()
    older, failures = 0, []
    for line, row in rows:
        try:
            heading = _heading(desk, papers.get(row["paper"]), row)
            decision = decision_on(heading, row["paper"], _verdict(row), row["reviewer"])
            decision = replace(decision, time=row["time"] or decision.time)
        except UsageError as error:
            failures.append(f"{source.name}, line {line}: {error}")
            continue
        standing = newer.get((decision.paper, heading.key), heading.decision)
        if standing and (decision.verdict, decision.reviewer) == (standing.verdict, standing.reviewer):
            continue
        # A verdict that was changed in an exported file still has the time of the one that it replaces.
        if standing and datetime.fromisoformat(decision.time) < datetime.fromisoformat(standing.time):
            older += 1
        else:
            newer[decision.paper, heading.key] = decision
            concepts.update(desk.lineage(heading))
    desk.apply(list(newer.values()), concepts)
    return Imported(len(newer), len(rows) - len(newer) - older - len(failures), older, failures)


def _heading(desk: Desk, paper: AnnotatedPaper | None, row: Row) -> SubjectHeading:
    if paper is None:
        raise UsageError(f"the paper {row['paper']!r} is not in the store; annotate it, and import again")
    concept, text = row["concept"], row["keyword"] or row["label"]
    phrases = (Phrase(row["keyword"], row["language"]),) if row["keyword"] else ()
    if phrases and not concept:
        return paper.labelled(text) or SubjectHeading(None, phrases)
    if base_of(concept):
        return paper.heading(concept) or _local_heading(desk.heading(paper, text), concept, text)
    heading = desk.heading(paper, concept or text)
    return replace(heading, phrases=phrases or heading.phrases)


def _local_heading(heading: SubjectHeading, concept: str, text: str) -> SubjectHeading:
    """A local concept is made anew from its keyword, in which a spreadsheet may have seen a number or a date."""
    if not heading.is_controlled and heading.key.rpartition("/")[2] != concept.rpartition("/")[2]:
        raise UsageError(f"{text!r} is not the keyword of {concept}; restore it, or empty the column concept")
    return heading


def _verdict(row: Row) -> Verdict:
    for verdict in ("accepted", "rejected"):
        if row["verdict"].lower() == verdict:
            return verdict
    raise UsageError(f"{row['verdict']!r} is not a verdict; write accepted or rejected")
