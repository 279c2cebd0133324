"""The frequent keywords of a store that the vocabulary lacks, each with a proposed parent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kw2rdf.annotation import Concept
from kw2rdf.concepts.mapper import ConceptMapper
from kw2rdf.keywords.model import Model
from kw2rdf.language import ENGLISH
from kw2rdf.namespaces import RDF, SKOS
from kw2rdf.rdf.local import base_of, local_scheme
from kw2rdf.rdf.terms import Triple, iri, literal
from kw2rdf.stores.index.browsing import CONCEPT
from kw2rdf.stores.index.concepts import concept_of
from kw2rdf.stores.store import Store
from kw2rdf.vocabulary import Vocabulary

_LIKELIEST_PARENTS = 15

# The concepts that papers have beside a keyword: with those papers' number, and that of all that have each itself.
_COMPANIONS = f"""
    SELECT {CONCEPT}, shared, (SELECT count(*) FROM headings WHERE concept = id AND verdict != 'rejected') FROM (
        SELECT CAST(own.key AS INTEGER) AS other, count(*) AS shared
        FROM subjects JOIN entries ON entries.id = paper, json_each(stated) AS own WHERE concept = ? GROUP BY other
    ) JOIN concepts ON id = other WHERE scheme NOT IN ('', ?) ORDER BY shared DESC, name LIMIT {_LIKELIEST_PARENTS}"""
_FREQUENT = f"SELECT {CONCEPT}, id, papers FROM concepts WHERE papers >= ? ORDER BY papers DESC, name"


@dataclass(frozen=True, slots=True)
class Gap:
    keyword: Concept  # of the local scheme
    papers: int
    parent: Concept | None
    reason: str  # "label" where its label narrows the parent's, "papers" where they occur together, else empty


def find_gaps(store: Store, vocabulary: Vocabulary, *, least_papers: int = 2, limit: int = 50) -> list[Gap]:
    """The most frequent first. With an empty `vocabulary`, the one that the store was annotated with is meant."""
    index = store.index
    mapper = ConceptMapper(vocabulary, Model.default()) if vocabulary else None

    def is_wanted(concept: Concept | None) -> bool:
        return concept is not None and not base_of(concept.iri) and (not vocabulary or concept.iri in vocabulary)

    def parent(keyword: Concept, number: int, papers: int) -> tuple[Concept | None, str]:
        recorded = filter(is_wanted, (index.concept(broader, keyword.language) for broader in keyword.broader))
        for narrowed in mapper.link(keyword.label, keyword.language)[1] if mapper else recorded:
            return narrowed, "label"
        # A parent is on most of the keyword's papers, and on as few others as can be.
        fit = {
            concept: (both / papers) ** 3 * both / max(both, in_all)
            for *row, both, in_all in index.rows(_COMPANIONS, number, keyword.scheme)
            if is_wanted(concept := concept_of(*row, keyword.language))
        }
        return (max(fit, key=fit.__getitem__), "papers") if fit else (None, "")

    rows = (
        row
        for row in index.rows(_FREQUENT, max(least_papers, 1))
        if (base := base_of(row[0])) and row[1] == local_scheme(base)
    )
    frequent = ((concept_of(*row), number, papers) for *row, number, papers in rows)
    lacking = (found for found in frequent if not vocabulary.find(found[0].label, found[0].language))
    return [
        Gap(keyword, papers, *parent(keyword, number, papers)) for keyword, number, papers in islice(lacking, limit)
    ]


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
