"""The frequent keywords of a store that the vocabulary lacks, each with a proposed parent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
    finder = _ParentFinder(store, vocabulary)
    lacking = (row for row in _frequent(store, least_papers) if not (vocabulary and vocabulary.find(row[1].value)))
    gaps = []
    for keyword, label, papers in islice(lacking, limit):
        rows = store.select(_SPELLINGS, bindings={"keyword": keyword}, scope="kw2rdf")
        concept = Concept(
            keyword.value, label.value, label.language, alt_labels=tuple(str(row["label"]) for row in rows)
        )
        gaps.append(Gap(concept, papers, *finder.parent(concept, papers)))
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


class _ParentFinder:
    def __init__(self, store: Store, vocabulary: Vocabulary) -> None:
        self._store, self._vocabulary = store, vocabulary
        self._mapper = ConceptMapper(vocabulary, Model.default()) if vocabulary else None
        self._papers: dict[str, int] = {}

    def parent(self, keyword: Concept, papers: int) -> tuple[Concept | None, str]:
        narrowed = self._mapper.link(keyword.label)[1] if self._mapper else list(self._concepts(_NARROWED, keyword))
        if narrowed:
            return narrowed[0], "label"
        # A parent is on most of the keyword's papers, and on as few others as can be.
        shared = self._concepts(_COMPANIONS, keyword)
        fit = {concept: (both / papers) ** 3 * both / self._count(concept) for concept, both in shared.items()}
        return (max(fit, key=fit.__getitem__), "papers") if fit else (None, "")

    def _concepts(self, query: str, keyword: Concept) -> dict[Concept, int]:
        rows = self._store.select(query, bindings={"keyword": Iri(keyword.iri)}, scope="kw2rdf")
        return {
            Concept(str(row["concept"]), str(row["label"])): int(str(row.get("papers", 0)))
            for row in rows
            if not self._vocabulary or str(row["concept"]) in self._vocabulary
        }

    def _count(self, concept: Concept) -> int:
        if concept.iri not in self._papers:
            [row] = self._store.select(_PAPERS, bindings={"concept": Iri(concept.iri)}, scope="kw2rdf")
            self._papers[concept.iri] = int(str(row["papers"]))
        return self._papers[concept.iri]
