"""What reviews teach about concepts. Each reviewed paper is a neighbour of the papers that are like it.

Every verdict moves only its own concept: a little for all papers, and more for similar ones.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kw2rdf.annotation import SimilarRecord, Subject
from kw2rdf.concepts.pairs import totals
from kw2rdf.language.batch import TITLE, Batch
from kw2rdf.language.tokens import NUMBER, PUNCTUATION, STOP
from kw2rdf.learners.kernel import Floats
from kw2rdf.learners.local import LinearKernel, SparseRows, local_weights
from kw2rdf.review.learning.verdicts import Counts, count_verdicts, reordered, with_votes
from kw2rdf.support.keys import Indices, group, positions_in

# These are set by judgement: no corpus has reviewers' decisions to tune them on.
_MOST_STEMS = 150
_NEIGHBOURS = 20
_LEAST_SIMILARITY = 0.15  # unrelated papers come this close through everyday words
_FEWEST_SHARED = 2  # stems; one alone can make two short titles seem close
_RIDGE = 0.2
# Reviewers accept concepts that were likely enough to be shown, which says little of papers where they are not.
_MOST_GAIN = 3  # from acceptances elsewhere, as a multiple of the score
_MOST_REASONS = 3


@dataclass(frozen=True, slots=True)
class ConceptLesson:
    verdicts: Mapping[str, bool]  # by IRI
    stems: bytes  # `stem_counts`, as little-endian 32-bit numbers


def stem_counts(batch: Batch, document: int) -> Indices:
    """(n_stems, 2): 32 bits of the hash of each of the most frequent stems, and its count. The title counts twice."""
    own = slice(*batch.document_starts[document : document + 2])
    is_word = batch.tokens.flags[own] & (PUNCTUATION | STOP | NUMBER) == 0
    stems, stem_of = group((batch.tokens.stems[own][is_word] >> np.uint64(32)).astype(np.intp))
    counts = np.bincount(stem_of, 1 + (batch.token_zones[own][is_word] == TITLE)).astype(np.intp)
    return np.column_stack([stems, counts])[(-counts).argsort(kind="stable")[:_MOST_STEMS]]


class _Neighbour(NamedTuple):
    paper: str
    similarity: float
    weight: float  # in the local LS-SVM


@dataclass(frozen=True, slots=True)
class ConceptCorrection:
    lessons: Mapping[str, ConceptLesson]  # by paper
    counts: Counts
    papers: "_ReviewedPapers"

    def corrected(
        self, batch: Batch, document: int, subjects: list[Subject], find: Callable[[str], Subject | None], reasons: bool
    ) -> list[Subject]:
        """`find` gives a concept that the model has not suggested, with the score 0, unless it may not be given."""
        if not self.lessons:
            return subjects
        scores = np.array([subject.score for subject in subjects])
        scores = with_votes(scores, self.counts, (one.iri for one in subjects), np.minimum(_MOST_GAIN * scores, 1))
        by_iri = {one.iri: replace(one, score=score) for one, score in zip(subjects, scores.tolist(), strict=True)}
        verdicts: dict[str, list[tuple[_Neighbour, bool]]] = {}
        for neighbour in self.papers.vectors.neighbours(stem_counts(batch, document)):
            for iri, verdict in self.lessons[neighbour.paper].verdicts.items():
                if subject := by_iri.get(iri) or find(iri):
                    verdicts.setdefault(subject.iri, []).append((neighbour, verdict))
                    if verdict:
                        by_iri.setdefault(subject.iri, subject)
        moved = [_moved(subject, verdicts.get(iri, []), reasons) for iri, subject in by_iri.items()]
        return reordered(moved, np.array([subject.score for subject in moved]))


class ConceptSums:
    """The standing lessons, and the running counts of their verdicts."""

    def __init__(self) -> None:
        self._lessons: dict[str, ConceptLesson] = {}
        self._counts: Counts = {}
        self._stems: dict[str, bytes] = {}
        self._papers = _ReviewedPapers({})

    def add(self, paper: str, lesson: ConceptLesson, times: int = 1) -> None:
        """Take in a paper's lesson; -1 times takes it back."""
        count_verdicts(self._counts, lesson.verdicts, times)
        if times > 0:
            self._lessons[paper], self._stems[paper] = lesson, lesson.stems
        else:
            del self._lessons[paper], self._stems[paper]

    def correction(self) -> ConceptCorrection:
        if self._papers.stems != self._stems:  # only a paper's first decision changes them
            self._papers = _ReviewedPapers(dict(self._stems))
        return ConceptCorrection(dict(self._lessons), dict(self._counts), self._papers)


def _moved(subject: Subject, verdicts: list[tuple[_Neighbour, bool]], reasons: bool) -> Subject:
    """The local LS-SVM's estimate of the score's error, from the neighbours that have a verdict, is added to it."""
    if not verdicts:
        return subject
    shift = sum(neighbour.weight * (verdict - subject.score) for neighbour, verdict in verdicts)
    shift /= max(sum(neighbour.weight for neighbour, _ in verdicts), 1)
    similar = [SimilarRecord(one.paper, round(one.similarity, 3)) for one, verdict in verdicts if verdict and reasons]
    nearest = sorted([*similar, *subject.similar], key=lambda record: -record.similarity)[:_MOST_REASONS]
    return replace(subject, score=subject.score + shift, similar=tuple(nearest))


@dataclass(frozen=True)
class _ReviewedPapers:
    """Their vectors are made at first use, since most decisions see no use."""

    stems: Mapping[str, bytes]  # by paper

    @cached_property
    def vectors(self) -> "_Vectors":
        return _Vectors(self.stems)


class _Vectors:
    """Papers' TF-IDF vectors, by the frequencies of stems among themselves."""

    def __init__(self, packed: Mapping[str, bytes]) -> None:
        from scipy.sparse import csr_array

        self._papers = sorted(packed)
        sizes = [len(packed[paper]) // 8 for paper in self._papers]
        rows = np.frombuffer(b"".join(packed[paper] for paper in self._papers), "<u4")
        stems, counts = rows.reshape(-1, 2).astype(np.intp).T
        self._stems, columns = group(stems)
        # The last is for a stem that none of them has. The 10 keeps a handful of papers from deciding what is rare.
        self._rarities = np.log((len(sizes) + 10) / (np.append(np.bincount(columns), 1) + 1))
        owners = np.arange(len(sizes)).repeat(sizes)
        weights = self._weights(columns, counts)
        weights /= np.sqrt(np.bincount(owners, weights**2)).take(owners)
        self._vectors = csr_array((weights, columns, np.cumsum([0, *sizes])), (len(sizes), len(self._stems)))
        self._postings = self._vectors.T.tocsr()

    def neighbours(self, stems: Indices) -> list[_Neighbour]:
        """The nearest first."""
        columns = positions_in(self._stems, stems[:, 0])
        weights = self._weights(columns, stems[:, 1])
        weights /= np.linalg.norm(weights) or 1
        found = SparseRows.of(self._postings, columns[columns >= 0])
        similarities = totals(found.columns, found.values * weights[columns >= 0].take(found.rows), 0)
        nearest = np.flatnonzero((similarities >= _LEAST_SIMILARITY) & (np.bincount(found.columns) >= _FEWEST_SHARED))
        nearest = nearest[(-similarities[nearest]).argsort(kind="stable")[:_NEIGHBOURS]]
        if not len(nearest):
            return []
        kernel = LinearKernel(len(self._stems))(SparseRows.of(self._vectors, nearest), len(nearest))
        weights = local_weights(kernel, similarities[nearest], _RIDGE).clip(0)
        papers = [self._papers[row] for row in nearest.tolist()]
        return list(map(_Neighbour, papers, similarities[nearest].tolist(), weights.tolist()))

    def _weights(self, columns: Indices, counts: Indices) -> Floats:
        weights: Floats = (1 + np.log(counts)) * self._rarities.take(columns)
        return weights
