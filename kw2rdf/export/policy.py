"""The subjects that may be published, and the same as RDF. Rejected subjects and reviewers' names never are."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kw2rdf.namespaces import DC, DCTERMS, KW, OA, PROV, SKOS
from kw2rdf.rdf.terms import Triple, iri, literal, read_term, write_term
from kw2rdf.review.reading import SheetReader
from kw2rdf.review.sheet import Sheet, SubjectHeading
from kw2rdf.stores import Store

logger = logging.getLogger(__name__)

_LEADS_TO_DESCRIPTION = (DCTERMS.subject, PROV.wasAttributedTo, SKOS.broader, SKOS.broadMatch, SKOS.inScheme)
_DESCRIPTIONS = """SELECT ?resource ?property ?value {
    VALUES ?resource { $resources } GRAPH <urn:kw2rdf:concepts> { ?resource ?property ?value } }"""


@dataclass(frozen=True, slots=True)
class Policy:
    """What is published beside the accepted subjects: by default every undecided one."""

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


def published_sheets(store: Store, policy: Policy) -> Iterator[Sheet]:
    """The papers that have something to publish, with only that."""
    reader = SheetReader(store)
    unscored = 0
    for sheet in reader.sheets(reader.papers()):
        unscored += sum(heading.score is None for heading in sheet.undecided)
        if headings := tuple(filter(None, map(policy.published, sheet.headings))):
            yield replace(sheet, headings=headings)
    if unscored and policy.min_score and not policy.accepted_only:
        logger.warning("%d subjects have no score and are left out; annotate again with `detail` scores", unscored)


def published_triples(store: Store, sheets: Iterable[Sheet]) -> Iterator[Triple]:
    triples = (triple for sheet in sheets for triple in _published(store.statements(sheet.paper), sheet))
    return with_descriptions(store, triples)


def with_descriptions(store: Store, triples: Iterable[Triple], concepts: Iterable[str] = ()) -> Iterator[Triple]:
    """The triples, and then the concepts and annotators that they mention, and any other written `concepts`."""
    mentioned = set(concepts)
    for triple in triples:
        if triple[1] in _LEADS_TO_DESCRIPTION:
            mentioned.add(triple[2])
        yield triple

    reader, unknown = SheetReader(store), set(mentioned)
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


def _published(statements: list[Triple], sheet: Sheet) -> list[Triple]:
    allowed = {iri(heading.key) for heading in sheet.headings if heading.concept}
    allowed |= {literal(phrase.text, phrase.language) for heading in sheet.headings for phrase in heading.phrases}
    paper = iri(sheet.paper)
    hidden = {
        node for node, predicate, value in statements if predicate in (OA.hasBody, KW.keyword) and value not in allowed
    }
    hidden |= {node for node, predicate, _ in statements if predicate == KW.verdict}
    for link in (KW.evidence, OA.hasSelector):
        hidden |= {value for node, predicate, value in statements if predicate == link and node in hidden}

    def is_published(subject: str, predicate: str, value: str) -> bool:
        if subject == paper and predicate in (DCTERMS.subject, DC.subject):
            return value in allowed
        return subject not in hidden and predicate not in (KW.withheld, KW.added)

    return sorted(triple for triple in statements if is_published(*triple))
