"""What the terms of SKOS, SKOS-XL, OWL, OBO, CSO, MeSH, MADS, the GND and Getty mean for a listing."""

from enum import Enum, auto
from functools import lru_cache

from kw2rdf.vocabulary.listing import LabelKind

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
CSO = "http://cso.kmi.open.ac.uk/schema/cso#"
CSO_TOPICS = "https://cso.kmi.open.ac.uk/topics/"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_OWL = "http://www.w3.org/2002/07/owl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_DCTERMS = "http://purl.org/dc/terms/"
_MESH = "http://id.nlm.nih.gov/mesh/vocab#"
_MADS = "http://www.loc.gov/mads/rdf/v1#"
_GETTY = "http://vocab.getty.edu/ontology#"
_GND = "://d-nb.info/standards/elementset/gnd#"  # with http until 2019


class Role(Enum):
    """What a property says of its subject."""

    TYPE = auto()
    LABEL = auto()  # a literal, or a resource that has names or leads to such resources
    GND_LABEL = auto()  # German, though untagged
    NAME = auto()  # of anything; a concept without a preferred label takes it for one
    BROADER = auto()
    NARROWER = auto()
    RELATED = auto()
    REPLACED_BY = auto()
    SYNONYM_OF = auto()
    DEPRECATED = auto()
    ACTIVE = auto()
    NO_SUBJECT = auto()
    NOTATION = auto()
    IDENTIFIER = auto()
    GND_NUMBER = auto()
    IN_SCHEME = auto()
    IN_COLLECTION = auto()
    HAS_MEMBER = auto()
    MAPPED_TO = auto()


Meaning = tuple[Role, LabelKind]


def _terms(namespace: str, names: str) -> list[str]:
    return [namespace + name for name in names.split()]


_LABELS = {
    LabelKind.PREFERRED: [_SKOS + "prefLabel", _XL + "prefLabel", _MADS + "authoritativeLabel"],
    LabelKind.ALTERNATIVE: [
        *(_SKOS + "altLabel", _XL + "altLabel", _OBO + "hasExactSynonym"),
        *_terms(_MADS, "hasVariant hasAbbreviationVariant hasAcronymVariant hasExpansionVariant"),
        *_terms(_MESH, "preferredConcept concept preferredTerm term"),
    ],
    LabelKind.HIDDEN: [
        *(_SKOS + "hiddenLabel", _XL + "hiddenLabel", _OBO + "hasNarrowSynonym", _MESH + "altLabel"),
        *_terms(_MADS, "hasHiddenVariant hasEarlierEstablishedForm deprecatedLabel"),
    ],
    LabelKind.LOOSE: _terms(_OBO, "hasBroadSynonym hasRelatedSynonym"),
}
_OTHERS = {
    Role.TYPE: [RDF + "type"],
    Role.NAME: [
        *(RDFS + "label", _XL + "literalForm", _MADS + "variantLabel", _MESH + "prefLabel"),
        *(_DCTERMS + "title", "http://purl.org/dc/elements/1.1/title"),
    ],
    Role.BROADER: [
        *(_SKOS + "broader", RDFS + "subClassOf", _MADS + "hasBroaderAuthority", _MESH + "broaderDescriptor"),
        *_terms(_GETTY, "broaderPreferred broaderNonPreferred"),
    ],
    Role.NARROWER: [_SKOS + "narrower", CSO + "superTopicOf", _MADS + "hasNarrowerAuthority"],
    Role.RELATED: [_SKOS + "related", CSO + "contributesTo", _MADS + "hasReciprocalAuthority", _MESH + "seeAlso"],
    Role.REPLACED_BY: [
        *(_DCTERMS + "isReplacedBy", _OBO + "replacedBy", _MADS + "useInstead"),
        "http://purl.obolibrary.org/obo/IAO_0100001",
    ],
    Role.SYNONYM_OF: [CSO + "preferentialEquivalent"],
    Role.DEPRECATED: [_OWL + "deprecated"],
    Role.ACTIVE: [_MESH + "active"],
    Role.NO_SUBJECT: ["http://edamontology.org/notRecommendedForAnnotation"],
    Role.NOTATION: [_SKOS + "notation", _MADS + "code", _MESH + "treeNumber"],
    Role.IDENTIFIER: [_DCTERMS + "identifier"],
    Role.IN_SCHEME: [_SKOS + "inScheme", _SKOS + "topConceptOf", _MADS + "isMemberOfMADSScheme"],
    Role.IN_COLLECTION: [_MADS + "isMemberOfMADSCollection"],
    Role.HAS_MEMBER: [_SKOS + "member"],
    Role.MAPPED_TO: [
        *_terms(_SKOS, "exactMatch closeMatch broadMatch narrowMatch relatedMatch"),
        *(f"{_MADS}has{kind}ExternalAuthority" for kind in ("Exact", "Close", "Broader", "Narrower", "Reciprocal")),
    ],
}
_MEANINGS: dict[str, Meaning] = {
    **{name: (Role.LABEL, kind) for kind, names in _LABELS.items() for name in names},
    **{name: (role, LabelKind.PREFERRED) for role, names in _OTHERS.items() for name in names},
}
# By the start of the name, since the GND has a property for each type of entity, as in preferredNameForThePerson.
_GND_MEANINGS: dict[str, Meaning] = {
    "preferredNameFor": (Role.GND_LABEL, LabelKind.PREFERRED),
    "variantNameFor": (Role.GND_LABEL, LabelKind.ALTERNATIVE),
    "abbreviatedNameFor": (Role.GND_LABEL, LabelKind.ALTERNATIVE),
    "broaderTerm": (Role.BROADER, LabelKind.PREFERRED),
    "relatedTerm": (Role.RELATED, LabelKind.PREFERRED),
    "gndIdentifier": (Role.GND_NUMBER, LabelKind.PREFERRED),
    "oldAuthorityNumber": (Role.IDENTIFIER, LabelKind.PREFERRED),
}


@lru_cache(maxsize=4096)
def meaning(predicate: str) -> Meaning | None:
    """None for a property that does not matter. The kind counts only for labels."""
    name = predicate.partition(_GND)[2]
    of_gnd = (known for start, known in _GND_MEANINGS.items() if name.startswith(start))
    return _MEANINGS.get(predicate) or next(of_gnd, None)


SCHEME_TYPES = (_SKOS + "ConceptScheme", _MADS + "MADSScheme")
ONTOLOGY_TYPE = _OWL + "Ontology"
MESH_TYPES = _terms(_MESH, "Descriptor TopicalDescriptor GeographicalDescriptor CheckTag PublicationType")
CONCEPT_TYPES = (_SKOS + "Concept", CSO + "Topic", _MADS + "Authority", _GETTY + "Concept", *MESH_TYPES)
DEPRECATED_TYPES = (_MADS + "DeprecatedAuthority",)
CLASS_TYPES = (_OWL + "Class", RDFS + "Class")
GROUPING_TYPES = (
    "http://zbw.eu/namespaces/zbw-extensions/Thsys",
    "https://physh.org/rdf/2018/01/01/core#Facet",
    _MESH + "PublicationType",
    *_terms(_GETTY, "Facet Hierarchy GuideTerm"),
)
OTHER_TYPES = (
    *SCHEME_TYPES,
    *(_SKOS + "Collection", _SKOS + "OrderedCollection", _MADS + "MADSCollection", RDF + "Property"),
    *_terms(_OWL, "Ontology ObjectProperty DatatypeProperty AnnotationProperty"),
    *_terms("http://purl.org/iso25964/skos-thes#", "ConceptGroup ThesaurusArray"),
)
KNOWN_TYPES = frozenset((*CONCEPT_TYPES, *DEPRECATED_TYPES, *CLASS_TYPES, *GROUPING_TYPES, *OTHER_TYPES))

LIBRARY_OF_CONGRESS = "http://id.loc.gov/"
LCSH_SUBDIVISIONS = LIBRARY_OF_CONGRESS + "authorities/subjects/collection_Subdivisions"
