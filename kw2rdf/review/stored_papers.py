"""Reading papers and their subjects back from a store's triples, which every kind of store has."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kw2rdf.annotation import Concept
from kw2rdf.namespaces import DC, DCTERMS, ITSRDF, KW, OA, SKOS
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.rdf.properties import HEADLINE_PROPERTIES, IDENTIFIERS
from kw2rdf.rdf.terms import Iri, Literal, Term, is_iri, read_term
from kw2rdf.readers.fields import find_year
from kw2rdf.readers.graph.description import Description, describe
from kw2rdf.review.papers import AnnotatedPaper, Phrase, SubjectHeading, best_first
from kw2rdf.stores import Decision, Store
from kw2rdf.stores.paging import all_rows, rows_about

_AT_ONCE = 40  # papers; the desk is locked while they are read

_PAPERS = """SELECT DISTINCT ?paper {
    VALUES ?applied { kw:appliedToTitleOf kw:appliedToAbstractOf kw:appliedToFullTextOf } ?scheme ?applied ?paper }"""
_ABOUT = "SELECT ?resource ?property ?value { VALUES ?resource { $resources } ?resource ?property ?value }"
_KNOWN_AS = """SELECT DISTINCT ?resource ?property { VALUES ?resource { $resources } ?other ?property ?resource
    FILTER (?property IN (kw:appliedToTitleOf, kw:appliedToAbstractOf, kw:appliedToFullTextOf, kw:paper)) }"""
_NODES = """SELECT ?resource ?property ?value {
    VALUES ?paper { $resources } ?resource oa:hasTarget ?paper ; ?property ?value
    FILTER (?property NOT IN (rdf:type, prov:wasAttributedTo, kw:evidence)) }"""


class Facts(dict[str, list[Term]]):
    """The values of one resource, by written property."""

    def terms(self, *properties: str) -> list[Term]:
        return [term for name in properties for term in sorted(set(self.get(name, ())), key=str)]

    def texts(self, *properties: str) -> tuple[str, ...]:
        return tuple(term.value for term in self.terms(*properties))

    def text(self, *properties: str) -> str:
        return next(iter(self.texts(*properties)), "")


class StoredPapers:
    """Reads a store's papers, and caches their concepts with all ancestors."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.concepts: dict[str, Concept] = {}

    def iris(self) -> list[str]:
        """Those of every paper that has been annotated."""
        return sorted(row["paper"].value for row in all_rows(self._store, _PAPERS, {}, "kw2rdf"))

    def get(self, iris: Sequence[str]) -> Iterator[AnnotatedPaper]:
        """Those of these papers that have been annotated or decided on."""
        for some in in_parts(list(filter(is_iri, iris))):
            links: defaultdict[str, set[str]] = defaultdict(set)
            for row in rows_about(self._store, _KNOWN_AS, list(map(Iri, some)), "kw2rdf"):
                links[row["resource"].value].add(f"<{row['property']}>")
            ours = self.facts(some)
            nodes = defaultdict(list)
            for node in self.facts(some, _NODES).values():
                nodes[node.text(OA.hasTarget)].append(node)
            subjects = (term for facts in ours.values() for term in facts.terms(DCTERMS.subject, KW.withheld))
            self._load_concepts({term.value for term in subjects if isinstance(term, Iri)})
            # `enrich` leaves a paper's description to the library, whose terms may be any.
            undescribed = [Iri(iri) for iri in some if iri in links and DCTERMS.title not in ours[iri]]
            described = describe(self._store, undescribed, (*HEADLINE_PROPERTIES, *IDENTIFIERS))
            records = {record.resource.value: record for record in described}
            for iri in filter(links.__contains__, some):
                decisions = self._store.decisions(iri) if KW.paper in links[iri] else []
                paper = _paper(iri, ours[iri], self._headings(ours[iri], nodes[iri], decisions))
                yield self._with_record(paper, records[iri]) if iri in records else paper

    def facts(self, resources: Collection[str], query: str = _ABOUT) -> dict[str, Facts]:
        found: defaultdict[str, Facts] = defaultdict(Facts)
        for row in rows_about(self._store, query, list(map(Iri, resources)), "kw2rdf"):
            found[row["resource"].value].setdefault(f"<{row['property']}>", []).append(row["value"])
        return found

    def _with_record(self, paper: AnnotatedPaper, record: Description) -> AnnotatedPaper:
        title = str(record.title("en") or "")
        if not title and (kept := self._store.kept(paper.iri)):  # the catalogue is not in this store
            title = kept.document.title
        identifiers = dict.fromkeys([*paper.identifiers, *(term.value for term in record.all(IDENTIFIERS))])
        return replace(paper, title=title, year=paper.year or record.year(), identifiers=tuple(identifiers))

    def _load_concepts(self, iris: set[str]) -> None:
        """Add these concepts and their ancestors to the cache."""
        met: dict[str, Concept] = {}
        while unknown := [iri for iri in iris if iri not in self.concepts and iri not in met]:
            facts = self.facts(unknown)
            met |= {iri: _concept(iri, facts[iri]) for iri in unknown}
            iris = {broader for iri in unknown for broader in met[iri].broader}
        self.concepts.update(met)  # at once, so that no other thread finds a concept without its ancestors

    def _headings(self, paper: Facts, nodes: list[Facts], decisions: list[Decision]) -> list[SubjectHeading]:
        values = paper.terms(DCTERMS.subject, DC.subject, KW.withheld)
        values += [Iri(one.concept) if one.concept else Literal(one.keyword, one.language) for one in decisions]
        concepts = {value.value for value in values if isinstance(value, Iri)}
        self._load_concepts(concepts)
        scores = {node.text(OA.hasBody): _score(node) for node in nodes if KW.keyword not in node}
        keywords = {node.text(KW.keyword): node for node in nodes if KW.keyword in node}
        named = {decision.keyword: decision.concept for decision in decisions}
        bases = {base for concept in concepts if (base := base_of(concept))}

        phrases: dict[str, list[Phrase]] = {concept: [] for concept in concepts}
        for value in dict.fromkeys(value for value in values if isinstance(value, Literal)):
            node = keywords.get(value.value, Facts())
            meanings = [node.text(OA.hasBody, ITSRDF.taIdentRef), named.get(value.value, "")]
            meanings += [keyword_iri(value.value, value.language, base) for base in bases]
            stands_alone = named.get(value.value) == ""  # it has a decision of its own
            key = next((meaning for meaning in meanings if meaning in concepts and not stands_alone), value.value)
            by_author = read_term(KW.Author) in node.terms(KW.origin)
            phrase = Phrase(value.value, value.language, _score(node), by_author, node.texts(KW.variant))
            phrases.setdefault(key, []).append(phrase)

        decided = {decision.concept or decision.keyword: decision for decision in decisions}
        added = paper.texts(KW.added)
        # A rejection also withholds the other spellings of its subject, which then have no decision of their own.
        withheld = set(paper.texts(KW.withheld))
        for key in phrases.keys() - decided.keys():
            phrases[key] = [phrase for phrase in phrases[key] if phrase.text not in withheld]
        return [
            SubjectHeading(
                concept=self.concepts[key] if key in concepts else None,
                phrases=tuple(own),
                score=scores.get(key, max((phrase.score for phrase in own if phrase.score is not None), default=None)),
                added=key in added,
                decision=decided.get(key),
            )
            for key, own in phrases.items()
            if key in decided or key not in withheld
        ]


def in_parts(items: Sequence[str]) -> Iterator[Sequence[str]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))


def _paper(iri: str, facts: Facts, headings: list[SubjectHeading]) -> AnnotatedPaper:
    title, authors, venue = facts.text(DCTERMS.title), facts.texts(DC.creator), facts.text(DC.source)
    year, identifiers = find_year(facts.text(DCTERMS.issued)), facts.texts(DCTERMS.identifier)
    return AnnotatedPaper(iri, title, best_first(headings), authors, year, venue, identifiers)


def _concept(iri: str, facts: Facts) -> Concept:
    label = next((term for term in facts.terms(SKOS.prefLabel) if isinstance(term, Literal)), Literal(iri))
    broader = facts.texts(SKOS.broader, SKOS.broadMatch)
    return Concept(iri, label.value, label.language, facts.text(SKOS.inScheme), facts.texts(SKOS.altLabel), broader)


def _score(node: Facts) -> float | None:
    return float(text) if (text := node.text(ITSRDF.taConfidence)) else None
