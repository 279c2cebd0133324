"""Growing chosen words into phrases."""

from collections.abc import Sequence

import numpy as np

from kw2rdf.keywords.published.chains.words import DocumentWords
from kw2rdf.keywords.published.phrases import Phrases, content_words
from kw2rdf.language.batch import Batch
from kw2rdf.support.keys import Indices

LONGEST_PHRASE = 4
LEAST_COVERAGE = 0.35

# The phrases of several words around a token: how far before it each starts, and how many more words it has.
_BEFORE, _EXTRA = np.array([(before, extra) for extra in range(1, LONGEST_PHRASE) for before in range(extra + 1)]).T


class Grower:
    """Knows the phrases that may be keywords: with stop words only inside, and with no adjective at the end."""

    def __init__(self, batch: Batch, documents: Sequence[DocumentWords]) -> None:
        may_start = content_words(batch.tokens)
        may_end = np.zeros_like(may_start)
        for words in documents:
            may_end[words.tokens] = [not word.is_adjective for word in words.occurrences]
        self.phrases = phrases = Phrases(batch, LONGEST_PHRASE, lambda first, last, _: may_start[first] & may_end[last])
        # The phrase that starts at each token and has that many more words, or -1.
        self._table = np.full((len(may_start) + LONGEST_PHRASE, LONGEST_PHRASE), -1)
        allowed = np.where(phrases.proper_names[phrases.mention_phrases], -1, phrases.mention_phrases)
        self._table[phrases.mention_firsts, phrases.mention_lasts - phrases.mention_firsts] = allowed
        stops_before = np.cumsum(~may_start)
        self._stop_words: Indices = stops_before[phrases.lasts] - stops_before[phrases.firsts]
        self._lengths = phrases.lasts - phrases.firsts + 1

    def grow(self, tokens: Indices) -> int | None:
        """The phrase for the word that occurs at these tokens, else the word itself, if that may be a keyword."""
        phrase, count = self._commonest(self._table[tokens[:, None] - _BEFORE, _EXTRA])
        return phrase if count > LEAST_COVERAGE * len(tokens) else self._commonest(self._table[tokens, 0])[0]

    def _commonest(self, mentions: Indices) -> tuple[int | None, int]:
        """Of equally common phrases, the longest of those with the fewest stop words."""
        phrases, counts = np.unique(mentions[mentions >= 0], return_counts=True)
        if not len(phrases):
            return None, 0
        best = np.lexsort((-self._lengths[phrases], self._stop_words[phrases], -counts))[0]
        return int(phrases[best]), int(counts[best])
