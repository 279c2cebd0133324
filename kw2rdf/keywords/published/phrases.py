"""The candidate phrases of the published methods: mentions of n-grams, grouped by document and stems."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.keywords.gold import Gold
from kw2rdf.language.batch import TITLE, Batch, batched
from kw2rdf.language.tokens import ACRONYM, CAPITAL, LETTER, NUMBER, PUNCTUATION, SENTENCE_END, STOP, Tokens
from kw2rdf.support.keys import Indices, Keys, extend, in_document, run_starts
from kw2rdf.support.progress import Progress

Mask = NDArray[np.bool_]
# Given the first tokens, last tokens and keys of some n-grams, which of them are candidates.
Filter = Callable[[Indices, Indices, Keys], Mask]

_SPELLINGS_COMPARED = 20
_MOST_EVIDENCE = 10


def batches(documents: Sequence[Document], language: str, stage: str, progress: Progress) -> Iterator[Batch]:
    done = 0
    for group in batched(documents):
        yield Batch(group, language)
        done += len(group)
        progress(stage, done, len(documents))


def content_words(tokens: Tokens) -> Mask:
    return ~tokens.has(PUNCTUATION | STOP | NUMBER | LETTER)


def word_positions(batch: Batch) -> tuple[Indices, Indices]:
    """How many words of its document precede each token, and how many words each document has."""
    before = np.r_[0, np.cumsum(~batch.tokens.has(PUNCTUATION))]
    at_starts = before[batch.document_starts]
    return before[:-1] - at_starts[batch.token_documents], np.diff(at_starts)


class Phrases:
    """The distinct candidates of each document of a batch, in the order of documents and keys."""

    def __init__(self, batch: Batch, longest: int, accept: Filter) -> None:
        firsts, lasts, keys = _ngrams(batch.tokens, longest, accept)
        local_keys = in_document(keys, batch.token_documents[firsts])
        order = local_keys.argsort(kind="stable")  # so that each phrase's mentions stay in the order of the text
        self._starts = starts = run_starts(local_keys[order])
        self.batch = batch
        self.counts = np.diff(starts, append=len(order))
        self.keys = keys[order[starts]]
        self.mention_firsts, self.mention_lasts = firsts[order], lasts[order]  # tokens
        self.mention_phrases = np.arange(len(starts)).repeat(self.counts)
        self.firsts, self.lasts = self.mention_firsts[starts], self.mention_lasts[starts]  # of the first mention
        self.documents = batch.token_documents[self.firsts]

    def __len__(self) -> int:
        return len(self.keys)

    def count(self, mentions: Mask) -> Indices:
        """How many of these mentions each phrase has."""
        return np.bincount(self.mention_phrases[mentions], minlength=len(self))

    @cached_property
    def given(self) -> Mask:
        """Which phrases are among their document's own keywords."""
        return Gold(self.batch.documents, self.batch.language).has(self.keys, self.documents)

    @cached_property
    def proper_names(self) -> Mask:
        """Which phrases always have capitals, also where no title or new sentence explains them."""
        tokens, firsts = self.batch.tokens, self.mention_firsts
        capital = tokens.has(CAPITAL) & ~tokens.has(ACRONYM)
        capitalised = capital[firsts] & capital[self.mention_lasts]
        explained = (self.batch.token_zones[firsts] == TITLE) | tokens.has(SENTENCE_END)[firsts - 1]
        found: Mask = (self.count(~capitalised) == 0) & (self.count(~explained) > 0)
        return found

    def by_document(self, phrases: Indices) -> list[Indices]:
        """Divide phrases that are in the order of their documents."""
        bounds = self.documents[phrases].searchsorted(np.arange(len(self.batch.documents) + 1))
        return np.split(phrases, bounds)[1:-1]

    def keyword(self, phrase: int, score: float, evidence: bool) -> Keyword:
        """The phrase in its commonest spelling; of equally common ones, that with the fewest capitals."""
        start = self._starts[phrase]
        mentions = slice(start, start + min(self.counts[phrase], _SPELLINGS_COMPARED))
        spans = list(zip(self.mention_firsts[mentions].tolist(), self.mention_lasts[mentions].tolist(), strict=True))
        spellings = Counter(self.batch.tokens.quote(*span) for span in spans)
        text = max(spellings, key=lambda spelling: (spellings[spelling], -sum(map(str.isupper, spelling))))
        quotes = tuple(self.batch.evidence(*span) for span in spans[:_MOST_EVIDENCE]) if evidence else ()
        return Keyword(text, score, evidence=quotes)


def _ngrams(tokens: Tokens, longest: int, accept: Filter) -> tuple[Indices, Indices, Keys]:
    """The first tokens, last tokens and keys of the accepted n-grams that cross no punctuation."""
    is_word = ~tokens.has(PUNCTUATION)
    firsts = np.flatnonzero(is_word)
    keys = tokens.stems[firsts]
    found = []
    for extra in range(longest):
        if extra:
            goes_on = is_word[firsts + extra]
            firsts = firsts[goes_on]
            keys = extend(keys[goes_on], tokens.stems[firsts + extra])
        accepted = accept(firsts, firsts + extra, keys)
        found.append((firsts[accepted], firsts[accepted] + extra, keys[accepted]))
    all_firsts, all_lasts, all_keys = map(np.concatenate, zip(*found, strict=True))
    return all_firsts, all_lasts, all_keys
