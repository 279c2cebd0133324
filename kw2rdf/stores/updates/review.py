"""Recording reviewers' changes in a store."""

from collections.abc import Iterable, Sequence

from kw2rdf.annotation import Concept
from kw2rdf.namespaces import DCTERMS, ITSRDF, KW, OA
from kw2rdf.rdf.descriptions import describe_concept, describe_keyword, describe_local_scheme
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.rdf.terms import Triple, from_lines, iri, to_lines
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
from kw2rdf.stores.history import LIBRARY, Change, blocks, change_triples, not_undone, parse_history
from kw2rdf.stores.updates import concepts
from kw2rdf.stores.updates.statements import difference, read_statements

_PAPERS_AT_ONCE = 1000  # of those that a block changes, since a transaction is held in memory


def record(backend: Backend, graph: str, changes: Sequence[Change], added: Iterable[Concept]) -> set[str]:
    """Keep these changes and carry them out. Gives the IRIs of the papers whose subjects they may have changed.

    Decisions on a paper that no annotation graph has take effect in `graph`.
    """
    on_papers = [change for change in changes if change.paper != LIBRARY]
    papers = {iri(change.paper) for change in on_papers}
    if on_papers:
        backend.write(_decide(backend, graph, on_papers, added))
    if on_library := [change for change in changes if change.paper == LIBRARY]:
        backend.write([insert(DECISIONS, [triple for change in on_library for triple in change_triples(change)])])
        users = sorted(_papers_with(backend, {iri(change.concept) for change in on_library}))
        for start in range(0, len(users), _PAPERS_AT_ONCE):
            some = set(users[start : start + _PAPERS_AT_ONCE])
            backend.write(_review(backend, some, parse_decisions(stored_decisions(backend, some)), [], None))
        papers.update(users)
    return {paper[1:-1] for paper in papers}


def _decide(backend: Backend, graph: str, changes: Sequence[Change], added: Iterable[Concept]) -> list[Step]:
    papers = {iri(change.paper) for change in changes}
    undoes = any(change.action == "undone" for change in changes)
    stored = stored_decisions(backend, papers, history=undoes)
    standing = {decision.node: decision for decision in parse_decisions(stored)}
    steps = not_undone(parse_history(stored)) if undoes else {}
    past: list[Change] = []
    for change in changes:
        node, decision = change.node, change.decision
        if (replaced := standing.pop(node, None)) and replaced != decision:
            past.append(Change.of(replaced))
        if decision is None:
            past.append(change)
        if change.action == "undone":
            del steps[node][-1:]
            decision = steps[node][-1].decision if steps[node] else None
        if decision:
            standing[node] = decision

    nodes = {change.node for change in changes}
    made = [decision for node, decision in standing.items() if node in nodes]
    old = sorted((triple for triple in stored if triple[0] in nodes), key=lambda triple: triple[1] == KW.paper)
    offered = from_lines("".join([*map(describe_concept, added), *(text for one in made for text in _local(one))]))
    described = {subject for subject, _, _ in backend.about(CONCEPTS, {subject for subject, _, _ in offered})}
    missing = [triple for triple in offered if triple[0] not in described]
    decisions = sorted(standing.values(), key=lambda decision: (decision.time, decision.node))
    return [
        # New descriptions are released too, so that the sweep takes away whichever of them no decision needs.
        concepts.release({subject for subject, _, _ in missing} | concepts.used_by(old)),
        insert(CONCEPTS, missing),
        insert(DECISIONS, [triple for change in past for triple in change_triples(change)]),
        delete(DECISIONS, old),
        insert(DECISIONS, [triple for decision in made for triple in decision_triples(decision)]),
        *_review(backend, papers, decisions, offered, graph if made else None),
    ]


def _papers_with(backend: Backend, wanted: set[str]) -> set[str]:
    """Those that have one of these concepts, in force or withheld, or a keyword that names one."""
    papers = set()
    for graph in map(iri, annotation_graphs(backend)):
        papers |= {paper for paper, _, _ in backend.links_to(graph, [DCTERMS.subject, KW.withheld], wanted)}
        nodes = {node for node, _, _ in backend.links_to(graph, [ITSRDF.taIdentRef], wanted)}
        papers |= {paper for _, predicate, paper in backend.about(graph, nodes) if predicate == OA.hasTarget}
    return papers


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


def _review(
    backend: Backend, papers: set[str], decisions: list[Decision], offered: list[Triple], home: str | None
) -> list[Step]:
    """Bring these papers' subjects in line with their `decisions`. `offered` describes concepts not yet stored."""
    blocked = set(map(iri, blocks(backend)))
    labels = concepts.labels_of(backend, blocked | {iri(one.concept) for one in decisions if one.concept}, offered)
    steps = []
    statements = {graph: read_statements(backend, iri(graph), papers) for graph in annotation_graphs(backend)}
    if home:
        statements[home].update((paper, []) for paper in papers.difference(*statements.values()))
    grouped = by_paper(decisions)
    for graph, stored_papers in statements.items():
        stale, additions, lines = list[Triple](), list[Triple](), {}
        for paper, before in stored_papers.items():
            after = with_review(paper, without_review(before), grouped.get(paper, ()), labels, blocked)
            gone, come = difference(before, after)
            stale += gone
            additions += come
            lines[paper] = to_lines(after)
        # A subject is marked as withheld before it goes, and unmarked as added after it has gone: none is ever lost.
        stale.sort(key=lambda triple: triple[1] == KW.added)
        steps.append(Step("insert", iri(graph), to_lines(additions), lines))
        steps.append(Step("delete", iri(graph), to_lines(stale), lines))
    return steps
