"""Training on a catalogue: its index, its embedding if it is large, and its ranker."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from kw2rdf.annotation import Subject
from kw2rdf.concepts.catalogue.embedder import Embedder
from kw2rdf.concepts.catalogue.examples import Examples, examples_of, views_of
from kw2rdf.concepts.catalogue.indexing import build_index
from kw2rdf.concepts.catalogue.records import IndexedRecord, indexed_records, main_languages, record_batches
from kw2rdf.concepts.catalogue.trained import Catalogue
from kw2rdf.concepts.pairs import Flags
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.keywords.model import Model
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import Floats
from kw2rdf.learners.network import Network
from kw2rdf.learners.ranker import CalibratedRanker, f1_by_document, held_out_scores
from kw2rdf.support.progress import Progress, silent
from kw2rdf.support.spool import Spool
from kw2rdf.vocabulary.semantic import MULTILINGUAL_ENCODER
from kw2rdf.vocabulary.thesaurus import Thesaurus

FEWEST_RECORDS = 5

_MOST_EXAMPLES = 16_000  # records for the ranker, which has few weights; the index has them all
_FEWEST_EMBEDDED = 4000  # other records; fewer teach word vectors little
_FOLDS = 5
_HELD_BACK = 2000  # enough to calibrate and score on; further folds would only take time
_BEST = 20


class HeldBack(NamedTuple):
    """A record with the subjects that it gets from an index and a ranker that have not seen it."""

    record: IndexedRecord
    subjects: list[Subject]  # the best first


def train_catalogue(
    documents: Iterable[Document], thesaurus: Thesaurus, model: Model, progress: Progress = silent
) -> tuple[Catalogue, list[HeldBack]]:
    """Reads the documents once, and keeps only a sample in memory. `model` selects their keywords.

    Raises `ModelError` if too few have concepts of the thesaurus.
    """
    if thesaurus.is_semantic:
        MULTILINGUAL_ENCODER.load()
    with Spool[list[IndexedRecord]]() as batches:
        languages = Counter[str]()
        for records in record_batches(indexed_records(documents, thesaurus)):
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

    # The sample is the index's first rows. The embedding learns from those only after they have been described.
    unsampled = index.records.rows_of(sample[-1].key).stop
    embedder = Embedder(index, texts) if len(index.records) - unsampled >= _FEWEST_EMBEDDED else None
    if embedder:
        progress("Learning word vectors", 0, None)
        index = replace(index, embedding=embedder.learn(slice(unsampled, None)))
    held, rest = _held_back(views_of(sample))

    def report(before: int, done: int) -> None:
        progress("Learning concepts", before + done, len(held) + len(rest))

    parts = list(examples_of(held, index, thesaurus, model, partial(report, 0)))
    if sum(len(np.unique(part.views[part.is_right])) for part in parts) < FEWEST_RECORDS - 1:
        raise ModelError("no concept of these documents can be told from their text; train on more documents")
    examples, thinned = Examples.joined(parts), []
    del parts
    rough = examples.only(examples.views % 2 == 0).fit() if rest else None
    if rough:
        thinned = [
            part.thinned(rough) for part in examples_of(rest, index, thesaurus, model, partial(report, len(held)))
        ]
    if embedder:
        index = replace(index, embedding=embedder.learn(slice(unsampled)))
    del texts, embedder

    progress("Fitting the ranker", 0, None)
    # Where many other records are there to learn from, the held-back ones can be one fold.
    folds = np.unique([view.key for view in held], return_inverse=True)[1] % (1 if len(rest) > len(held) else _FOLDS)

    def fit(rows: Flags) -> Network:
        own = examples.only(rows)
        return Examples.joined([own.thinned(rough) if rough else own, *thinned]).fit()

    scores = held_out_scores(fit, examples.features, folds.take(examples.views))
    is_plain = np.array([view.view == "plain" for view in held])
    scored = is_plain.take(examples.views)
    calibrator = Calibrator.fit(scores[scored], examples.is_right[scored])
    # The scores are nearly probabilities. Where all were alike, a slightly lower one must not fall to nothing.
    calibrator.scores[[0, -1]] = min(calibrator.scores[0], 0), max(calibrator.scores[-1], 1)
    probabilities = calibrator.predict(scores).round(3)
    wanted = np.array([len(view.concepts) for view in held])
    # For calibrated scores, F1 is greatest at a threshold of half that F1 (Lipton, Elkan and Naryanaswamy, 2014).
    best_f1 = max(
        f1_by_document(probabilities >= threshold, examples.is_right, examples.views, wanted)[is_plain].mean()
        for threshold in np.arange(0.05, 0.9, 0.05)
    )
    ranker = CalibratedRanker(fit(np.ones(len(scores), np.bool_)), calibrator)
    catalogue = Catalogue(thesaurus, index, examples.names, ranker, round(max(float(best_f1), 0.1) / 2, 3))
    return catalogue, _with_subjects(held, examples, probabilities, thesaurus)


def _held_back(shown: Sequence[IndexedRecord]) -> tuple[list[IndexedRecord], list[IndexedRecord]]:
    """The views of the records that are scored, and those that are only learnt from. Each is ordered by language."""
    last = sorted({view.key for view in shown})[:_HELD_BACK][-1]
    shown = sorted(shown, key=lambda view: view.language)
    return [view for view in shown if view.key <= last], [view for view in shown if view.key > last]


def _with_subjects(
    held: Sequence[IndexedRecord], examples: Examples, probabilities: Floats, thesaurus: Thesaurus
) -> list[HeldBack]:
    """A record in several languages has the best of its scores, as it has when it is annotated."""
    records: dict[int, IndexedRecord] = {}
    scores = defaultdict[int, Counter[int]](Counter)
    for view, (start, end) in zip(held, pairwise(examples.views.searchsorted(np.arange(len(held) + 1))), strict=True):
        if view.view == "plain":
            records.setdefault(view.key, view)
            own = zip(examples.concepts[start:end].tolist(), probabilities[start:end].tolist(), strict=True)
            scores[view.key] |= dict(own)
    return [
        HeldBack(
            record, [Subject(thesaurus.concept(number), score) for number, score in scores[key].most_common(_BEST)]
        )
        for key, record in records.items()
    ]
