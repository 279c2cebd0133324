"""All the words that concepts may come from: a batch's text, followed by its keywords."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kw2rdf.annotation import Keyword
from kw2rdf.concepts.pairs import Flags, Pairs
from kw2rdf.concepts.traits import (
    BY_MODEL,
    CLOSES_KEYWORD,
    IN_ABSTRACT,
    IN_BODY,
    IN_CONCLUSION,
    IN_INTRODUCTION,
    IN_KEYWORD,
    IN_SUMMARY,
    IN_TITLE,
    INFERRED,
    OPENS_KEYWORD,
    PHRASE,
    WEAK,
    have,
    have_any,
    rows_with,
)
from kw2rdf.language.batch import ZONES, Batch
from kw2rdf.language.tokens import NUMBER, OPENING, PUNCTUATION, STOP, tokenize
from kw2rdf.support.keys import Indices, KeyIndex, Keys, constant

_TITLE_TOKENS = 20
_OPENING_TOKENS = 250  # what stands in for the abstract of a text that has none
_EVIDENCE_WORDS = 5

_ZONE_TRAITS = {
    "title": IN_TITLE | IN_SUMMARY,
    "abstract": IN_ABSTRACT | IN_SUMMARY,
    "introduction": IN_INTRODUCTION,
    "body": IN_BODY,
    "conclusion": IN_CONCLUSION,
}
_SOURCE_TRAITS = {
    "author": IN_KEYWORD | IN_SUMMARY,
    "extracted": IN_KEYWORD | IN_SUMMARY | BY_MODEL,
    "inferred": IN_KEYWORD | IN_SUMMARY | BY_MODEL | INFERRED,
}
_BY_ZONE = np.array([_ZONE_TRAITS[zone] for zone in ZONES])
_BY_OFFSET = np.repeat([IN_TITLE | IN_SUMMARY, IN_SUMMARY, 0], [_TITLE_TOKENS, _OPENING_TOKENS - _TITLE_TOKENS, 1])
# Which of those count, by the zone that a document begins with.
_BY_FIRST_ZONE = np.array([IN_SUMMARY | IN_TITLE * (zone != "title") for zone in ZONES])


class BatchText:
    """One run of tokens, in which positions from `text_end` on belong to keywords.

    `stems`, `forms`, `traits` and `documents` are (n_tokens,). `offsets` says for each token before `text_end` how
    many of its document come before it, and `keyword_ids` has the keyword of each later one. `keyword_documents`,
    `keyword_scores` and `by_author` are (n_keywords,), and `lengths` is (n_documents,).
    """

    def __init__(self, batch: Batch, keywords: Sequence[Sequence[Keyword]], threshold: float = 0) -> None:
        """A keyword under `threshold` is `WEAK`."""
        flat = [keyword for own in keywords for keyword in own]
        body, listed = batch.tokens, tokenize([keyword.text for keyword in flat], batch.language)
        self.batch, self.keywords, self.threshold, self._listed = batch, keywords, threshold, listed
        self.language, self.size, self.text_end = batch.language, len(batch.documents), len(body)
        starts, zones, documents = batch.document_starts[:-1], batch.token_zones, batch.token_documents
        self.lengths: Indices = batch.document_starts[1:] - starts
        self.lengths[-1:] -= 1  # the separator after the batch's last text is not that document's own
        self.offsets: Indices = np.arange(len(body)) - starts.take(documents)

        self.keyword_ids: Indices = listed.text_ids
        self.keyword_documents = np.array([at for at, own in enumerate(keywords) for _ in own], np.intp)
        self.keyword_scores = np.array([keyword.score for keyword in flat], np.float64)
        self.keyword_traits = np.array(
            [_SOURCE_TRAITS[keyword.source] | WEAK * (keyword.score < threshold) for keyword in flat], np.intp
        )
        self.by_author = have(self.keyword_traits, but_no=BY_MODEL)

        self.stems = np.concatenate([body.stems, listed.stems])
        self.forms = np.concatenate([body.forms, listed.forms])
        self.documents: Indices = np.concatenate([documents, self.keyword_documents[listed.text_ids]])
        by_offset = _BY_OFFSET.take(self.offsets, mode="clip") & _BY_FIRST_ZONE[zones[starts]].take(documents)
        self.traits: Indices = np.concatenate([body.flags, listed.flags], dtype=np.intp)
        self.traits |= np.concatenate([_BY_ZONE.take(zones) | by_offset, self.keyword_traits[listed.text_ids]])
        self._mark_edges(self.traits[len(body) :])
        self.content = rows_with(self.traits, but_no=PUNCTUATION | STOP | NUMBER | BY_MODEL)  # the words with meaning

    def _mark_edges(self, traits: Indices) -> None:
        """Mark the first and last word of each keyword. Its own words also end where a remark in brackets begins."""
        words = rows_with(traits, but_no=PUNCTUATION)
        owners = self.keyword_ids[words]
        is_edge = np.empty(len(words) + 1, np.bool_)
        is_edge[0] = is_edge[-1] = True
        is_edge[1:-1] = owners[1:] != owners[:-1]
        traits[words[is_edge[:-1]]] |= constant(OPENS_KEYWORD)
        traits[words[is_edge[1:] | have_any(traits[1:][words], OPENING)]] |= constant(CLOSES_KEYWORD)

    def span_traits(self, firsts: Indices, lasts: Indices) -> Indices:
        """Those of each first token, and what the last one adds."""
        ending = self.traits[lasts] & constant(CLOSES_KEYWORD) | np.sign(lasts - firsts) * constant(PHRASE)
        traits: Indices = self.traits[firsts] & constant(~CLOSES_KEYWORD) | ending
        return traits

    def has(self, positions: Indices, traits: int) -> Flags:
        """Which of these tokens have any of the traits."""
        return have_any(self.traits[positions], traits)

    def occurrences(self, stems: KeyIndex) -> tuple[Indices, Pairs]:
        """The positions of the words that have any of these stems, and their (document, stem) pairs."""
        found = stems.find(self.stems.take(self.content))
        known = (found >= constant(0)).nonzero()[0]
        positions = self.content[known]
        return positions, Pairs(self.documents[positions], found[known])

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
        words = start + np.flatnonzero(self.traits[start:end] & PUNCTUATION == 0)[:_TITLE_TOKENS]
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

    @property
    def spellings(self) -> Keys:
        """A key for each token that also tells a singular from its plurals, as `forms` does not."""
        keys: Keys = self.forms + np.concatenate([self.batch.tokens.endings, self._listed.endings])
        return keys

    @property
    def in_model_keyword(self) -> Flags:
        return have_any(self.traits, BY_MODEL)

    @property
    def is_title(self) -> Flags:
        return have_any(self.traits, IN_TITLE)
