"""The IRIs that kw2rdf writes.

Terms are given as N-Triples and SPARQL write them. Each class is a closed set, so a typo raises an error.
"""

DEFAULT_BASE = "urn:kw2rdf:"
DEFAULT_GRAPH = "urn:kw2rdf:annotations"
CONCEPTS_GRAPH = "urn:kw2rdf:concepts"
DECISIONS_GRAPH = "urn:kw2rdf:decisions"

PREFIXES = {
    "cso": "https://cso.kmi.open.ac.uk/topics/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "kw": "https://w3id.org/kw2rdf#",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


class _Namespace:
    """Gives each annotated name its IRI, under the prefix that the class is named after."""

    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            setattr(cls, name, f"<{PREFIXES[cls.__name__.lower()]}{name}>")


class DC(_Namespace):
    creator: str
    source: str
    subject: str


class DCTERMS(_Namespace):
    BibliographicResource: str
    alternative: str
    created: str
    identifier: str
    issued: str
    subject: str
    title: str


class ITSRDF(_Namespace):
    taConfidence: str
    taIdentRef: str


class OA(_Namespace):
    Annotation: str
    SpecificResource: str
    TextPositionSelector: str
    TextQuoteSelector: str
    end: str
    exact: str
    hasBody: str
    hasScope: str
    hasSelector: str
    hasSource: str
    hasTarget: str
    start: str


class OWL(_Namespace):
    sameAs: str


class PROV(_Namespace):
    SoftwareAgent: str
    wasAttributedTo: str


class RDF(_Namespace):
    langString: str
    type: str


class RDFS(_Namespace):
    label: str


class SKOS(_Namespace):
    Concept: str
    ConceptScheme: str
    altLabel: str
    broader: str
    broadMatch: str
    editorialNote: str
    inScheme: str
    prefLabel: str


class XSD(_Namespace):
    dateTime: str
    decimal: str
    gYear: str
    integer: str
    string: str


class KW(_Namespace):
    """Our own terms, which ontologies/kw2rdf.ttl defines."""

    # Which text was used
    appliedToTitleOf: str
    appliedToAbstractOf: str
    appliedToFullTextOf: str
    reader: str
    # Keywords
    KeywordAnnotation: str
    keyword: str
    variant: str
    origin: str
    Author: str
    Extracted: str
    Inferred: str
    # Evidence
    evidence: str
    section: str
    sectionIndex: str
    similarRecord: str
    # Annotators
    method: str
    model: str
    vocabulary: str
    settings: str
    # Review
    Decision: str
    paper: str
    concept: str
    verdict: str
    Accepted: str
    Rejected: str
    Change: str
    changeOf: str
    about: str
    action: str
    Withdrawn: str
    Undone: str
    Blocked: str
    Unblocked: str
    withheld: str
    added: str
    # A store's housekeeping
    AnnotationGraph: str
    released: str
