"""Scoring the concepts of one thesaurus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.candidates import Candidates
from kw2rdf.concepts.features import features
from kw2rdf.concepts.memory import Recollection
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows
from kw2rdf.concepts.ranker import EXTENTS, Expertise, Ranker, extents_of
from kw2rdf.concepts.views import summary
from kw2rdf.concepts.wording import Wording
from kw2rdf.errors import UsageError
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import Floats
from kw2rdf.namespaces import PREFIXES
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.thesaurus import Thesaurus

_ABSTRACT, _FULL_TEXT = EXTENTS.index("abstract"), EXTENTS.index("fulltext")
_SUMMARY_SHARE = 0.6  # over half, so that a concept which only training knows of can still be likely


class Scores(NamedTuple):
    documents: Indices
    concepts: Indices
    probabilities: Floats

    def only(self, rows: Indices) -> "Scores":
        return Scores(self.documents.take(rows), self.concepts.take(rows), self.probabilities.take(rows))


class Selector:
    """A thesaurus with its rankers: those of the first `trained` expertise that knows it, and else the general ones."""

    def __init__(self, thesaurus: Thesaurus, general: Expertise, trained: Sequence[Expertise]) -> None:
        self.thesaurus = thesaurus
        self.recollection: Recollection | None = None
        own: dict[str, Ranker] = {}
        for expertise in trained:
            if expertise.memory and (recollection := Recollection(expertise.memory, thesaurus)).knows_any:
                self.recollection, own = recollection, dict(expertise.rankers)
                if expertise.is_semantic != (thesaurus.vectors is not None):
                    manner = "with" if expertise.is_semantic else "without"
                    raise UsageError(f"the model learnt {thesaurus.name} {manner} `semantic`; use it {manner} it too")
                break
        self._is_cso = thesaurus.iris[0].startswith(PREFIXES["cso"])
        self._rankers = [own.get(extent) or general.rankers[extent] for extent in EXTENTS]
        self._thresholds = np.array([ranker.threshold for ranker in self._rankers])
        # What was learnt from abstracts alone still has a say on a full text, through its abstract.
        self._reads_summaries = "abstract" in own and "fulltext" not in own
        if self._reads_summaries:
            self._thresholds[_FULL_TEXT] = self._thresholds[_ABSTRACT:].max()

    @property
    def threshold(self) -> float:
        """The calibrated threshold for an abstract."""
        return float(self._thresholds[_ABSTRACT])

    def passes(self, scores: Scores, candidates: Candidates) -> Flags:
        """Which scores reach the calibrated threshold."""
        document_extents = extents_of(candidates.wording)
        extents = document_extents.take(scores.documents)
        thresholds = self._thresholds.take(extents)
        passes: Flags = scores.probabilities >= thresholds
        # A cataloguer minds a concept that the paper barely hints at, so that has to be twice as likely.
        # One narrower concept is reason enough in an abstract, but not in a bare title or a full text.
        close = (passes & (scores.probabilities < np.minimum(2 * thresholds, 0.5))).nonzero()[0]
        if len(close):
            rows = candidates.pool.find(scores.documents[close], scores.concepts[close])
            children, own = (
                at_rows(candidates.pool_support[name], rows) for name in ("mentioned_children", "mentioned")
            )
            passes[close] = (children >= np.where(extents[close] == _ABSTRACT, 1, 2)) | (own > 0)
        # CSO was mined from papers, and has topics such as "learning" and "validation", which any long text mentions.
        if self._is_cso and _FULL_TEXT in document_extents.tolist():
            passes &= (extents != _FULL_TEXT) | ~candidates.is_lone_word(scores.documents, scores.concepts)
        return passes

    def candidates(self, wording: Wording) -> Candidates:
        return Candidates(wording, self.thesaurus, self.recollection)

    def score(self, candidates: Candidates) -> Scores:
        """Probabilities with three decimals, ordered by document and concept."""
        extents = extents_of(candidates.wording)
        scores = self._ranked(candidates, extents)
        if self._reads_summaries and _FULL_TEXT in extents.tolist():
            scores = self._with_summaries(scores, candidates, extents == _FULL_TEXT)
        # A concept is at least as likely as an inferred keyword that names it, whatever the text lacks.
        floors = candidates.inferred_scores(scores.documents, scores.concepts)
        return Scores(scores.documents, scores.concepts, np.maximum(scores.probabilities, floors).round(3))

    def _with_summaries(self, scores: Scores, candidates: Candidates, is_long: Flags) -> Scores:
        """For each long document, a mean of its scores and of those that its summary gets."""
        whole, batch, long = candidates.wording, candidates.wording.batch, is_long.nonzero()[0]
        summaries = Batch([summary(batch.passages[position]) for position in long.tolist()], batch.language)
        wording = Wording(summaries, [whole.keywords[position] for position in long.tolist()], whole.threshold)
        second = self._ranked(self.candidates(wording), np.full(len(long), _ABSTRACT))
        pairs = Pairs(np.append(scores.documents, long[second.documents]), np.append(scores.concepts, second.concepts))
        own = scores.probabilities * (1 - _SUMMARY_SHARE * is_long[scores.documents])
        means = Scores(
            pairs.documents, pairs.numbers, pairs.sums(np.append(own, _SUMMARY_SHARE * second.probabilities))
        )
        return means.only(np.flatnonzero(~candidates.is_rejected(pairs)))

    def _ranked(self, candidates: Candidates, extents: Indices) -> Scores:
        columns = features(candidates)
        probabilities = np.zeros(len(candidates))
        row_extents = extents.take(candidates.documents)
        for extent in set(extents.tolist()):
            rows = (row_extents == extent).nonzero()[0]
            probabilities[rows] = self._rankers[extent].probabilities(columns, rows)
        return Scores(candidates.documents, candidates.concepts, probabilities)
