"""A SPARQL server as a store."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import IO
from uuid import uuid4

from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.terms import Triple, iri, write_term
from kw2rdf.stores.backends.interface import LEDGER_PREFIX, REVISION_GRAPH, Step, ledger_graph
from kw2rdf.stores.backends.server.companion import companion_folder
from kw2rdf.stores.backends.server.endpoint import Endpoint, Parameters
from kw2rdf.stores.backends.server.graph_ledger import GraphLedger
from kw2rdf.stores.backends.server.products import (
    DEFAULT_GRAPH_NAMES,
    FUSEKI_NAMED_GRAPHS,
    QLEVER_DEFAULT_GRAPH,
    VIRTUOSO_GRAPHS,
)
from kw2rdf.stores.backends.server.write_lock import WriteLock
from kw2rdf.stores.errors import CannotMergeError, CutResultError
from kw2rdf.stores.ledger import Ledger
from kw2rdf.stores.sparql import query_text
from kw2rdf.stores.sparql.answers import Answer, written_triples
from kw2rdf.stores.sparql.query_text import MOST_GRAPHS_TO_MERGE, Query

_VALUE = iri(PREFIXES["rdf"] + "value")
_TERMS_PER_QUERY = 150
_TERMS_FOR_OXIGRAPH = 1_000  # which has no limit of its own on a query's length
_MOST_LISTED = 200_000  # characters of graphs' names; sent twice and encoded, they fit in the usual 1 MB
_NO_GRAPH = "urn:kw2rdf:nothing"  # an empty list would mean all graphs


class RemoteBackend:
    exclusive = False
    is_remote = True
    batch_triples = 20_000  # a second or two, for which reviewers on this machine wait

    def __init__(self, url: str, update_url: str | None = None, graph_store_url: str | None = None) -> None:
        self._endpoint = Endpoint(url, update_url, graph_store_url)
        self.location = self._endpoint.location
        self.page_rows = 10_000 if self._endpoint.product == "virtuoso" else 50_000  # Virtuoso sorts no more
        self.folder = companion_folder(self.location)
        self._write_lock = WriteLock(self.folder)
        self._has_dropped = False

    def close(self) -> None:
        self._endpoint.close()

    def query(self, query: Query) -> Answer:
        query_text.check(query)
        query_text.check_standard(query.text)
        text, dataset = query_text.with_prefixes(query.text), query.dataset
        parameters: Parameters = {}
        if dataset.only is not None:
            parameters = _listing(dataset.only, dataset.named)
        elif dataset.without and self._endpoint.product == "virtuoso" and not query_text.uses_graph_patterns(text):
            text = _excluding([*VIRTUOSO_GRAPHS, *dataset.without]) + text
        elif dataset.without:
            parameters = self._all_but(dataset.without, text)
        elif dataset.merged and not query_text.names_its_graphs(query.text):
            parameters = self._all(text)
        return self._endpoint.answer(text, parameters, query.timeout)

    def _all(self, text: str) -> Parameters:
        """How to ask for all graphs as one."""
        product = self._endpoint.product
        if product == "oxigraph":
            return {"union-default-graph": [""]}
        if product == "fuseki":
            return self._all_of_fuseki(text)
        if product == "other" and not query_text.uses_graph_patterns(text) and not self._merges_graphs():
            return self._default_and(self._named_graphs(), text)
        return {}

    def _all_of_fuseki(self, text: str) -> Parameters:
        """DSpace has a graph for each item, and so more names than fit in a request."""
        default = DEFAULT_GRAPH_NAMES["fuseki"]
        if len(self._graphs_at_first) <= MOST_GRAPHS_TO_MERGE:
            named = self._named_graphs()
            return _listing([default, *named], named)
        if self._merges_graphs():
            return {}
        named = self._named_graphs() if query_text.uses_graph_patterns(text) else []
        return _listing([default, FUSEKI_NAMED_GRAPHS], _few_enough(named))

    def _all_but(self, ours: Sequence[str], text: str) -> Parameters:
        product = self._endpoint.product
        if product != "virtuoso" and not any(self._holds(iri(graph)) for graph in ours):
            return self._all(text)
        named = [graph for graph in self._graphs_at_first if graph not in ours]
        if product == "virtuoso":
            return _listing(named or [_NO_GRAPH])
        if product == "other" and self._merges_graphs():
            return _listing([QLEVER_DEFAULT_GRAPH, *_few_enough(named)], named or [_NO_GRAPH])
        return self._default_and(named, text)

    def _default_and(self, named: Sequence[str], text: str) -> Parameters:
        if len(named) > MOST_GRAPHS_TO_MERGE:
            raise CannotMergeError
        if default := DEFAULT_GRAPH_NAMES.get(self._endpoint.product):
            return _listing([default, *named], named)
        if not named and not query_text.uses_graph_patterns(text):
            return {}
        if not named or self._holds(None):  # the protocol has no name for the default graph
            raise CannotMergeError
        return _listing(named)

    def _merges_graphs(self) -> bool:
        """Whether the server's default graph shows what is in the named ones."""
        return bool(self._endpoint.answer("ASK { { SELECT * { GRAPH ?g { ?s ?p ?o } } LIMIT 1 } ?s ?p ?o }", {}))

    @cached_property
    def _graphs_at_first(self) -> list[str]:
        """Listed once, since a large server takes long over it."""
        return self._named_graphs()

    def _named_graphs(self) -> list[str]:
        return [graph[1:-1] for graph in self.graphs() if graph.startswith("<")]

    def _holds(self, graph: str | None) -> bool:
        return bool(self._endpoint.answer(f"ASK {{ {_within(graph)} }}", {}))

    def about(self, graph: str, subjects: Collection[str]) -> Iterator[Triple]:
        for values in self._portions(subjects):
            yield from self._select_triples(f"VALUES ?s {{ {values} }} {_within(graph)}")

    def links_to(self, graph: str, predicates: Collection[str], objects: Collection[str]) -> Iterator[Triple]:
        for values in self._portions(objects):
            if len(predicates) > 1 and self._endpoint.product == "oxigraph":  # others may read the whole graph for it
                wanted = f"FILTER (?p IN ({', '.join(predicates)}))"
                yield from self._select_triples(f"VALUES ?o {{ {values} }} {_within(graph)} {wanted}")
                continue
            for predicate in predicates:
                pattern = f"VALUES ?o {{ {values} }} GRAPH {graph} {{ ?s {predicate} ?o }}"
                for row in self._endpoint.select_all("?s ?o", pattern):
                    yield write_term(row["s"]), predicate, write_term(row["o"])

    def linked(self, graph: str, predicates: Sequence[str], objects: Mapping[str, int]) -> set[str]:
        links = dict.fromkeys(objects, 0)
        for predicate in predicates:
            for values in self._portions([value for value, count in links.items() if count <= objects[value]]):
                pattern = f"VALUES ?o {{ {values} }} GRAPH {graph} {{ ?s {predicate} ?o }}"
                counted = f"{{ SELECT ?o (COUNT(*) AS ?links) WHERE {{ {pattern} }} GROUP BY ?o }}"
                for row in self._endpoint.select_all("?o ?links", counted):
                    if (value := write_term(row["o"])) in links:
                        links[value] += int(row["links"].value)
        return {value for value, count in links.items() if count > objects[value]}

    def graphs(self) -> list[str]:
        content = "" if self._endpoint.product in ("oxigraph", "fuseki") else "?s ?p ?o"  # the others need a triple
        rows = self._endpoint.select_all("DISTINCT ?g", f"GRAPH ?g {{ {content} }}")
        hidden = VIRTUOSO_GRAPHS if self._endpoint.product == "virtuoso" else ()
        return sorted(write_term(row["g"]) for row in rows if row["g"].value not in hidden)

    def triples(self, graph: str | None) -> Iterator[Triple]:
        product = self._endpoint.product
        if product == "virtuoso":  # it has no default graph, and a low limit on CONSTRUCT
            yield from self._select_triples(_within(graph)) if graph else ()
            return
        # A pattern outside GRAPH may match all graphs, so the default one is named, or else told from the others.
        if graph is None and product in DEFAULT_GRAPH_NAMES:
            graph = iri(DEFAULT_GRAPH_NAMES[product])
        pattern = _within(graph)
        if graph is None and product != "oxigraph" and self._merges_graphs():
            pattern += " FILTER NOT EXISTS { GRAPH ?g { ?s ?p ?o } }"
        expected = self._endpoint.select(f"SELECT (COUNT(*) AS ?triples) WHERE {{ {pattern} }}")
        missing = int(expected[0]["triples"].value) if expected else 0
        for triple in written_triples(self._endpoint.construct(f"CONSTRUCT {{ ?s ?p ?o }} {{ {pattern} }}", {})):
            missing -= 1
            yield triple
        if missing > 0:
            raise CutResultError(f"{self.location} left out {missing:,} triples of a graph; raise the server's limit")

    def _portions(self, terms: Collection[str]) -> Iterator[str]:
        listed, size = sorted(terms), _TERMS_FOR_OXIGRAPH if self._endpoint.product == "oxigraph" else _TERMS_PER_QUERY
        return (" ".join(listed[start : start + size]) for start in range(0, len(listed), size))

    def _select_triples(self, pattern: str) -> Iterator[Triple]:
        for row in self._endpoint.select_all("?s ?p ?o", pattern):
            yield write_term(row["s"]), write_term(row["p"]), write_term(row["o"])

    def dump(self, file: IO[bytes], graphs: Sequence[str] | None) -> None:
        for graph in map(iri, graphs or ()):
            for triple in self.triples(graph):
                file.write(f"{' '.join(triple)} {graph} .\n".encode())

    def write(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._endpoint.write(step)

    def turn(self) -> AbstractContextManager[object]:
        return self._write_lock.take()

    def revision(self) -> str:
        return " ".join(sorted(row["o"].value for row in self._endpoint.select_all("?o", _within(iri(REVISION_GRAPH)))))

    def renew_revision(self) -> None:
        """After a graph was taken back there is none, so that nothing of ours stays on a server that was cleared."""
        graph = iri(REVISION_GRAPH)
        self._endpoint.update(f"DELETE WHERE {{ {_within(graph)} }}")
        if not self._has_dropped:
            self._endpoint.update(f'INSERT DATA {{ GRAPH {graph} {{ {graph} {_VALUE} "{uuid4().hex}" }} }}')
        self._has_dropped = False

    def drop(self, graph: str) -> None:
        self._has_dropped = self._has_dropped or not graph.startswith(LEDGER_PREFIX, 1)
        self._endpoint.update(f"DROP SILENT GRAPH {graph}")
        if self._holds(graph):  # SILENT, which Virtuoso needs, also hides a failure
            self._endpoint.update(f"CLEAR GRAPH {graph}")

    def flush(self) -> None:
        """A server has committed a request by the time that it answers."""

    def ledger(self, graph: str) -> Ledger:
        return GraphLedger(self, ledger_graph(graph))


def _within(graph: str | None) -> str:
    return f"GRAPH {graph} {{ ?s ?p ?o }}" if graph else "?s ?p ?o"


def _listing(merged: Sequence[str], named: Sequence[str] | None = None) -> Parameters:
    return {"default-graph-uri": merged, "named-graph-uri": merged if named is None else named}


def _few_enough(graphs: Sequence[str]) -> Sequence[str]:
    if sum(map(len, graphs)) > _MOST_LISTED:
        raise CannotMergeError
    return graphs


def _excluding(graphs: Sequence[str]) -> str:
    """Spares Virtuoso a list of all other graphs, but makes it answer `GRAPH <name> { … }` wrongly."""
    return "".join(f"define input:default-graph-exclude {iri(graph)} " for graph in graphs)
