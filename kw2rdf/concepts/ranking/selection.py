"""Scoring the concepts of one thesaurus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.candidates.associations import NumberedProfiles
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.hierarchy import mentioned_children
from kw2rdf.concepts.candidates.label_words import RarestWords
from kw2rdf.concepts.candidates.meaning import is_semantic
from kw2rdf.concepts.candidates.scope import Relevance
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows
from kw2rdf.concepts.ranking.ranker import EXTENTS, ConceptModel, ConceptRanker, extents_of
from kw2rdf.concepts.ranking.views import summary
from kw2rdf.concepts.text import BatchText
from kw2rdf.errors import UsageError
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import primary_language
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.thesaurus import Thesaurus

_ABSTRACT, _FULL_TEXT = EXTENTS.index("abstract"), EXTENTS.index("fulltext")
_ENOUGH_CHILDREN = np.array([2.0, 1.0, 2.0])  # to back a concept that is not mentioned, by extent
_SMALL_VOCABULARY = 1000  # concepts; the smallest that the general rankers learnt from has twice as many
_FOREIGN_SHARE = 0.5  # a label in another language may be a false friend
_SUMMARY_SHARE = 0.6  # over half, so that a concept which only training knows of can still be likely


class Scored(NamedTuple):
    documents: Indices
    concepts: Indices
    probabilities: Floats

    def only(self, rows: Indices) -> "Scored":
        return Scored(self.documents[rows], self.concepts[rows], self.probabilities[rows])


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
        self._strict_thresholds = np.minimum(2 * self._thresholds, 0.5).clip(self._thresholds)
        self._is_small = len(thesaurus) < _SMALL_VOCABULARY and not self._learnt
        # In a small vocabulary every word is rare, and word profiles and meaning find such concepts better.
        needs_hints = not (self._is_small or self._learnt or is_semantic(thesaurus, language))
        self._hints = RarestWords if needs_hints else None
        self.threshold = float(self._thresholds[_ABSTRACT])

    def passes(self, scores: Scored, candidates: BatchCandidates) -> Flags:
        """Which scores reach the calibrated threshold."""
        pool, labels = candidates.pool, candidates.labels
        document_extents = extents_of(candidates.text)
        extents, rows = document_extents[scores.documents], pool.find(scores.documents, scores.concepts)
        is_mentioned = at_rows(pool.support["mentioned"], rows).astype(np.bool_)
        # A cataloguer minds a concept that the paper barely hints at, so that has to be twice as likely.
        is_backed = is_mentioned | (at_rows(mentioned_children(pool), rows) >= _ENOUGH_CHILDREN[extents])
        thresholds = np.where(is_backed, self._thresholds[extents], self._strict_thresholds[extents])
        # The general rankers learnt from vocabularies of thousands of concepts, where most mentions are by the way.
        if self._is_small:
            thresholds[is_mentioned & (extents != _FULL_TEXT)] /= 3
        passes: Flags = scores.probabilities >= thresholds
        if self._scope and self._scope.has_everyday_words and _FULL_TEXT in document_extents.tolist():
            is_lone_word = labels.lone_words()[labels.mentioned.find(scores.documents, scores.concepts)]
            passes &= (extents != _FULL_TEXT) | ~is_lone_word
        return passes

    def candidates(self, text: BatchText) -> BatchCandidates:
        candidates = BatchCandidates(text, self.thesaurus, self._learnt, self._hints)
        if self._field:
            candidates.relevance = Relevance(self._field, self._is_telling, candidates.labels)
        return candidates

    def score(self, candidates: BatchCandidates) -> Scored:
        """Probabilities with three decimals, ordered by document and concept."""
        labels, extents = candidates.labels, extents_of(candidates.text)
        scores, rows = self._ranked(candidates, extents), candidates.shortlist.mentioned_rows
        if self._reads_summaries and _FULL_TEXT in extents.tolist():
            scores = self._with_summaries(scores, candidates, extents == _FULL_TEXT)
            rows = labels.mentioned.find(scores.documents, scores.concepts)
        # A concept is at least as likely as an inferred keyword that names it, whatever the text lacks.
        probabilities = np.maximum(scores.probabilities, candidates.keywords.inferred_scores()[rows])
        if labels.index.has_foreign:
            probabilities[labels.foreign()[rows]] *= _FOREIGN_SHARE
        if candidates.relevance:
            probabilities *= candidates.relevance.of(scores.documents, rows)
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
        return means.only(np.delete(np.arange(len(pairs)), candidates.labels.wrong_senses(pairs)))

    def _ranked(self, candidates: BatchCandidates, extents: Indices) -> Scored:
        shortlist, rankers = candidates.shortlist, {extent: self._rankers[extent] for extent in extents.tolist()}
        columns = candidates.features({name for ranker in rankers.values() for name in ranker.names})
        probabilities = np.zeros(len(shortlist.concepts))
        for extent, ranker in rankers.items():
            rows = (extents == extent)[shortlist.documents].nonzero()[0]
            probabilities[rows] = ranker.score(columns, rows)
        if self._discounts_verbs:
            probabilities *= candidates.usage.plausibility()[shortlist.mentioned_rows]
        return Scored(shortlist.documents, shortlist.concepts, probabilities)
