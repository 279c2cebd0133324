"""What papers share: the descriptions of concepts, of the local scheme and of annotators, each as N-Triples."""

from collections.abc import Iterable
from functools import lru_cache
from typing import AnyStr

from kw2rdf.annotation import Annotation, Concept, Provenance
from kw2rdf.namespaces import KW, PROV, RDF, RDFS, SKOS
from kw2rdf.rdf.local import local_concept, local_scheme
from kw2rdf.rdf.terms import iri, literal, to_lines
from kw2rdf.rdf.triples import annotator_iri

_CACHED_CONCEPTS = 20_000
_cached_ancestry: dict[str, tuple[Concept, tuple[Concept, ...], tuple[str, ...]]] = {}


def descriptions(annotation: Annotation) -> tuple[str, ...]:
    """The descriptions that the annotation's triples refer to. A concept comes before its ancestors."""
    provenance = annotation.provenance
    scored = provenance.detail != "subjects"
    needed: list[str] = []
    for keyword in annotation.keywords:
        if keyword.concept:
            continue
        # Only annotation nodes record which paper gave a variant, and a store needs that to remove it again.
        variants = keyword.variants if scored else ()
        broad_match = keyword.narrows[0].iri if keyword.narrows else ""
        needed += describe_keyword(
            keyword.text, keyword.language or annotation.language, provenance.base, variants, broad_match
        )
        if keyword.narrows:
            needed += _with_ancestors(keyword.narrows[0], keyword.narrows[1:])
    if needed:
        needed.append(describe_local_scheme(provenance.base))
    for subject in annotation.concepts:
        needed += _with_ancestors(subject.concept, subject.ancestors)
    if scored and (annotation.keywords or annotation.concepts):
        needed.append(_describe_annotator(provenance))
    return tuple(dict.fromkeys(needed))


def _with_ancestors(concept: Concept, ancestors: tuple[Concept, ...]) -> tuple[str, ...]:
    # Cached by IRI, since `lru_cache` would hash every ancestor. Comparing is quick: they are the same objects.
    known = _cached_ancestry.get(concept.iri)
    if known is None or known[0] is not concept or known[1] != ancestors:
        if len(_cached_ancestry) >= _CACHED_CONCEPTS:
            _cached_ancestry.clear()
        known = _cached_ancestry[concept.iri] = concept, ancestors, tuple(map(describe_concept, (concept, *ancestors)))
    return known[2]


@lru_cache(maxsize=_CACHED_CONCEPTS)
def describe_concept(concept: Concept) -> str:
    node = iri(concept.iri)
    triples = [(node, RDF.type, SKOS.Concept)]
    for language, label, alt_labels in concept.all_labels:
        if label:
            triples.append((node, SKOS.prefLabel, literal(label, language)))
        triples += [(node, SKOS.altLabel, literal(other, language)) for other in alt_labels if other != label]
    for parent in concept.broader:
        triples.append((node, SKOS.broader, iri(parent)))
    if concept.scheme:
        triples.append((node, SKOS.inScheme, iri(concept.scheme)))
    return to_lines(triples)


@lru_cache(maxsize=8192)
def describe_keyword(
    text: str, language: str, base: str, variants: tuple[str, ...] = (), broad_match: str = ""
) -> tuple[str, ...]:
    """A keyword's local concept, then one description for each spelling or link that this paper adds to it."""
    concept = local_concept(text, language, base)
    node = f"<{concept.iri}>"
    additions = [(node, SKOS.broadMatch, iri(broad_match))] if broad_match else []
    for spelling in (text, *variants):
        if spelling != concept.label:
            additions.append((node, SKOS.altLabel, literal(spelling, language)))
    return (describe_concept(concept), *[to_lines([addition]) for addition in additions])


@lru_cache(maxsize=16)
def describe_local_scheme(base: str) -> str:
    node = iri(local_scheme(base))
    return to_lines([(node, RDF.type, SKOS.ConceptScheme), (node, RDFS.label, literal("Local keywords", "en"))])


@lru_cache(maxsize=16)
def _describe_annotator(provenance: Provenance) -> str:
    node = annotator_iri(provenance)
    return to_lines(
        [
            (node, RDF.type, PROV.SoftwareAgent),
            (node, RDFS.label, literal("kw2rdf")),
            (node, KW.method, literal(provenance.method)),
            (node, KW.model, literal(provenance.model)),
            *((node, KW.vocabulary, iri(scheme)) for scheme in provenance.schemes),
            (node, KW.settings, literal(provenance.settings)),
        ]
    )


class RecentDescriptions:
    """The descriptions written lately, in bounded memory. Writing a forgotten one again does no harm."""

    def __init__(self, capacity: int = 100_000) -> None:
        self._capacity = capacity
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def add_unseen(self, keys: Iterable[AnyStr]) -> list[AnyStr]:
        """Remember these descriptions, and return those that are new."""
        unseen = []
        recent, older = self._recent, self._older
        for key in keys:
            if (code := hash(key)) not in recent:
                recent.add(code)
                if code not in older:
                    unseen.append(key)
        if len(recent) >= self._capacity:
            self._recent, self._older = set(), recent
        return unseen
