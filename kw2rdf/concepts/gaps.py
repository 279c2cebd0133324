"""The frequent keywords of a store that the vocabulary lacks, each with a proposed parent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, islice

from kw2rdf.annotation import Concept
from kw2rdf.concepts.mapper import ConceptMapper
from kw2rdf.keywords.model import Model
from kw2rdf.language import ENGLISH
from kw2rdf.namespaces import RDF, SKOS
from kw2rdf.rdf.terms import Iri, Literal, Triple, iri, literal
from kw2rdf.stores.store import Store
from kw2rdf.vocabulary import Vocabulary

_PAGE = 200
# The local scheme is BASE + "keywords", whatever the base was, and its concepts are under BASE + "keyword/".
_IS_LOCAL = 'STRENDS(STR(?scheme), "keywords") && CONTAINS(STR({}), "keyword/")'
_FREQUENT = f"""
SELECT ?keyword ?label (COUNT(DISTINCT ?paper) AS ?papers) {{
  ?keyword skos:inScheme ?scheme ; skos:prefLabel ?label .
  FILTER({_IS_LOCAL.format("?keyword")})
  ?paper dcterms:subject ?keyword .
}} GROUP BY ?keyword ?label HAVING (COUNT(DISTINCT ?paper) >= $least)
ORDER BY DESC(?papers) ?keyword LIMIT $limit OFFSET $offset"""
_SPELLINGS = "SELECT DISTINCT ?label { $keyword skos:altLabel ?label } ORDER BY ?label"
_NARROWED = """
SELECT DISTINCT ?concept ?label { $keyword skos:broadMatch ?concept . ?concept skos:prefLabel ?label }
ORDER BY ?concept"""
_COMPANIONS = f"""
SELECT ?concept ?label (COUNT(DISTINCT ?paper) AS ?papers) {{
  ?paper dcterms:subject $keyword . ?paper dcterms:subject ?concept .
  ?concept skos:inScheme ?scheme ; skos:prefLabel ?label .
  FILTER(!({_IS_LOCAL.format("?concept")}))
}} GROUP BY ?concept ?label ORDER BY DESC(?papers) ?concept LIMIT 15"""
_PAPERS = "SELECT (COUNT(DISTINCT ?paper) AS ?papers) { ?paper dcterms:subject $concept }"


@dataclass(frozen=True, slots=True)
class Gap:
    keyword: Concept  # of the local scheme
    papers: int
    parent: Concept | None
    reason: str  # "label" where its label narrows the parent's, "papers" where they occur together, else empty


def find_gaps(store: Store, vocabulary: Vocabulary, *, least_papers: int = 2, limit: int = 50) -> list[Gap]:
    """The most frequent first. With an empty `vocabulary`, the one that the store was annotated with is meant."""
    mapper = ConceptMapper(vocabulary, Model.default()) if vocabulary else None

    def concepts(query: str, keyword: Iri) -> dict[Concept, int]:
        rows = store.select(query, bindings={"keyword": keyword}, scope="kw2rdf")
        found = {Concept(str(row["concept"]), str(row["label"])): int(str(row.get("papers", 0))) for row in rows}
        return {concept: papers for concept, papers in found.items() if not vocabulary or concept.iri in vocabulary}

    @cache
    def papers_on(concept: str) -> int:
        return int(str(store.select(_PAPERS, bindings={"concept": Iri(concept)}, scope="kw2rdf")[0]["papers"]))

    def parent(keyword: Iri, label: Literal, papers: int) -> tuple[Concept | None, str]:
        if narrowed := mapper.link(label.value, label.language)[1] if mapper else list(concepts(_NARROWED, keyword)):
            return narrowed[0], "label"
        # A parent is on most of the keyword's papers, and on as few others as can be.
        shared = concepts(_COMPANIONS, keyword)
        fit = {concept: (both / papers) ** 3 * both / papers_on(concept.iri) for concept, both in shared.items()}
        return (max(fit, key=fit.__getitem__), "papers") if fit else (None, "")

    frequent = _frequent(store, least_papers)
    lacking = (row for row in frequent if not vocabulary.find(row[1].value, row[1].language))
    gaps = []
    for keyword, label, papers in islice(lacking, limit):
        rows = store.select(_SPELLINGS, bindings={"keyword": keyword}, scope="kw2rdf")
        concept = Concept(keyword.value, label.value, label.language, "", tuple(str(row["label"]) for row in rows))
        gaps.append(Gap(concept, papers, *parent(keyword, label, papers)))
    return gaps


def gap_triples(gaps: Sequence[Gap]) -> Iterator[Triple]:
    """The gaps as SKOS concepts for an editor, each under its proposed parent."""
    for gap in gaps:
        node, language = iri(gap.keyword.iri), gap.keyword.language
        yield node, RDF.type, SKOS.Concept
        yield node, SKOS.prefLabel, literal(gap.keyword.label, language)
        yield from ((node, SKOS.altLabel, literal(label, language)) for label in gap.keyword.alt_labels)
        note = f"Papers with this keyword: {gap.papers}."
        if gap.parent:
            yield node, SKOS.broader, iri(gap.parent.iri)
            note += f" Proposed under '{gap.parent.label}' because of its {gap.reason}."
        yield node, SKOS.editorialNote, literal(note, ENGLISH)


def _frequent(store: Store, least: int) -> Iterator[tuple[Iri, Literal, int]]:
    for offset in count(0, _PAGE):
        rows = store.select(_FREQUENT, bindings={"least": least, "limit": _PAGE, "offset": offset}, scope="kw2rdf")
        for row in rows:
            if isinstance(label := row["label"], Literal):
                yield Iri(str(row["keyword"])), label, int(str(row["papers"]))
        if len(rows) < _PAGE:
            return
