"""Reviewers' decisions: how they are stored, and what they do to a paper's subjects."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from kw2rdf.errors import UsageError
from kw2rdf.namespaces import DC, DCTERMS, DEFAULT_BASE, ITSRDF, KW, OA, RDF, XSD
from kw2rdf.rdf.local import base_of, local_concept
from kw2rdf.rdf.terms import Triple, iri, is_iri, literal, read_text
from kw2rdf.rdf.triples import mint
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.graphs import DECISIONS

_VERDICTS = {"accepted": KW.Accepted, "rejected": KW.Rejected}
_SUBJECT_PREDICATES = (DC.subject, DCTERMS.subject)


def now() -> str:
    return datetime.now(UTC).isoformat()


def in_utc(time: str) -> str:
    """A time in the one spelling in which times are kept, and so can be compared as text."""
    try:
        read = datetime.fromisoformat(time)
        return read.replace(tzinfo=read.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{time!r} is not a time; write it like 2027-01-31T12:00:00Z") from error


class OnSubject:
    """Something that is about one subject of one paper."""

    __slots__ = ()
    paper: str
    concept: str
    keyword: str
    language: str

    @property
    def node(self) -> str:
        """The written IRI of the decision on that subject, whatever its verdict."""
        subject = iri(self.concept) if self.concept else local_concept(self.keyword, self.language).label
        return mint(DEFAULT_BASE, "decision", iri(self.paper), subject)


@dataclass(frozen=True, slots=True)
class Decision(OnSubject):
    """A verdict on a paper's concept, its keyword, or both. It replaces an earlier one on the same subject."""

    paper: str
    verdict: Literal["accepted", "rejected"]
    concept: str = ""
    keyword: str = ""
    language: str = ""  # of the keyword
    reviewer: str = ""
    time: str = field(default_factory=now)  # ISO 8601; kept in UTC

    def __post_init__(self) -> None:
        if self.verdict not in _VERDICTS:
            raise UsageError(f"{self.verdict!r} is no verdict; write 'accepted' or 'rejected'")
        if not is_iri(self.paper) or not (is_iri(self.concept) if self.concept else self.keyword.strip()):
            raise UsageError("a decision needs the IRI of a paper, and a keyword or the IRI of a concept")
        object.__setattr__(self, "time", in_utc(self.time))


def decision_triples(decision: Decision) -> list[Triple]:
    """The verdict comes last, and a decision counts only once it has one."""
    fields = {
        KW.paper: iri(decision.paper),
        RDF.type: KW.Decision,
        KW.concept: decision.concept and iri(decision.concept),
        KW.keyword: decision.keyword and literal(decision.keyword, decision.language),
        DC.creator: decision.reviewer and literal(decision.reviewer),
        DCTERMS.created: f'"{decision.time}"^^{XSD.dateTime}',
        KW.verdict: _VERDICTS[decision.verdict],
    }
    node = decision.node
    return [(node, predicate, value) for predicate, value in fields.items() if value]


def stored_decisions(backend: Backend, papers: Collection[str] | None, *, history: bool = False) -> list[Triple]:
    """The triples of these papers' decisions, and if asked of their `history` too."""
    if papers is None:
        return list(backend.triples(DECISIONS))
    nodes = [
        node for node, _, _ in backend.links_to(DECISIONS, [KW.paper, KW.changeOf] if history else [KW.paper], papers)
    ]
    return list(backend.about(DECISIONS, nodes))


def parse_decisions(triples: Iterable[Triple]) -> list[Decision]:
    """Oldest first."""
    nodes: dict[str, dict[str, str]] = defaultdict(dict)
    for node, predicate, value in triples:
        nodes[node][predicate] = value
    whole = (fields for _, fields in sorted(nodes.items()) if {KW.paper, DCTERMS.created, KW.verdict} <= fields.keys())
    return sorted(map(_decision, whole), key=lambda decision: decision.time)


def _decision(fields: Mapping[str, str]) -> Decision:
    paper, concept, reviewer, time = (
        read_text(fields.get(predicate, '""'))[0] for predicate in (KW.paper, KW.concept, DC.creator, DCTERMS.created)
    )
    keyword, language = read_text(fields.get(KW.keyword, '""'))
    verdict: Literal["accepted", "rejected"] = "accepted" if fields[KW.verdict] == KW.Accepted else "rejected"
    return Decision(paper, verdict, concept, keyword, language, reviewer, time)


def by_paper(decisions: Iterable[Decision]) -> dict[str, list[Decision]]:
    grouped: dict[str, list[Decision]] = {}
    for decision in decisions:
        grouped.setdefault(iri(decision.paper), []).append(decision)
    return grouped


def without_review(triples: list[Triple]) -> list[Triple]:
    """A paper's triples as the annotator gave them: the inverse of `with_review`."""
    added = {value for _, predicate, value in triples if predicate == KW.added}
    return [
        (subject, _predicate_for(value) if predicate == KW.withheld else predicate, value)
        for subject, predicate, value in triples
        if predicate != KW.added and not (predicate in _SUBJECT_PREDICATES and value in added)
    ]


def with_review(
    paper: str,
    triples: list[Triple],
    decisions: Iterable[Decision],
    labels: Mapping[str, set[str]],
    blocked: Collection[str] = (),
) -> list[Triple]:
    """Withhold the `blocked` concepts, then apply the decisions, oldest first. `labels` has those of all of these."""
    proposed = {value for _, predicate, value in triples if predicate in _SUBJECT_PREDICATES}
    wanted = set(proposed)
    if unwanted := {value for _, _, value in triples if value in blocked}:
        wanted -= _same_subject(unwanted, wanted, triples, labels) - _by_author(triples)
    for decision in decisions:
        named = {iri(decision.concept)} if decision.concept else set()
        if decision.keyword:
            named.add(literal(decision.keyword, decision.language))
        if decision.verdict == "accepted":
            wanted |= named
        else:
            wanted -= named | _same_subject(named, wanted, triples, labels)
    reviewed = [
        (subject, KW.withheld if predicate in _SUBJECT_PREDICATES and value not in wanted else predicate, value)
        for subject, predicate, value in triples
    ]
    for value in sorted(wanted - proposed):
        reviewed += [(paper, KW.added, value), (paper, _predicate_for(value), value)]
    return reviewed


def _by_author(triples: list[Triple]) -> set[str]:
    """The author's keywords and their local concepts, which only a decision on the paper itself takes away."""
    nodes = {node for node, predicate, value in triples if (predicate, value) == (KW.origin, KW.Author)}
    return {value for node, predicate, value in triples if node in nodes and predicate in (KW.keyword, OA.hasBody)}


def _same_subject(
    named: set[str], subjects: set[str], triples: list[Triple], labels: Mapping[str, set[str]]
) -> set[str]:
    """The keywords that name a rejected subject in any spelling, and their local concepts."""
    nodes = {node for node, predicate, value in triples if predicate == ITSRDF.taIdentRef and value in named}
    names = {value for node, predicate, value in triples if predicate == KW.keyword and node in nodes}
    keys = {_key(name) for name in named.union(names, *(labels.get(concept, ()) for concept in named))}
    return {subject for subject in subjects if _key(subject) in keys}


def _key(subject: str) -> str:
    """What a keyword has in common with its other spellings and with its local concept, under any base."""
    if subject.startswith('"'):
        text, language = read_text(subject)
        return local_concept(text, language or "en").iri.rpartition("/")[2]
    return subject[1:-1].rpartition("/")[2] if base_of(subject[1:-1]) else subject


def _predicate_for(value: str) -> str:
    return DC.subject if value.startswith('"') else DCTERMS.subject
