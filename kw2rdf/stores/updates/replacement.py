"""Works out, by reading alone, what a batch of annotations changes in a store."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

from kw2rdf.namespaces import SKOS
from kw2rdf.rdf.descriptions import RecentDescriptions
from kw2rdf.rdf.local import base_of
from kw2rdf.rdf.terms import Triple, from_lines, iri, to_lines
from kw2rdf.stores.backends.interface import Backend, Step, delete
from kw2rdf.stores.decisions import by_paper, parse_decisions, stored_decisions, with_review, without_review
from kw2rdf.stores.graphs import CONCEPTS
from kw2rdf.stores.history import blocks
from kw2rdf.stores.texts import TextStore, combine
from kw2rdf.stores.updates import concepts
from kw2rdf.stores.updates.prepared import PreparedPaper
from kw2rdf.stores.updates.statements import KEYWORDS, SchemeChoice, difference, merge, read_statements


@dataclass(slots=True)
class Replacement:
    stale: list[Triple] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)  # N-Triples
    changed: dict[str, str] = field(default_factory=dict)  # by written IRI, all N-Triples of each such paper afterwards
    released: set[str] = field(default_factory=set)  # descriptions that may lose their last use
    schemes: set[str] = field(default_factory=set)  # whose results replace older ones
    new: list[PreparedPaper] = field(default_factory=list)  # papers that the graph has nothing on
    merged: list[tuple[PreparedPaper, SchemeChoice]] = field(default_factory=list)  # the others, unless poorer
    poorer: list[str] = field(default_factory=list)  # papers of which nothing was replaced

    def merged_texts(self, texts: TextStore, graph: str) -> dict[str, bytes]:
        """What is to be kept of the merged papers."""
        merged: dict[str, bytes] = {}
        for prepared, choice in self.merged:
            packed = prepared.packed
            if choice.kept and (old := merged.get(prepared.paper) or texts.get(prepared.paper, graph)):
                schemes = {scheme[1:-1] for scheme in choice.kept - {KEYWORDS}}
                packed = combine(old, packed, schemes, KEYWORDS in choice.kept)
            merged[prepared.paper] = packed
        return merged

    def steps(self, backend: Backend, graph: str, described: RecentDescriptions) -> list[Step]:
        """Papers go in before the descriptions that they use, so that no interruption leaves one unused."""
        to_compare = dict.fromkeys(text for prepared, _ in self.merged for text in prepared.descriptions)
        to_add = []
        for text in described.add_unseen(
            dict.fromkeys(chain.from_iterable(prepared.descriptions for prepared in self.new))
        ):
            # Local concepts are most of the descriptions, and a new paper can only add to them.
            if base_of(text[1 : text.index(">")]):
                to_add.append(text)
            else:
                to_compare[text] = None
        outdated, updates = concepts.redescribe(backend, to_compare, self.schemes)
        return [
            concepts.release(self.released | concepts.used_by(outdated) | {subject for subject, _, _ in outdated}),
            Step("delete", graph, to_lines(self.stale), self.changed),
            delete(CONCEPTS, outdated),
            Step("insert", graph, "".join(self.additions), self.changed),
            Step("insert", CONCEPTS, "".join([*to_add, to_lines(updates)])),
        ]


def plan(
    backend: Backend, graph: str, papers: Sequence[PreparedPaper], force: bool, reviewed: bool, absent: Collection[str]
) -> Replacement:
    """`reviewed` says whether the store has any decisions. Papers that are known to be `absent` are not looked up."""
    versions: dict[str, list[PreparedPaper]] = {}
    for prepared in papers:
        versions.setdefault(iri(prepared.paper), []).append(prepared)
    wanted = [paper for paper in versions if paper not in absent]
    stored = read_statements(backend, graph, wanted)
    decisions = by_paper(parse_decisions(stored_decisions(backend, wanted))) if reviewed else {}
    decisions.update((iri(prepared.paper), list(prepared.supposed)) for prepared in papers if prepared.supposed)
    blocked = set(map(iri, blocks(backend))) if reviewed else set()
    replacement = Replacement()
    for paper, (prepared, *later) in list(versions.items()):
        if not (later or paper in stored or paper in decisions or any(map(prepared.lines.__contains__, blocked))):
            replacement.new.append(prepared)
            replacement.changed[paper] = prepared.lines
            replacement.additions.append(prepared.lines)
            del versions[paper]
    schemes = _schemes(backend, stored, versions)
    decided = {iri(decision.concept) for each in decisions.values() for decision in each if decision.concept}
    supposing = {text for prepared in papers if prepared.supposed for text in prepared.descriptions}
    labels = concepts.labels_of(backend, decided | blocked, from_lines("".join(supposing)))
    for paper, own_versions in versions.items():
        before = stored.get(paper, [])
        triples = without_review(before)
        for prepared in own_versions:
            triples = _take(replacement, paper, triples, prepared, schemes, force)
        if len(own_versions) > 1:
            replacement.released.update(*(concepts.used_by(from_lines(prepared.lines)) for prepared in own_versions))
        after = with_review(paper, triples, decisions.get(paper, ()), labels, blocked)
        stale, additions = difference(before, after)
        if stale or additions:
            replacement.changed[paper] = to_lines(after)
        if stale:
            replacement.stale += stale
            replacement.released |= concepts.used_by(before)
        replacement.additions.append(to_lines(additions))
    return replacement


def _take(
    replacement: Replacement,
    paper: str,
    old: list[Triple],
    prepared: PreparedPaper,
    schemes: dict[str, set[str]],
    force: bool,
) -> list[Triple]:
    new = from_lines(prepared.lines)
    triples, choice = merge(paper, old, new, schemes, prepared.local_scheme, force, prepared.retired)
    if choice.replaced:
        replacement.merged.append((prepared, choice))
        if KEYWORDS in choice.replaced:
            replacement.schemes |= choice.replaced
        if choice.kept:  # some of its descriptions may be for results that were not taken
            replacement.released |= concepts.used_by(new)
    else:
        replacement.poorer.append(prepared.paper)
    return triples


def _schemes(
    backend: Backend, stored: dict[str, list[Triple]], versions: dict[str, list[PreparedPaper]]
) -> dict[str, set[str]]:
    """The schemes of the concepts that the papers have, and of those that they are to get."""
    known = concepts.used_by(triple for triples in stored.values() for triple in triples)
    texts = {text for papers in versions.values() for prepared in papers for text in prepared.descriptions}
    return concepts.values_of([*backend.about(CONCEPTS, known), *from_lines("".join(texts))], [SKOS.inScheme])
