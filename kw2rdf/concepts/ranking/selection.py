"""Scoring the concepts of one thesaurus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.candidates.associations import NumberedProfiles
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.hierarchy import mentioned_children
from kw2rdf.concepts.candidates.meaning import is_semantic
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows
from kw2rdf.concepts.ranking.ranker import EXTENTS, ConceptModel, ConceptRanker, extents_of
from kw2rdf.concepts.ranking.scope import relevance
from kw2rdf.concepts.ranking.views import summary
from kw2rdf.concepts.text import BatchText
from kw2rdf.errors import UsageError
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import primary_language
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.thesaurus import Thesaurus

_ABSTRACT, _FULL_TEXT = EXTENTS.index("abstract"), EXTENTS.index("fulltext")
_SMALL_VOCABULARY = 1000  # concepts; the smallest that the general rankers learnt from has twice as many
_FOREIGN_SHARE = 0.5  # a label in another language may be a false friend
_SUMMARY_SHARE = 0.6  # over half, so that a concept which only training knows of can still be likely


class Scored(NamedTuple):
    documents: Indices
    concepts: Indices
    probabilities: Floats

    def only(self, rows: Indices) -> "Scored":
        return Scored(self.documents.take(rows), self.concepts.take(rows), self.probabilities.take(rows))


class Selector:
    """A thesaurus with its rankers for one language: those of the first model that knows it, else of the last."""

    def __init__(self, thesaurus: Thesaurus, language: str, models: Sequence[ConceptModel]) -> None:
        self.thesaurus = thesaurus
        self._learnt: NumberedProfiles | None = None
        own: dict[str, ConceptRanker] = {}
        self._scope = next((model.scope for model in models if model.scope and model.scope.covers(thesaurus)), None)
        self._field, self._discounts_verbs = self._scope, True
        for model in (model for model in models if model.language in (primary_language(language), "")):
            if model.associations and (learnt := NumberedProfiles(model.associations, thesaurus)).knows_any:
                self._learnt, own = learnt, dict(model.rankers)
                self._discounts_verbs = model.discounts_verbs
                self._field = model.scope  # a library that trains on its own papers has said what the field is
                learnt_meaning = any("similarity" in ranker.names for ranker in own.values())
                if learnt_meaning != is_semantic(thesaurus, language):
                    manner = "with" if learnt_meaning else "without"
                    raise UsageError(f"the model learnt {thesaurus.name} {manner} `semantic`; use it {manner} it too")
                break
        if self._field:
            self._is_telling = np.zeros(len(thesaurus) + 1, np.bool_)  # the last is for the number -1
            self._is_telling[thesaurus.numbers(self._field.telling_concepts)] = True
            self._is_telling[-1] = False
        self._rankers = [own.get(extent) or models[-1].rankers[extent] for extent in EXTENTS]
        self._thresholds = np.array([ranker.threshold for ranker in self._rankers])
        # What was learnt from abstracts alone still has a say on a full text, through its abstract.
        self._reads_summaries = "abstract" in own and "fulltext" not in own
        if self._reads_summaries:
            self._thresholds[_FULL_TEXT] = self._thresholds[_ABSTRACT:].max()
        self.threshold = float(self._thresholds[_ABSTRACT])

    def passes(self, scores: Scored, candidates: BatchCandidates) -> Flags:
        """Which scores reach the calibrated threshold."""
        document_extents = extents_of(candidates.text)
        extents = document_extents.take(scores.documents)
        thresholds = self._thresholds.take(extents)
        passes: Flags = scores.probabilities >= thresholds
        # A cataloguer minds a concept that the paper barely hints at, so that has to be twice as likely.
        # One narrower concept is reason enough in an abstract, but not in a bare title or a full text.
        close = (passes & (scores.probabilities < np.minimum(2 * thresholds, 0.5))).nonzero()[0]
        if len(close):
            pool = candidates.pool
            rows = pool.find(scores.documents[close], scores.concepts[close])
            children, own = at_rows(mentioned_children(pool), rows), at_rows(pool.support["mentioned"], rows)
            passes[close] = (children >= np.where(extents[close] == _ABSTRACT, 1, 2)) | (own > 0)
        # The general rankers learnt from vocabularies of thousands of concepts, where most mentions are by the way.
        if len(self.thesaurus) < _SMALL_VOCABULARY and not self._learnt:
            is_mentioned = candidates.labels.mentioned.find(scores.documents, scores.concepts) >= 0
            passes |= is_mentioned & (extents != _FULL_TEXT) & (scores.probabilities >= thresholds / 3)
        if self._scope and self._scope.has_everyday_words and _FULL_TEXT in document_extents.tolist():
            passes &= (extents != _FULL_TEXT) | ~candidates.labels.is_lone_word(scores.documents, scores.concepts)
        return passes

    def candidates(self, text: BatchText) -> BatchCandidates:
        candidates = BatchCandidates(text, self.thesaurus, self._learnt)
        if self._field:
            candidates.relevance = relevance(self._field, self._is_telling, candidates.labels)
        return candidates

    def score(self, candidates: BatchCandidates) -> Scored:
        """Probabilities with three decimals, ordered by document and concept."""
        extents = extents_of(candidates.text)
        scores = self._ranked(candidates, extents)
        if self._reads_summaries and _FULL_TEXT in extents.tolist():
            scores = self._with_summaries(scores, candidates, extents == _FULL_TEXT)
        # A concept is at least as likely as an inferred keyword that names it, whatever the text lacks.
        floors = candidates.keywords.inferred_scores(scores.documents, scores.concepts)
        probabilities = np.maximum(scores.probabilities, floors)
        if candidates.labels.index.has_foreign:
            probabilities[candidates.labels.is_foreign(scores.documents, scores.concepts)] *= _FOREIGN_SHARE
        if candidates.relevance:
            probabilities *= candidates.relevance(scores.documents, scores.concepts)
        return Scored(scores.documents, scores.concepts, probabilities.round(3))

    def _with_summaries(self, scores: Scored, candidates: BatchCandidates, is_long: Flags) -> Scored:
        """For each long document, a mean of its scores and of those that its summary gets."""
        whole, batch, long = candidates.text, candidates.text.batch, is_long.nonzero()[0]
        summaries = Batch([summary(batch.passages[position]) for position in long.tolist()], batch.language)
        text = BatchText(summaries, [whole.keywords[position] for position in long.tolist()], whole.threshold)
        second = self._ranked(self.candidates(text), np.full(len(long), _ABSTRACT))
        pairs = Pairs(np.append(scores.documents, long[second.documents]), np.append(scores.concepts, second.concepts))
        own = scores.probabilities * (1 - _SUMMARY_SHARE * is_long[scores.documents])
        means = Scored(
            pairs.documents, pairs.numbers, pairs.sums(np.append(own, _SUMMARY_SHARE * second.probabilities))
        )
        return means.only(np.flatnonzero(~candidates.labels.is_wrong_sense(pairs)))

    def _ranked(self, candidates: BatchCandidates, extents: Indices) -> Scored:
        columns, shortlist = candidates.features(), candidates.shortlist
        probabilities = np.zeros(len(shortlist.concepts))
        row_extents = extents.take(shortlist.documents)
        for extent in set(extents.tolist()):
            rows = (row_extents == extent).nonzero()[0]
            probabilities[rows] = self._rankers[extent].score(columns, rows)
        if self._discounts_verbs:
            probabilities *= candidates.usage.plausibility(shortlist)
        return Scored(shortlist.documents, shortlist.concepts, probabilities)
