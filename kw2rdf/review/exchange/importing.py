"""Comparing a CSV file's decisions with the store's history, and keeping those that are new."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from kw2rdf.errors import UsageError
from kw2rdf.rdf.local import base_of
from kw2rdf.readers import Source
from kw2rdf.readers.fields import language_tag
from kw2rdf.review.desk import Desk
from kw2rdf.review.exchange.spreadsheets import Row, read_rows
from kw2rdf.review.exchange.times import WrittenTime, read_time
from kw2rdf.review.live_store import in_parts
from kw2rdf.stores.decisions import now
from kw2rdf.stores.history import Change
from kw2rdf.stores.index import AnnotatedPaper, Phrase, SubjectHeading, Verdict

Status = Literal["imported", "known", "older", "refused", "passed over"]


@dataclass(frozen=True, slots=True)
class RowReport:
    line: int
    paper: str  # as the row names it
    subject: str
    verdict: str
    status: Status
    note: str = ""


@dataclass(frozen=True, slots=True)
class ImportReport:
    name: str  # of the file
    rows: list[RowReport]

    def count(self, status: Status) -> int:
        return sum(row.status == status for row in self.rows)

    @property
    def failures(self) -> list[str]:
        return [f"{self.name}, line {row.line}: {row.note}" for row in self.rows if row.status == "refused"]

    def __str__(self) -> str:
        imported, known, older = self.count("imported"), self.count("known"), self.count("older")
        return f"decisions imported: {imported:,}; known: {known:,}; older than the store's: {older:,}"


def import_decisions(desk: Desk, source: Source, encoding: str | None = None, reviewer: str = "") -> ImportReport:
    """Keep the file's decisions and learn from them. A bad row is named, and the others are finished.

    What was decided in the file itself is recorded as the `reviewer`'s, now, unless its row names someone new.
    """
    rows: defaultdict[str, list[tuple[int, Row]]] = defaultdict(list)
    for line, row in read_rows(source, ("paper", "verdict"), encoding):
        rows[row["paper"]].append((line, row))
    reports = []
    for some in in_parts(list(rows)):
        with desk.exclusive():  # for a few papers at a time, so that reviewers can go on
            papers = {
                name: _PaperImport(desk, paper, reviewer, [row for _, row in rows[name]])
                for name, paper in desk.find(some).items()
            }
            reports += [_report(papers.get(name), line, row) for name in some for line, row in rows[name]]
            desk.record([change for paper in papers.values() for change in paper.changes])
    return ImportReport(source.name, sorted(reports, key=lambda report: report.line))


class _PaperImport:
    """Compares the rows about one paper with its history."""

    def __init__(self, desk: Desk, paper: AnnotatedPaper, importer: str, rows: list[Row]) -> None:
        self._rows = rows
        self._desk = desk
        self._paper = paper
        self._importer = importer
        self._history = desk.store.history(paper.iri)
        self._standing = {one.decision.node: Change.of(one.decision) for one in paper.headings if one.decision}
        self.changes: list[Change] = []

    def take(self, row: Row) -> tuple[Status, str]:
        verdict, written = _verdict(row), read_time(row["time"]) if row["time"] else None
        # The decisions of this store from which the row may have been downloaded.
        originals = [one for one in self._history if written and one.decision and written.may_be(one.time)]
        heading = self._heading(row, verdict, was_downloaded=bool(originals))
        change = heading.change(self._paper.iri, verdict, row["reviewer"] or self._importer, now())
        standing = self._standing.get(change.node)
        if standing and standing.action == verdict:
            return "known", ""

        latest = [one for one in (*self._history, *self.changes) if one.node == change.node][-1:]
        since = "".join(f"it was {one.action} by {one.reviewer or 'someone'} on {one.time[:10]}" for one in latest)
        own = [one for one in originals if one.node == change.node]
        if any(one.action == verdict for one in own):
            return "older", since
        if own and standing not in own:
            raise UsageError(f"since this row was downloaded, {since}; download the decisions again")
        if any(_may_be_saved_as(one.reviewer, row["reviewer"]) for one in own or originals):  # changed or copied
            change = replace(change, reviewer=self._importer)
        elif written and not own:  # made elsewhere
            if latest and not written.is_after(latest[0].time):
                return "older", since
            change = replace(change, reviewer=row["reviewer"], time=_past_time(written) or change.time)
        self.changes.append(change)
        self._standing[change.node] = change
        note = f"as {change.reviewer or 'nobody'}'s, on {change.time[:10]}"
        former = self._paper.heading(row["concept"] or row["keyword"])
        if former and former.decision and former.key != heading.key:  # a file cannot take a decision back
            note += f"; {former.label!r} stays {former.verdict}"
        return "imported", note

    def _heading(self, row: Row, verdict: Verdict, was_downloaded: bool) -> SubjectHeading:
        """That of the columns concept and keyword, unless another label was typed into the downloaded row."""
        label = row["label"]
        exact = self._exact_heading(row) if row["concept"] or row["keyword"] else None
        if exact and (not label or any(_may_be_saved_as(name, label) for name in (*exact.names, row["keyword"]))):
            return exact
        if exact and exact.is_controlled and row["concept"] not in ("", exact.key):  # the successor of its concept
            return exact
        if not label:
            raise UsageError("it names no subject; fill in label, concept or keyword")
        heading = self._desk.headings.find(self._paper, label)
        if exact and exact.key != heading.key:
            # A label that nothing has may be the concept's own, from an earlier release of its vocabulary.
            is_copy = any(other["concept"] == row["concept"] and other["label"] in exact.names for other in self._rows)
            is_known = heading.is_controlled or self._paper.heading(heading.key)
            if not was_downloaded or (exact.is_controlled and not (is_copy or is_known)):
                remedy = f"to decide on {label!r}, empty the columns concept and keyword"
                raise UsageError(f"{label!r} is not the label of this row's subject, {exact.label!r}; {remedy}")
        is_there = self._paper.heading(heading.key) or any(one.concept == heading.key for one in self.changes)
        if verdict == "rejected" and not (heading.is_controlled or is_there):
            raise UsageError(f"{label!r} is no subject of this paper, so it cannot be rejected; check its spelling")
        return heading

    def _exact_heading(self, row: Row) -> SubjectHeading:
        paper, headings, concept, text = self._paper, self._desk.headings, row["concept"], row["keyword"]
        own_languages = {paper.language, *(phrase.language for one in paper.headings for phrase in one.phrases), "und"}
        language = row["language"] if row["language"] in own_languages else language_tag(row["language"])
        if row["language"] and not language:
            raise UsageError(f"{row['language']!r} is not a language; write a code such as en, or leave it out")
        if not concept:
            return paper.labelled(text) or paper.with_keyword(text) or headings.keyword(paper, text, language)
        if not base_of(concept):
            heading = headings.find(paper, concept)
            return replace(heading, phrases=(Phrase(text, language),)) if text and not heading.phrases else heading
        # A local concept is made anew from its keyword, in which a spreadsheet may have seen a number or a date.
        heading = paper.heading(concept) or headings.keyword(paper, text or row["label"], language)
        if text and not any(_may_be_saved_as(name, text) for name in heading.names):
            heading = headings.keyword(paper, text, language)
        if heading.key.rpartition("/")[2] != concept.rpartition("/")[2]:
            raise UsageError(f"{text!r} is not the keyword of {concept}; restore it, or empty the column concept")
        return heading


def _report(paper: _PaperImport | None, line: int, row: Row) -> RowReport:
    subject = row["label"] or row["keyword"] or row["concept"]
    report = RowReport(line, row["title"] or row["paper"], subject, row["verdict"], "passed over", "it has no verdict")
    if not row["verdict"]:
        return report
    try:
        if paper is None:
            raise UsageError(f"the paper {row['paper']!r} is not in the store; annotate it, and import again")
        status, note = paper.take(row)
    except UsageError as error:
        status, note = "refused", str(error)
    return replace(report, status=status, note=note)


def _may_be_saved_as(original: str, cell: str) -> bool:
    """A spreadsheet rewrites what looks like a number or a date, and saves "?" for a letter that its encoding lacks."""
    if original and not any(map(str.isalpha, original)):
        return any(map(str.isdigit, cell))
    pairs = zip(original.lower(), cell.lower(), strict=False)
    return len(original) == len(cell) and all(
        saved == ours or (saved == "?" and not ours.isascii()) for ours, saved in pairs
    )


def _past_time(written: WrittenTime) -> str:
    """Empty if it is ambiguous. A time to come would outrank every later decision."""
    past = [time for reading in written.readings if (time := reading.isoformat()) <= now()]
    return past[0] if len(past) == 1 else ""


def _verdict(row: Row) -> Verdict:
    for verdict in ("accepted", "rejected"):
        if row["verdict"].lower() == verdict:
            return verdict
    raise UsageError(f"{row['verdict']!r} is not a verdict; write accepted or rejected")
