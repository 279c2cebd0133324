"""Asking every source for candidates, and shortlisting them.

The sources' hand-set weights were chosen on the train parts of the concept corpora (see benchmarks/concept_sets.py).
"""

from collections.abc import Callable

import numpy as np

from kw2rdf.annotation import Evidence
from kw2rdf.concepts.candidates.associations import AssociatedWords, NumberedProfiles
from kw2rdf.concepts.candidates.hierarchy import Hierarchy
from kw2rdf.concepts.candidates.keywords import Keywords
from kw2rdf.concepts.candidates.labels import Labels, LabelWords
from kw2rdf.concepts.candidates.meaning import NearestLabels, is_semantic
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Shortlisted
from kw2rdf.concepts.candidates.usage import WordUsage
from kw2rdf.concepts.text import BatchText
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.vocabulary.thesaurus import Thesaurus

SALIENCE = ("salience", "salience_rank")  # the features that hold best from one vocabulary and field to another

_MOST_MENTIONED = 150
_FEWEST_IMPLIED, _MOST_IMPLIED = 5, 30  # between them, one more for every four tokens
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
            self.keywords,
            Hierarchy(labels),
            LabelWords(labels),
            self.usage,
        ]
        if self.extra:
            self._sources.append(self.extra)
        if learnt:
            self._sources.append(AssociatedWords(text, learnt))
        if is_semantic(thesaurus, text.language):
            self._sources.append(NearestLabels(text, thesaurus))
        self.pool = Pool({kind: own for source in self._sources for kind, own in source.proposals().items()})
        self.shortlist = self._shortlist()
        # Where the thesaurus is for one field: how likely it is for (documents, concepts) that the sense is its own.
        self.relevance: Callable[[Indices, Indices], Floats] | None = None

    def links(self) -> tuple[Indices, Indices]:
        """`Keywords.links`, without those that are probably another field's sense of the words."""
        links = self.keywords.links()
        if self.relevance:
            for linked in links:
                rows = (linked >= 0).nonzero()[0]
                linked[rows[self.relevance(self.text.keyword_documents.take(rows), linked.take(rows)) < 0.5]] = -1
        return links

    def features(self) -> Columns:
        columns = {name: column for source in self._sources for name, column in source.features(self.shortlist).items()}
        # The strongest signs as one product, which a nearly linear ranker could not learn from few documents.
        presence = columns["emphasis"] + 0.5 * columns["word_prominence"] + 0.4 * columns["keyword_score"]
        linked = np.log1p(np.expm1(columns["children"]) + np.expm1(columns["related"]) + np.expm1(columns["parents"]))
        salience = presence * columns["label_rarity"] ** 0.15 * (1 + 0.7 * linked)
        rank = 1 / np.sqrt(1 + ranks(self.shortlist.documents, salience))
        return columns | dict(zip(SALIENCE, (salience, rank), strict=True))

    def evidence(self, document: int, concept: int) -> tuple[Evidence, ...]:
        """The places that the first source with any has. The opening words stand for inferred keywords."""
        groups = (spans for source in self._sources for spans in source.evidence(document, concept))
        spans = next((spans for spans in groups if len(spans[0])), None)
        if spans is None:
            text, pair = self.text, (np.array([document]), np.array([concept]))
            has_inferred = (text.is_inferred & ~text.is_weak & (text.documents == document)).any()
            is_implied = has_inferred and self.labels.mentioned.find(*pair)[0] < 0
            if not (is_implied or self.keywords.inferred_scores(*pair).any()):
                return ()
            spans = self.text.opening_words(document)
        firsts, lasts = (positions[:_MOST_EVIDENCE].tolist() for positions in spans)
        return tuple(self.text.batch.evidence(*span) for span in sorted(set(zip(firsts, lasts, strict=True))))

    def _shortlist(self) -> Shortlisted:
        pool, prominence = self.pool, self.pool.support["mentioned"]
        is_mentioned = prominence > 0
        is_implied = self.thesaurus.is_subject.take(pool.numbers) & ~is_mentioned & ~self.labels.is_wrong_sense(pool)
        priority = sum(source.priority(pool) for source in self._sources)
        # A document's mentioned and implied concepts are ranked apart.
        places = ranks(2 * pool.documents + is_mentioned, np.where(is_mentioned, prominence, priority * is_implied))
        room = np.minimum(_FEWEST_IMPLIED + self.text.lengths // 4, _MOST_IMPLIED).take(pool.documents)
        is_chosen = np.where(is_mentioned, places < _MOST_MENTIONED, is_implied & (places < room))
        for source in self._sources:
            is_chosen |= source.required(pool)
        rows = is_chosen.nonzero()[0]

        mentioned_rows = np.full(len(pool), -1)
        mentioned_rows[pool.rows_of["mentioned"]] = np.arange(len(self.labels.mentioned))
        support = {kind: column.take(rows) for kind, column in pool.support.items()}
        documents, concepts = pool.documents.take(rows), pool.numbers.take(rows)
        return Shortlisted(documents, concepts, support, rows, mentioned_rows.take(rows), pool)
