"""The published subjects as RDF, without the decisions and the reviewers' names."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from kw2rdf.language.normalize import primary_language
from kw2rdf.namespaces import DC, DCTERMS, DEFAULT_BASE, KW, OA, PROV, SKOS
from kw2rdf.rdf.terms import Iri, Triple, iri, literal, read_term, write_term
from kw2rdf.stores import Store
from kw2rdf.stores.index import AnnotatedPaper
from kw2rdf.stores.paging import rows_about

_LEADS_TO_DESCRIPTION = (DCTERMS.subject, PROV.wasAttributedTo, SKOS.broader, SKOS.broadMatch, SKOS.inScheme)
_REVIEW_NODES = (f"<{DEFAULT_BASE}decision/", f"<{DEFAULT_BASE}change/")
_LABELS = (SKOS.prefLabel, SKOS.altLabel)
_DESCRIPTIONS = """SELECT ?resource ?property ?value {
    VALUES ?resource { $resources } GRAPH <urn:kw2rdf:concepts> { ?resource ?property ?value } }"""


def names_a_reviewer(triple: Triple) -> bool:
    return triple[1] == DC.creator and triple[0].startswith(_REVIEW_NODES)


def published_triples(store: Store, papers: Iterable[AnnotatedPaper], language: str = "") -> Iterator[Triple]:
    triples = (triple for paper in papers for triple in _published(store.statements(paper.iri), paper))
    described = with_descriptions(store, triples)
    return _in_language(described, primary_language(language)) if language else described


def _in_language(triples: Iterable[Triple], language: str) -> Iterator[Triple]:
    """A concept that has a preferred label in the language loses its labels in the others."""

    def is_foreign(label: str) -> bool:
        return primary_language(getattr(read_term(label), "language", "")) != language

    for _, about_one in groupby(triples, key=itemgetter(0)):
        own = list(about_one)
        has_label = any(predicate == SKOS.prefLabel and not is_foreign(value) for _, predicate, value in own)
        yield from (triple for triple in own if not (has_label and triple[1] in _LABELS and is_foreign(triple[2])))


def with_descriptions(store: Store, triples: Iterable[Triple], concepts: Iterable[str] = ()) -> Iterator[Triple]:
    """The triples, and then the concepts and annotators that they mention, and any other written `concepts`."""
    mentioned = set(concepts)
    for triple in triples:
        if triple[1] in _LEADS_TO_DESCRIPTION:
            mentioned.add(triple[2])
        yield triple

    unknown = set(mentioned)
    while unknown:
        rows = rows_about(store, _DESCRIPTIONS, [Iri(read_term(term).value) for term in unknown], "kw2rdf")
        triples = sorted(
            {(write_term(row["resource"]), f"<{row['property']}>", write_term(row["value"])) for row in rows}
        )
        unknown = {value for _, predicate, value in triples if predicate in _LEADS_TO_DESCRIPTION} - mentioned
        mentioned |= unknown
        yield from triples


def _published(statements: list[Triple], paper: AnnotatedPaper) -> list[Triple]:
    allowed = {iri(heading.key) for heading in paper.headings if heading.concept}
    allowed |= {literal(phrase.text, phrase.language) for heading in paper.headings for phrase in heading.phrases}
    own = iri(paper.iri)
    hidden = {
        node for node, predicate, value in statements if predicate in (OA.hasBody, KW.keyword) and value not in allowed
    }
    hidden |= {node for node, predicate, _ in statements if predicate == KW.verdict}
    for link in (KW.evidence, OA.hasSelector):
        hidden |= {value for node, predicate, value in statements if predicate == link and node in hidden}

    def is_published(subject: str, predicate: str, value: str) -> bool:
        if subject == own and predicate in (DCTERMS.subject, DC.subject):
            return value in allowed
        return subject not in hidden and predicate not in (KW.withheld, KW.added)

    return sorted(triple for triple in statements if is_published(*triple))
