"""Training on a catalogue. The ranker learns from records that are each left out of their own neighbours."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from kw2rdf.annotation import Subject
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.source import Columns
from kw2rdf.concepts.catalogue.embedder import Embedder
from kw2rdf.concepts.catalogue.features import BLURRED
from kw2rdf.concepts.catalogue.index import CatalogueIndex
from kw2rdf.concepts.catalogue.indexing import build_index
from kw2rdf.concepts.catalogue.neighbours import Neighbours
from kw2rdf.concepts.catalogue.records import (
    IndexedRecord,
    assigned_pairs,
    indexed_records,
    main_languages,
    record_batches,
    text_of,
)
from kw2rdf.concepts.catalogue.trained import Catalogue, feature_table
from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.ranking.views import views
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.keywords.model import Model
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.learners.network import Network
from kw2rdf.learners.ranker import CalibratedRanker, f1_by_document, held_out_scores
from kw2rdf.support.keys import Indices
from kw2rdf.support.progress import Progress, silent
from kw2rdf.support.spool import Spool
from kw2rdf.vocabulary.thesaurus import Thesaurus

FEWEST_RECORDS = 5

_MOST_EXAMPLES = 16_000  # records for the ranker, which has few weights; the index has them all
_MOST_SHORTENED = 1500  # of those, that are also shown as a bare title or an abstract
_FEWEST_EMBEDDED = 4000  # other records; fewer teach word vectors little
_FOLDS = 5
_HELD_BACK = 2000  # enough to calibrate and score on; further folds would only take time
_BEST = 20


class HeldBack(NamedTuple):
    """A record with the subjects that it gets from an index and a ranker that have not seen it."""

    record: IndexedRecord
    subjects: list[Subject]  # the best first


class _Examples(NamedTuple):
    """The candidates of views of records, ordered by view."""

    names: tuple[str, ...]
    features: Numbers  # (n_candidates, n_names)
    views: Indices  # (n_candidates,), as the next two
    concepts: Indices
    is_right: Flags


def train_catalogue(
    documents: Iterable[Document], thesaurus: Thesaurus, model: Model, progress: Progress = silent
) -> tuple[Catalogue, list[HeldBack]]:
    """Reads the documents once, and keeps only a sample in memory. `model` selects their keywords.

    Raises `ModelError` if too few have concepts of the thesaurus.
    """
    with Spool[list[IndexedRecord]]() as batches:
        languages = Counter[str]()
        for records in record_batches(indexed_records(documents, thesaurus, model)):
            batches.append(records)
            languages[records[0].language] += len(records)
            progress("Finding languages", languages.total(), None)
        main = main_languages(languages)
        usable = (record for record in chain.from_iterable(batches) if record.language in main)
        sample = nsmallest(_MOST_EXAMPLES, usable, lambda one: (one.key, one.language))
        if (distinct := len({record.key for record in sample})) < FEWEST_RECORDS:
            raise ModelError(
                f"only {distinct} documents have text and concepts of {thesaurus.name}; "
                f"learning needs {FEWEST_RECORDS} or more"
            )
        index, texts = build_index(batches, languages, thesaurus, progress)

    shown = _views(sample)
    # The sample is the index's first rows. The embedding learns from those only after they have been described.
    unsampled = index.records.rows_of(sample[-1].key).stop
    embedder = Embedder(index, texts) if len(index.records) - unsampled >= _FEWEST_EMBEDDED else None
    if embedder:
        progress("Learning word vectors", 0, None)
        index = replace(index, embedding=embedder.learn(slice(unsampled, None)))
    examples = _examples(shown, index, thesaurus, model, progress)
    if embedder:
        index = replace(index, embedding=embedder.learn(slice(unsampled)))
    del texts, embedder
    if len(np.unique(examples.views[examples.is_right])) < FEWEST_RECORDS - 1:
        raise ModelError("no concept of these documents can be told from their text; train on more documents")
    progress("Fitting the ranker", 0, 1)
    wanted = np.array([len(view.concepts) for view in shown])
    # A record's candidates weigh as they do in nDCG, where one with many subjects counts no more than one with few.
    importance = 1 / np.cumsum(1 / np.log2(np.arange(2, 7))).take(wanted - 1, mode="clip").take(examples.views)

    def fit(rows: Flags) -> Network:
        return Network.fit(examples.features[rows], examples.is_right[rows], importance[rows])

    folds = _folds([view.key for view in shown])
    scores = held_out_scores(fit, examples.features, folds.take(examples.views))
    is_scored = np.array([one.view == "plain" for one in shown]) & (folds >= 0)
    scored = is_scored.take(examples.views)
    calibrator = Calibrator.fit(scores[scored], examples.is_right[scored])
    probabilities = calibrator.predict(scores).round(3)
    # For calibrated scores, F1 is greatest at a threshold of half that F1 (Lipton, Elkan and Naryanaswamy, 2014).
    best_f1 = max(
        f1_by_document(probabilities >= threshold, examples.is_right, examples.views, wanted)[is_scored].mean()
        for threshold in np.arange(0.05, 0.9, 0.05)
    )
    ranker = CalibratedRanker(fit(np.ones(len(scores), np.bool_)), calibrator)
    catalogue = Catalogue(thesaurus, index, examples.names, ranker, round(max(float(best_f1), 0.1) / 2, 3))
    bounds = pairwise(examples.views.searchsorted(np.arange(len(shown) + 1)))
    return catalogue, [
        HeldBack(view, _best(thesaurus, examples.concepts[start:end], probabilities[start:end]))
        for view, is_held, (start, end) in zip(shown, is_scored, bounds, strict=True)
        if is_held
    ]


def _views(sample: Sequence[IndexedRecord]) -> list[IndexedRecord]:
    """Each record as it is, ordered by language. Some are also shortened, and also shown without their editions.

    In a catalogue that has each book in print and online, the ranker would else learn only to copy from the twin.
    """
    found = []
    for position, record in enumerate(sample):
        plain, *others = views(record.document)
        found.append(record._replace(document=plain, view="plain"))
        if position % -(-len(sample) // _MOST_SHORTENED):
            found += [record] if record.document.keywords else []
        else:
            found += [record._replace(document=view) for view in others] + [record._replace(view="without editions")]
    return sorted(found, key=lambda one: one.language)


def _folds(keys: Sequence[int]) -> Indices:
    """Each view's fold, or -1 if it is only learnt from. The views of one record stay together."""
    distinct, records = np.unique(keys, return_inverse=True)
    size = min(-(-len(distinct) // _FOLDS), _HELD_BACK)
    return np.where(records // size * size < _HELD_BACK, records // size, -1)


def _examples(
    shown: Sequence[IndexedRecord], index: CatalogueIndex, thesaurus: Thesaurus, model: Model, progress: Progress
) -> _Examples:
    blocks: list[Columns] = []
    rows, done = [], 0
    for records in _in_order(shown):
        alone = {position for position, record in enumerate(records) if record.view == "without editions"}
        neighbours = partial(Neighbours, index=index, own_keys=[one.key for one in records], without_editions=alone)
        candidates = BatchCandidates(text_of(records, model), thesaurus, extra=neighbours)
        documents, concepts = candidates.shortlist.documents, candidates.shortlist.concepts
        blocks.append({name: column.astype(np.float32) for name, column in candidates.features().items()})
        rows.append((documents + done, concepts, assigned_pairs(records).find(documents, concepts) >= 0))
        progress("Learning concepts", done := done + len(records), len(shown))
    names = tuple(sorted({name for block in blocks for name in block}))
    view_of, concepts, is_right = map(np.concatenate, zip(*rows, strict=True))
    features, end = np.zeros((len(concepts), len(names)), np.float32), len(concepts)
    while blocks:  # from the last, freeing each, so that they are never in memory twice
        table = feature_table(blocks.pop(), names)
        features[end - len(table) : end], end = table, end - len(table)
    random = np.random.default_rng(0)
    for column, name in enumerate(names):
        if name in BLURRED:
            features[:, column] += random.normal(0, BLURRED[name], len(features)) * (features[:, column] > 0)
    return _Examples(names, features, view_of, concepts, is_right)


def _in_order(records: Sequence[IndexedRecord]) -> Iterator[list[IndexedRecord]]:
    for _, own in groupby(records, lambda record: record.language):
        yield from record_batches(own)


def _best(thesaurus: Thesaurus, concepts: Indices, probabilities: Floats) -> list[Subject]:
    order = (-probabilities).argsort(kind="stable")[:_BEST]
    return [Subject(thesaurus.concept(int(concepts[row])), float(probabilities[row])) for row in order]
