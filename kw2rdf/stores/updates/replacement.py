"""Works out, by reading alone, what a batch of annotations changes in a store."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from kw2rdf.namespaces import SKOS
from kw2rdf.rdf.descriptions import RecentDescriptions
from kw2rdf.rdf.local import base_of
from kw2rdf.rdf.terms import Triple, from_lines, iri, to_lines
from kw2rdf.stores.backends.interface import Backend, Step, delete
from kw2rdf.stores.decisions import by_paper, parse_decisions, stored_decisions, with_review, without_review
from kw2rdf.stores.graphs import CONCEPTS
from kw2rdf.stores.texts import TextStore, combine
from kw2rdf.stores.updates import concepts
from kw2rdf.stores.updates.prepared import PreparedPaper
from kw2rdf.stores.updates.statements import KEYWORDS, SchemeChoice, difference, merge, read_statements


@dataclass(slots=True)
class Replacement:
    stale: list[Triple] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)  # N-Triples
    released: set[str] = field(default_factory=set)
    schemes: set[str] = field(default_factory=set)  # whose results replace older ones
    new: list[PreparedPaper] = field(default_factory=list)  # of papers that the graph has nothing on
    merged: list[tuple[PreparedPaper, SchemeChoice]] = field(default_factory=list)  # the others, if any is taken
    poorer: list[str] = field(default_factory=list)  # papers of which nothing was replaced

    def papers(self) -> list[str]:
        """The IRIs of those that get new results."""
        return [entry.paper for entry in (*self.new, *(entry for entry, _ in self.merged))]

    def to_shelve(self, shelf: TextStore, graph: str) -> dict[str, bytes]:
        packed = {entry.paper: entry.packed for entry in self.new}
        for entry, outcome in self.merged:
            old = outcome.kept and (packed.get(entry.paper) or shelf.get(entry.paper, graph))
            schemes = {scheme[1:-1] for scheme in outcome.kept - {KEYWORDS}}
            packed[entry.paper] = combine(old, entry.packed, schemes, KEYWORDS in outcome.kept) if old else entry.packed
        return packed

    def steps(self, backend: Backend, graph: str, described: RecentDescriptions) -> list[Step]:
        """Papers go in before the descriptions that they use, so that no interruption leaves one unused."""
        to_compare = dict.fromkeys(text for entry, _ in self.merged for text in entry.descriptions)
        to_add = []
        for text in described.add_unseen(dict.fromkeys(chain.from_iterable(entry.descriptions for entry in self.new))):
            # Local concepts are most of the descriptions, and a new paper can only add to them.
            if base_of(text[1 : text.index(">")]):
                to_add.append(text)
            else:
                to_compare[text] = None
        outdated, updates = concepts.redescribe(backend, to_compare, self.schemes)
        return [
            concepts.release(self.released | concepts.used_by(outdated) | {subject for subject, _, _ in outdated}),
            delete(graph, self.stale),
            delete(CONCEPTS, outdated),
            Step("insert", graph, "".join(self.additions)),
            Step("insert", CONCEPTS, "".join([*to_add, to_lines(updates)])),
        ]


def plan(backend: Backend, graph: str, entries: Sequence[PreparedPaper], force: bool, reviewed: bool) -> Replacement:
    """`reviewed` says whether the store has any decisions."""
    versions: dict[str, list[PreparedPaper]] = {}
    for entry in entries:
        versions.setdefault(iri(entry.paper), []).append(entry)
    stored = read_statements(backend, graph, versions)
    decisions = by_paper(parse_decisions(stored_decisions(backend, versions))) if reviewed else {}
    replacement = Replacement()
    for paper, (entry, *later) in list(versions.items()):
        if not (later or paper in stored or paper in decisions):
            replacement.new.append(entry)
            replacement.additions.append(entry.lines)
            del versions[paper]
    schemes = _schemes(backend, stored, versions)
    labels = concepts.labels_of(backend, {iri(d.concept) for each in decisions.values() for d in each if d.concept})
    for paper, paper_entries in versions.items():
        before = stored.get(paper, [])
        triples = without_review(before)
        for entry in paper_entries:
            triples = _take(replacement, paper, triples, entry, schemes, force)
        if len(paper_entries) > 1:
            replacement.released.update(*(concepts.used_by(from_lines(entry.lines)) for entry in paper_entries))
        stale, additions = difference(before, with_review(paper, triples, decisions.get(paper, ()), labels))
        if stale:
            replacement.stale += stale
            replacement.released |= concepts.used_by(before)
        replacement.additions.append(to_lines(additions))
    return replacement


def _take(
    replacement: Replacement,
    paper: str,
    old: list[Triple],
    entry: PreparedPaper,
    schemes: dict[str, set[str]],
    force: bool,
) -> list[Triple]:
    new = from_lines(entry.lines)
    triples, outcome = merge(paper, old, new, schemes, entry.local_scheme, force)
    if outcome.replaced:
        replacement.merged.append((entry, outcome))
        if KEYWORDS in outcome.replaced:
            replacement.schemes |= outcome.replaced
        if outcome.kept:  # some of its descriptions may be for results that were not taken
            replacement.released |= concepts.used_by(new)
    else:
        replacement.poorer.append(entry.paper)
    return triples


def _schemes(
    backend: Backend, stored: dict[str, list[Triple]], versions: dict[str, list[PreparedPaper]]
) -> dict[str, set[str]]:
    """The schemes of the concepts that the papers have, and of those that they are to get."""
    known = concepts.used_by(triple for triples in stored.values() for triple in triples)
    texts = {text for entries in versions.values() for entry in entries for text in entry.descriptions}
    return concepts.values_of([*backend.about(CONCEPTS, known), *from_lines("".join(texts))], [SKOS.inScheme])
