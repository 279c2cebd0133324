"""Training the three rankers of each extent of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.keywords.cascade.counts import Mask
from kw2rdf.keywords.cascade.pool import CandidatePool, PhraseRows
from kw2rdf.keywords.cascade.rankers import StageRankers
from kw2rdf.keywords.cascade.shortlist import PhraseShortlist
from kw2rdf.keywords.cascade.training.fitting import HeldOut, StageRows, fit_ranker
from kw2rdf.keywords.cascade.training.folds import Fold
from kw2rdf.keywords.cascade.words import EXTENTS
from kw2rdf.keywords.gold import Gold
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.language.batch import Batch, batched
from kw2rdf.learners.kernel import Floats
from kw2rdf.learners.learnt_kernel import KernelSize
from kw2rdf.learners.ranker import f1_by_document
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.support.progress import Progress

# By extent: title, abstract, full text. The settings here were chosen on slices of the training data.
_FIRST = (KernelSize(12, 6), KernelSize(16, 8), KernelSize(16, 8))
_PRESENT = (KernelSize(48, 20), KernelSize(80, 24, passes=20), KernelSize(128, 28, gamma=2))
_ABSENT = (KernelSize(24, 10), KernelSize(24, 10), KernelSize(16, 6, passes=0, gamma=1))
_CORRECTION = KernelSize(96, 20, passes=0, gamma=0.004)

_AMPLE_DOCUMENTS = 30  # an extent with fewer borrows the rankers of one that has more
_FIRST_DOCUMENTS = 1_000  # the most that the first ranker takes from each fold
_LATER_DOCUMENTS = 7_000
_UNTITLED = 25  # one document in this many loses its title, as some inputs have none
_PAGE_CHARACTERS = 4_000
_THRESHOLDS = np.arange(1, 60) / 100
_MOST_KEYWORDS = 10


@dataclass(frozen=True, slots=True)
class ExtentResult:
    rankers: StageRankers
    documents: int
    f1: Floats  # on held-out documents, at each of the thresholds


def train_rankers(
    folds: Sequence[Fold], earlier: Sequence[StageRankers] | None, settings: TrainingSettings, progress: Progress
) -> tuple[list[StageRankers], float]:
    """The rankers of each extent, and the threshold at which they have the best F1 on held-out documents."""
    attempts = {
        extent: _train_extent(extent, folds, earlier[extent] if earlier else None, settings, progress)
        for extent in range(len(EXTENTS))
    }
    trained = {extent: attempt for extent, attempt in attempts.items() if attempt}
    if not trained:
        raise ModelError("no keyword occurs in the text of its document; train on texts that have their keywords")
    ample = min(_AMPLE_DOCUMENTS, max(attempt.documents for attempt in trained.values()) / 2)
    trained = {extent: attempt for extent, attempt in trained.items() if attempt.documents >= ample}

    def rankers(extent: int) -> StageRankers:
        if earlier and extent not in trained:
            return earlier[extent]
        return trained[min(trained, key=lambda other: (abs(other - extent), -other))].rankers

    threshold = float(_THRESHOLDS[np.sum([attempt.f1 for attempt in trained.values()], axis=0).argmax()])
    return [rankers(extent) for extent in range(len(EXTENTS))], threshold


def _train_extent(
    extent: int, folds: Sequence[Fold], earlier: StageRankers | None, settings: TrainingSettings, progress: Progress
) -> ExtentResult | None:
    """None if no document of this extent has one of its keywords."""
    stage, seed = f"Training the {EXTENTS[extent]} rankers", settings.seed
    start = earlier or (None, None, None)
    sizes = [_CORRECTION if earlier else sizes[extent] for sizes in (_FIRST, _PRESENT, _ABSENT)]

    def pools(most: int) -> Iterator[tuple[CandidatePool, Gold, Mask]]:
        for fold in folds:
            own = min(extent, EXTENTS.index("abstract")) if fold.abstracts_as_full_texts else extent
            for documents in batched(_cut_to_extent(fold.documents, own)[:most]):
                pool = CandidatePool(Batch(documents, fold.language), fold.database)
                yield pool, Gold(documents, fold.language), pool.words.extents == own

    all_rows = [_examples(pool.rows, gold, wanted) for pool, gold, wanted in pools(_FIRST_DOCUMENTS)]
    if not any(examples.right.any() for examples in all_rows):
        return None
    progress(stage, 1, 5)
    first, _ = fit_ranker(StageRows.joined(all_rows), sizes[0], start[0], seed)
    progress(stage, 2, 5)

    present_rows, absent_rows = [], []
    for pool, gold, wanted in pools(_LATER_DOCUMENTS):
        shortlist = PhraseShortlist(pool, first.rate(pool.rows.features))
        present_rows.append(_examples(shortlist.present, gold, wanted))
        absent_rows.append(_examples(shortlist.absent, gold, wanted))
    progress(stage, 3, 5)
    examples = StageRows.joined(present_rows)
    present, present_results = fit_ranker(examples, sizes[1], start[1], seed)
    progress(stage, 4, 5)
    absent, absent_results = fit_ranker(StageRows.joined(absent_rows), sizes[2], start[2], seed)
    progress(stage, 5, 5)
    f1 = _f1_by_threshold([present_results, absent_results], examples.keyword_counts)
    return ExtentResult(StageRankers(first, present, absent), len(examples.keyword_counts), f1)


def _cut_to_extent(documents: Sequence[Document], extent: int) -> list[Document]:
    """The documents cut down to that extent. A full text also teaches the rankers of abstracts and titles."""
    if EXTENTS[extent] == "title":
        return [Document(title=d.title, keywords=d.keywords) for d in documents if d.title]
    if EXTENTS[extent] == "abstract":
        views = [_without_long_body(document) for document in documents if document.extent != "title"]
    else:
        views = [document for document in documents if document.extent == "fulltext"]
    return [replace(view, title="") if at % _UNTITLED == _UNTITLED - 1 else view for at, view in enumerate(views)]


def _without_long_body(document: Document) -> Document:
    """A text of a page or so is ranked as an abstract, so it stays whole."""
    size = len(document.text) + sum(len(section.text) for section in document.sections)
    return replace(document, text="", sections=()) if size > _PAGE_CHARACTERS else document


def _examples(rows: PhraseRows, gold: Gold, wanted: Mask) -> StageRows:
    """The rows of the `wanted` documents."""
    kept = wanted[rows.documents]
    documents = rows.documents[kept]
    right = gold.has(rows.keys[kept], documents)
    return StageRows(rows.features[:, kept], right, wanted.cumsum()[documents] - 1, gold.sizes[wanted])


def _f1_by_threshold(results: Sequence[HeldOut], keyword_counts: Indices) -> Floats:
    probabilities, right, documents = (np.concatenate(column) for column in zip(*results, strict=True))
    places = ranks(documents, probabilities)
    held = np.unique(documents)
    selections = ((places == 0) | (places < _MOST_KEYWORDS) & (probabilities >= bar) for bar in _THRESHOLDS)
    return np.array([f1_by_document(chosen, right, documents, keyword_counts)[held].mean() for chosen in selections])
