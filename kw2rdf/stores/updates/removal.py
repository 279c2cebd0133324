"""Taking back what kw2rdf wrote."""

from collections.abc import Collection, Sequence

from kw2rdf.namespaces import KW
from kw2rdf.rdf.terms import iri
from kw2rdf.stores.backends.interface import Backend, delete
from kw2rdf.stores.decisions import stored_decisions
from kw2rdf.stores.graphs import CONCEPTS, DECISIONS
from kw2rdf.stores.sparql.answers import Rows
from kw2rdf.stores.sparql.query_text import Dataset, Query
from kw2rdf.stores.updates import concepts
from kw2rdf.stores.updates.statements import RICHNESS, read_statements


def remove_papers(backend: Backend, graphs: Sequence[str], papers: Collection[str], decisions: bool) -> int:
    found: set[str] = set()
    to_delete = {}
    for graph in map(iri, graphs):
        statements = read_statements(backend, graph, papers)
        found.update(statements)
        to_delete[graph] = [triple for triples in statements.values() for triple in reversed(triples)]
    if decisions:
        to_delete[DECISIONS] = sorted(
            stored_decisions(backend, papers, history=True), key=lambda triple: triple[1] in (KW.paper, KW.changeOf)
        )
        found.update(paper for _, predicate, paper in to_delete[DECISIONS] if predicate == KW.paper)
    released = concepts.used_by(triple for triples in to_delete.values() for triple in triples)
    backend.write([concepts.release(released), *(delete(graph, triples) for graph, triples in to_delete.items())])
    return len(found)


def remove_all(backend: Backend, graphs: Sequence[str], ours: Sequence[str], decisions: bool) -> int:
    """Remove `graphs`, which are some or all of `ours`, and the descriptions that only they used."""
    count = _count_papers(backend, graphs)
    for graph in map(iri, graphs):
        backend.drop(graph)
    if decisions:
        backend.drop(DECISIONS)
    remaining = [DECISIONS, *(iri(graph) for graph in ours if graph not in graphs)]
    used = concepts.used_by(triple for graph in remaining for triple in backend.triples(graph))
    if needed := concepts.reachable(backend, used):
        stale = [triple for triple in backend.triples(CONCEPTS) if triple[0] not in needed]
        backend.write([delete(CONCEPTS, stale), concepts.release(needed)])
    else:
        backend.drop(CONCEPTS)
    return count


def _count_papers(backend: Backend, graphs: Sequence[str]) -> int:
    if not graphs:
        return 0
    annotated = " UNION ".join(f"{{ ?scheme {predicate} ?paper }}" for predicate in RICHNESS)
    rows = backend.query(Query(f"SELECT (COUNT(DISTINCT ?paper) AS ?papers) WHERE {{ {annotated} }}", Dataset(graphs)))
    assert isinstance(rows, Rows)
    return int(rows[0]["papers"].value)
