"""The concepts that a document may be about, and the reasons for each."""

from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.memory import Recollection
from kw2rdf.concepts.mentions import Mentions, find_mentions
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, maxima, ranks, totals
from kw2rdf.concepts.wording import Wording
from kw2rdf.learners.kernel import Floats
from kw2rdf.text.keys import Indices
from kw2rdf.vocabulary.thesaurus import Thesaurus

MOST_MENTIONED = 150
MOST_IMPLIED = 30


class Hint(NamedTuple):
    """One kind of reason for (document, concept) pairs, with the strength of each."""

    documents: Indices
    concepts: Indices
    strengths: Floats


class Candidates:
    """The concepts that are mentioned, and the best of those that are only implied, for a whole batch."""

    def __init__(self, wording: Wording, thesaurus: Thesaurus, recollection: Recollection | None = None) -> None:
        self.wording, self.thesaurus, self.recollection = wording, thesaurus, recollection
        self.word_positions, self.words = wording.occurrences(thesaurus.index.words)
        self.mentions, self._rejected = find_mentions(wording, thesaurus, self.words)
        self.mentioned = Pairs(self.mentions.documents, self.mentions.concepts)
        self.weights = self.mentioned.sums(_weights(self.mentions, wording)) + 1e-3
        self.prominence = self.weights / maxima(self.mentioned.documents, self.weights, wording.size).take(
            self.mentioned.documents
        )
        own = Hint(self.mentioned.documents, self.mentioned.numbers, np.sqrt(self.prominence))
        from_children = _passed(own, thesaurus, "broader")
        hints = {
            "mentioned": own,
            "children": from_children,
            "grandchildren": _passed(from_children, thesaurus, "broader"),
            "related": _passed(own, thesaurus, "related"),
            "scattered": self._scattered(),
            "associated": self._associated(),
        }
        pool = Pairs(*(np.concatenate([hint[column] for hint in hints.values()]) for column in (0, 1)))
        bounds = np.cumsum([len(hint.documents) for hint in hints.values()])[:-1]
        support = {
            name: totals(rows, hint.strengths, len(pool))
            for (name, hint), rows in zip(hints.items(), np.split(pool.rows, bounds), strict=True)
        }
        chosen = self._shortlist(pool, support).nonzero()[0]
        self.documents: Indices = pool.documents.take(chosen)
        self.concepts: Indices = pool.numbers.take(chosen)
        self.support = {name: column.take(chosen) for name, column in support.items()}
        self.mentioned_rows = self.mentioned.find(self.documents, self.concepts)  # -1 where it is only implied
        self.pool, self.pool_support = pool, support

    def __len__(self) -> int:
        return len(self.documents)

    def is_rejected(self, pairs: Pairs) -> Flags:
        """Which pairs are a sense of a homonym that does not fit the document. Nothing may imply those."""
        documents, concepts = self._rejected.documents, self._rejected.concepts
        rows = pairs.find(documents, concepts)[self.mentioned.find(documents, concepts) < 0]
        is_rejected = np.zeros(len(pairs), np.bool_)
        is_rejected[rows[rows >= 0]] = True
        return is_rejected

    def _scattered(self) -> Hint:
        """Labels whose words all occur in one sentence of the title, abstract or keywords, though not together."""
        index, wording = self.thesaurus.index, self.wording
        chosen = wording.is_summary(self.word_positions)
        positions = self.word_positions[chosen]
        units = wording.sentences.take(positions)
        words = Pairs(units, self.words.numbers.take(self.words.rows[chosen]))
        owners = np.zeros(len(words), np.intp)
        owners[words.rows] = wording.documents.take(positions)
        rows, labels = index.anchored.follow(words.numbers)
        at, needed = index.label_words.follow(labels)
        is_missing = words.find(words.documents.take(rows).take(at), needed) < 0
        whole = (totals(at, is_missing, len(labels)) == 0).nonzero()[0]
        pairs = Pairs(owners.take(rows.take(whole)), index.label_concepts.take(labels.take(whole)))
        return Hint(pairs.documents, pairs.numbers, np.ones(len(pairs)))

    def _associated(self) -> Hint:
        if self.recollection is None:
            return Hint(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))
        pairs, strengths = self.recollection.associations(self.wording)
        return Hint(pairs.documents, pairs.numbers, strengths)

    def _shortlist(self, pool: Pairs, support: dict[str, Floats]) -> Flags:
        is_mentioned = support["mentioned"] > 0
        is_open = self.thesaurus.is_subject.take(pool.numbers) & ~is_mentioned & ~self.is_rejected(pool)
        promise = support["children"] + 0.3 * support["grandchildren"] + 0.3 * support["related"] + support["scattered"]
        if self.recollection:
            promise += 10 * support["associated"] + 3 * self.recollection.tacit_use.take(pool.numbers)
        places = ranks(
            2 * pool.documents + is_mentioned, np.where(is_mentioned, support["mentioned"], promise * is_open)
        )
        return np.where(is_mentioned, places < MOST_MENTIONED, is_open & (places < MOST_IMPLIED))


def _weights(mentions: Mentions, wording: Wording) -> Floats:
    """How many plain mentions each one is worth. Titles and authors' keywords count for more in a longer text."""
    is_listed = mentions.firsts >= wording.text_end
    is_title = wording.is_title(mentions.firsts)
    emphasis = np.maximum(np.sqrt(wording.lengths) / 6, 1).take(mentions.documents)
    weights = np.where(is_listed | is_title, emphasis, 1.0) * np.where(mentions.is_nested, 0.5, 1.0)
    weights[mentions.is_doubtful] *= 0.25
    return np.where(wording.is_echo.take(mentions.firsts), 0.0, weights)


def _passed(hint: Hint, thesaurus: Thesaurus, relation: str) -> Hint:
    at, concepts = getattr(thesaurus, relation).follow(hint.concepts)
    return Hint(hint.documents.take(at), concepts, hint.strengths.take(at))
