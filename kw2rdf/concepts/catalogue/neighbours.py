"""Candidates from the indexed records that are most like a document."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from kw2rdf.annotation import SimilarRecord
from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.catalogue.features import describe
from kw2rdf.concepts.catalogue.index import CatalogueIndex
from kw2rdf.concepts.catalogue.meanings import text_meanings, title_meanings
from kw2rdf.concepts.catalogue.neighbourhood import DenseNeighbourhood, Neighbourhood, Query
from kw2rdf.concepts.catalogue.space import Points, Space
from kw2rdf.concepts.catalogue.terms import document_terms, stem_terms
from kw2rdf.concepts.catalogue.vectors import RECORD_TERMS, as_bytes, strongest
from kw2rdf.concepts.pairs import Flags, Pairs
from kw2rdf.learners.local import LinearKernel, SparseRows
from kw2rdf.support.keys import Indices, positions_in
from kw2rdf.vocabulary.thesaurus import Thesaurus

_QUERY_TERMS = 200
_MOST_REASONS = 3


def named_in_text(labels: Labels) -> Pairs:
    """The concepts that each text or its author's keywords mention, whatever keywords a model has added."""
    is_own = ~labels.text.in_model_keyword.take(labels.mentions.firsts)
    return Pairs(labels.mentions.documents[is_own], labels.mentions.concepts[is_own])


@lru_cache(maxsize=16)
def _labelled(thesaurus: Thesaurus, language: str) -> Flags:
    """Which concepts have a label in the language. A match of any other is a guess."""
    labels = thesaurus.labels.rows_for(language)
    return np.bincount(labels.concepts, ~labels.is_foreign, len(thesaurus)) > 0


class Neighbours(CandidateSource):
    """With `own_keys`, the documents are records of the catalogue, and each is treated as if it were not in it.

    The documents at the positions `without_editions` lose their other editions too. `asked` are more pairs to score.
    """

    def __init__(
        self,
        labels: Labels,
        index: CatalogueIndex,
        own_keys: Sequence[int] = (),
        asked: Pairs | None = None,
        without_editions: Container[int] = (),
    ) -> None:
        self._labels, self._index, kernel = labels, index, LinearKernel(len(index.lexicon))
        size, left_out = labels.text.size, bool(own_keys)
        known = index.lexicon.known(document_terms(labels.text), left_out=left_out)
        whole = index.lexicon.vectors(known, size, left_out=left_out)
        vectors = as_bytes(strongest(whole, _QUERY_TERMS))
        titles = title_meanings(labels.text.batch) if index.meanings else None
        term_starts = known.texts.searchsorted(np.arange(size + 1))
        self._neighbourhoods = []
        for document, found in enumerate(index.search(vectors)):
            terms, strong = (
                slice(*term_starts[document : document + 2]),
                slice(*vectors.indptr[document : document + 2]),
            )
            query = Query(
                labels.text.batch.language,
                known.terms[terms],
                known.counts[terms],
                known.title_counts[terms] > 0,
                vectors.indices[strong],
                vectors.data[strong],
                index.records.rows_of(own_keys[document]) if left_out else range(0),
                document in without_editions,
                None if titles is None else titles[document],
            )
            self._neighbourhoods.append(Neighbourhood(index, query, *found, kernel))
        self._dense: list[dict[str, DenseNeighbourhood]] = [{} for _ in range(size)]
        meanings = np.zeros((size, 0), np.int8)
        if index.meanings:
            self._search("meaning", index.meanings, meanings := text_meanings(labels.text.batch))
        if index.embedding:
            points = index.embedding.of_texts(as_bytes(strongest(whole, RECORD_TERMS)), meanings)
            self._search("embedded", index.embedding.space, points)
        best = [
            np.concatenate([near.best_concepts(), *(own.best_concepts() for own in dense.values())])
            for near, dense in zip(self._neighbourhoods, self._dense, strict=True)
        ]
        documents, concepts = np.arange(size).repeat([len(own) for own in best]), np.concatenate(best)
        if asked is not None:
            documents, concepts = np.append(documents, asked.documents), np.append(concepts, asked.numbers)
        self._proposed = Proposals(documents, concepts, np.ones(len(concepts)))

    def _search(self, name: str, space: Space, points: Points) -> None:
        for document, products in enumerate(space.search(points)):
            near = self._neighbourhoods[document]
            self._dense[document][name] = DenseNeighbourhood(near, space, points[document], *products)

    def proposals(self) -> dict[str, Proposals]:
        return {"neighbours": self._proposed}

    def required(self, pool: Pool) -> Flags:
        return pool.support["neighbours"] > 0

    def features(self, shortlist: Shortlisted) -> Columns:
        is_named = named_in_text(self._labels).find(shortlist.documents, shortlist.concepts) >= 0
        bounds = shortlist.documents.searchsorted(np.arange(len(self._neighbourhoods) + 1)).tolist()
        columns: Columns = defaultdict(lambda: np.zeros(len(is_named)))
        for near, dense, (start, end) in zip(self._neighbourhoods, self._dense, pairwise(bounds), strict=True):
            if start < end:
                own = describe(near, dense, shortlist.concepts[start:end], is_named[start:end])
                for name, values in own.items():
                    columns[name][start:end] = values
        return columns | {
            "has_own_label": _labelled(self._labels.thesaurus, self._labels.text.language).take(shortlist.concepts)
        }

    def similar(self, document: int, concept: int) -> tuple[SimilarRecord, ...]:
        """The most similar records that have the concept."""
        found = (self._index.records.similar(*one) for one in self._records_with(document, concept))
        distinct: dict[tuple[str, str], SimilarRecord] = {}
        for record in found:
            distinct.setdefault((record.iri, record.id), record)
        return tuple(distinct.values())[:_MOST_REASONS]

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        """The document's words that weigh most in those records."""
        rows = [row for row, _ in self._records_with(document, concept)[:_MOST_REASONS]]
        entries = SparseRows.of(self._index.vectors, np.array(rows, np.intp))
        terms, term_of = np.unique(self._index.lexicon.terms.take(entries.columns), return_inverse=True)
        text = self._labels.text
        stems = np.unique(text.stems[slice(*text.batch.document_starts[document : document + 2])])
        shared: Indices = positions_in(terms.astype(np.intp), stem_terms(stems))
        weights = np.bincount(term_of, entries.values).take(shared[shared >= 0])
        yield text.first_uses(document, stems[shared >= 0].take((-weights).argsort(kind="stable")))

    def _records_with(self, document: int, concept: int) -> list[tuple[int, float]]:
        """Those that share words with the document, or else those that are near it in a dense space."""
        neighbourhoods = self._neighbourhoods[document], *self._dense[document].values()
        return next(filter(None, (near.records_with(concept) for near in neighbourhoods)), [])
