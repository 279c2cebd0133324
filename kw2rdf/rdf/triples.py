"""What is said about a paper. Every RDF format, the stores and `to_graph` take their triples from here."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b

from kw2rdf.annotation import Annotation, Evidence, Provenance
from kw2rdf.document import Document, paper_iri, public_iri
from kw2rdf.language.detection import detect
from kw2rdf.namespaces import DC, DCTERMS, ITSRDF, KW, OA, OWL, PROV, RDF, XSD
from kw2rdf.rdf.local import keyword_terms, local_scheme
from kw2rdf.rdf.terms import Triple, decimal, integer, iri, literal

# From the poorest text to the richest.
APPLIED_TO = {"title": KW.appliedToTitleOf, "abstract": KW.appliedToAbstractOf, "fulltext": KW.appliedToFullTextOf}
_ORIGINS = {"author": KW.Author, "extracted": KW.Extracted, "inferred": KW.Inferred}


# Concepts and keywords recur, and writing them is a good part of the work on a bare title.
_recurring_iri = lru_cache(maxsize=20_000)(iri)


def paper_triples(annotation: Annotation) -> list[Triple]:
    """The paper and its subjects. The concepts themselves are in `descriptions`, since papers share them."""
    provenance = annotation.provenance
    paper = iri(annotation.iri)
    triples = _record(paper, annotation.document) if provenance.describe_papers else []
    concepts = [(paper, DCTERMS.subject, _recurring_iri(subject.concept.iri)) for subject in annotation.concepts]
    for keyword in annotation.keywords:
        language = keyword.language or annotation.language
        if keyword.concept:
            text = literal(keyword.text, language)
        else:
            text, concept = keyword_terms(keyword.text, language, provenance.base)
            concepts.append((paper, DCTERMS.subject, concept))
        triples.append((paper, DC.subject, text))
    triples += concepts
    applied_to = APPLIED_TO[annotation.document.extent]
    for scheme in (local_scheme(provenance.base), *provenance.schemes):
        triples.append((_recurring_iri(scheme), applied_to, paper))
    if provenance.detail != "subjects":
        triples += _annotation_nodes(paper, annotation)
    return triples


def annotator_iri(provenance: Provenance) -> str:
    return f"<{provenance.base}annotator/{provenance.fingerprint}>"


def mint(base: str, kind: str, *parts: str) -> str:
    """An IRI that depends on `parts` alone."""
    digest = blake2b("\n".join(parts).encode(), digest_size=16).hexdigest()
    return f"<{base}{kind}/{digest}>"


def _record(paper: str, document: Document) -> list[Triple]:
    triples = [(paper, RDF.type, DCTERMS.BibliographicResource)]
    # A record's only title has no tag, as in most catalogues. Beside its translations, each has its own.
    others = [(other.title, detect(other.title, other.language)) for other in document.translations if other.title]
    if document.title:
        language = detect(document.title, document.language) if others else ""
        triples.append((paper, DCTERMS.title, literal(document.title, language)))
    triples += [(paper, DCTERMS.alternative, literal(title, language)) for title, language in others]
    for author in filter(None, document.authors):
        triples.append((paper, DC.creator, literal(author)))
    if document.year:
        triples.append((paper, DCTERMS.issued, f'"{document.year:04}"^^{XSD.gYear}'))
    if document.venue:
        triples.append((paper, DC.source, literal(document.venue)))
    identifiers = [*document.identifiers.values()]
    # The id is left out where it is only a file's name, which may change, or where the IRI already ends in it.
    if "sha256" not in document.identifiers and not paper.endswith(f"{document.id}>"):
        identifiers.append(document.id)
    for value in sorted(set(identifiers)):
        triples.append((paper, DCTERMS.identifier, literal(value)))
    for scheme in ("doi", "dblp"):
        if (value := document.identifiers.get(scheme, "")) and (same := f"<{public_iri(scheme, value)}>") != paper:
            triples.append((paper, OWL.sameAs, same))
    if document.reader:
        triples.append((paper, KW.reader, literal(document.reader)))
    return triples


def _annotation_nodes(paper: str, annotation: Annotation) -> list[Triple]:
    base, with_evidence = annotation.provenance.base, annotation.provenance.detail == "evidence"
    annotator, triples = annotator_iri(annotation.provenance), list[Triple]()
    for subject in annotation.concepts:
        concept = _recurring_iri(subject.concept.iri)
        node = mint(base, "annotation", paper, concept)
        triples += (
            (node, OA.hasTarget, paper),
            (node, RDF.type, OA.Annotation),
            (node, OA.hasBody, concept),
            (node, ITSRDF.taConfidence, _score(subject.score)),
            (node, PROV.wasAttributedTo, annotator),
        )
        if with_evidence:
            triples += _evidence(node, paper, subject.evidence, base)
            triples += [(node, KW.similarRecord, iri(paper_iri(Document(iri=r.iri), base))) for r in subject.similar]
    for keyword in annotation.keywords:
        language = keyword.language or annotation.language
        text = literal(keyword.text, language)
        node = mint(base, "annotation", paper, text)
        triples.append((node, OA.hasTarget, paper))
        if keyword.concept:  # not `oa:hasBody`, which would make this score that of the concept
            concept = _recurring_iri(keyword.concept)
            triples += ((node, RDF.type, KW.KeywordAnnotation), (node, ITSRDF.taIdentRef, concept))
        else:
            concept = keyword_terms(keyword.text, language, base)[1]
            triples += ((node, RDF.type, OA.Annotation), (node, OA.hasBody, concept))
            for variant in keyword.variants:
                triples.append((node, KW.variant, literal(variant, language)))
        triples += (
            (node, KW.keyword, text),
            (node, KW.origin, _ORIGINS[keyword.source]),
            (node, ITSRDF.taConfidence, _score(keyword.score)),
            (node, PROV.wasAttributedTo, annotator),
        )
        if with_evidence:
            triples += _evidence(node, paper, keyword.evidence, base)
    return triples


@lru_cache(maxsize=2048)
def _score(score: float) -> str:
    return decimal(round(score, 3))


def _evidence(node: str, paper: str, mentions: tuple[Evidence, ...], base: str) -> Iterator[Triple]:
    passages = [f"{node[:-1]}/{number}>" for number in range(1, len(mentions) + 1)]
    for passage in passages:
        yield node, KW.evidence, passage
    for passage, mention in zip(passages, mentions, strict=True):
        selector = f"{passage[:-1]}/selector>"
        yield passage, OA.hasScope, paper
        yield passage, OA.hasSource, _part_iri(paper, mention, base)
        yield passage, RDF.type, OA.SpecificResource
        yield passage, KW.section, literal(mention.section)
        if mention.index is not None:
            yield passage, KW.sectionIndex, integer(mention.index)
        yield passage, OA.hasSelector, selector
        yield selector, RDF.type, OA.TextPositionSelector
        yield selector, RDF.type, OA.TextQuoteSelector
        yield selector, OA.start, integer(mention.start)
        yield selector, OA.end, integer(mention.end)
        yield selector, OA.exact, literal(mention.quote)


def _part_iri(paper: str, mention: Evidence, base: str) -> str:
    """A selector's offsets count in its `oa:hasSource`, which must therefore be the title, abstract or section."""
    part = mention.section if mention.index is None else f"section/{mention.index}"
    version = "" if mention.translation is None else f"translation/{mention.translation}/"
    return f"{mint(base, 'text', paper)[:-1]}/{version}{part}>"
