"""Fitting concept rankers to English documents that an indexer has given concepts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.candidates.associations import NumberedProfiles, WordProfiles
from kw2rdf.concepts.candidates.gathering import SALIENCE, BatchCandidates
from kw2rdf.concepts.pairs import Flags, Pairs
from kw2rdf.concepts.ranking.ranker import (
    EXTENTS,
    ConceptRanker,
    extents_of,
)
from kw2rdf.concepts.ranking.views import views
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch, batched
from kw2rdf.learners.calibration import Calibrator
from kw2rdf.learners.kernel import LSSVM, Floats
from kw2rdf.learners.nystrom import NystromSolver, choose_landmarks
from kw2rdf.learners.ranker import f1_by_document, held_out_scores
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary import Vocabulary

_FEWEST_PAPERS = 4
_KEYWORDS = 10
# Short texts gain nothing from more landmarks, and they come in the millions.
_LANDMARKS = {"title": 24, "abstract": 64, "fulltext": 192}
_SALIENCE_WEIGHT = 3  # how many times those features count in the kernel
_FOLDS = 5


# The LS-SVM's (sigma, gamma). A ranker that must carry over to other vocabularies has to be nearly linear.
FOR_ANY_VOCABULARY, FOR_ONE_VOCABULARY = (20, 0.3), (16, 3)


class Samples(NamedTuple):
    """Candidates of indexed documents, a row for each."""

    names: tuple[str, ...]
    features: Floats  # (n_candidates, n_features)
    is_right: Flags
    documents: Indices  # positions in the next two
    papers: Indices  # several documents may be views of one paper
    wanted: Indices  # how many concepts each document was given

    @classmethod
    def joined(cls, parts: Sequence["Samples"]) -> "Samples":
        offsets = np.cumsum([0, *(len(part.wanted) for part in parts)])
        return Samples(
            parts[0].names,
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.is_right for part in parts]),
            np.concatenate([part.documents + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.papers for part in parts]),
            np.concatenate([part.wanted for part in parts]),
        )

    def without(self, names: Sequence[str]) -> "Samples":
        kept = ~np.isin(self.names, names)
        return self._replace(names=tuple(np.array(self.names)[kept].tolist()), features=self.features[:, kept])


def gather_examples(
    documents: Sequence[Document],
    vocabulary: Vocabulary,
    model: Model,
    learnt: WordProfiles | None,
    first_paper: int = 0,
) -> list[dict[str, Samples]]:
    """The candidates of every view of the documents, by extent."""
    numbered = [NumberedProfiles(learnt, thesaurus) if learnt else None for thesaurus in vocabulary.thesauri]
    found, method = [], model.method
    for group in batched(documents):
        papers, viewed = zip(*((paper, view) for paper, own in enumerate(group) for view in views(own)), strict=True)
        batch = Batch(viewed)
        selected = method.select(batch, limit=_KEYWORDS, threshold=method.threshold, evidence=False)
        text = BatchText(batch, with_author_keywords(batch, selected, evidence=False))
        for thesaurus, own in zip(vocabulary.thesauri, numbered, strict=True):
            found.append(_examples(BatchCandidates(text, thesaurus, own), np.add(papers, first_paper)))
        first_paper += len(group)
    return found


def fit_rankers(
    found: Sequence[dict[str, Samples]], smoothing: tuple[float, float], left_out: Sequence[str] = ()
) -> dict[str, ConceptRanker]:
    """A ranker for each extent that has enough papers with a right candidate."""
    joined = {extent: Samples.joined([examples[extent] for examples in found]) for extent in EXTENTS}
    return {
        extent: _fit(examples.without(left_out), extent, *smoothing)
        for extent, examples in joined.items()
        if len(np.unique(examples.papers[examples.documents[examples.is_right]])) >= _FEWEST_PAPERS
    }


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


def _fit(examples: Samples, extent: str, sigma: float, gamma: float) -> ConceptRanker:
    """The calibration and the threshold come from papers that the machine that scores them has not seen."""
    features, targets = examples.features, examples.is_right.astype(np.float64)
    chances = np.where(examples.is_right, 1 / max(targets.mean(), 1e-3), 1.0)
    basis = choose_landmarks(features, _LANDMARKS[extent], sigma=sigma, weights=chances)
    basis = replace(basis, widths=basis.widths / np.where(np.isin(examples.names, SALIENCE), _SALIENCE_WEIGHT, 1))

    def solved(rows: Flags) -> LSSVM:
        solver = NystromSolver(basis)
        solver.add(features[rows], targets[rows])
        return solver.solve(gamma)

    folds = np.unique(examples.papers.take(examples.documents), return_inverse=True)[1] % _FOLDS
    held_out = held_out_scores(solved, features, folds)
    calibrator = Calibrator.fit(held_out, examples.is_right)
    threshold = _best_threshold(calibrator.predict(held_out), examples)
    return ConceptRanker(solved(folds >= 0), calibrator, examples.names, threshold)


def _best_threshold(probabilities: Floats, examples: Samples) -> float:
    """For calibrated scores, F1 is greatest at a threshold of half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""
    choices = (probabilities >= threshold for threshold in np.arange(0.02, 0.9, 0.02))
    f1s = [f1_by_document(chosen, examples.is_right, examples.documents, examples.wanted).mean() for chosen in choices]
    return round(float(max(*f1s, 0.1)) / 2, 3)
