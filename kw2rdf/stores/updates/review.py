"""Recording and undoing decisions in a store."""

from collections.abc import Iterable, Sequence

from kw2rdf.annotation import Concept
from kw2rdf.namespaces import KW
from kw2rdf.rdf.descriptions import describe_concept, describe_keyword, describe_local_scheme
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.rdf.terms import Triple, from_lines, iri
from kw2rdf.stores.backends.interface import Backend, Step, delete, insert
from kw2rdf.stores.decisions import (
    Decision,
    by_paper,
    decision_triples,
    parse_decisions,
    stored_decisions,
    with_review,
    without_review,
)
from kw2rdf.stores.graphs import CONCEPTS, DECISIONS, annotation_graphs
from kw2rdf.stores.updates import concepts
from kw2rdf.stores.updates.statements import difference, read_statements


def decide(backend: Backend, graph: str, decisions: Sequence[Decision], added: Iterable[Concept]) -> None:
    """Decisions on a paper that no annotation graph has take effect in `graph`."""
    latest = {decision.node: decision for decision in decisions}
    new = [triple for decision in latest.values() for triple in decision_triples(decision)]
    texts = [*map(describe_concept, added), *(text for decision in latest.values() for text in _local(decision))]
    offered = from_lines("".join(texts))
    described = {subject for subject, _, _ in backend.about(CONCEPTS, {subject for subject, _, _ in offered})}
    missing = [triple for triple in offered if triple[0] not in described]
    # Released at once, so that the sweep takes away whichever of them no decision needs.
    describing = [concepts.release({subject for subject, _, _ in missing}), insert(CONCEPTS, missing)]
    backend.write([*describing, *_steps(backend, decisions, new, offered, graph)])


def undo(backend: Backend, decisions: Sequence[Decision]) -> None:
    backend.write(_steps(backend, decisions, [], [], None))


def _local(decision: Decision) -> tuple[str, ...]:
    """The description of the local concept that an accepted keyword brings along."""
    base = base_of(decision.concept)
    if (
        decision.verdict == "accepted"
        and base
        and keyword_iri(decision.keyword, decision.language, base) == decision.concept
    ):
        return (*describe_keyword(decision.keyword, decision.language, base), describe_local_scheme(base))
    return ()


def _steps(
    backend: Backend, touched: Sequence[Decision], new: list[Triple], offered: list[Triple], home: str | None
) -> list[Step]:
    """Put `new` in the place of the `touched` decisions, and bring their papers' subjects in line."""
    papers, nodes = set(by_paper(touched)), {decision.node for decision in touched}
    stored = stored_decisions(backend, papers)
    old = sorted((triple for triple in stored if triple[0] in nodes), key=lambda triple: triple[1] == KW.paper)
    decisions = parse_decisions([*(triple for triple in stored if triple[0] not in nodes), *new])
    labels = concepts.labels_of(backend, {iri(decision.concept) for decision in decisions if decision.concept}, offered)
    steps = [concepts.release(concepts.used_by(old)), delete(DECISIONS, old), insert(DECISIONS, new)]
    statements = {graph: read_statements(backend, iri(graph), papers) for graph in annotation_graphs(backend)}
    if home:
        statements[home].update((paper, []) for paper in papers.difference(*statements.values()))
    grouped = by_paper(decisions)
    for graph, stored_papers in statements.items():
        stale, additions = list[Triple](), list[Triple]()
        for paper, before in stored_papers.items():
            gone, come = difference(before, with_review(paper, without_review(before), grouped.get(paper, ()), labels))
            stale += gone
            additions += come
        # A subject is marked as withheld before it goes, and unmarked as added after it has gone: none is ever lost.
        stale.sort(key=lambda triple: triple[1] == KW.added)
        steps += [insert(iri(graph), additions), delete(iri(graph), stale)]
    return steps
