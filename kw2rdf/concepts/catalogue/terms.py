"""Texts as counts of hashed terms: stems, pairs of stems, and the runs of five letters in each word.

The runs of letters let compounds meet their parts, and a word its cognates in other languages. Chinese and Japanese
have no spaces, and most of their words have two characters, so there a run has two.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.normalize import fold
from kw2rdf.language.tokens import PUNCTUATION, STOP, Tokens, tokenize
from kw2rdf.support.keys import Indices, Keys, extend, group, run_starts
from kw2rdf.support.links import Links

STEM, PAIR, LETTERS = KINDS = range(3)
HASH_BITS = 23  # a term is its kind, followed by this many bits of its hash
TERM_BITS = HASH_BITS + 2

_RUN = 5
_FIRST_IDEOGRAPH = 0x2E80  # kana follow, and Hangul is decomposed into letters before it
_MOST_TOKENS = 5000  # the opening of a long text says enough about which records are like it
_ACCENTS = re.compile("[\u0300-\u036f]")


class Terms(NamedTuple):
    """The distinct terms of some texts, ordered by text and term. Each array is (n_entries,)."""

    texts: Indices
    terms: Indices
    counts: Indices
    title_counts: Indices  # how many of `counts` are in the title


def document_terms(text: BatchText) -> Terms:
    """Those of each document's text and its author's keywords."""
    batch, end = text.batch, text.text_end
    found = [_occurrences(batch.tokens, batch.token_documents, text.is_title[:end], text.offsets[:end] < _MOST_TOKENS)]
    if text.by_author.any():
        keywords = [keyword.text for own in text.keywords for keyword in own if keyword.source == "author"]
        tokens = tokenize(keywords, batch.language)
        owners = text.keyword_documents[text.by_author].take(tokens.text_ids)
        found.append(_occurrences(tokens, owners, np.ones(len(tokens), np.bool_)))
    return _counted(np.concatenate(found))


def label_terms(labels: Sequence[str], language: str) -> Terms:
    """Those of each label, which counts as a title."""
    tokens = tokenize(labels, language)
    return _counted(_occurrences(tokens, tokens.text_ids, np.ones(len(tokens), np.bool_)))


def stem_terms(stems: Keys) -> Indices:
    return _terms(STEM, stems)


def _occurrences(tokens: Tokens, owners: Indices, in_title: Flags, is_read: Flags | bool = True) -> Indices:
    """A number for each occurrence of a term, made of its text, the term, and 1 if it is in the title."""
    words = (~tokens.has(PUNCTUATION | STOP) & is_read).nonzero()[0]
    places = owners.take(words) << (TERM_BITS + 1) | in_title.take(words)
    stems = tokens.stems.take(words)
    clauses = tokens.has(PUNCTUATION).cumsum().take(words)
    pairs = (clauses[:-1] == clauses[1:]).nonzero()[0]
    # A form stands for singular and plural alike, whose ending and length tell their spellings apart.
    spellings = ((tokens.ends - tokens.starts) << 16 | tokens.endings).take(words).astype(np.uint64)
    forms, form_of = group(extend(tokens.forms.take(words), spellings))
    examples = np.empty(len(forms), np.intp)
    examples[form_of] = words
    in_word, runs = _runs_of_letters(tokens, examples).follow(form_of)
    return np.concatenate(
        [
            places | stem_terms(stems) << 1,
            places.take(pairs) | _terms(PAIR, extend(stems.take(pairs), stems.take(pairs + 1))) << 1,
            places.take(in_word) | runs << 1,
        ]
    )


def _runs_of_letters(tokens: Tokens, words: Indices) -> Links:
    """The terms of each of these tokens' words, without case and accents, and with a space at either end."""
    spans = zip(tokens.starts.take(words).tolist(), tokens.ends.take(words).tolist(), strict=True)
    folded = fold("\0".join([tokens.text[start:end] for start, end in spans]))
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", " " + folded.replace("\0", " \n ") + " "))
    letters = np.frombuffer(plain.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    is_break = letters == ord("\n")
    breaks = np.append(0, is_break.cumsum())
    is_ideograph = letters >= _FIRST_IDEOGRAPH
    is_pair = np.append(is_ideograph[:-1] & is_ideograph[1:], False)
    is_start = is_pair.copy()
    is_start[: 1 - _RUN] |= (breaks[:-_RUN] == breaks[_RUN:]) & ~is_ideograph[: 1 - _RUN]
    starts = is_start.nonzero()[0]
    keys = pairs = extend(letters.take(starts), letters.take(starts + 1))
    for offset in range(2, _RUN):
        keys = extend(keys, letters.take(starts + offset, mode="clip"))
    keys = np.where(is_pair.take(starts), pairs, keys)
    return Links(breaks.take(starts).searchsorted(np.arange(len(words) + 1)), _terms(LETTERS, keys))


def _terms(kind: int, keys: Keys) -> Indices:
    mixed = extend(keys, keys >> np.uint64(32))  # so that the top bits depend on all the others
    return (mixed >> np.uint64(64 - HASH_BITS)).astype(np.intp) | kind << HASH_BITS


def _counted(occurrences: Indices) -> Terms:
    occurrences.sort()
    starts = run_starts(occurrences >> 1)
    distinct = occurrences.take(starts) >> 1
    counts = np.diff(starts, append=len(occurrences))
    in_title = np.add.reduceat(occurrences & 1, starts)
    return Terms(distinct >> TERM_BITS, distinct & ((1 << TERM_BITS) - 1), counts, in_title)
