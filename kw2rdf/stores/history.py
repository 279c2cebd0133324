"""What reviewers did, in order. The decisions that stand are in `decisions`; a change is kept here for good.

A standing decision is copied here only when something takes its place, so a store that has nothing but standing
decisions has a whole history.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

from kw2rdf.namespaces import DC, DCTERMS, DEFAULT_BASE, KW, RDF, XSD
from kw2rdf.rdf.terms import Triple, iri, literal, read_text
from kw2rdf.rdf.triples import mint
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.decisions import Decision, OnSubject, in_utc, now, parse_decisions, stored_decisions

Action = Literal["accepted", "rejected", "withdrawn", "undone", "blocked", "unblocked"]
LIBRARY = "urn:kw2rdf:library"  # stands in the place of the paper when a concept is blocked for all papers

_TERMS: dict[Action, str] = {action: getattr(KW, action.title()) for action in get_args(Action)}
_ACTIONS = {term: action for action, term in _TERMS.items()}


@dataclass(frozen=True, slots=True)
class Change(OnSubject):
    """One step on one subject. "withdrawn" leaves it undecided, and "undone" restores what the last step replaced."""

    paper: str
    action: Action
    concept: str = ""
    keyword: str = ""
    language: str = ""
    reviewer: str = ""
    time: str = field(default_factory=now)

    @classmethod
    def of(cls, made: Decision) -> Self:
        return cls(made.paper, made.verdict, made.concept, made.keyword, made.language, made.reviewer, made.time)

    @property
    def decision(self) -> Decision | None:
        if self.action != "accepted" and self.action != "rejected":
            return None
        return Decision(self.paper, self.action, self.concept, self.keyword, self.language, self.reviewer, self.time)


def change_triples(change: Change) -> list[Triple]:
    """The action comes last, and a change counts only once it has one."""
    node = mint(DEFAULT_BASE, "change", change.node, change.time, change.action, change.reviewer)
    fields = [
        (KW.changeOf, iri(change.paper)),
        (RDF.type, KW.Change),
        (KW.about, change.concept and iri(change.concept)),
        (KW.about, change.keyword and literal(change.keyword, change.language)),
        (DC.creator, change.reviewer and literal(change.reviewer)),
        (DCTERMS.created, f'"{change.time}"^^{XSD.dateTime}'),
        (KW.action, _TERMS[change.action]),
    ]
    return [(node, predicate, value) for predicate, value in fields if value]


def parse_history(triples: Iterable[Triple]) -> list[Change]:
    """The changes and the standing decisions among these triples, oldest first."""
    triples = list(triples)
    nodes: dict[str, dict[str, str]] = defaultdict(dict)
    for node, predicate, value in triples:
        if predicate == KW.about:
            predicate = KW.keyword if value.startswith('"') else KW.concept
        nodes[node][predicate] = value
    whole = (
        fields for _, fields in sorted(nodes.items()) if {KW.changeOf, DCTERMS.created, KW.action} <= fields.keys()
    )
    changes = dict.fromkeys([*map(_change, whole), *map(Change.of, parse_decisions(triples))])
    return sorted(changes, key=lambda change: change.time)


def _change(fields: Mapping[str, str]) -> Change:
    paper, concept, reviewer, time = (
        read_text(fields.get(predicate, '""'))[0]
        for predicate in (KW.changeOf, KW.concept, DC.creator, DCTERMS.created)
    )
    keyword, language = read_text(fields.get(KW.keyword, '""'))
    return Change(paper, _ACTIONS[fields[KW.action]], concept, keyword, language, reviewer, in_utc(time))


def not_undone(history: Iterable[Change]) -> dict[str, list[Change]]:
    """For each subject, by `Change.node`, the steps that still count. The last is the one in force."""
    steps: dict[str, list[Change]] = defaultdict(list)
    for change in history:
        if change.action == "undone":
            del steps[change.node][-1:]
        else:
            steps[change.node].append(change)
    return steps


def blocks(backend: Backend) -> dict[str, Change]:
    """The concepts that are blocked for the whole library, by IRI."""
    latest = {
        change.concept: change for change in parse_history(stored_decisions(backend, [iri(LIBRARY)], history=True))
    }
    return {concept: change for concept, change in latest.items() if change.action == "blocked"}
