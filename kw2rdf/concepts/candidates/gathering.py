"""Asking every source for candidates, and shortlisting them.

The sources' hand-set weights were chosen on the train parts of the concept corpora (see benchmarks/concept_sets.py).
"""

from collections.abc import Callable, Collection
from functools import reduce

import numpy as np

from kw2rdf.annotation import Evidence
from kw2rdf.concepts.candidates.associations import AssociatedWords, NumberedProfiles
from kw2rdf.concepts.candidates.hierarchy import Hierarchy
from kw2rdf.concepts.candidates.keywords import Keywords
from kw2rdf.concepts.candidates.label_words import LabelWords
from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.meaning import NearestLabels, is_semantic
from kw2rdf.concepts.candidates.placement import Placement
from kw2rdf.concepts.candidates.scope import Relevance
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Shortlisted
from kw2rdf.concepts.candidates.usage import WordUsage
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import INFERRED, WEAK, have
from kw2rdf.support.keys import Indices, constant, ranks
from kw2rdf.vocabulary.thesaurus import Thesaurus

SALIENCE = ("salience", "salience_rank")  # the features that hold best from one vocabulary and field to another

_MOST_MENTIONED = 150
_ROOM = np.arange(5, 31).repeat(4)  # for concepts that are only implied, by the number of tokens
_MOST_EVIDENCE = 10


class BatchCandidates:
    """The concepts that are mentioned, and the best of those that are only implied, for a whole batch."""

    def __init__(
        self,
        text: BatchText,
        thesaurus: Thesaurus,
        learnt: NumberedProfiles | None = None,
        extra: Callable[[Labels], CandidateSource] | None = None,
    ) -> None:
        """`extra` makes one more source."""
        self.text, self.thesaurus = text, thesaurus
        self.labels = labels = Labels(text, thesaurus)
        self.keywords = Keywords(labels)
        self.usage = WordUsage(labels)
        self.extra = extra(labels) if extra else None
        self._sources: list[CandidateSource] = [
            labels,
            Placement(labels),
            self.keywords,
            Hierarchy(labels),
            LabelWords(labels),
            self.usage,
        ]
        if self.extra:
            self._sources.append(self.extra)
        if learnt:
            self._sources.append(AssociatedWords(text, learnt))
        if is_semantic(thesaurus, text.language) and not extra:  # a catalogue has meanings of its own
            self._sources.append(NearestLabels(text, thesaurus))
        self.pool = Pool({kind: own for source in self._sources for kind, own in source.proposals().items()})
        self.shortlist = self._shortlist()
        self.relevance: Relevance | None = None  # where the thesaurus is for one field

    def links(self) -> tuple[Indices, Indices]:
        """`Keywords.links`, without those that are probably another field's sense of the words."""
        links = self.keywords.links()
        if self.relevance and np.count_nonzero(self.relevance.in_field < 0.5):
            documents = self.text.keyword_documents
            for linked in links:
                linked[self.relevance.of(documents, self.labels.mentioned.find(documents, linked)) < 0.5] = -1
        return links

    def features(self, wanted: Collection[str] | None = None) -> Columns:
        """All of them, or at least those that are wanted."""
        columns: Columns = {}
        for source in self._sources:
            if wanted is None or not source.optional_features or not source.optional_features.isdisjoint(wanted):
                columns |= source.features(self.shortlist)
        # The strongest signs as one product, which a nearly linear ranker could not learn from few documents.
        presence = columns["emphasis"] + 0.5 * columns["word_prominence"] + 0.4 * columns["keyword_score"]
        linked = np.log1p(np.expm1(columns["children"]) + np.expm1(columns["related"]) + np.expm1(columns["parents"]))
        salience = presence * columns["label_rarity"] ** 0.15 * (1.0 + 0.7 * linked)
        rank = (ranks(self.shortlist.documents, salience) + 1.0) ** -0.5
        return columns | dict(zip(SALIENCE, (salience, rank), strict=True))

    def evidence(self, document: int, concept: int) -> tuple[Evidence, ...]:
        """The places that the first source with any has. The opening words stand for inferred keywords."""
        groups = (spans for source in self._sources for spans in source.evidence(document, concept))
        spans = next((spans for spans in groups if len(spans[0])), None)
        if spans is None:
            text, [row] = self.text, self.labels.mentioned.find(np.array([document]), np.array([concept]))
            has_inferred = have(text.keyword_traits[text.keyword_documents == document], INFERRED, but_no=WEAK).any()
            if not (has_inferred if row < 0 else self.keywords.inferred_scores()[row]):
                return ()
            spans = self.text.opening_words(document)
        firsts, lasts = (positions[:_MOST_EVIDENCE].tolist() for positions in spans)
        return tuple(self.text.batch.evidence(*span) for span in sorted(set(zip(firsts, lasts, strict=True))))

    def _shortlist(self) -> Shortlisted:
        pool, mentioned = self.pool, self.labels.proposed
        mentioned_rows = np.full(len(pool), -1)
        mentioned_rows[pool.rows_of["mentioned"]] = np.arange(len(mentioned.concepts))
        is_chosen = mentioned_rows >= constant(0)
        is_implied = self.thesaurus.is_subject[pool.numbers] & ~is_chosen
        is_implied[self.labels.wrong_senses(pool)] = False
        if len(mentioned.concepts) > _MOST_MENTIONED:
            is_chosen[pool.rows_of["mentioned"]] = ranks(mentioned.documents, mentioned.strengths) < _MOST_MENTIONED

        priority = reduce(np.add, [own for source in self._sources if (own := source.priority(pool)) is not None])
        implied = is_implied.nonzero()[0]
        documents, room = pool.documents[implied], _ROOM.take(self.text.lengths, mode="clip")
        is_chosen[implied] = ranks(documents, priority[implied]) < room[documents]
        for source in self._sources:
            if (is_required := source.required(pool)) is not None:
                is_chosen |= is_required
        rows = is_chosen.nonzero()[0]
        support = {kind: column[rows] for kind, column in pool.support.items()}
        return Shortlisted(pool.documents[rows], pool.numbers[rows], support, rows, mentioned_rows[rows], pool)
