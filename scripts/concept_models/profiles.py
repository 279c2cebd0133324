"""Learning the built-in model for one vocabulary from a few dozen indexed English papers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kw2rdf.concepts.candidates.associations import WordProfiles, unit_vectors
from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.pairs import totals
from kw2rdf.concepts.ranking.ranker import (
    ConceptModel,
)
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document, paper_iri
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, Keys
from kw2rdf.support.links import Links
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.thesaurus import Thesaurus
from scripts.concept_models.rankers import FOR_ONE_VOCABULARY, fit_rankers, gather_examples

_FOLDS = 10
# So few papers cannot support these features: with them, the cross-validation on the train part was no better.
_LEFT_OUT = ("label_length", "earliness", "whole_in_title", "title_share", "alone_in_title", "best_usage", "mean_usage")
_WORDS_PER_CONCEPT = 50


class IndexedDocument(NamedTuple):
    stems: Keys  # distinct
    counts: Floats
    mentioned: Indices  # positions in the list of IRIs
    assigned: Indices


def train_concepts(documents: Sequence[Document], vocabulary: Vocabulary) -> ConceptModel:
    """Rankers and word profiles for the vocabulary's one thesaurus, which must have the documents' concepts."""
    # The IRI of a record without identifiers is a hash of its text, so this shuffles them, the same in any order.
    documents = sorted(documents, key=lambda own: (paper_iri(replace(own, iri="", identifiers={})), own.concepts))
    iris, indexed = _read(documents, *vocabulary.thesauri)
    # A paper's features come from profiles that have not seen it, as they will for a new paper.
    found = []
    for start, end in pairwise(np.unique(np.linspace(0, len(documents), _FOLDS + 1).astype(int)).tolist()):
        learnt = learn_profiles(iris, [*indexed[:start], *indexed[end:]])
        found += gather_examples(documents[start:end], vocabulary, Model.default(), learnt, start)
    return ConceptModel(fit_rankers(found, FOR_ONE_VOCABULARY, _LEFT_OUT), learn_profiles(iris, indexed))


def _read(documents: Sequence[Document], thesaurus: Thesaurus) -> tuple[list[str], list[IndexedDocument]]:
    """The IRIs that the documents mention or were given, and each document's words and concepts."""
    batch = Batch(documents)
    text = BatchText(batch, with_author_keywords(batch, [[] for _ in documents], evidence=False))
    mentioned = Labels(text, thesaurus).mentioned
    assigned = [np.unique(thesaurus.numbers(document.concepts)) for document in documents]
    concepts = np.unique(np.concatenate([mentioned.numbers, *assigned]))
    indexed = []
    for position, own in enumerate(assigned):
        stems, counts = np.unique(
            text.stems[text.content[text.documents[text.content] == position]], return_counts=True
        )
        named = mentioned.numbers[mentioned.documents == position]
        indexed.append(IndexedDocument(stems, counts * 1.0, concepts.searchsorted(named), concepts.searchsorted(own)))
    return thesaurus.iris.take(concepts), indexed


def learn_profiles(iris: Sequence[str], indexed: Sequence[IndexedDocument]) -> WordProfiles:
    """A concept's words are those whose TF-IDF is higher in its documents than overall (Rocchio, 1971)."""

    def incidence(lists: list[Indices]) -> csr_array:
        starts = np.cumsum([0, *map(len, lists)])
        return csr_array((np.ones(starts[-1]), np.concatenate(lists), starts), (len(indexed), len(iris)))

    mentioned = incidence([own.mentioned for own in indexed])
    assigned = incidence([own.assigned for own in indexed])
    counts = np.column_stack([table.sum(axis=0) for table in (mentioned, assigned, mentioned * assigned)])

    stems, words, frequencies = np.unique(
        np.concatenate([own.stems for own in indexed]), return_inverse=True, return_counts=True
    )
    rarities = np.log((len(indexed) + 1) / frequencies)
    owners = np.arange(len(indexed)).repeat([len(own.stems) for own in indexed])
    values = unit_vectors(owners, np.concatenate([own.counts for own in indexed]), rarities[words], len(indexed))
    vectors = csr_array((values, (owners, words)), (len(indexed), len(stems)))
    sources, targets, weights = _profiles(assigned.T.tocsr(), vectors)
    kept, sources = np.unique(sources, return_inverse=True)
    return WordProfiles(
        iris,
        len(indexed),
        counts.astype(np.int32),
        stems[kept],
        rarities[kept].astype(np.float32),
        Links.from_pairs(sources, targets, len(kept)),
        weights[np.lexsort([targets, sources])].astype(np.float32),
    )


def _profiles(documents: csr_array, vectors: csr_array) -> tuple[Indices, Indices, Floats]:
    """The words of each concept, as (word, concept, weight). `documents` has a row for each concept."""
    overall = totals(vectors.indices.astype(np.intp), vectors.data, vectors.shape[1]) / vectors.shape[0]
    links: list[tuple[Indices, Indices, Floats]] = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    for concept, (start, end) in enumerate(pairwise(documents.indptr.tolist())):
        if end - start < 2:
            continue
        own = vectors[documents.indices[start:end]]
        words, at, uses = np.unique(own.indices.astype(np.intp), return_inverse=True, return_counts=True)
        excess = (totals(at, own.data, len(words)) - (end - start) * overall[words]) / (end - start + 2)
        excess[uses < 2] = 0  # a word of one document says nothing of the next
        best = np.argsort(-excess, kind="stable")[:_WORDS_PER_CONCEPT]
        best = best[excess[best] > 0]
        links.append((words[best], np.full(len(best), concept), excess[best]))
    words, concepts, weights = map(np.concatenate, zip(*links, strict=True))
    return words, concepts, weights
