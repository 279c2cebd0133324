"""Decisions in a new release of a vocabulary, where a concept may have been replaced or deleted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from kw2rdf.annotation import Annotation, Concept
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.stores.decisions import Decision, now
from kw2rdf.stores.history import Change

Successors = Callable[[str], Sequence[Concept]]  # a current concept itself, else those to use in its place

_REVIEWER = "kw2rdf"  # who withdraws a decision on a concept that was replaced


def moves(decisions: Iterable[Decision], successors: Successors) -> list[Change]:
    """The changes that carry one paper's decisions over to their concepts' successors, with reviewer and time.

    Where two meet on one concept, the later holds. An accepted concept that was split stays, for a reviewer to choose.
    """
    decisions = sorted(decisions, key=lambda decision: decision.time)
    latest = {decision.concept: decision for decision in decisions}
    withdrawals, moved = [], {}
    for decision in decisions:
        found = [concept.iri for concept in successors(decision.concept)] if decision.concept else []
        if not found or decision.concept in found or (len(found) > 1 and decision.verdict == "accepted"):
            continue
        withdrawals.append(Change(decision.paper, "withdrawn", decision.concept, reviewer=_REVIEWER))
        for iri in found:
            if iri not in latest or latest[iri].time < decision.time:
                moved[iri] = Change.of(replace(decision, concept=iri))
    return [*moved.values(), *withdrawals]


def keyword_moves(decisions: Sequence[Decision], annotation: Annotation) -> list[Change]:
    """The same for keywords that get another IRI, because their language is told otherwise or the base has changed."""
    keywords = {keyword.text.casefold(): keyword for keyword in annotation.keywords if not keyword.concept}
    spelt = {(keyword.text.casefold(), keyword.language) for keyword in annotation.keywords}
    base, taken, changes = annotation.provenance.base, {decision.node for decision in decisions}, []
    for decision in decisions:
        text, old_base = decision.keyword.casefold(), base_of(decision.concept)
        if not old_base or text not in keywords or (old_base == base and (text, decision.language) in spelt):
            continue
        keyword = keywords[text]
        concept = keyword_iri(keyword.text, keyword.language, base)
        moved = replace(decision, concept=concept, keyword=keyword.text, language=keyword.language)
        if moved.node not in taken:
            withdrawal = replace(Change.of(decision), action="withdrawn", reviewer=_REVIEWER, time=now())
            changes += [Change.of(moved), withdrawal]
    return changes


def unknown_rejections(decisions: Iterable[Decision], successors: Successors) -> list[Decision]:
    """Those of concepts that the vocabulary has never heard of, such as the successors in a later release."""
    rejections = (decision for decision in decisions if decision.verdict == "rejected" and decision.concept)
    return [one for one in rejections if not base_of(one.concept) and not successors(one.concept)]


def moves_back(unknown: Iterable[Decision], history: Sequence[Change], successors: Successors) -> list[Change]:
    """The rejections that had moved to these `unknown` ones, so that a run with the older release also obeys them."""
    times = {decision.time for decision in unknown}  # a decision that moves keeps its time
    moved = {change.node for change in history if change.reviewer == _REVIEWER}
    latest = {change.node: change for change in history if change.reviewer != _REVIEWER}
    return [
        change
        for node, change in latest.items()
        if node in moved and change.action == "rejected" and change.time in times
        if change.concept in (concept.iri for concept in successors(change.concept))
    ]


def after(decisions: Iterable[Decision], changes: Iterable[Change]) -> list[Decision]:
    """One paper's decisions once these changes are made, oldest first."""
    standing: dict[str, Decision | None] = {decision.node: decision for decision in decisions}
    standing.update((change.node, change.decision) for change in changes)
    return sorted(filter(None, standing.values()), key=lambda decision: decision.time)


def moved_blocks(history: Sequence[Change], successors: Successors) -> list[Change]:
    """Blocks for the successors of blocked concepts, except those that have been blocked or unblocked already."""
    latest = {change.concept: change for change in history}
    blocks = (change for change in latest.values() if change.action == "blocked")
    found = {concept.iri: block for block in blocks for concept in successors(block.concept)}
    return [
        Change(block.paper, "blocked", iri, reviewer=block.reviewer)
        for iri, block in found.items()
        if iri not in latest
    ]
