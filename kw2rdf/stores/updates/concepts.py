"""Keeps the concepts graph to the descriptions that some paper or decision uses.

A write first marks each description that may lose its last use with `kw:released`. `sweep` then deletes the marked
ones that are unused. The marks are triples, so the next write finishes the sweep of one that was interrupted.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from kw2rdf.namespaces import DC, DCTERMS, KW, PROV, SKOS
from kw2rdf.rdf.local import base_of, keyword_terms, local_scheme
from kw2rdf.rdf.terms import Triple, from_lines, iri, read_text
from kw2rdf.stores.backends.interface import Backend, Step, delete, insert
from kw2rdf.stores.graphs import CONCEPTS, DECISIONS, annotation_graphs

_LABELS = (SKOS.prefLabel, SKOS.altLabel)
_LINKS = (SKOS.broader, SKOS.broadMatch, SKOS.inScheme)
_USES = (DCTERMS.subject, KW.withheld, PROV.wasAttributedTo, KW.concept)


def values_of(triples: Iterable[Triple], predicates: Collection[str]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for subject, predicate, value in triples:
        if predicate in predicates:
            values[subject].add(value)
    return values


def labels_of(backend: Backend, concepts: Collection[str], coming: Iterable[Triple] = ()) -> dict[str, set[str]]:
    return values_of([*backend.about(CONCEPTS, concepts), *coming], _LABELS)


def used_by(triples: Iterable[Triple]) -> set[str]:
    """The described things that these triples rely on."""
    return {value for _, predicate, value in triples if predicate in _USES + _LINKS and value.startswith("<")}


def release(things: Iterable[str]) -> Step:
    """Mark descriptions for the next `sweep`."""
    return insert(CONCEPTS, _marks(things))


def _marks(things: Iterable[str]) -> list[Triple]:
    return [(CONCEPTS, KW.released, thing) for thing in sorted(things)]


def redescribe(
    backend: Backend, descriptions: Iterable[str], schemes: Collection[str]
) -> tuple[list[Triple], list[Triple]]:
    """What to delete and to insert to bring these descriptions, from a run with these `schemes`, up to date."""
    wanted = dict.fromkeys(from_lines("".join(descriptions)))
    stored = dict.fromkeys(backend.about(CONCEPTS, {subject for subject, _, _ in wanted}))
    languages = {(subject, _language(label)) for subject, predicate, label in wanted if predicate == SKOS.prefLabel}
    concepts = {subject for subject, _ in languages}
    missing = [triple for triple in stored if triple not in wanted]
    matched = {value for _, predicate, value in missing if predicate == SKOS.broadMatch}
    schemes_of = values_of(backend.about(CONCEPTS, matched), [SKOS.inScheme])

    def is_stale(subject: str, predicate: str, value: str) -> bool:
        if predicate == SKOS.broadMatch:
            return not schemes_of[value].isdisjoint(schemes)
        if base_of(subject[1:-1]):  # a local concept: its other labels are other papers' spellings
            return False
        if predicate in _LABELS:
            return (subject, _language(value)) in languages
        return predicate == SKOS.broader and subject in concepts

    return [triple for triple in missing if is_stale(*triple)], [triple for triple in wanted if triple not in stored]


def _language(label: str) -> str:
    return label.rpartition('"')[2]


def sweep(backend: Backend) -> bool:
    """Remove what was released and is unused. Says whether anything had been released."""
    released = {thing for _, _, thing in backend.about(CONCEPTS, [CONCEPTS])}
    if not released:
        return False
    users = [*map(iri, annotation_graphs(backend)), DECISIONS]
    unused = reachable(backend, released, users)
    links = values_of((triple for triples in unused.values() for triple in triples), _LINKS)
    # A description is needed if it has more links than come from unused ones. That also frees an unused cycle.
    inner = Counter(value for triples in unused.values() for _, predicate, value in triples if predicate in _LINKS)
    needed = backend.linked(CONCEPTS, _LINKS, {thing: inner[thing] for thing in unused})
    while needed:
        thing = needed.pop()
        if unused.pop(thing, None):
            needed |= links[thing]
    stale = [triple for triples in unused.values() for triple in triples]
    stale += _unused_spellings(backend, released - unused.keys(), users)
    marked = released | unused.keys()
    backend.write([release(marked - released), delete(CONCEPTS, stale), delete(CONCEPTS, _marks(marked))])
    return True


def reachable(backend: Backend, things: set[str], users: Sequence[str] = ()) -> dict[str, list[Triple]]:
    """The descriptions of these things and of all that they link to, stopping at any that the `users` graphs use."""
    found: dict[str, list[Triple]] = defaultdict(list)
    seen = set(things)
    while things:
        triples = list(backend.about(CONCEPTS, things - _used(backend, users, _USES, things)))
        for triple in triples:
            found[triple[0]].append(triple)
        things = used_by(triples) - seen
        seen |= things
    return dict(found)


def _used(backend: Backend, graphs: Sequence[str], predicates: Sequence[str], things: set[str]) -> set[str]:
    used: set[str] = set()
    for graph in graphs:
        used |= backend.linked(graph, predicates, dict.fromkeys(things - used, 0))
    return used


def _unused_spellings(backend: Backend, concepts: set[str], users: Sequence[str]) -> list[Triple]:
    bases = {concept: base for concept in concepts if (base := base_of(concept[1:-1]))}
    triples = list(backend.about(CONCEPTS, bases))
    # A library may have taken a local concept into its thesaurus, IRI and all, and given it labels there.
    schemes = values_of(triples, [SKOS.inScheme])
    local = {concept for concept, base in bases.items() if schemes[concept] <= {iri(local_scheme(base))}}
    labels = [triple for triple in triples if triple[1] == SKOS.altLabel and triple[0] in local]
    spellings = {label for _, _, label in labels}
    keywords = _used(backend, users, (DC.subject, KW.withheld, KW.keyword), spellings)
    variants = _used(backend, users, (KW.variant,), spellings)
    return [
        (concept, predicate, label)
        for concept, predicate, label in labels
        if label not in variants and not (label in keywords and _spells(label, concept, bases))
    ]


def _spells(label: str, concept: str, bases: Mapping[str, str]) -> bool:
    return keyword_terms(*read_text(label), bases[concept])[1] == concept
