"""Invented annotations, for the tests of writers and stores."""

from kw2rdf.annotation import Annotation, Concept, Evidence, Keyword, Provenance, Subject
from kw2rdf.document import Document

TOPICS = "https://example.org/topics"
CROPS = "https://example.org/crops"


def topic(name, *broader, scheme=TOPICS, alt_labels=()):
    parents = tuple(parent.iri for parent in broader)
    return Concept(f"{scheme}/{name.replace(' ', '_')}", name, "en", scheme, alt_labels, parents)


COMPUTING = topic("computing")
CLASSIFIERS = topic("classifiers", COMPUTING)
SVM = topic("support vector machine", CLASSIFIERS, alt_labels=("svm",))
GRAPHS = topic("graphs", COMPUTING)
RICE = topic("rice", scheme=CROPS)
ANCESTORS = {SVM: (CLASSIFIERS, COMPUTING), CLASSIFIERS: (COMPUTING,), GRAPHS: (COMPUTING,)}

MENTION = (Evidence("abstract", 4, 21, "a quoted\nmention"), Evidence("body", 0, 3, "SVM", 2))
NAMES_SVM = Keyword("support vector machines", 1.0, "author", MENTION, concept=SVM.iri)
CHAINS = Keyword("lexical chains", 0.85, evidence=MENTION, variants=("LC",))
NARROWS_GRAPHS = Keyword("citation graphs", 0.5, narrows=(GRAPHS, COMPUTING))


def annotation(
    name="1",
    keywords=(NAMES_SVM, CHAINS),
    concepts=(SVM,),
    *,
    detail="scores",
    schemes=(TOPICS,),
    describe_papers=True,
    base="urn:kw2rdf:",
    **fields,
):
    fields = {"title": f"Paper {name}", "abstract": "An abstract.", "authors": ("A. Author",), "year": 2007, **fields}
    fingerprint = "-".join([detail, *(scheme.rpartition("/")[2] for scheme in schemes)])
    return Annotation(
        Document(id=name, **fields),
        fields.get("iri") or paper(name),
        "en",
        tuple(Keyword(keyword, 0.6) if isinstance(keyword, str) else keyword for keyword in keywords),
        tuple(Subject(concept, 0.9, MENTION, ANCESTORS.get(concept, ())) for concept in concepts),
        Provenance(fingerprint, "cascade", "model", schemes, '{"top":null}', base, detail, describe_papers),
    )


def paper(name="1"):
    return f"https://example.org/papers/{name}"
