"""Learning to assign concepts from documents that an indexer has given some."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kw2rdf.concepts.candidates.associations import IndexedDocument, NumberedProfiles, WordProfiles
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.mentions import find_mentions
from kw2rdf.concepts.pairs import Pairs
from kw2rdf.concepts.ranking.ranker import (
    EXTENTS,
    FOR_ONE_VOCABULARY,
    PART,
    ConceptModel,
    ConceptRanker,
    Samples,
    extents_of,
)
from kw2rdf.concepts.ranking.views import views
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import ModelError
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language import ENGLISH
from kw2rdf.language.batch import Batch, batched
from kw2rdf.support.keys import Indices
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

FEWEST_DOCUMENTS = 5
_MOST_EXAMPLES = 1500  # papers for the rankers, which have few weights; the associations learn from all
_KEYWORDS = 10


def train_concepts(
    documents: Sequence[Document], vocabulary: Vocabulary, model: Model, progress: Progress = silent
) -> Model:
    """The model, with what the documents that have concepts teach about this vocabulary."""
    documents = _indexed(documents, vocabulary)
    numbers: dict[str, int] = {}
    indexed: list[IndexedDocument] = []
    for group in batched(documents):
        progress("Reading indexed documents", len(indexed), len(documents))
        indexed += _read(group, vocabulary, model.analyser_tag(model.language), numbers)
    iris = list(numbers)

    # A paper's features come from associations that have not seen it, as they will for a new paper.
    folds = np.linspace(0, min(len(documents), _MOST_EXAMPLES), 11 if len(documents) < 500 else 5).astype(int).tolist()
    found: list[dict[str, Samples]] = []
    for start, end in pairwise(folds):
        progress("Learning concepts", start, folds[-1])
        if start < end:
            learnt = WordProfiles.learn(iris, [*indexed[:start], *indexed[end:]])
            found += gather_examples(documents[start:end], vocabulary, model, learnt, start, model.language)
    rankers = fit_rankers(found, FOR_ONE_VOCABULARY)
    if not rankers:
        raise ModelError("no concept of these documents can be told from their text; train on more documents")
    return model.with_part(PART, ConceptModel(rankers, WordProfiles.learn(iris, indexed)).state())


def gather_examples(
    documents: Sequence[Document],
    vocabulary: Vocabulary,
    model: Model,
    learnt: WordProfiles | None,
    first_paper: int = 0,
    language: str = ENGLISH,
) -> list[dict[str, Samples]]:
    """The candidates of every view of the documents, by extent."""
    numbered = [NumberedProfiles(learnt, thesaurus) if learnt else None for thesaurus in vocabulary.thesauri]
    found, method = [], model.method_for(language)
    for group in batched(documents):
        papers, viewed = zip(*((paper, view) for paper, own in enumerate(group) for view in views(own)), strict=True)
        batch = Batch(viewed, model.analyser_tag(language))
        selected = method.select(batch, limit=_KEYWORDS, threshold=method.threshold, evidence=False)
        text = BatchText(batch, with_author_keywords(batch, selected, evidence=False))
        for thesaurus, own in zip(vocabulary.thesauri, numbered, strict=True):
            found.append(_examples(BatchCandidates(text, thesaurus, own), np.add(papers, first_paper)))
        first_paper += len(group)
    return found


def fit_rankers(found: Sequence[dict[str, Samples]], smoothing: tuple[float, float]) -> dict[str, ConceptRanker]:
    """A ranker for each extent that has enough papers with a right candidate."""
    joined = {extent: Samples.joined([examples[extent] for examples in found]) for extent in EXTENTS}
    return {
        extent: ConceptRanker.fit(examples, extent, *smoothing)
        for extent, examples in joined.items()
        if len(np.unique(examples.papers[examples.documents[examples.is_right]])) >= FEWEST_DOCUMENTS - 1
    }


def _indexed(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Document]:
    """The documents that have concepts of the vocabulary, under their current IRIs, in an order of their own."""
    given = {iri for document in documents for iri in document.concepts}
    current = {iri: concept.iri for iri in given if (concept := vocabulary.get(iri))}
    unknown = sorted(given - current.keys())
    if unknown and not current:
        raise ModelError(
            f"the vocabulary has none of the documents' concepts, such as {unknown[0]}; check `vocabulary`"
        )
    if unknown:
        logger.warning("the vocabulary lacks %d of the documents' concepts, such as %s", len(unknown), unknown[0])
    indexed = [
        replace(document, concepts=concepts)
        for document in documents
        if (concepts := tuple(sorted({current[iri] for iri in document.concepts if iri in current})))
    ]
    if len(indexed) < FEWEST_DOCUMENTS:
        raise ModelError(
            f"only {len(indexed)} documents have concepts of the vocabulary; learning needs {FEWEST_DOCUMENTS} or more"
        )
    # The IRI of a record without identifiers is a hash of its text, so this also shuffles them.
    return sorted(
        indexed, key=lambda own: (paper_iri(replace(own, iri="", identifiers={})), own.concepts, own.keywords)
    )


def _read(
    documents: Sequence[Document], vocabulary: Vocabulary, language: str, numbers: dict[str, int]
) -> list[IndexedDocument]:
    """Adds the IRIs that it meets to `numbers`."""

    def numbered(iris: Sequence[str]) -> Indices:
        return np.array([numbers.setdefault(iri, len(numbers)) for iri in dict.fromkeys(iris)], np.intp)

    batch = Batch(documents, language)
    text = BatchText(batch, with_author_keywords(batch, [[] for _ in documents], evidence=False))
    mentioned: list[list[str]] = [[] for _ in documents]
    for thesaurus in vocabulary.thesauri:
        mentions, _ = find_mentions(text, thesaurus, text.occurrences(thesaurus.index(batch.language).words)[1])
        pairs = Pairs(mentions.documents, mentions.concepts)
        for position, concept in zip(pairs.documents.tolist(), pairs.numbers.tolist(), strict=True):
            mentioned[position].append(thesaurus.iris[concept])
    stems, words = np.unique(text.stems[text.content], return_inverse=True)
    pairs = Pairs(text.documents[text.content], words)
    counts, bounds = pairs.sums(), pairs.documents.searchsorted(np.arange(len(documents) + 1))
    return [
        IndexedDocument(stems[pairs.numbers[start:end]], counts[start:end], numbered(own), numbered(document.concepts))
        for document, own, (start, end) in zip(documents, mentioned, pairwise(bounds), strict=True)
    ]


def _examples(candidates: BatchCandidates, papers: Indices) -> dict[str, Samples]:
    given = [(at, iri) for at, own in enumerate(candidates.text.batch.documents) for iri in own.concepts]
    known = [(at, number) for at, iri in given if (number := candidates.thesaurus.number(iri)) is not None]
    assigned = Pairs(*np.array(known, np.intp).reshape(-1, 2).T)
    wanted = np.bincount(assigned.documents, minlength=len(papers))
    is_right = assigned.find(candidates.shortlist.documents, candidates.shortlist.concepts) >= 0
    columns = candidates.features()
    matrix = np.array(list(columns.values()), np.float64).T
    extents = extents_of(candidates.text)
    found = {}
    for position, extent in enumerate(EXTENTS):
        # A document that was not indexed with this thesaurus says nothing about it.
        chosen = (extents == position) & (wanted > 0)
        rows = chosen[candidates.shortlist.documents]
        documents = (chosen.cumsum() - 1)[candidates.shortlist.documents[rows]]
        found[extent] = Samples(tuple(columns), matrix[rows], is_right[rows], documents, papers[chosen], wanted[chosen])
    return found
