"""What kw2rdf does with a triple store, the same way whether it is embedded or remote."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import BinaryIO, Literal, Self, TypedDict, Unpack, cast

from kw2rdf.annotation import Annotation, Concept
from kw2rdf.document import Document
from kw2rdf.errors import QueryError, StoreError
from kw2rdf.namespaces import CONCEPTS_GRAPH, DECISIONS_GRAPH, DEFAULT_BASE, DEFAULT_GRAPH, KW
from kw2rdf.rdf.descriptions import RecentDescriptions
from kw2rdf.rdf.syntax import write_lines
from kw2rdf.rdf.terms import Triple, from_lines, iri
from kw2rdf.stores import graphs, texts
from kw2rdf.stores.backends.embedded import EmbeddedBackend
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.decisions import Decision, parse_decisions, stored_decisions
from kw2rdf.stores.graph_copies import GraphCopies
from kw2rdf.stores.history import Change, blocks, parse_history
from kw2rdf.stores.index import Index
from kw2rdf.stores.index.triples import TripleReader
from kw2rdf.stores.index.upkeep import Upkeep, WatchedBackend
from kw2rdf.stores.ledger import Ledger
from kw2rdf.stores.register.admission import Admission, corrected, identify
from kw2rdf.stores.register.register import Register
from kw2rdf.stores.sparql import query_text
from kw2rdf.stores.sparql.answers import Answer, Rows
from kw2rdf.stores.sparql.query_text import Bindings, Dataset, Functions, Query
from kw2rdf.stores.updates import concepts, removal, review
from kw2rdf.stores.updates.prepared import PreparedPaper, batches
from kw2rdf.stores.updates.replacement import Replacement, plan
from kw2rdf.stores.updates.statements import read_statements

Scope = Literal["all", "library", "kw2rdf"]


class QueryOptions(TypedDict, total=False):
    bindings: Bindings | None  # replace variables in the text, so those cannot be projected; a list fills VALUES
    functions: Functions | None  # by IRI; not on a remote store
    scope: Scope
    default_graphs: Sequence[str]  # as in the SPARQL protocol; they take the place of `scope`
    named_graphs: Sequence[str]
    timeout: float | None  # seconds; on an embedded store it costs the start of a process


@dataclass(slots=True)
class WriteReport:
    papers: int = 0
    iris: list[str] = field(default_factory=list)  # under which the store has each item, in order
    poorer: list[str] = field(default_factory=list)  # papers that kept all their results, which came from richer text
    added: list[Triple] = field(default_factory=list)  # only in a dry run, and only about the papers
    removed: list[Triple] = field(default_factory=list)


class Store:
    """An open store; see `open_store`. Threads can share it. A write is durable when it returns.

    A large write is not atomic, but repeating an interrupted one gives the result of an unbroken one.
    """

    def __init__(self, backend: Backend, graph: str = DEFAULT_GRAPH, writable: bool = True) -> None:
        self.graph = graph
        self.location = backend.location
        self.folder = backend.folder
        self.page_rows = backend.page_rows
        self.writes = 0  # rises with each write, so that what is derived from the store can tell that it is out of date
        self.changes_by_others = 0  # rises when a guest of `share` has written
        self.backend = backend  # the index does not follow what is written here directly
        self.writable = writable
        self._copies = GraphCopies(backend)
        self._texts = texts.TextStore(backend.folder)
        reader = TripleReader(backend, self._copies.query, self._texts, graph)
        self._upkeep = Upkeep(backend, reader, writable)
        self._backend = cast(Backend, WatchedBackend(backend, self._upkeep))
        self._on_close = ExitStack()
        self.index = Index(self._upkeep.database)
        self._described = RecentDescriptions()
        self._admitting = threading.RLock()  # so that two threads cannot give one identifier to different papers
        self.register = Register(backend, graph, self.kept)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._on_close.close()
        with self.paused() if self.backend.exclusive else nullcontext():
            for part in (self._texts, self._upkeep, self.register, self._copies, self._backend):
                part.close()

    def share(self) -> None:
        """Let other processes use this store's folder until it is closed; see `open_store`."""
        from kw2rdf.stores.backends.sharing.host import Host

        assert isinstance(self.backend, EmbeddedBackend)

        def after_writing() -> None:
            self._forget_what_was_read()
            self.changes_by_others += 1
            self._upkeep.mend()

        self._upkeep.mend()
        self._on_close.callback(Host(self.backend, after_writing).close)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep kw2rdf's other threads and processes from writing meanwhile."""
        with self._admitting, self._backend.turn():  # in the order in which `replace` takes them
            yield

    @cached_property
    def ledger(self) -> Ledger:
        return self._backend.ledger(self.graph)

    def query(self, text: str, **options: Unpack[QueryOptions]) -> Answer:
        """Run a query over the graphs in `scope` as if they were one. It can neither write nor call another server."""
        dataset = self._dataset(options.get("scope", "all"))
        if options.get("default_graphs") or options.get("named_graphs"):
            dataset = Dataset(only=options.get("default_graphs", ()), named=options.get("named_graphs", ()))
        text = query_text.bind(text, options.get("bindings") or {})
        query = Query(text, dataset, options.get("functions") or {}, options.get("timeout"))
        return self._copies.query(query)

    def select(self, text: str, **options: Unpack[QueryOptions]) -> Rows:
        if isinstance(answer := self.query(text, **options), Rows):
            return answer
        raise QueryError("the query gives no rows; write it as a SELECT")

    def ask(self, text: str, **options: Unpack[QueryOptions]) -> bool:
        return bool(self.query(text, **options))

    def export(
        self,
        file: BinaryIO,
        format: str = "turtle",
        *,
        scope: Scope = "all",
        keep: Callable[[Triple], bool] | None = None,
    ) -> None:
        """Stream the triples that `keep` lets through. N-Quads keep their graphs, and other formats merge them."""

        def lines() -> Iterator[str]:
            for graph, triples in self.contents(scope):
                end = f" {graph} .\n" if graph and format == "nquads" else " .\n"
                for triple in filter(keep, triples):
                    yield " ".join(triple) + end

        write_lines(lines(), file, format)

    def contents(self, scope: Scope = "all") -> Iterator[tuple[str | None, Iterator[Triple]]]:
        """Each graph's written name, or None for the default graph, with a stream of its triples."""
        for graph in graphs.content_graphs(self._backend, self._dataset(scope)):
            yield graph, filterfalse(graphs.is_housekeeping, self._backend.triples(graph))

    def has_content(self) -> bool:
        """Whether it has any annotated paper or any decision."""
        ours = [*map(iri, self._annotation_graphs()), graphs.DECISIONS]
        marks = f"FILTER (?o != {KW.AnnotationGraph})"
        asked = (f"SELECT ?s {{ GRAPH {graph} {{ ?s ?p ?o {marks} }} }} LIMIT 1" for graph in ours)
        return any(self._backend.query(Query(text, Dataset(merged=False))) for text in asked)

    def statements(self, paper: str) -> list[Triple]:
        """All that we say about a paper, without the descriptions of its concepts."""
        found = (read_statements(self._backend, iri(graph), [iri(paper)]) for graph in self._annotation_graphs())
        return sorted({triple for papers in found for triples in papers.values() for triple in triples})

    def kept(self, paper: str) -> Annotation | None:
        """A paper's text and the annotator's proposals, before any review."""
        packed = self._texts.get(paper, self.graph)
        return texts.unpack(packed) if packed else None

    def kept_document(self, paper: str) -> Document | None:
        """Only the document of `kept`, which is several times quicker."""
        packed = self._texts.get(paper, self.graph)
        return texts.unpack_text(packed)[0] if packed else None

    def find_paper(self, name: str) -> str:
        """The IRI of the paper that has this IRI, DOI, handle, record id or other identifier; empty if none has."""
        return self.register.find_paper(name)

    def find_documents(self, documents: Iterable[Document]) -> list[str]:
        """For each, the IRI of the paper that it is a record or a file of; empty if the store does not know it."""
        return self.register.find_documents(documents)

    def identify(self, document: Document, base: str = DEFAULT_BASE) -> Document:
        """The document under its paper's IRI, and added up with what is kept of that paper. Nothing is written."""
        return identify(self.register, document, base)

    def replace(
        self, items: Iterable[PreparedPaper | Annotation], *, force: bool = False, dry_run: bool = False
    ) -> WriteReport:
        """Replace each paper's keywords, and its concepts of the vocabularies that it was annotated with.

        A paper that is known already keeps its IRI. Results from richer text stay unless `force` is given.
        Reviewers' decisions always hold.
        """
        admission = Admission(self.register, force)
        report = WriteReport(iris=admission.iris)
        with self._admitting:
            if self.writable and not dry_run:
                self.register.complete()
            for papers in batches(admission.prepared(items), 2 * self._backend.batch_triples):
                if dry_run:
                    replacement = self._plan(papers, force)
                    report.added += from_lines("".join(replacement.additions))
                    report.removed += replacement.stale
                else:
                    replacement = self._replace(papers, force)
                admission.written(papers)
                report.papers += len(papers) - len(replacement.poorer)
                report.poorer += replacement.poorer
        return report

    def correct(self, paper: str, annotation: Annotation) -> None:
        """Replace the paper that has this IRI, however much its title or its authors have changed."""
        self.replace([corrected(self.register, paper, annotation)], force=True)

    def remove(self, papers: Iterable[str] | None = None, *, decisions: bool = False, everywhere: bool = True) -> int:
        """Take back what we wrote about these papers, given by any identifier, or all of it, and count the papers.

        That is in all our annotation graphs, or with `everywhere=False` in this store's. Decisions go only on request.
        """
        named = [papers] if isinstance(papers, str) else papers
        listed = None if named is None else [self.find_paper(name) or name for name in named]
        return self._remove(listed, decisions, everywhere, still_known=() if decisions else None)

    def withdraw(self, papers: Sequence[str]) -> int:
        """Remove the papers with these IRIs, and count them. Each gets its IRI and decisions back if it returns."""
        return self._remove(list(papers), decisions=False, everywhere=True, still_known=set(papers))

    def _remove(
        self, listed: list[str] | None, decisions: bool, everywhere: bool, still_known: Collection[str] | None
    ) -> int:
        with self._writing():
            self._described = RecentDescriptions()
            ours = self._annotation_graphs()
            chosen = [graph for graph in ours if everywhere or graph == self.graph]
            for graph in chosen:  # first, so that an interruption cannot leave a paper that is gone marked as done
                self.register.forget(graph, listed, keep=still_known)
                self._texts.discard(graph, listed)
            if listed is None:
                return removal.remove_all(self._backend, chosen, ours, decisions)
            return removal.remove_papers(self._backend, chosen, set(map(iri, listed)), decisions)

    def decisions(self, paper: str | None = None) -> list[Decision]:
        """Those on one paper, or all, oldest first."""
        return parse_decisions(stored_decisions(self._backend, None if paper is None else [iri(paper)]))

    def history(self, paper: str) -> list[Change]:
        """All that reviewers did to a paper's subjects, oldest first."""
        return parse_history(stored_decisions(self._backend, [iri(paper)], history=True))

    def blocks(self) -> dict[str, Change]:
        """The concepts that no paper gets unless a reviewer accepts them for it, by IRI."""
        return blocks(self._backend)

    def record(self, changes: Iterable[Change], concepts: Iterable[Concept] = ()) -> set[str]:
        """Keep and apply reviewers' changes, and give the papers affected. `concepts` describes added ones."""
        with self._writing():
            graphs.mark_as_ours(self._backend, self.graph)
            return review.record(self._backend, self.graph, list(changes), concepts)

    def decide(self, decisions: Iterable[Decision], concepts: Iterable[Concept] = ()) -> None:
        """Record decisions and apply them. `concepts` describes those that a reviewer added, with their ancestors."""
        self.record(map(Change.of, decisions), concepts)

    def undo(self, decisions: Iterable[Decision], reviewer: str = "") -> None:
        """Withdraw the decisions on these subjects, whatever their verdicts, and restore what the annotator said."""
        self.record(Change(d.paper, "withdrawn", d.concept, d.keyword, d.language, reviewer) for d in decisions)

    def _plan(self, papers: list[PreparedPaper], force: bool, absent: Collection[str] = ()) -> Replacement:
        reviewed = graphs.holds_triples(self._backend, graphs.DECISIONS)
        return plan(self._backend, iri(self.graph), papers, force, reviewed, absent)

    def _replace(self, papers: list[PreparedPaper], force: bool) -> Replacement:
        with self._writing():
            graphs.mark_as_ours(self._backend, self.graph)
            unknown = self._upkeep.unknown([iri(paper.paper) for paper in papers])
            # On a server, another program may have written to our graph unnoticed.
            replacement = self._plan(papers, force, () if self.backend.is_remote else unknown)
            versions = [paper.version for paper in papers]
            self.ledger.record(versions)
            self._upkeep.write_papers(
                replacement.steps(self._backend, iri(self.graph), self._described),
                [paper.entry for paper in replacement.new if paper.entry and f"<{paper.entry.iri}>" in unknown],
                lambda: self._texts.put(self.graph, [(paper.paper, paper.packed) for paper in replacement.new]),
            )
            merged = replacement.merged_texts(self._texts, self.graph)
            # The index takes a few things from the kept text, which may change while the triples stay.
            others = (paper for paper in merged if iri(paper) not in replacement.changed)
            self._upkeep.note([iri(paper) for paper in others if merged[paper] != self._texts.get(paper, self.graph)])
            self._texts.put(self.graph, merged.items())
        self.ledger.finish(versions)
        return replacement

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if not self.writable:
            raise StoreError(f"{self.location} is open for reading only; open it with mode='write'")
        with self._backend.turn(), self._upkeep.following():
            described, still_described = self._described, False
            try:
                yield
                swept = concepts.sweep(self._backend)
                self._backend.flush()
                still_described = self._backend.exclusive and not swept and described is self._described
            finally:
                self._forget_what_was_read()
                if still_described:
                    self._described = described

    def _forget_what_was_read(self) -> None:
        self.writes += 1
        self._copies.forget_outdated()
        self._described = RecentDescriptions()

    def _annotation_graphs(self) -> list[str]:
        return graphs.annotation_graphs(self._backend)

    def _dataset(self, scope: Scope) -> Dataset:
        if scope == "all":
            return Dataset()
        if scope == "kw2rdf":
            return Dataset(only=[*self._annotation_graphs(), CONCEPTS_GRAPH, DECISIONS_GRAPH])
        return Dataset(without=graphs.our_graphs(self._backend))
