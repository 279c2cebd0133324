"""Candidates whose labels are in the text."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.concepts.candidates.matches import LabelMentions
from kw2rdf.concepts.candidates.mentions import find_mentions
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import Flags, Pairs, marked, maxima, shares, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import (
    BY_MODEL,
    DOUBTFUL,
    IN_ABSTRACT,
    IN_BODY,
    IN_CONCLUSION,
    IN_INTRODUCTION,
    IN_KEYWORD,
    IN_SUMMARY,
    IN_TITLE,
    LABEL,
    NESTED,
    PART,
    PHRASE,
    WEAK,
    WHOLE_KEYWORD,
    Conditions,
    Factors,
    Having,
    have,
    have_any,
)
from kw2rdf.language.tokens import ACRONYM
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, constant
from kw2rdf.vocabulary.matching.index import FOREIGN, LOOSE, PREFERRED
from kw2rdf.vocabulary.thesaurus import Thesaurus

_LEAST_WEIGHT = 1e-3  # of a concept that only an inferred keyword names
_WEIGHTS = Factors({NESTED | PART: 0.5, DOUBTFUL | LOOSE: 0.25, BY_MODEL: 0})
_EMPHASES = Factors({PHRASE: 3, NESTED | DOUBTFUL | LOOSE: 0.1, PART: 0.25, BY_MODEL: 0})

# Features that say how many of a concept's mentions are of some kind, and whether any is.
_COUNTS = {
    "summary_count": Having(IN_SUMMARY, but_no=IN_KEYWORD),
    "introduction_count": Having(IN_INTRODUCTION, but_no=DOUBTFUL),
    "body_count": Having(IN_BODY, but_no=DOUBTFUL),
    "conclusion_count": Having(IN_CONCLUSION, but_no=DOUBTFUL),
}
_SIGNS = {
    "in_title": Having(IN_TITLE),
    "whole_in_title": Having(IN_TITLE, but_no=NESTED | PART),
    "is_phrase": Having(PHRASE),
    "author_keyword": Having(WHOLE_KEYWORD, but_no=BY_MODEL | PART),
    "in_author_keyword": Having(IN_KEYWORD, but_no=BY_MODEL),
}
_COUNTED = Conditions(*_COUNTS.values(), *_SIGNS.values(), Having(PREFERRED), Having(but_no=NESTED | PART), Having())


class Labels(CandidateSource):
    """The concepts that the text or its keywords mention. The other sources build on these.

    A column of shape (n_mentioned + 1,) has a row for each of `mentioned`, and a last one for any other concept.
    """

    def __init__(self, text: BatchText, thesaurus: Thesaurus) -> None:
        self.text, self.thesaurus = text, thesaurus
        self.index = thesaurus.index(text.language)
        self.word_positions, self.words = text.occurrences(self.index.words)
        self.all_mentions, self._wrong_senses = find_mentions(text, thesaurus, self.words)  # also in weak keywords
        self.mentions = mentions = self.all_mentions.only(have(self.all_mentions.traits, but_no=WEAK))
        self.mentioned = mentioned = Pairs(mentions.documents, mentions.concepts)
        self.size = len(mentioned) + 1
        # Titles and authors' keywords count for more in a longer text.
        self._root_lengths = np.sqrt(text.lengths)[mentions.documents]
        self._is_stressed = have_any(mentions.traits, IN_TITLE | IN_KEYWORD)
        weights = _WEIGHTS(mentions.traits) * np.maximum(self._root_lengths * self._is_stressed / 6.0, 1.0)
        prominence = np.sqrt(shares(mentioned.documents, mentioned.sums(weights) + _LEAST_WEIGHT, text.size))
        self.proposed = Proposals(mentioned.documents, mentioned.numbers, prominence)

    def proposals(self) -> dict[str, Proposals]:
        return {"mentioned": self.proposed}

    def features(self, shortlist: Shortlisted) -> Columns:
        is_counted = _COUNTED(self.mentions.traits)
        cells = np.arange(0, len(is_counted) * self.size, self.size)[:, None] + self.mentioned.rows
        table = totals(cells.ravel(), is_counted.ravel(), len(cells) * self.size).reshape(len(cells), -1)
        table = table.take(shortlist.mentioned_rows, axis=1)
        preferred, whole, every = table[-3:]
        counts = np.maximum(every, 1.0)
        return {
            **dict(zip(_COUNTS, np.log1p(table[: len(_COUNTS)]), strict=True)),
            **dict(zip(_SIGNS, np.sign(table[len(_COUNTS) : -3]), strict=True)),
            "preferred_share": preferred / counts,
            "nested_share": (every - whole) / counts,
            "emphasis": self._emphasis()[shortlist.mentioned_rows],
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        mentions = self.mentions_in(document)
        is_own = mentions.concepts == concept
        for chosen in (is_own & have(mentions.traits, but_no=DOUBTFUL), is_own):
            yield mentions.firsts[chosen], mentions.lasts[chosen]

    def mentions_in(self, document: int) -> LabelMentions:
        """Those in one document's text, without its keywords."""
        rows = slice(*self.mentions.firsts.searchsorted(self.text.batch.document_starts[document : document + 2]))
        return LabelMentions._make(column[rows] for column in self.mentions)

    def sums(self, values: Floats | Flags) -> Floats:
        """(n_mentioned + 1,) for values of the mentions."""
        return totals(self.mentioned.rows, values, self.size)

    def maxima(self, values: Floats | Flags) -> Floats:
        """(n_mentioned + 1,) for values of the mentions."""
        return maxima(self.mentioned.rows, values, self.size)

    def with_any(self, is_counted: Flags) -> Flags:
        """(n_mentioned + 1,): which concepts have any of these mentions."""
        return marked(self.mentioned.rows[is_counted], self.size)

    def with_only(self, is_counted: Flags) -> Flags:
        """(n_mentioned + 1,): which concepts have some of these mentions, and no others."""
        return self.with_any(is_counted) & ~self.with_any(~is_counted)

    def lone_words(self) -> Flags:
        """(n_mentioned + 1,): which are never mentioned by a phrase or an acronym."""
        traits = self.mentions.traits
        return self.with_only(have(traits, but_no=PHRASE) & ~have(traits, ACRONYM, but_no=IN_KEYWORD))

    def foreign(self) -> Flags:
        """(n_mentioned + 1,): which are mentioned only by a label in another language."""
        return self.with_only(have(self.mentions.traits, FOREIGN))

    def summary_phrases(self) -> Floats:
        """(n_mentioned,): how often the summary has a label of several words. The title and keywords count twice."""
        is_counted = have(self.mentions.traits, PHRASE | LABEL | IN_SUMMARY, but_no=BY_MODEL)
        return self.mentioned.sums(np.add(is_counted, is_counted & self._is_stressed, dtype=np.float64))

    def wrong_senses(self, pairs: Pairs) -> Indices:
        """The rows of the pairs that are a sense of a homonym which does not fit the document."""
        documents, concepts = self._wrong_senses.documents, self._wrong_senses.concepts
        if not len(documents):
            return documents
        rows = pairs.find(documents, concepts)[self.mentioned.find(documents, concepts) < 0]
        return rows[rows >= 0]

    def _emphasis(self) -> Floats:
        """Prominence by position. A long text repeats most of its words, so its opening and its phrases tell more."""
        text, mentions, mentioned = self.text, self.mentions, self.mentioned
        # A sure mention in the title counts as the very first word, and so does one in a keyword.
        is_placed = have_any(mentions.traits, IN_ABSTRACT | IN_INTRODUCTION | IN_BODY | IN_CONCLUSION)
        is_placed |= have(mentions.traits, DOUBTFUL, but_no=IN_KEYWORD)
        offsets = text.offsets.take(mentions.firsts, mode="clip") * is_placed
        sums = self.sums(_EMPHASES(mentions.traits) * (1.0 + 10.0 * self._root_lengths / (offsets + constant(5))))
        sums[:-1] = shares(mentioned.documents, sums[:-1], text.size)
        emphasis: Floats = np.sqrt(sums)
        return emphasis
