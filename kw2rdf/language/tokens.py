"""Texts as arrays of tokens.

A text is cut at its spaces. Each distinct chunk is analysed once, into packed records, so that tokenising is
mostly looking them up.
"""

import re
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import DEFAULT_LANGUAGE, Analyser, analyser_for
from kw2rdf.language.chunks import ChunkTable
from kw2rdf.language.normalize import WORD, fold, tidy
from kw2rdf.language.stopwords import common_words, linking_words
from kw2rdf.support.keys import Indices, Keys, constant, phrase_keys

PUNCTUATION = 1  # anything that no phrase crosses: also symbols, blank lines and the separator between texts
STOP = 2
NUMBER = 4  # no letter in it
CAPITAL = 8  # begins with a capital
ACRONYM = 16  # a capital after the first letter: "SVM", "SVMs", "iPhone", "3D"
PLURAL = 32
JOINED = 64  # by a hyphen, to the token before
LETTER = 128  # a single one
SENTENCE_END = 256
OPENING = 512  # "("
COMMON = 1024  # among the commonest words of its language
LINK = 2048  # a function word that holds a term together, as in "quality of life"
_BLANK = 4096
_HYPHEN = 8192

ENDINGS = 4096
SEPARATOR = " \0 "

_RECORD = np.dtype(
    {"names": ["stem", "form", "flags", "ending", "length", "gap"], "formats": ["<u8"] * 2 + ["<u2"] * 4}
)
_pack = struct.Struct("<16sHHH").pack  # the stem and the form together, and no gap yet
_NO_GAP, _ONE_SPACE = b"\0\0", b"\1\0"

# What a PDF leaves of a ligature that it cannot name. The letters around it are no words.
_DAMAGE = re.compile(r"[\ufffd\ue000-\uf8ff]")
_PIECES = re.compile(
    rf"(?:\w{{0,60}}+{_DAMAGE.pattern}){{1,9}}\w{{0,60}} | {WORD} | [-‐]\r?\n | -{{2,200}} | \n\s{{0,200}}\n | .",
    re.VERBOSE | re.DOTALL,
)
_JOINERS = "-‐‑–/"
_KEPT_BREAK = re.compile(r"(\n(?:(?<=[-‐\u00ad\r\n]\n)|(?=\n)))")  # in a broken word, or at a blank line
_CACHE_SIZE = 150_000
_LONGEST_PLAIN_WORD = 60


def has_any(flags: NDArray[np.uint16], wanted: int) -> NDArray[np.bool_]:
    """Which of some tokens' flags include any of the wanted ones."""
    found: NDArray[np.bool_] = (flags & constant(wanted, np.uint16)).astype(np.bool_)
    return found


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of some texts, in order. A punctuation token stands before each text and after the last."""

    text: str  # the texts, joined by `SEPARATOR`
    stems: Keys  # a hash of each stem, the same in every process
    forms: Keys  # a hash of the case-folded singular, which keeps "personality" and "personalization" apart
    flags: NDArray[np.uint16]
    endings: NDArray[np.uint16]  # a hash of the last three letters, below `ENDINGS`
    starts: Indices  # in `text`
    ends: Indices
    text_starts: Indices  # where each of the texts begins in `text`
    text_firsts: Indices  # the separator token before each of them
    text_ids: Indices  # which of the texts each token is in

    def __len__(self) -> int:
        return len(self.stems)

    def has(self, flags: int) -> NDArray[np.bool_]:
        """Which tokens have any of these flags."""
        return has_any(self.flags, flags)

    def count_by_text(self, counted: NDArray[np.bool_]) -> Indices:
        return np.add.reduceat(counted.astype(np.intp), self.text_firsts)

    def quote(self, first: int, last: int) -> str:
        """The text from one token to another, both included, tidied for showing."""
        return tidy(self.text[self.starts[first] : self.ends[last]])

    def text_keys(self, words: Keys) -> tuple[Keys, Indices]:
        """Each whole text as a phrase, without its punctuation: its key from `stems` or `forms`, and its length."""
        is_word = ~self.has(PUNCTUATION)
        lengths = self.count_by_text(is_word)
        return phrase_keys(words[is_word], lengths.cumsum() - lengths, lengths), lengths


def tokenize(texts: Sequence[str], language: str = DEFAULT_LANGUAGE) -> Tokens:
    text = SEPARATOR.join(["", *texts, ""])[1:-1] if texts else ""
    records = _tokenizer(analyser_for(language)).chunks.records(_unwrapped(text))
    flags = records["flags"].copy()
    flags[1:] |= (flags[:-1] & _HYPHEN) // (_HYPHEN // JOINED)
    widths = (records["length"] + records["gap"]).astype(np.intp)
    kept = (flags < _BLANK).nonzero()[0]
    starts = (np.add.accumulate(widths) - widths).take(kept)
    records = records.take(kept)

    # Where the separator before each text begins, and the one after the last.
    separators = np.array([0, *accumulate([len(text) + len(SEPARATOR) for text in texts])])
    firsts = starts.searchsorted(separators)
    firsts[-1] = len(starts)  # the last text also has the separator after it
    return Tokens(
        text=text,
        stems=records["stem"].copy(),
        forms=records["form"].copy(),
        flags=flags.take(kept),
        endings=records["ending"].copy(),
        starts=starts,
        ends=starts + records["length"],
        text_starts=separators[:-1] + (len(SEPARATOR) - 1),
        text_firsts=firsts[:-1],
        text_ids=np.arange(len(texts)).repeat(firsts[1:] - firsts[:-1]),
    )


def _unwrapped(text: str) -> str:
    """With spaces for the line breaks that mean nothing."""
    stretches = _KEPT_BREAK.split(text)
    stretches[::2] = [stretch.replace("\n", " ") for stretch in stretches[::2]]
    return "".join(stretches)


class _Tokenizer:
    """Makes the records of one language."""

    def __init__(self, analyser: Analyser) -> None:
        self._stem, self._singular = analyser.stem, analyser.singular
        self._word_flags = dict.fromkeys(common_words(analyser.language), COMMON)
        self._word_flags |= dict.fromkeys([*analyser.stop_words, *analyser.elisions], STOP)
        self._word_flags |= dict.fromkeys(
            linking_words(analyser.language) & {*analyser.stop_words, *analyser.elisions}, STOP | LINK
        )
        self._elisions = () if analyser.is_first_edition else analyser.elisions
        self._writes_compounds = bool(analyser.compound_links)
        self._keys = lru_cache(_CACHE_SIZE)(self._stem_and_form)
        self._pieces = lru_cache(_CACHE_SIZE)(self._piece)
        self.chunks = ChunkTable(self._chunk, _RECORD)

    def _chunk(self, chunk: str) -> bytes:
        # Most chunks are one word, perhaps with a mark after it. Sparing them the pattern takes an eighth off the time
        # to tokenise the 3,772 ACM dev abstracts from a cold cache.
        if len(chunk) <= _LONGEST_PLAIN_WORD:
            if chunk.isalnum():
                return self._pieces(chunk) + _ONE_SPACE
            if (word := chunk[:-1]).isalnum() and chunk[-1] in ",.;:)":
                return self._pieces(word) + _NO_GAP + self._pieces(chunk[-1]) + _ONE_SPACE
        pieces = _PIECES.findall(chunk) or [""]
        records = [self._pieces(piece) for piece in pieces]
        for at in range(1, len(pieces) - 1):
            if pieces[at][0] in _JOINERS and _joins(pieces[at - 1], pieces[at], pieces[at + 1]):
                records[at] = _pack(b"", _HYPHEN, 0, len(pieces[at]))
            elif pieces[at] in "'’" and pieces[at - 1].lower() in self._elisions:  # "histoire de l'art" is one phrase
                records[at] = _pack(b"", _BLANK, 0, 1)
        if self._writes_compounds and len(pieces) > 1 and chunk.endswith(("-", "-,")):  # "Arbeits- und Sozialrecht"
            at = -3 if chunk[-1] == "," and len(pieces) > 2 else -2
            records[at] = _mark(pieces[at])
        return _NO_GAP.join(records) + _ONE_SPACE

    def _piece(self, piece: str) -> bytes:
        if (piece[:1].isalnum() or piece[1:2].isalpha()) and (piece.isascii() or not _DAMAGE.search(piece)):
            return self._word(piece)
        if not piece.strip() and piece.count("\n") < 2:
            return _pack(b"", _BLANK, 0, len(piece))
        return _mark(piece)

    def _word(self, word: str) -> bytes:
        folded = fold(word)
        form = self._singular(folded)
        flags = self._word_flags.get(folded, 0)
        if not word.islower():
            if word[0].isupper():
                flags |= CAPITAL
            elif not any(map(str.isalpha, word)):
                flags |= NUMBER
            if word[1:] != word[1:].lower():
                flags = flags & STOP | flags & CAPITAL | ACRONYM
                if word[-1] == "s" and word[:-1].isupper():
                    form = folded[:-1]
        if form != folded:
            flags |= PLURAL
        if len(word) == 1 and not flags & NUMBER:
            flags |= LETTER
        return _pack(self._keys(form), flags, ending_of(folded), len(word))

    def _stem_and_form(self, form: str) -> bytes:
        stem, key = self._stem(form), _hash(form)
        return (key if stem == form else _hash(stem)) + key


def _mark(piece: str) -> bytes:
    """The record of something that no phrase crosses."""
    ends_sentence = piece[0] in ".!?:\0\n•"
    return _pack(_hash(piece) * 2, PUNCTUATION | SENTENCE_END * ends_sentence | OPENING * (piece == "("), 0, len(piece))


def _joins(before: str, mark: str, after: str) -> bool:
    """Whether the mark makes one term of two words: a hyphen does, and the slash of "TCP/IP"."""
    if mark == "/":
        return before.isupper() and after.isupper()
    return len(mark.rstrip()) == 1 and before[0].isalnum() and after[0].isalnum()


def ending_of(word: str) -> int:
    return zlib.crc32(word[-3:].encode()) % ENDINGS


def word_key(word: str) -> np.uint64:
    """What `Tokens.forms` has for a case-folded word in the singular."""
    return np.uint64(int.from_bytes(_hash(word), "little"))


def _hash(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()


_tokenizer = lru_cache(maxsize=40)(_Tokenizer)
