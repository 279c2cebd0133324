"""Training the cascade, from nothing or on top of a trained one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.cascade.counting import Gold
from kw2rdf.keywords.cascade.counts import Mask
from kw2rdf.keywords.cascade.folds import Fold, checksum, make_folds
from kw2rdf.keywords.cascade.method import Cascade
from kw2rdf.keywords.cascade.ranker import Shape
from kw2rdf.keywords.cascade.scorer import Examples, HeldOut, Scorers, fit_scorer, own_share
from kw2rdf.keywords.cascade.stages import Pool, Rows, Shortlist
from kw2rdf.keywords.cascade.words import EXTENTS
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.options import read_options
from kw2rdf.language.batch import Batch, batched
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.support.progress import Progress

# By extent: title, abstract, full text.
_FIRST = (Shape(12, 6), Shape(16, 8), Shape(16, 8))
_PRESENT = (Shape(48, 20), Shape(96, 28), Shape(128, 28, gamma=2))
_ABSENT = (Shape(24, 10), Shape(24, 10), Shape(16, 6, passes=0, gamma=1))
_CORRECTION = Shape(96, 20, passes=0, gamma=0.004)

_LEAST_DOCUMENTS = 3
_AMPLE_DOCUMENTS = 30  # an extent with fewer borrows the rankers of one that has more
_FIRST_DOCUMENTS = 1_000  # the most that the first ranker takes from each fold
_LATER_DOCUMENTS = 7_000
_UNTITLED = 25  # one document in this many loses its title, as some inputs have none
_PAGE_CHARACTERS = 4_000
_THRESHOLDS = np.arange(1, 60) / 100
_MOST_KEYWORDS = 10


@dataclass(frozen=True, slots=True)
class Trained:
    scorers: Scorers
    documents: int
    f1: Floats  # on held-out documents, at each of the thresholds


def train_cascade(documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> Cascade:
    read_options(settings.options, Cascade.name, {})
    earlier = settings.start_from
    if earlier is not None and not isinstance(earlier, Cascade):
        raise UsageError(f"the method cascade cannot start from a model of the method {earlier.name}")
    papers = _new_papers(documents, earlier)
    folds, database = make_folds(
        list(papers.values()), settings.language, earlier.database if earlier else None, progress
    )

    attempts = {
        extent: _train_extent(extent, folds, earlier.scorers[extent] if earlier else None, settings, progress)
        for extent in range(len(EXTENTS))
    }
    trained = {extent: attempt for extent, attempt in attempts.items() if attempt}
    if not trained:
        raise ModelError("no keyword occurs in the text of its document; train on texts that have their keywords")
    ample = min(_AMPLE_DOCUMENTS, max(attempt.documents for attempt in trained.values()) / 2)
    trained = {extent: attempt for extent, attempt in trained.items() if attempt.documents >= ample}

    def scorers(extent: int) -> Scorers:
        if earlier and extent not in trained:
            return earlier.scorers[extent]
        return trained[min(trained, key=lambda other: (abs(other - extent), -other))].scorers

    threshold = float(_THRESHOLDS[np.sum([attempt.f1 for attempt in trained.values()], axis=0).argmax()])
    if earlier:
        threshold = round(earlier.threshold + own_share(len(papers)) * (threshold - earlier.threshold), 2)
    checksums = np.array(sorted([*papers, *(earlier.papers.tolist() if earlier else ())]), np.uint32)
    return Cascade(database, [scorers(extent) for extent in range(len(EXTENTS))], threshold, checksums)


def _new_papers(documents: Sequence[Document], earlier: Cascade | None) -> dict[int, Document]:
    """One document for each paper that the earlier model has not seen, by checksum, whatever the order of input."""
    fullest_last = sorted(documents, key=lambda d: (EXTENTS.index(d.extent), d.keywords, d.abstract, d.text, d.id))
    papers = dict(sorted({checksum(document): document for document in fullest_last}.items()))
    if earlier:
        seen = set(earlier.papers.tolist())
        papers = {key: document for key, document in papers.items() if key not in seen}
    if len(papers) < _LEAST_DOCUMENTS:
        new = " that the starting model has not seen" if earlier else ""
        raise ModelError(
            f"training needs at least {_LEAST_DOCUMENTS} distinct documents with keywords{new}, not {len(papers)}"
        )
    return papers


def _train_extent(
    extent: int, folds: Sequence[Fold], earlier: Scorers | None, settings: TrainingSettings, progress: Progress
) -> Trained | None:
    """None if no document of this extent has one of its keywords."""
    stage, seed = f"Training the {EXTENTS[extent]} rankers", settings.seed
    start = earlier or (None, None, None)
    shapes = [_CORRECTION if earlier else shapes[extent] for shapes in (_FIRST, _PRESENT, _ABSENT)]

    def pools(most: int) -> Iterator[tuple[Pool, Gold, Mask]]:
        for fold in folds:
            for documents in batched(_views(fold.documents, extent)[:most]):
                batch = Batch(documents, settings.language)
                pool = Pool(batch, fold.database)
                yield pool, Gold(batch), pool.words.extents == extent

    all_rows = [_examples(pool.rows, gold, wanted) for pool, gold, wanted in pools(_FIRST_DOCUMENTS)]
    if not any(examples.right.any() for examples in all_rows):
        return None
    progress(stage, 1, 5)
    first, _ = fit_scorer(_drained(all_rows), shapes[0], start[0], seed)
    progress(stage, 2, 5)

    present_rows, absent_rows = [], []
    for pool, gold, wanted in pools(_LATER_DOCUMENTS):
        shortlist = Shortlist(pool, first.probabilities(pool.rows.features))
        present_rows.append(_examples(shortlist.present, gold, wanted))
        absent_rows.append(_examples(shortlist.absent, gold, wanted))
    progress(stage, 3, 5)
    examples = _drained(present_rows)
    present, present_results = fit_scorer(examples, shapes[1], start[1], seed)
    progress(stage, 4, 5)
    absent, absent_results = fit_scorer(_drained(absent_rows), shapes[2], start[2], seed)
    progress(stage, 5, 5)
    f1 = _f1_by_threshold([present_results, absent_results], examples.keyword_counts)
    return Trained(Scorers(first, present, absent), len(examples.keyword_counts), f1)


def _views(documents: Sequence[Document], extent: int) -> list[Document]:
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


def _examples(rows: Rows, gold: Gold, wanted: Mask) -> Examples:
    """The rows of the `wanted` documents."""
    kept = wanted[rows.documents]
    documents = rows.documents[kept]
    right = gold.has(rows.keys[kept], documents)
    return Examples(rows.features[:, kept], right, wanted.cumsum()[documents] - 1, gold.sizes[wanted])


def _drained(some: list[Examples]) -> Examples:
    """All in one. The list is emptied, as these are the largest arrays of the whole training."""
    examples = Examples.joined(some)
    some.clear()
    return examples


def _f1_by_threshold(results: Sequence[HeldOut], keyword_counts: Indices) -> Floats:
    probabilities, right, documents = (np.concatenate(column) for column in zip(*results, strict=True))
    places = ranks(documents, probabilities)
    held = np.unique(documents)
    f1 = []
    for threshold in _THRESHOLDS:
        chosen = (places == 0) | (places < _MOST_KEYWORDS) & (probabilities >= threshold)
        hits, given = (np.bincount(documents, column)[held] for column in (chosen & right, chosen))
        f1.append(np.mean(2 * hits / (given + keyword_counts[held])))
    return np.array(f1)
