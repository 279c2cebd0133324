"""Which subjects may be published, and those as RDF. Rejected subjects and reviewers' names are never published."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kw2rdf.namespaces import DC, DCTERMS, KW, OA, PROV, SKOS
from kw2rdf.rdf.terms import Triple, iri, literal, read_term, write_term
from kw2rdf.review.papers import AnnotatedPaper, SubjectHeading
from kw2rdf.review.stored_papers import StoredPapers
from kw2rdf.stores import Store

logger = logging.getLogger(__name__)

_LEADS_TO_DESCRIPTION = (DCTERMS.subject, PROV.wasAttributedTo, SKOS.broader, SKOS.broadMatch, SKOS.inScheme)
_DESCRIPTIONS = """SELECT ?resource ?property ?value {
    VALUES ?resource { $resources } GRAPH <urn:kw2rdf:concepts> { ?resource ?property ?value } }"""


@dataclass(frozen=True, slots=True)
class Policy:
    """Which undecided subjects are published: by default all. Accepted ones always are."""

    accepted_only: bool = False
    min_score: float = 0

    def published(self, heading: SubjectHeading) -> SubjectHeading | None:
        if heading.decision or self.accepted_only:
            return heading if heading.verdict == "accepted" else None
        phrases = tuple(phrase for phrase in heading.phrases if (phrase.score or 0) >= self.min_score)
        if (heading.score or 0) >= self.min_score:
            return replace(heading, phrases=phrases)
        # A keyword may be sure enough although the concept that it names is not.
        return SubjectHeading(None, phrases, phrases[0].score) if phrases else None


def published_papers(store: Store, policy: Policy) -> Iterator[AnnotatedPaper]:
    """The papers that have something to publish, with only that."""
    reader = StoredPapers(store)
    unscored = 0
    for paper in reader.get(reader.iris()):
        unscored += sum(heading.score is None for heading in paper.undecided)
        if headings := tuple(filter(None, map(policy.published, paper.headings))):
            yield replace(paper, headings=headings)
    if unscored and policy.min_score and not policy.accepted_only:
        logger.warning("%d subjects have no score and are left out; annotate again with `detail` scores", unscored)


def published_triples(store: Store, papers: Iterable[AnnotatedPaper]) -> Iterator[Triple]:
    triples = (triple for paper in papers for triple in _published(store.statements(paper.iri), paper))
    return with_descriptions(store, triples)


def with_descriptions(store: Store, triples: Iterable[Triple], concepts: Iterable[str] = ()) -> Iterator[Triple]:
    """The triples, and then the concepts and annotators that they mention, and any other written `concepts`."""
    mentioned = set(concepts)
    for triple in triples:
        if triple[1] in _LEADS_TO_DESCRIPTION:
            mentioned.add(triple[2])
        yield triple

    reader, unknown = StoredPapers(store), set(mentioned)
    while unknown:
        triples = sorted(
            (iri(resource), predicate, write_term(value))
            for resource, facts in reader.facts([read_term(term).value for term in unknown], _DESCRIPTIONS).items()
            for predicate in facts
            for value in facts.terms(predicate)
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
