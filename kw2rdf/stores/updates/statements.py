"""What an annotation graph says about a paper, and which of it a new annotation replaces."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from kw2rdf.namespaces import DC, DCTERMS, DEFAULT_BASE, KW, OA, RDF
from kw2rdf.rdf.local import base_of, local_scheme
from kw2rdf.rdf.terms import Triple, iri
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores.backends.interface import Backend

RICHNESS = {predicate: rank for rank, predicate in enumerate(APPLIED_TO.values())}
KEYWORDS = "keywords"  # stands for the local scheme, under any base
_NODE_LINKS = (OA.hasTarget, OA.hasScope, OA.hasSource)  # in stores of format 1, a passage's source is its paper


def read_statements(backend: Backend, graph: str, papers: Collection[str]) -> dict[str, list[Triple]]:
    """The triples of each paper that has any. A link to a node comes before the node's other triples.

    Delete them in the reverse order: what an interruption leaves is then still linked to the paper.
    """
    found: dict[str, list[Triple]] = defaultdict(list)
    owners: dict[str, str] = {}
    for node, predicate, paper in backend.links_to(graph, (*RICHNESS, *_NODE_LINKS), papers):
        found[paper].append((node, predicate, paper))
        if predicate in _NODE_LINKS:
            owners[node] = paper
    for triple in backend.about(graph, papers):
        if triple[1] not in RICHNESS and triple[0] != graph:
            found[triple[0]].append(triple)
    while owners:
        selectors = {}
        for triple in backend.about(graph, owners):
            node, predicate, value = triple
            if predicate not in _NODE_LINKS or value != owners[node]:
                found[owners[node]].append(triple)
            if predicate == OA.hasSelector:
                selectors[value] = owners[node]
        owners = selectors
    return dict(found)


class SchemeChoice(NamedTuple):
    """For each of a paper's schemes, with KEYWORDS for the local one, whether it has the old results or the new."""

    kept: set[str]
    replaced: set[str]


def merge(
    paper: str,
    old: list[Triple],
    new: list[Triple],
    schemes: Mapping[str, set[str]],
    local: str,
    force: bool,
    retired: Collection[str] = (),
) -> tuple[list[Triple], SchemeChoice]:
    """Replace the keywords and each vocabulary's concepts, unless the old ones came from richer text.

    `schemes` gives the schemes of each concept, and `local` is the new annotation's local scheme.
    The concepts of `retired` schemes are replaced by nothing.
    """
    sources = _Sources(paper, [*old, *new], schemes, local)
    before, now = sources.richness(old), sources.richness(new)
    refused = set() if force else {source for source, rank in now.items() if before.get(source, 0) > rank}
    replaced = set(now) - refused | before.keys() & retired
    # Title, authors and so on are replaced field by field, so a record without a year leaves the old year in place.
    old_fields, new_fields = sources.fields(old), sources.fields(new)
    replaced_fields = new_fields - old_fields if KEYWORDS in refused else new_fields
    if force and RDF.type in new_fields:  # a corrected record may have lost a field
        replaced_fields |= old_fields
    changed = replaced | replaced_fields
    # A triple that belongs to nothing is what an interrupted run left behind.
    kept = [triple for triple in old if (found := sources.of(triple)) and changed.isdisjoint(found)]
    taken = [triple for triple in new if not (found := sources.of(triple)) or not changed.isdisjoint(found)]
    return [*kept, *taken], SchemeChoice(set(before) - replaced, replaced)


class _Sources:
    """Tells what a triple belongs to: KEYWORDS, vocabularies, or a field of the paper's description."""

    def __init__(self, paper: str, triples: list[Triple], schemes: Mapping[str, set[str]], local: str) -> None:
        self._paper = paper
        concepts = {value for _, predicate, value in triples if predicate in (DCTERMS.subject, OA.hasBody)}
        bases = {DEFAULT_BASE, *(base_of(concept[1:-1]) for concept in concepts)}
        self._local = {local, *(iri(local_scheme(base)) for base in bases if base)}
        self._concepts = {concept: set(map(self._name, schemes.get(concept, ()))) for concept in concepts}
        self._nodes = {node: self._concepts[value] for node, predicate, value in triples if predicate == OA.hasBody}
        self._nodes.update((node, {KEYWORDS}) for node, predicate, _ in triples if predicate == KW.keyword)
        for link in (KW.evidence, OA.hasSelector):
            parts = [(node, part) for node, predicate, part in triples if predicate == link]
            self._nodes.update((part, self._nodes.get(node, set())) for node, part in parts)

    def of(self, triple: Triple) -> set[str]:
        subject, predicate, value = triple
        if predicate in RICHNESS:
            return {self._name(subject)}
        if subject != self._paper:
            return self._nodes.get(subject, set())
        if predicate == DCTERMS.subject:
            return self._concepts[value]
        return {KEYWORDS if predicate in (DC.subject, KW.reader) else predicate}

    def richness(self, triples: list[Triple]) -> dict[str, int]:
        return {self._name(scheme): RICHNESS[predicate] for scheme, predicate, _ in triples if predicate in RICHNESS}

    def fields(self, triples: list[Triple]) -> set[str]:
        return {predicate for subject, predicate, _ in triples if subject == self._paper}

    def _name(self, scheme: str) -> str:
        return KEYWORDS if scheme in self._local else scheme


def difference(stored: list[Triple], wanted: list[Triple]) -> tuple[list[Triple], list[Triple]]:
    """What to delete and what to insert, each in an order that is safe to interrupt."""
    have, want = set(stored), dict.fromkeys(wanted)
    return [triple for triple in reversed(stored) if triple not in want], [t for t in want if t not in have]
