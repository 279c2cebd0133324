"""The concepts that a document may be about, and the reasons for each."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.memory import Recollection
from kw2rdf.concepts.mentions import Mentions, find_mentions
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, maxima, shares, totals
from kw2rdf.concepts.similarity import Similarity
from kw2rdf.concepts.wording import Wording
from kw2rdf.language.tokens import ACRONYM
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.thesaurus import Thesaurus

_MOST_MENTIONED = 150
_FEWEST_IMPLIED, _MOST_IMPLIED = 5, 30  # between them, one more for every four tokens
# A rough sum of these kinds of support decides which implied concepts the ranker gets to see.
_PROMISE = {"children": 1, "grandchildren": 0.3, "related": 0.3, "scattered": 1, "associated": 10, "similar": 0.5}
_LEAST_WEIGHT = 1e-3  # of a concept that only an inferred keyword names


class Hint(NamedTuple):
    """One kind of reason for (document, concept) pairs, with the strength of each."""

    documents: Indices
    concepts: Indices
    strengths: Floats

    def passed(self, links: Links) -> "Hint":
        at, concepts = links.follow(self.concepts)
        return Hint(self.documents.take(at), concepts, self.strengths.take(at))


_NO_HINT = Hint(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))


class Candidates:
    """The concepts that are mentioned, and the best of those that are only implied, for a whole batch."""

    def __init__(self, wording: Wording, thesaurus: Thesaurus, recollection: Recollection | None = None) -> None:
        self.wording, self.thesaurus, self.recollection = wording, thesaurus, recollection
        self.similarity = None if thesaurus.vectors is None else Similarity(wording, thesaurus.vectors)
        self._word_positions, self.words = wording.occurrences(thesaurus.index.words)
        mentions, rejected = find_mentions(wording, thesaurus, self.words)
        # What a keyword, even a weak one, may name or narrow.
        self.in_keywords = mentions.only(
            (mentions.firsts >= wording.text_end) & mentions.is_exact & ~mentions.is_nested
        )
        self.mentions = mentions.only(~wording.is_weak.take(mentions.firsts))
        self._rejected = rejected.only(~wording.is_weak.take(rejected.firsts))
        self.mentioned = Pairs(self.mentions.documents, self.mentions.concepts)
        weights = self.mentioned.sums(_weights(self.mentions, wording)) + _LEAST_WEIGHT
        self.prominence = np.sqrt(shares(self.mentioned.documents, weights, wording.size))

        # The pool has every pair with any support; the candidates are the rows of it that are worth scoring.
        hints = self._hints()
        documents, concepts, _ = zip(*hints.values(), strict=True)
        self.pool = Pairs(np.concatenate(documents), np.concatenate(concepts))
        bounds = pairwise(accumulate(map(len, documents), initial=0))
        rows = {name: self.pool.rows[start:end] for name, (start, end) in zip(hints, bounds, strict=True)}
        self.pool_support = {name: totals(rows[name], hint.strengths, len(self.pool)) for name, hint in hints.items()}
        self.pool_support["mentioned_children"] = totals(rows["children"], None, len(self.pool))
        mentioned_rows = np.full(len(self.pool), -1)
        mentioned_rows[rows["mentioned"]] = np.arange(len(self.mentioned))

        chosen = self._shortlist().nonzero()[0]
        self.documents: Indices = self.pool.documents.take(chosen)
        self.concepts: Indices = self.pool.numbers.take(chosen)
        self.support = {name: column.take(chosen) for name, column in self.pool_support.items()}
        self.mentioned_rows: Indices = mentioned_rows.take(chosen)  # -1 where it is only implied

    def __len__(self) -> int:
        return len(self.documents)

    def is_rejected(self, pairs: Pairs) -> Flags:
        """Which pairs are a sense of a homonym that does not fit the document. Nothing may imply those."""
        documents, concepts = self._rejected.documents, self._rejected.concepts
        is_rejected = np.zeros(len(pairs), np.bool_)
        if len(documents):
            rows = pairs.find(documents, concepts)[self.mentioned.find(documents, concepts) < 0]
            is_rejected[rows[rows >= 0]] = True
        return is_rejected

    def is_lone_word(self, documents: Indices, concepts: Indices) -> Flags:
        """Which pairs are mentioned, but never by a phrase or an acronym."""
        mentions, tokens = self.mentions, self.wording.batch.tokens
        is_acronym = tokens.has(ACRONYM).take(mentions.firsts, mode="clip") & (mentions.firsts < self.wording.text_end)
        is_lone = self.mentioned.sums((mentions.lasts > mentions.firsts) | is_acronym) == 0
        return at_rows(is_lone, self.mentioned.find(documents, concepts)) > 0

    def inferred_scores(self, documents: Indices, concepts: Indices) -> Floats:
        """For each pair, the score of an inferred keyword that names the concept, or 0."""
        wording, mentions = self.wording, self.mentions
        naming = wording.is_inferred.take(mentions.firsts) & wording.is_whole_keyword(mentions.firsts, mentions.lasts)
        if not naming.any():
            return np.zeros(len(documents))
        scores = wording.keyword_scores[wording.keyword_ids[mentions.firsts[naming] - wording.text_end]]
        pairs = Pairs(mentions.documents[naming], mentions.concepts[naming])
        return at_rows(maxima(pairs.rows, scores, len(pairs)), pairs.find(documents, concepts))

    def _hints(self) -> dict[str, Hint]:
        own = Hint(self.mentioned.documents, self.mentioned.numbers, self.prominence)
        from_children = own.passed(self.thesaurus.broader)
        return {
            "mentioned": own,
            "children": from_children,
            "grandchildren": from_children.passed(self.thesaurus.broader),
            "related": own.passed(self.thesaurus.related),
            "scattered": self._scattered(),
            "associated": self._associated(),
            "similar": self._similar(),
        }

    def _scattered(self) -> Hint:
        """Labels whose words all occur in one sentence of the title, abstract or keywords, though not together."""
        index, wording = self.thesaurus.index, self.wording
        chosen = wording.is_summary.take(self._word_positions)
        positions = self._word_positions[chosen]
        units = wording.sentences.take(positions)
        words = Pairs(units, self.words.numbers.take(self.words.rows[chosen]))
        owners = np.zeros(len(words), np.intp)
        owners[words.rows] = wording.documents.take(positions)
        rows, phrases = index.anchored.follow(words.numbers)
        # Most phrases fail at their second word, so that is looked up first.
        second = index.phrase_words.targets[1:].take(index.phrase_words.starts.take(phrases))
        hopeful = (words.find(words.documents.take(rows), second) >= 0).nonzero()[0]
        if not len(hopeful):
            return _NO_HINT
        rows, phrases = rows.take(hopeful), phrases.take(hopeful)
        at, needed = index.phrase_words.follow(phrases)
        is_missing = words.find(words.documents.take(rows).take(at), needed) < 0
        whole = (totals(at, is_missing, len(phrases)) == 0).nonzero()[0]
        pairs = Pairs(owners.take(rows.take(whole)), index.phrase_concepts.take(phrases.take(whole)))
        return Hint(pairs.documents, pairs.numbers, np.ones(len(pairs)))

    def _associated(self) -> Hint:
        if self.recollection is None:
            return _NO_HINT
        pairs, strengths = self.recollection.associations(self.wording)
        return Hint(pairs.documents, pairs.numbers, strengths)

    def _similar(self) -> Hint:
        if self.similarity is None:
            return _NO_HINT
        documents, concepts = self.similarity.nearest()
        return Hint(documents, concepts, np.ones(len(concepts)))

    def _shortlist(self) -> Flags:
        pool, support = self.pool, self.pool_support
        is_mentioned = support["mentioned"] > 0
        is_open = self.thesaurus.is_subject.take(pool.numbers) & ~is_mentioned & ~self.is_rejected(pool)
        promise = sum((weight * support[name] for name, weight in _PROMISE.items()), np.zeros(len(pool)))
        if self.recollection:
            promise += 3 * self.recollection.tacit_use.take(pool.numbers)
        places = ranks(
            2 * pool.documents + is_mentioned, np.where(is_mentioned, support["mentioned"], promise * is_open)
        )
        room = np.minimum(_FEWEST_IMPLIED + self.wording.lengths // 4, _MOST_IMPLIED).take(pool.documents)
        return np.where(is_mentioned, places < _MOST_MENTIONED, is_open & (places < room))


def _weights(mentions: Mentions, wording: Wording) -> Floats:
    """How many plain mentions each one is worth. Titles and authors' keywords count for more in a longer text."""
    is_listed = mentions.firsts >= wording.text_end
    is_title = wording.is_title.take(mentions.firsts)
    emphasis = np.maximum(np.sqrt(wording.lengths) / 6, 1).take(mentions.documents)
    weights = np.where(is_listed | is_title, emphasis, 1.0)
    weights[mentions.is_nested] *= 0.5
    weights[mentions.is_doubtful | mentions.is_loose] *= 0.25
    weights[wording.is_echo.take(mentions.firsts)] = 0
    return weights
