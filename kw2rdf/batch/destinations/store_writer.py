"""Handing prepared papers to a store in large writes, or only telling what those would change."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from kw2rdf.annotation import Concept
from kw2rdf.batch.summary import SubjectChange, Summary
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.namespaces import DC, DCTERMS
from kw2rdf.rdf.descriptions import describe_concept
from kw2rdf.rdf.terms import iri
from kw2rdf.stores import Decision, PreparedPaper, Store
from kw2rdf.stores.history import LIBRARY, Change
from kw2rdf.stores.texts import unpack
from kw2rdf.stores.updates.successors import after, keyword_moves, moved_blocks, moves, moves_back, unknown_rejections
from kw2rdf.support.memory import tuned_memory
from kw2rdf.support.threads import in_background
from kw2rdf.vocabulary import Vocabulary

_HOLD_SECONDS = 5
_SUBJECT_PREDICATES = (DC.subject, DCTERMS.subject)


ShowChanges = Callable[[Sequence[SubjectChange]], None]


class _Write(NamedTuple):
    papers: set[str]
    poorer: set[str]  # those that are known to be, before the store has said so
    result: Future[list[str]]
    summary: Summary


class StoreWriter:
    """One write at a time runs in the background, while the papers for the next are gathered.

    A paper's decisions follow its vocabulary: they move to a replaced concept's successor, and get new labels.
    """

    def __init__(self, store: Store, vocabulary: Vocabulary, *, force: bool) -> None:
        self._store = store
        self._vocabulary = vocabulary
        self._force = force
        self._held: dict[str, PreparedPaper] = {}
        self._held_triples = 0
        self._poorer: set[str] = set()  # among those held
        self._reviewed: set[str] = set()  # the papers of this run that have decisions
        self._flushed = time.monotonic()
        self._write: _Write | None = None

    def begin(self) -> None:
        if not self._store.ask(f"ASK {{ GRAPH {iri(self._store.graph)} {{ ?s ?p ?o }} }}"):
            self._store.register.forget(self._store.graph, None)  # someone may have dropped the graph
        self._store.register.complete()
        self._record(moved_blocks(self._store.history(LIBRARY), self._vocabulary.successors))

    def add(self, paper: PreparedPaper, summary: Summary, *, is_poorer: bool = False) -> None:
        if paper.paper in self._held:
            self.flush(summary)  # so that the result does not depend on when the store is written
        self._held[paper.paper] = paper
        self._held_triples += paper.size
        if is_poorer:
            self._poorer.add(paper.paper)

    def flush_if_due(self, summary: Summary) -> None:
        """A store is fastest with much at once."""
        if self._held_triples >= self._store.backend.batch_triples or time.monotonic() - self._flushed > _HOLD_SECONDS:
            self._begin_write(summary)
        elif self._write and self._write.result.done():
            self._end_write()

    def flush(self, summary: Summary) -> None:
        self._begin_write(summary)
        self._end_write()

    def wait_for(self, papers: Iterable[str]) -> None:
        """So that none of these is read while it is half written."""
        if self._write and not self._write.papers.isdisjoint(papers):
            self._end_write()

    def close(self) -> None:
        if self._write:
            wait([self._write.result])

    def _begin_write(self, summary: Summary) -> None:
        self._end_write()
        held, self._held, self._held_triples = self._held, {}, 0
        poorer, self._poorer = self._poorer, set()
        if held:
            for paper, own in self.follow(held, summary).items():
                held[paper] = self._with_decisions(held[paper], own)
            self._write = _Write(set(held), poorer, in_background(lambda: self._replace(held.values())), summary)
        self._flushed = time.monotonic()

    def _end_write(self) -> None:
        if write := self._write:
            wait([write.result])
            self._write = None
            poorer = write.poorer.union(write.result.result())
            write.summary.annotated += len(write.papers) - len(poorer)
            write.summary.kept += len(poorer)

    def follow(self, papers: Mapping[str, PreparedPaper | None], summary: Summary) -> dict[str, list[Decision]]:
        """Move these papers' decisions to their concepts' successors, and give those that then stand.

        Each paper comes with what is about to be written of it, if anything.
        """
        with self._store.paused():  # or a move could withdraw what a reviewer decides meanwhile
            decisions = self._store.register.decisions(papers)
            changes = {paper: self._moves(paper, own, papers[paper]) for paper, own in decisions.items()}
            made = [change for own in changes.values() for change in own]
            self._record(made)
        summary.moved += sum(change.action == "withdrawn" for change in made)
        self._reviewed.update(decisions)
        return {paper: after(own, changes[paper]) for paper, own in decisions.items()}

    def finish(self) -> None:
        """The lessons follow the papers' new texts and the decisions that moved."""
        if self._reviewed:
            from kw2rdf.review.renewal import renew_lessons

            renew_lessons(self._store, self._reviewed)

    def withdraw(self, papers: Sequence[str], summary: Summary) -> None:
        self.flush(summary)
        summary.withdrawn += self._store.withdraw(papers)

    def relist(self, versions: Sequence[PaperVersion]) -> None:
        """Note new names of unchanged papers."""
        self.wait_for(version.iri for version in versions)
        self._store.ledger.record(versions)
        self._store.ledger.finish(versions)

    def note_harvests(self, days: dict[str, str]) -> None:
        self._store.ledger.set_harvests({**(self._store.ledger.harvests() or {}), **days})

    def _moves(self, paper: str, decisions: Sequence[Decision], new: PreparedPaper | None) -> list[Change]:
        successors = self._vocabulary.successors
        changes = moves(decisions, successors)
        if new:
            changes += keyword_moves(decisions, unpack(new.packed))
        if unknown := unknown_rejections(decisions, successors):
            back = moves_back(unknown, self._store.history(paper), successors)
            changes += [change for change in back if change.decision not in decisions]
        return changes

    @tuned_memory()
    def _replace(self, papers: Collection[PreparedPaper]) -> list[str]:
        return self._store.replace(papers, force=self._force).poorer

    def _record(self, changes: Sequence[Change]) -> None:
        if changes:
            concepts = (self._lineage(change.concept, self._vocabulary) for change in changes if change.decision)
            self._store.record(changes, [concept for lineage in concepts for concept in lineage])

    def _with_decisions(self, paper: PreparedPaper, decisions: Sequence[Decision]) -> PreparedPaper:
        """With the descriptions of the decided concepts, which the annotator may not have proposed."""
        vocabulary = self._vocabulary.in_language(unpack(paper.packed).language)
        concepts = [concept for decision in decisions for concept in self._lineage(decision.concept, vocabulary)]
        return paper._replace(descriptions=(*paper.descriptions, *map(describe_concept, concepts)))

    @staticmethod
    def _lineage(iri: str, vocabulary: Vocabulary) -> list[Concept]:
        concept = vocabulary.get(iri) if iri else None
        return [concept, *vocabulary.ancestors(concept.iri)] if concept else []


class DryRunWriter(StoreWriter):
    """Writes nothing, and so needs only a store that is open for reading."""

    def __init__(self, store: Store, vocabulary: Vocabulary, show: ShowChanges, *, force: bool) -> None:
        super().__init__(store, vocabulary, force=force)
        self._show = show

    def withdraw(self, papers: Sequence[str], summary: Summary) -> None:
        self.flush(summary)
        for triples in filter(None, map(self._store.statements, papers)):
            summary.withdrawn += 1
            self._show([SubjectChange(*triple, False) for triple in triples if triple[1] in _SUBJECT_PREDICATES])

    def finish(self) -> None:
        """No lesson has changed."""

    def relist(self, versions: Sequence[PaperVersion]) -> None:
        """That changes no subject."""

    def note_harvests(self, days: dict[str, str]) -> None:
        """The real run has yet to fetch those records."""

    def _begin_write(self, summary: Summary) -> None:
        super()._begin_write(summary)
        self._end_write()  # so that the changes are not shown amid other messages

    def _record(self, changes: Sequence[Change]) -> None:
        """The papers carry the decisions that they would have instead."""

    def _with_decisions(self, paper: PreparedPaper, decisions: Sequence[Decision]) -> PreparedPaper:
        return super()._with_decisions(paper, decisions)._replace(supposed=decisions)

    def _replace(self, papers: Collection[PreparedPaper]) -> list[str]:
        report = self._store.replace(papers, force=self._force, dry_run=True)
        enriched = (unpack(paper.packed) for paper in papers if paper.version.keeps_iri)
        stated = {(iri(each.iri), subject) for each in enriched for subject in each.document.stated}
        self._show(
            sorted(
                SubjectChange(paper, predicate, subject, is_added)
                for is_added, triples in ((False, report.removed), (True, report.added))
                for paper, predicate, subject in triples
                if predicate in _SUBJECT_PREDICATES and (paper, subject) not in stated
            )
        )
        return report.poorer
