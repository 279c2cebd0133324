"""Reading from a store's triples what its index holds."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from kw2rdf.document import Document
from kw2rdf.errors import StoreError
from kw2rdf.namespaces import DC, DCTERMS, ITSRDF, KW, OA
from kw2rdf.rdf import properties
from kw2rdf.rdf.terms import Blank, Iri, Literal, Triple, from_lines, iri, write_term
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.decisions import by_paper, parse_decisions, stored_decisions
from kw2rdf.stores.errors import CannotMergeError
from kw2rdf.stores.graphs import annotation_graphs, our_graphs
from kw2rdf.stores.index import concepts, entries
from kw2rdf.stores.index.entries import Entry, entry_of
from kw2rdf.stores.sparql.answers import Answer, Row, Rows, in_pages
from kw2rdf.stores.sparql.query_text import Dataset, Query, can_name
from kw2rdf.stores.texts import TextStore, unpack_text

_TITLES = tuple(map(iri, properties.TITLES))
# Any of these makes a resource a paper of the index, as its subject or as its value.
PAPER_PROPERTIES = (*entries.SUBJECTS, KW.withheld, KW.added, *_TITLES)
LINKS_TO_PAPERS = (*APPLIED_TO.values(), KW.paper)

_FIELDS = (*entries.TITLES, *entries.AUTHORS, *entries.DATES)
_NODE_TEXTS = tuple(map(iri, (*properties.NODE_TEXTS, *properties.PERSON_NAMES)))
_OF_NODES = (
    *(OA.hasBody, ITSRDF.taIdentRef, ITSRDF.taConfidence, KW.keyword, KW.variant, KW.origin),
    *(KW.paper, KW.concept, KW.verdict, DC.creator, DCTERMS.created),
)
_ALL_GRAPHS = Dataset()


class TripleReader:
    """Papers and concepts are given by their written IRIs. `query` sees all graphs as one."""

    def __init__(self, backend: Backend, query: Callable[[Query], Answer], texts: TextStore, graph: str) -> None:
        self._backend = backend
        self._query = query
        self._texts = texts
        self.graph = graph

    def library_checksum(self) -> str:
        """Tells that another program has changed a server: the number and hashes of the triples that the index uses.

        Our own graphs are left out once the revision covers them. A folder's revision covers everything.
        """
        if not self._backend.is_remote:
            return ""
        covered, ours = self._backend.revision(), our_graphs(self._backend)
        try:
            return str(self._sums(Dataset(without=ours if covered else ())))
        except CannotMergeError:
            whole, own = self._sums(Dataset()), self._sums(Dataset(only=ours))
            return str([total - part for total, part in zip(whole, own, strict=True)])

    def _sums(self, dataset: Dataset) -> list[int]:
        predicates = (*PAPER_PROPERTIES, *entries.AUTHORS, *entries.DATES, *concepts.PROPERTIES, KW.verdict)
        patterns = " UNION ".join(f"{{ ?s {name} ?o }}" for name in predicates)
        text = 'CONCAT(IF(isBlank(?s), "", STR(?s)), IF(isBlank(?o), "", STR(?o)))'
        # SPARQL cannot read hexadecimal, so a hash gives its first decimal digits.
        hashes = f'SUM(xsd:integer(SUBSTR(REPLACE(MD5({text}), "[a-f]", ""), 1, 5)))'
        query = Query(f"SELECT (COUNT(*) AS ?values) ({hashes} AS ?hashes) WHERE {{ {patterns} }}", dataset)
        rows = self._query(query) if dataset == Dataset() else self._backend.query(query)
        assert isinstance(rows, Rows)
        return [sum(int(row[name].value) for row in rows if name in row) for name in ("values", "hashes")]

    def papers(self) -> list[str]:
        patterns = [f"?it {name} ?other" for name in PAPER_PROPERTIES]
        return self._resources(patterns + [f"?other {name} ?it" for name in LINKS_TO_PAPERS])

    def concepts(self) -> list[str]:
        return self._resources(f"?it {name} ?other" for name in concepts.PROPERTIES)

    def descriptions(self, names: Collection[str]) -> list[Triple]:
        rows = self._about(names, f"?it ?p ?o FILTER (?p IN ({', '.join(concepts.PROPERTIES)}))")
        return [_triple(row, "it") for row in rows]

    def entries(self, papers: Collection[str], known: Mapping[str, str]) -> Iterator[Entry]:
        """Those of these papers that the store says anything about. `known` has some papers' N-Triples in our graph."""
        graphs = annotation_graphs(self._backend)
        ours = self._ours([paper for paper in papers if paper not in known], Dataset(only=graphs))
        given, elsewhere = [paper for paper in papers if paper in known], [one for one in graphs if one != self.graph]
        ours |= self._ours(given if elsewhere else (), Dataset(only=elsewhere))
        for paper in given:
            ours[paper] += from_lines(known[paper])
        library = self._described(papers)
        decisions = by_paper(parse_decisions(stored_decisions(self._backend, papers)))
        # A file that was exported from a store has scores and decisions, but not in graphs of ours.
        others = [paper for paper in library if paper not in ours and paper not in decisions]
        exported = self._nodes(others, [OA.hasTarget, KW.paper], _ALL_GRAPHS)
        for paper in papers:
            theirs = library[paper] + exported[paper]
            if ours[paper] or paper in decisions or any(triple[1] in PAPER_PROPERTIES for triple in theirs):
                yield entry_of(paper, ours[paper], *self._kept(paper), theirs, decisions.get(paper, ()))

    def _ours(self, papers: Collection[str], graphs: Dataset) -> defaultdict[str, list[Triple]]:
        found = self._nodes(papers, [OA.hasTarget], graphs)
        for row in self._about(papers, "?it ?p ?o", graphs):
            found[write_term(row["it"])].append(_triple(row, "it"))
        for link in APPLIED_TO.values():  # one at a time, or Virtuoso reads through the whole graph
            for row in self._about(papers, f"?scheme {link} ?it", graphs):
                paper = write_term(row["it"])
                found[paper].append((write_term(row["scheme"]), link, paper))
        return found

    def _described(self, papers: Collection[str]) -> defaultdict[str, list[Triple]]:
        """Their subjects and fields in any graph. A node that holds a title, a name or a date gives its text."""
        found: defaultdict[str, list[Triple]] = defaultdict(list)
        wanted = ", ".join((*entries.SUBJECTS, *_FIELDS, *entries.IDENTIFIERS, DC.source))
        with_nodes = set()
        for row in self._about(papers, f"?it ?p ?o FILTER (?p IN ({wanted}))"):
            paper, predicate, _ = triple = _triple(row, "it")
            if predicate in _FIELDS and not isinstance(row["o"], Literal):
                with_nodes.add(paper)
            elif not isinstance(row["o"], Blank):
                found[paper].append(triple)
        pattern = f"""?it ?p ?node FILTER (?p IN ({", ".join(_FIELDS)}))
            ?node ?inner ?o FILTER (?inner IN ({", ".join(_NODE_TEXTS)}) && isLiteral(?o))"""
        rows = sorted(self._about(with_nodes, pattern), key=lambda row: _NODE_TEXTS.index(write_term(row["inner"])))
        best: dict[object, object] = {}
        for row in rows:
            if best.setdefault(row["node"], row["inner"]) == row["inner"]:
                found[write_term(row["it"])].append(_triple(row, "it"))
        return found

    def _nodes(self, papers: Collection[str], links: Iterable[str], graphs: Dataset) -> defaultdict[str, list[Triple]]:
        """The annotations or decisions that have such a link to each paper, without their evidence."""
        found: defaultdict[str, list[Triple]] = defaultdict(list)
        for link in links:
            pattern = f"?node {link} ?it . ?node ?p ?o FILTER (?p IN ({', '.join(_OF_NODES)}))"
            for row in self._about(papers, pattern, graphs):
                found[write_term(row["it"])].append(_triple(row, "node"))
        return found

    def _kept(self, paper: str) -> tuple[Document, str]:
        with suppress(StoreError):  # SQLite cannot open it in a folder that may only be read
            if packed := self._texts.get(paper[1:-1], self.graph):
                return unpack_text(packed)
        return Document(), ""

    def _resources(self, patterns: Iterable[str]) -> list[str]:
        any_of = " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)
        rows = self._select(f"SELECT DISTINCT ?it WHERE {{ {any_of} }}")
        found = {row["it"].value for row in rows if isinstance(row["it"], Iri)}
        return [name for name in map(iri, found) if can_name(name[1:-1])]

    def _about(self, resources: Collection[str], pattern: str, graphs: Dataset = _ALL_GRAPHS) -> Iterator[Row]:
        if resources:
            yield from self._select(f"SELECT * WHERE {{ VALUES ?it {{ {' '.join(resources)} }} {pattern} }}", graphs)

    def _select(self, text: str, graphs: Dataset = _ALL_GRAPHS) -> Iterator[Row]:
        def select(page: str) -> Rows:
            rows = self._query(Query(page, graphs))
            assert isinstance(rows, Rows)
            return rows

        return in_pages(select, text)


def _triple(row: Row, subject: str) -> Triple:
    return write_term(row[subject]), write_term(row["p"]), write_term(row["o"])
