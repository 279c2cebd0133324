"""The review desk: where decisions are made, kept and learnt from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from kw2rdf.annotation import Concept
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.rdf.local import base_of
from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.headings import Headings
from kw2rdf.review.live_store import LiveStore, in_parts
from kw2rdf.review.requests import DecisionRequest, DecisionResult, NotInStoreError, StaleError
from kw2rdf.stores.decisions import now
from kw2rdf.stores.history import LIBRARY, Change, not_undone
from kw2rdf.stores.index import AnnotatedPaper, Verdict


class Desk(LiveStore):
    """Reviews the papers of one store, by default with the annotator of the store's set-up.

    It is thread-safe. A change is on disk when its method returns.
    """

    @property
    def headings(self) -> Headings:
        return Headings(self._annotator)

    def paper(self, name: str) -> AnnotatedPaper:
        """By its IRI, or by any other of its identifiers."""
        if paper := self.find([name]).get(name):
            return paper
        raise _not_in_store(name)

    def find(self, names: Collection[str]) -> dict[str, AnnotatedPaper]:
        """The same for several papers, by name. Those that are not in the store are left out."""
        iris = {name: name if name in self.papers else self.store.find_paper(name) for name in names}
        papers = {paper.iri: paper for paper in self.papers.get([*filter(None, iris.values())]) if paper.annotated}
        return {name: papers[iri] for name, iri in iris.items() if iri in papers}

    def document(self, paper: str) -> Document:
        """What the store keeps of a paper's record and text."""
        iri = self.paper(paper).iri
        if document := self.store.kept_document(iri):
            return replace(document, iri=iri)
        raise NotInStoreError(f"the text of {paper} is not kept with this store; annotate it again from its source")

    def concept(self, iri: str) -> Concept | None:
        return self.papers.concept(iri) or self._annotator.vocabulary.get(iri)

    def add(self, document: Document) -> tuple[str, bool]:
        """Annotate a paper into the store. Gives its IRI, and False if results from a richer text were there."""
        annotation = self.annotator.annotate(self.store.identify(document, self._annotator.settings.base))
        with self.exclusive():
            report = self.store.replace([annotation])
        return report.iris[0], not report.poorer

    def correct(self, paper: str, **fields: Any) -> str:
        """Change fields of a paper's `Document`, and annotate it again. Gives its IRI, which stays."""
        document = replace(self.document(paper), **fields)
        if "sha256" in document.identifiers:  # like a record, a correction outranks what its file seems to say
            document = replace(document, catalogued=tuple(sorted({*document.catalogued, *fields})))
        if not (document.title or document.abstract or document.extent == "fulltext"):
            raise UsageError("a paper needs a title or an abstract; fill in one, or remove the paper")
        annotation = self.annotator.annotate(document)
        with self.exclusive():
            self.store.correct(document.iri, annotation)
            self._learn_from([document.iri])
        return document.iri

    def remove(self, paper: str) -> None:
        """Its decisions stay, in case it returns."""
        with self.exclusive():
            iri = self.paper(paper).iri
            self.store.remove([iri])
            self._learn_from([iri])

    def decide(self, paper: str, subject: str, verdict: Verdict, reviewer: str) -> AnnotatedPaper:
        """Accept or reject a concept, given by IRI or label, or a keyword."""
        return self.decide_each([DecisionRequest(paper, subject, verdict, reviewer)])[0].checked()

    def undo(self, paper: str, subject: str, reviewer: str = "") -> AnnotatedPaper:
        """Withdraw the decision on a subject, whoever made it."""
        return self.decide_each([DecisionRequest(paper, subject, None, reviewer)])[0].checked()

    def decide_each(self, requests: Sequence[DecisionRequest]) -> list[DecisionResult]:
        """Carry out requests as one action. One that fails does not hold up the others."""
        changes: dict[str, Change] = {}
        results = []
        with self.exclusive():
            time, papers = now(), self.find({request.paper for request in requests})
            for request in requests:
                paper = papers.get(request.paper)
                try:
                    if paper is None:
                        raise _not_in_store(request.paper)
                    change = self._change_for(request, paper, time)
                    if change and changes.setdefault(change.node, change) != change:
                        raise UsageError(f"{request.subject!r} is decided twice; give one verdict")
                    results.append(DecisionResult(paper, change))
                except (NotInStoreError, StaleError, UsageError) as error:
                    results.append(DecisionResult(paper, error=error))
            changed = {paper.iri: paper for paper in self.record(list(changes.values()))}
        return [replace(one, paper=changed.get(one.paper.iri, one.paper)) if one.paper else one for one in results]

    def undo_last(self, reviewer: str, papers: Iterable[str], subject: str = "") -> list[Change]:
        """Take back this reviewer's last action on these papers, or on one subject of theirs. Gives what it was.

        What the action had replaced holds again. A subject that a colleague has changed since is left alone.
        """
        with self.exclusive():
            history = [change for paper in set(filter(is_iri, papers)) for change in self.store.history(paper)]
            steps = not_undone(change for change in history if subject in ("", change.concept or change.keyword))
            own = [change for changes in steps.values() for change in changes if change.reviewer == reviewer]
            if not own:
                raise NotInStoreError(f"{reviewer} has nothing to undo here")
            time = max(change.time for change in own)
            action = [change for change in own if change.time == time]
            undone = [change for change in action if steps[change.node][-1] == change]
            if not undone:
                raise self._stale(steps[action[0].node][-1])
            time = now()
            self.record([replace(change, action="undone", time=time) for change in undone])
        return undone

    def block(self, concept: str, reviewer: str, *, lift: bool = False) -> int:
        """Withhold a concept from every paper, present or future, for which nobody accepts it. Counts the papers."""
        if not is_iri(concept):
            raise UsageError(f"{concept!r} is not the IRI of a concept")
        with self.exclusive():
            affected = self.store.record(
                [Change(LIBRARY, "unblocked" if lift else "blocked", concept, reviewer=reviewer)]
            )
            self._blocked = self.store.blocks()
        return len(affected)

    def record(self, changes: Sequence[Change]) -> list[AnnotatedPaper]:
        """Keep changes and learn from them. Gives their papers as they now stand."""
        if not changes:
            return []
        with self.exclusive():
            iris = sorted({change.paper for change in changes})
            if self._learner:
                self._learner.expect(iris)
                self._seen = self._state()
            self.store.record(changes, [concept for change in changes for concept in self._lineage(change.concept)])
            return [paper for some in in_parts(iris) for paper in self._learn_from(some)]

    def label_of(self, change: Change) -> str:
        """What a change is about, in a reader's words."""
        concept = self._annotator.vocabulary.get(change.concept) if change.concept else None
        if concept is None and not change.keyword:
            concept = self.papers.concept(change.concept)
        return concept.label if concept else change.keyword or change.concept

    def _change_for(self, request: DecisionRequest, paper: AnnotatedPaper, time: str) -> Change | None:
        """None if the reviewer only says again what they have said, as with a double click."""
        if request.seen is not None and base_of(request.subject) and not paper.heading(request.subject):
            keyword = unquote(request.subject.rpartition("/")[2].replace("-", " "))
            raise StaleError(f"“{keyword}” is no longer a subject of this paper")
        heading = self.headings.find(paper, request.subject, as_keyword=request.as_keyword)
        standing = heading.decision
        if standing and (standing.verdict, standing.reviewer) == (request.verdict, request.reviewer):
            return None
        change = heading.change(paper.iri, request.verdict or "withdrawn", request.reviewer, time)
        if request.seen not in (None, standing.time if standing else ""):
            past = [other for other in self.store.history(paper.iri) if other.node == change.node]
            raise self._stale(past[-1]) if past else StaleError(f"“{heading.label}” has changed; look at it again")
        if not (request.verdict or standing):
            raise NotInStoreError(f"there is no decision on {request.subject!r} to undo")
        return change

    def _stale(self, latest: Change) -> StaleError:
        who, when = latest.reviewer or "someone", latest.time[:16].replace("T", " ")
        return StaleError(f"“{self.label_of(latest)}” was {latest.action} by {who} in the meantime ({when} UTC)")

    def _lineage(self, iri: str) -> list[Concept]:
        """What the store must be told, so that it can describe a concept which no annotator has suggested."""
        vocabulary = self._annotator.vocabulary
        concept = vocabulary.get(iri) if iri else None
        return [concept, *vocabulary.ancestors(concept.iri)] if concept else []


def _not_in_store(paper: str) -> NotInStoreError:
    return NotInStoreError(f"{paper} is not in the store; annotate it first")
