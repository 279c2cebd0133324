"""Finding a store's papers by any identifier, in the ledgers of all its annotation graphs."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from kw2rdf.annotation import Annotation
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.identity.identifiers import names_for
from kw2rdf.identity.matching import best_match
from kw2rdf.identity.own_subjects import StoredDocument
from kw2rdf.identity.paper_version import PaperVersion, version_of
from kw2rdf.rdf.terms import iri
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.decisions import Decision, by_paper, parse_decisions, stored_decisions
from kw2rdf.stores.graphs import DECISIONS, annotation_graphs, holds_triples
from kw2rdf.stores.ledger import FileLedger, Ledger
from kw2rdf.stores.register import exported
from kw2rdf.stores.register.recovery import annotated_papers, described_documents, recovered_version, reviewed_papers

_RECOVERED_AT_ONCE = 1_000
_DESCRIBED = ("authors", "id", "keywords", "title", "venue", "year")  # the fields that triples tell


class Register:
    """Decisions are shared by all graphs, so a paper has the same IRI in each."""

    def __init__(self, backend: Backend, graph: str, kept: Callable[[str], Annotation | None]) -> None:
        self.kept = kept
        self._backend = backend
        self._graph = graph
        self._complete: set[str] = set()  # graphs whose ledgers are known to be
        self._stand_ins: dict[str, Ledger] = {}  # for the others, while nothing is written
        self._lock = threading.RLock()

    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        """The papers that have any of these names. Only those that are finished in this graph have a `recipe`."""
        names, found = list(names), dict[str, PaperVersion]()
        with self._lock:
            for graph in annotation_graphs(self._backend):
                if graph != self._graph:
                    found.update((other.iri, other._replace(recipe="")) for other in self._ledger(graph).find(names))
            found.update((version.iri, version) for version in self._ledger(self._graph).find(names))
        return list(found.values())

    def find_paper(self, typed: str) -> str:
        names = names_for(typed)
        papers = self.find(names)
        for names_of in (_iri, attrgetter("global_names"), attrgetter("names")):
            for name in names:
                if len(holders := sorted(paper.iri for paper in papers if name in names_of(paper))) > 1:
                    raise UsageError(f"{typed} stands for several papers; give one's IRI: {', '.join(holders[:5])}")
                if holders:
                    return holders[0]
        return ""

    def find_documents(self, documents: Iterable[Document]) -> list[str]:
        versions = [*map(version_of, documents)]
        holders: dict[str, list[PaperVersion]] = {}
        for paper in self.find({name for version in versions for name in version.names_to_try}):
            for name in paper.names:
                holders.setdefault(name, []).append(paper)
        candidates = (
            [paper for name in version.names_to_try for paper in holders.get(name, ())] for version in versions
        )
        return [paper.iri if paper else "" for paper in map(best_match, versions, candidates)]

    def documents(self, papers: Sequence[PaperVersion]) -> dict[str, Document]:
        """By IRI: the kept ones, else what the triples tell. A paper that was taken back has none."""
        added = exported.by_paper(self._backend.folder, [paper.iri for paper in papers]) if papers else {}
        documents: dict[str, Document] = {
            paper.iri: StoredDocument.of(kept, added.get(paper.iri))
            for paper in papers
            if (kept := self.kept(paper.iri))
        }
        if others := {paper.iri: paper for paper in papers if paper.iri not in documents}:
            for paper, document in described_documents(self._backend, self._graph, others).items():
                given = (name for name in _DESCRIBED if getattr(document, name) and others[paper].is_catalogued)
                documents[paper] = replace(document, catalogued=tuple(given))
        return documents

    def annotated(self) -> set[str]:
        """The IRIs of the papers in this graph."""
        return annotated_papers(self._backend, self._graph)

    def versions(self, papers: Sequence[str]) -> list[PaperVersion]:
        """Of the papers with these IRIs, in order."""
        found = {version.iri: version for version in self.find(papers)}
        return [found.get(paper) or PaperVersion(paper, keeps_iri=True) for paper in papers]

    def decisions(self, papers: Collection[str]) -> dict[str, list[Decision]]:
        """For those of these papers that have any, by IRI."""
        if not holds_triples(self._backend, DECISIONS):
            return {}
        written = {iri(paper): paper for paper in papers}
        found = by_paper(parse_decisions(stored_decisions(self._backend, written)))
        return {written[paper]: decisions for paper, decisions in found.items()}

    def complete(self) -> None:
        """Before writing: make up the ledgers that lack papers."""
        with self._lock:
            for graph in {self._graph, *annotation_graphs(self._backend)}:
                if not self._is_complete(graph):
                    self._recover(graph, self._backend.ledger(graph))

    def forget(self, graph: str, papers: Collection[str] | None, *, keep: Collection[str] | None = None) -> None:
        """Take these papers, or all, out of a graph's ledger. Those to `keep`, by default the reviewed, stay known."""
        with self._lock:
            is_withdrawal = bool(keep)
            keep = reviewed_papers(self._backend, papers) if keep is None else keep
            staying = [paper for paper in self._ledger(graph).find(keep) if paper.iri in keep] if keep else []
            ledger = self._backend.ledger(graph)
            if papers is None:
                self._complete.discard(graph)
                self.close()
            elif not self._is_complete(graph):
                self._recover(graph, ledger)
            ledger.erase(None if papers is None else set(papers).difference(keep))
            if staying:
                ledger.record(staying)
            if staying if papers is None else not is_withdrawal:
                ledger.set_harvests({})  # so that the next harvest brings the papers back

    def close(self) -> None:
        for ledger in self._stand_ins.values():
            ledger.close()
        self._stand_ins = {}

    def _is_complete(self, graph: str) -> bool:
        if graph not in self._complete and self._backend.ledger(graph).harvests() is not None:
            self._complete.add(graph)
        return graph in self._complete

    def _ledger(self, graph: str) -> Ledger:
        if self._is_complete(graph):
            return self._backend.ledger(graph)
        if graph not in self._stand_ins:
            self._stand_ins[graph] = self._recover(graph, FileLedger(None, graph))
        return self._stand_ins[graph]

    def _recover(self, graph: str, ledger: Ledger) -> Ledger:
        ledger.erase(None)
        papers = sorted(annotated_papers(self._backend, graph) | reviewed_papers(self._backend))
        for start in range(0, len(papers), _RECOVERED_AT_ONCE):
            some = papers[start : start + _RECOVERED_AT_ONCE]
            documents = {paper: kept.document for paper in some if (kept := self.kept(paper))}
            documents |= described_documents(self._backend, graph, set(some) - documents.keys())
            ledger.record([recovered_version(paper, documents.get(paper, Document())) for paper in some])
        ledger.set_harvests({})
        return ledger


def _iri(paper: PaperVersion) -> set[str]:
    return {paper.iri}
