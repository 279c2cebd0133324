"""Where the usual schemas keep a paper's title, abstract, keywords and the rest."""

from kw2rdf.namespaces import PREFIXES

_NAMESPACES = {prefix: (namespace,) for prefix, namespace in PREFIXES.items()} | {
    "bf": ("http://id.loc.gov/ontologies/bibframe/",),
    "bibo": ("http://purl.org/ontology/bibo/",),
    "dblp": ("https://dblp.org/rdf/schema#",),
    "dcam": ("http://purl.org/dc/dcam/",),
    "fabio": ("http://purl.org/spar/fabio/",),
    "foaf": ("http://xmlns.com/foaf/0.1/",),
    "frbr": ("http://purl.org/vocab/frbr/core#",),
    "lobid": ("http://purl.org/lobid/lv#",),
    "madsrdf": ("http://www.loc.gov/mads/rdf/v1#",),
    "prism": tuple(f"http://prismstandard.org/namespaces/{path}/" for path in ("1.2/basic", "basic/2.0", "basic/2.1")),
    "rda": ("http://rdvocab.info/Elements/",),
    "rss": ("http://purl.org/rss/1.0/modules/link/",),
    "schema": ("https://schema.org/", "http://schema.org/"),
    "zotero": ("http://www.zotero.org/namespaces/export#",),
}


def _iris(names: str) -> tuple[str, ...]:
    pairs = (name.split(":") for name in names.split())
    return tuple(namespace + local for prefix, local in pairs for namespace in _NAMESPACES[prefix])


# Each list is in order of preference.
TITLES = _iris("dcterms:title dc:title dblp:title bf:title schema:headline")
NAMES = _iris("schema:name")  # a title only on a written work, or beside an abstract
LABELS = _iris("rdfs:label")  # a title only beside an abstract
SUBTITLES = _iris("bf:subtitle fabio:hasSubtitle rda:otherTitleInformation schema:alternativeHeadline")
ABSTRACTS = _iris("dcterms:abstract bibo:abstract schema:abstract bf:summary")
DESCRIPTIONS = _iris("dcterms:description dc:description schema:description bibo:shortDescription")
KEYWORD_LINES = _iris("schema:keywords prism:keyword")  # several to a value, between commas
SUBJECTS = _iris("dc:subject dcterms:subject schema:about fabio:hasSubjectTerm")
TOPICS = _iris("bf:subject")  # nodes that hold a heading, often with an IRI that only this record uses
DATES = _iris(
    "dcterms:issued dblp:yearOfPublication fabio:hasPublicationYear schema:datePublished prism:publicationDate "
    "bf:originDate dcterms:date dc:date"
)
AUTHORS = _iris("dc:creator dcterms:creator schema:author dblp:authoredBy")
PERSON_NAMES = _iris("foaf:name dblp:primaryCreatorName")
IDENTIFIERS = _iris("dcterms:identifier dc:identifier bibo:doi bibo:handle bibo:uri prism:doi")
LANGUAGES = _iris("dcterms:language dc:language schema:inLanguage bf:language zotero:language")
LINKS = _iris(
    "schema:encoding schema:associatedMedia schema:contentUrl schema:url fabio:hasURL fabio:hasManifestation "
    "bf:electronicLocator dblp:documentPage bibo:uri dcterms:hasFormat lobid:fulltextOnline rss:link "
    "dcterms:identifier dc:identifier foaf:page"
)
INSTANCE_OF = _iris("bf:instanceOf")
NOT_TO_PAPERS = _iris(
    "dcterms:isPartOf schema:isPartOf frbr:partOf dblp:publishedInStream bibo:presentedAt dcterms:creator "
    "dcterms:contributor schema:author dcterms:publisher schema:publisher dcterms:subject dcterms:license "
    "bf:hasInstance"
)
(TYPE,) = _iris("rdf:type")

HEADLINE_PROPERTIES = (TYPE, *TITLES, *NAMES, *LABELS, *ABSTRACTS, *DATES)
PAPER_PROPERTIES = (
    TYPE, *INSTANCE_OF, *TITLES, *NAMES, *LABELS, *SUBTITLES, *ABSTRACTS, *DESCRIPTIONS,
    *KEYWORD_LINES, *SUBJECTS, *TOPICS, *LANGUAGES,
)  # fmt: skip

# A value may be a node that holds the text, as in BIBFRAME and in Zotero's and Gutenberg's RDF.
NODE_TEXTS = _iris("bf:mainTitle rdf:value madsrdf:authoritativeLabel rdfs:label schema:name")
NODE_LINKS = _iris("schema:contentUrl fabio:hasURL rss:link rdf:value")
NODE_FORMATS = _iris("schema:encodingFormat dcterms:format dc:format rss:type")
NODE_SCHEMES = _iris("dcam:memberOf")
CLASSIFICATIONS = _iris("dcterms:DDC dcterms:LCC dcterms:NLM dcterms:UDC")

COPIES = _iris("bf:Item fabio:Item frbr:Item")  # elsewhere, as in Omeka, every record is an Item
# Other classes go by their local names, which most schemas share.
WRITTEN_WORKS = frozenset(
    """Article BlogPosting Book Chapter CreativeWork Dataset DigitalDocument MedicalScholarlyArticle NewsArticle
    Report Review ScholarlyArticle TechArticle Thesis""".split()
)
OTHER_TITLES = frozenset({"AbbreviatedTitle", "CollectiveTitle", "KeyTitle", "VariantTitle"})
NOT_PAPERS = frozenset(
    """Agent AnnotationProperty Attachment Class Collection Concept ConceptScheme Conference ConferenceSeries Creator
    DatatypeProperty Group Issue Journal JournalIssue JournalVolume Magazine Newspaper ObjectProperty Ontology
    Organization Periodical Person Place ProfilePage Property PublicationIssue PublicationVolume Serial Series Stream
    Topic BookSeries Catalog DefinedTerm Distribution Event LicenseDocument""".split()
)
