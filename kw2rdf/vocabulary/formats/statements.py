"""Finding the concepts among RDF statements: SKOS, SKOS-XL, OWL classes and CSO's schema."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Quad

from kw2rdf.vocabulary.listing import Label, LabelKind, ListedConcept, Listing

# Subject, predicate, object, and the object's language: "" for an untagged literal, None for a resource.
Statement = tuple[str, str, str, str | None]

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
CSO = "http://cso.kmi.open.ac.uk/schema/cso#"
CSO_TOPICS = "https://cso.kmi.open.ac.uk/topics/"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_OWL = "http://www.w3.org/2002/07/owl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_DCTERMS = "http://purl.org/dc/terms/"

_SKOS_LABELS = {"prefLabel": LabelKind.PREFERRED, "altLabel": LabelKind.ALTERNATIVE, "hiddenLabel": LabelKind.HIDDEN}
_XL_LABELS = {_XL + name: kind for name, kind in _SKOS_LABELS.items()}
_LABELS = {_SKOS + name: kind for name, kind in _SKOS_LABELS.items()} | {
    _OBO + "hasExactSynonym": LabelKind.ALTERNATIVE,
    _OBO + "hasNarrowSynonym": LabelKind.HIDDEN,
    _OBO + "hasBroadSynonym": LabelKind.LOOSE,
    _OBO + "hasRelatedSynonym": LabelKind.LOOSE,
}
_NAMES = {RDFS + "label", _XL + "literalForm", _DCTERMS + "title", "http://purl.org/dc/elements/1.1/title"}
_BROADER = {_SKOS + "broader", RDFS + "subClassOf"}
_NARROWER = {_SKOS + "narrower", CSO + "superTopicOf"}
_RELATED = {_SKOS + "related", CSO + "contributesTo"}
_REPLACED_BY = {_DCTERMS + "isReplacedBy", _OBO + "replacedBy", "http://purl.obolibrary.org/obo/IAO_0100001"}
_NO_SUBJECT = "http://edamontology.org/notRecommendedForAnnotation"

_CONCEPT_TYPES = (_SKOS + "Concept", CSO + "Topic")
_CLASS_TYPES = (_OWL + "Class", RDFS + "Class")
_GROUPING_TYPES = ("http://zbw.eu/namespaces/zbw-extensions/Thsys", "https://physh.org/rdf/2018/01/01/core#Facet")
_OTHER_TYPES = (
    *(_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(_OWL + name for name in ("Ontology", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")),
    *(f"http://purl.org/iso25964/skos-thes#{name}" for name in ("ConceptGroup", "ThesaurusArray")),
    RDF + "Property",
)


def statements_of(quads: Iterable[Quad]) -> Iterator[Statement]:
    def name(resource: object) -> str:
        return resource.value if isinstance(resource, NamedNode) else f"_:{resource}"

    for quad in quads:
        if isinstance(value := quad.object, Literal):
            yield name(quad.subject), quad.predicate.value, value.value, (value.language or "").lower()
        else:
            yield name(quad.subject), quad.predicate.value, name(value), None


def list_concepts(statements: Iterable[Statement]) -> Listing:
    graph = _Graph()
    for subject, predicate, value, language in statements:
        if language is None:
            graph.add_link(subject, predicate, value)
        else:
            graph.add_literal(subject, predicate, value, language)
    return graph.listing()


class _Graph:
    """The statements that matter, gathered in one pass and in any order."""

    def __init__(self) -> None:
        self.entries: defaultdict[str, ListedConcept] = defaultdict(ListedConcept)
        self.instances: defaultdict[str, set[str]] = defaultdict(set)
        self.names: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self.label_resources: list[tuple[str, LabelKind, str]] = []
        self.members: Counter[str] = Counter()

    def add_literal(self, subject: str, predicate: str, text: str, language: str) -> None:
        if predicate in _LABELS:
            self.entries[subject].labels.append(Label(_LABELS[predicate], text, language))
        elif predicate in _NAMES:
            self.names[subject].append((text, language))
        elif predicate == _OWL + "deprecated":
            self.entries[subject].deprecated |= text.strip().lower() in ("true", "1")
        elif predicate == _NO_SUBJECT:
            self.entries[subject].grouping = text == "true"

    def add_link(self, subject: str, predicate: str, target: str) -> None:
        if predicate == RDF + "type":
            self.instances[target].add(subject)
        elif predicate in _BROADER:
            self.entries[subject].broader.append(target)
        elif predicate in _NARROWER:
            self.entries[target].broader.append(subject)
        elif predicate in _RELATED:
            self.entries[subject].related.append(target)
        elif predicate in _XL_LABELS:
            self.label_resources.append((subject, _XL_LABELS[predicate], target))
        elif predicate in _REPLACED_BY:
            self.entries[subject].successors.append(target)
            self.entries[subject].deprecated = True
        elif predicate == CSO + "preferentialEquivalent" and target != subject:
            self.entries[subject].successors.append(target)
        elif predicate == _SKOS + "inScheme":
            self.members[target] += 1

    def listing(self) -> Listing:
        for subject, kind, resource in self.label_resources:
            self.entries[subject].labels += [Label(kind, *name) for name in self.names.get(resource, ())]
        for iri in self._of_types(_GROUPING_TYPES):
            self.entries[iri].grouping = True
        entries = {iri: self._with_labels(iri) for iri in self._concepts() if not iri.startswith("_:")}
        if 2 * sum(iri.startswith(CSO_TOPICS) for iri in entries) > len(entries):
            return Listing(entries, CSO_TOPICS, "Computer Science Ontology")  # the same scheme in every release
        scheme = self._scheme(len(entries))
        titles = [(label.language[:2] != "en", label.text) for label in self._with_labels(scheme).labels]
        return Listing(entries, scheme, min(titles, default=(True, ""))[1])

    def _of_types(self, types: Iterable[str]) -> set[str]:
        return {iri for name in types for iri in self.instances[name]}

    def _concepts(self) -> set[str]:
        """SKOS concepts, which need not be typed as such. OWL classes count only in a file that has none."""
        classes, others = self._of_types(_CLASS_TYPES), self._of_types(_OTHER_TYPES)
        typed = self._of_types(_CONCEPT_TYPES) | {iri for iri in self.names if iri.startswith(CSO_TOPICS)}
        labelled = {iri for iri, entry in self.entries.items() if entry.labels} - classes - others
        retired = {iri for iri, entry in self.entries.items() if entry.deprecated or entry.successors}
        if typed:
            placed = {iri for iri in labelled if self.entries[iri].broader}
            parents = {parent for iri in placed for parent in self.entries[iri].broader}
            return typed | placed | (parents & labelled) | retired
        return {iri for iri in classes if not iri.startswith("http://www.w3.org/")} | labelled | retired

    def _with_labels(self, iri: str) -> ListedConcept:
        """The entry, with `rdfs:label` standing in for a preferred label in the languages that have none."""
        entry = self.entries[iri]
        preferred = {label.language for label in entry.labels if label.kind == LabelKind.PREFERRED}
        entry.labels += [
            Label(LabelKind.PREFERRED, *name) for name in self.names.get(iri, ()) if name[1] not in preferred
        ]
        if not entry.labels and iri.startswith(CSO_TOPICS):
            entry.labels.append(
                Label(LabelKind.PREFERRED, unquote(iri.removeprefix(CSO_TOPICS)).replace("_", " "), "en")
            )
        return entry

    def _scheme(self, concepts: int) -> str:
        """The scheme that most concepts are in, or else the only one, or else the only ontology."""
        main = [scheme for scheme, members in self.members.items() if 2 * members > concepts]
        declared = self.instances[_SKOS + "ConceptScheme"] or self.instances[_OWL + "Ontology"]
        candidates = main or (declared if len(declared) == 1 else ())
        return min((iri for iri in candidates if not iri.startswith(("_:", "http://www.w3.org/"))), default="")
