"""All the words that concepts may come from: a batch's text, followed by its keywords."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kw2rdf.annotation import Keyword
from kw2rdf.concepts.pairs import Flags, Pairs
from kw2rdf.language.batch import ABSTRACT, TITLE, Batch
from kw2rdf.language.tokens import NUMBER, OPENING, PUNCTUATION, SENTENCE_END, STOP, has_any, tokenize
from kw2rdf.support.keys import Indices, KeyIndex, Keys

_TITLE_TOKENS = 20
_EVIDENCE_WORDS = 5
_OPENING_TOKENS = 250  # what stands in for the abstract of a text that has none


class BatchText:
    """One run of tokens, in which positions from `text_end` on belong to keywords.

    `keyword_documents`, `keyword_scores` and `by_author` are (n_keywords,); `keyword_ids` has the keyword of each
    token from `text_end` on; `lengths` is (n_documents,); the other arrays are (n_tokens,).
    A keyword under `threshold` is weak: it may name a concept, but has no say in which ones the document gets.
    """

    def __init__(self, batch: Batch, keywords: Sequence[Sequence[Keyword]], threshold: float = 0) -> None:
        flat = [keyword for own in keywords for keyword in own]
        body, listed = batch.tokens, tokenize([keyword.text for keyword in flat], batch.language)
        self.batch, self.keywords, self.threshold = batch, keywords, threshold
        self.language = batch.language
        self.size = len(batch.documents)
        self.text_end = len(body)
        # The separator after the batch's last text is not that document's own.
        self.lengths: Indices = np.bincount(batch.token_documents[:-1], minlength=self.size)

        self.keyword_documents: Indices = np.arange(self.size).repeat([len(own) for own in keywords])
        self.keyword_scores = np.array([keyword.score for keyword in flat], np.float64)
        self.by_author: Flags = np.array([keyword.source == "author" for keyword in flat], np.bool_)
        is_inferred = np.array([keyword.source == "inferred" for keyword in flat], np.bool_)

        self.stems = np.concatenate([body.stems, listed.stems])
        self.forms = np.concatenate([body.forms, listed.forms])
        self.flags = np.concatenate([body.flags, listed.flags])
        self._listed = listed
        self.documents: Indices = np.concatenate([batch.token_documents, self.keyword_documents.take(listed.text_ids)])
        self.keyword_ids: Indices = listed.text_ids
        # The model's keywords repeat the text, so they are no further mentions. Only an inferred one adds a concept.
        none = np.zeros(len(body), np.bool_)
        self.in_model_keyword: Flags = np.concatenate([none, ~self.by_author.take(listed.text_ids)])
        self.is_inferred: Flags = np.concatenate([none, is_inferred.take(listed.text_ids)])
        self.is_weak: Flags = np.concatenate([none, (self.keyword_scores < threshold).take(listed.text_ids)])

        # A keyword's own words end where a remark in brackets begins.
        words = (~listed.has(PUNCTUATION)).nonzero()[0]
        owners = listed.text_ids.take(words)
        is_edge = np.ones(len(words) + 1, np.bool_)
        is_edge[1:-1] = owners[1:] != owners[:-1]
        self.opens_keyword: Flags = np.zeros(len(self.stems), np.bool_)
        self.closes_keyword: Flags = np.zeros(len(self.stems), np.bool_)
        self.opens_keyword[len(body) :][words] = is_edge[:-1]
        self.closes_keyword[len(body) :][words] = is_edge[1:] | has_any(listed.flags[1:].take(words), OPENING)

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

    def first_uses(self, document: int, wanted: Keys) -> tuple[Indices, Indices]:
        """Where the first few of the wanted stems first occur in a document, as first and last tokens."""
        start, end = self.batch.document_starts[document : document + 2]
        stems = self.stems[start:end]
        present = wanted[np.isin(wanted, stems)][:_EVIDENCE_WORDS]
        positions = np.array([start + np.argmax(stems == stem) for stem in present], np.intp)
        return positions, positions

    def opening_words(self, document: int) -> tuple[Indices, Indices]:
        """The span that stands for the whole text, where no one place speaks for a concept."""
        start, end = self.batch.document_starts[document : document + 2]
        words = start + np.flatnonzero(self.flags[start:end] & PUNCTUATION == 0)[:_TITLE_TOKENS]
        passages = self.batch.tokens.text_ids
        words = words[passages[words] == passages[words[:1]]]
        return words[:1], words[-1:]

    def words(self, positions: Indices) -> list[str]:
        """These tokens as they are written."""
        starts, ends = (bounds.take(positions).tolist() for bounds in self.bounds)
        text = self.batch.tokens.text + self._listed.text
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def bounds(self) -> tuple[Indices, Indices]:
        """Where each token starts and ends, in characters."""
        body, listed = self.batch.tokens, self._listed
        shift = len(body.text)
        return np.concatenate([body.starts, listed.starts + shift]), np.concatenate([body.ends, listed.ends + shift])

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
        return (~(has_any(self.flags, PUNCTUATION | STOP | NUMBER) | self.in_model_keyword)).nonzero()[0]
