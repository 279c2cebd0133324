"""All the words that concepts may come from: a batch's text, followed by its keywords."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kw2rdf.annotation import Keyword
from kw2rdf.concepts.pairs import Flags, Pairs
from kw2rdf.language.batch import ABSTRACT, TITLE, Batch
from kw2rdf.language.tokens import NUMBER, OPENING, PUNCTUATION, SENTENCE_END, STOP, has_any, tokenize
from kw2rdf.support.keys import Indices, KeyIndex

_TITLE_TOKENS = 20
_OPENING_TOKENS = 250  # what stands in for the abstract of a text that has none


class Wording:
    """One run of tokens, in which positions from `text_end` on belong to keywords.

    A keyword under `threshold` is weak: it may name a concept, but has no say in which ones the document gets.
    """

    def __init__(self, batch: Batch, keywords: Sequence[Sequence[Keyword]], threshold: float = 0) -> None:
        flat = [keyword for own in keywords for keyword in own]
        text, listed = batch.tokens, tokenize([keyword.text for keyword in flat], batch.language)
        self.batch, self.keywords, self.threshold = batch, keywords, threshold
        self.size = len(batch.documents)
        self.text_end = len(text)
        # The separator after the batch's last text is not that document's own.
        self.lengths: Indices = np.bincount(batch.token_documents[:-1], minlength=self.size)

        self.keyword_documents: Indices = np.arange(self.size).repeat([len(own) for own in keywords])
        self.keyword_scores = np.array([keyword.score for keyword in flat], np.float64)
        self.by_author: Flags = np.array([keyword.source == "author" for keyword in flat], np.bool_)
        is_inferred = np.array([keyword.source == "inferred" for keyword in flat], np.bool_)

        self.stems = np.concatenate([text.stems, listed.stems])
        self.forms = np.concatenate([text.forms, listed.forms])
        self.flags = np.concatenate([text.flags, listed.flags])
        self.documents: Indices = np.concatenate([batch.token_documents, self.keyword_documents.take(listed.text_ids)])
        self.keyword_ids: Indices = listed.text_ids
        # The model's keywords come from the text, so they only confirm what it has. An inferred one may name more.
        none = np.zeros(len(text), np.bool_)
        self.is_echo: Flags = np.concatenate([none, ~self.by_author.take(listed.text_ids)])
        self.is_inferred: Flags = np.concatenate([none, is_inferred.take(listed.text_ids)])
        self.is_weak: Flags = np.concatenate([none, (self.keyword_scores < threshold).take(listed.text_ids)])

        # A keyword's own words end where a remark in brackets begins.
        words = (~listed.has(PUNCTUATION)).nonzero()[0]
        owners = listed.text_ids.take(words)
        is_edge = np.ones(len(words) + 1, np.bool_)
        is_edge[1:-1] = owners[1:] != owners[:-1]
        self.opens_keyword: Flags = np.zeros(len(self.stems), np.bool_)
        self.closes_keyword: Flags = np.zeros(len(self.stems), np.bool_)
        self.opens_keyword[len(text) :][words] = is_edge[:-1]
        self.closes_keyword[len(text) :][words] = is_edge[1:] | has_any(listed.flags[1:].take(words), OPENING)

    def has(self, positions: Indices, flags: int) -> Flags:
        return has_any(self.flags.take(positions, mode="clip"), flags)

    def is_whole_keyword(self, firsts: Indices, lasts: Indices) -> Flags:
        return self.opens_keyword.take(firsts) & self.closes_keyword.take(lasts)

    def occurrences(self, stems: KeyIndex) -> tuple[Indices, Pairs]:
        """The positions of the words that have any of these stems, and their (document, stem) pairs."""
        found = stems.find(self.stems.take(self.content))
        known = (found >= 0).nonzero()[0]
        positions = self.content.take(known)
        return positions, Pairs(self.documents.take(positions), found.take(known))

    @cached_property
    def offsets(self) -> Indices:
        """How many tokens of its document come before each token of the text."""
        return np.arange(len(self.documents)) - self.batch.document_starts.take(self.documents)

    @cached_property
    def is_title(self) -> Flags:
        """Which tokens are in a title, or in the first line or so of a text that has none."""
        in_title: Flags = self.batch.token_zones == TITLE
        lacks_title = ~in_title.take(self.batch.document_starts[:-1])
        is_title: Flags = lacks_title.take(self.documents) & (self.offsets < _TITLE_TOKENS)
        is_title[: self.text_end] |= in_title
        is_title[self.text_end :] = False
        return is_title

    @cached_property
    def is_summary(self) -> Flags:
        """Which tokens are in a title, an abstract, the opening of a text, or a keyword."""
        is_summary: Flags = self.offsets < _OPENING_TOKENS
        is_summary[: self.text_end] |= self.batch.token_zones <= ABSTRACT
        is_summary[self.text_end :] = True
        return is_summary

    @cached_property
    def sentences(self) -> Indices:
        """Which sentence or keyword each token is in."""
        return np.add.accumulate(has_any(self.flags, SENTENCE_END).astype(np.intp))

    @cached_property
    def content(self) -> Indices:
        """The positions of the words that carry meaning."""
        return (~(has_any(self.flags, PUNCTUATION | STOP | NUMBER) | self.is_echo)).nonzero()[0]
