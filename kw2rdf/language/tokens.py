"""Texts as arrays of tokens.

A text is cut at its spaces. Each distinct chunk is analysed once, into packed records, so that tokenising is
mostly looking them up.
"""

import re
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate, compress, count

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import DEFAULT_LANGUAGE, Analyser, analyser_for
from kw2rdf.language.chunks import Analysis, ChunkTable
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
# What is no token.
_BLANK = 4096
_HYPHEN = 8192
_SPACE = 16384

ENDINGS = 4096
SEPARATOR = " \0 "

# 32 bytes, a size that numpy copies quickly. `start` counts from the start of the chunk.
_RECORD = np.dtype(
    [("stem", "<u8"), ("form", "<u8"), ("flags", "<u2"), ("ending", "<u2"), ("length", "<u4"), ("start", "<i8")]
)
_pack = struct.Struct("<16sHHI8x").pack  # the stem and the form together, and no start yet

# What a PDF leaves of a ligature that it cannot name. The letters around it are no words.
_DAMAGE = re.compile(r"[\ufffd\ue000-\uf8ff]")
# The first two lines only spare the commonest pieces the rest. No piece reaches past a space, into another chunk.
_PIECES = re.compile(
    rf"""[ ,;:()\[\]=]
      | [a-zA-Z0-9]{{1,60}}+(?=[ ,;:()\[\]=/]|\.[ ]|-\w)
      | (?:\w{{0,60}}+{_DAMAGE.pattern}){{1,9}}\w{{0,60}} | {WORD} | [-‐]\r?\n | -{{2,200}} | \n\s{{0,200}}\n | .
    """.replace(r"\s", r"[^\S ]"),
    re.VERBOSE | re.DOTALL,
)
_JOINERS = frozenset([*"-‐‑–/", *(hyphen + line_end for hyphen in "-‐" for line_end in ("\n", "\r\n"))])
_APOSTROPHES = frozenset("'’")
_KEPT_BREAK = re.compile(r"(\n(?:(?<=[-‐\u00ad\r\n]\n)|(?=\n)))")  # in a broken word, or at a blank line
_NO_FLAGS = constant(0, np.uint16)
_CACHE_SIZE = 150_000
_BLAKE = blake2b(digest_size=8)  # copying one is quicker than making one


def has_any(flags: NDArray[np.uint16], wanted: int) -> NDArray[np.bool_]:
    """Which of some tokens' flags include any of the wanted ones."""
    found: NDArray[np.bool_] = flags & constant(wanted, np.uint16) != _NO_FLAGS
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
    records, counts, widths = _tokenizer(analyser_for(language)).chunks.analysis(_unwrapped(text))
    starts = (np.add.accumulate(widths) - widths).repeat(counts) + records["start"]

    # Where the separator before each text begins, and the one after the last.
    separators = np.array([0, *accumulate([len(text) + len(SEPARATOR) for text in texts])])
    firsts = starts.searchsorted(separators)
    firsts[-1] = len(starts)  # the last text also has the separator after it
    return Tokens(
        text=text,
        stems=records["stem"].copy(),
        forms=records["form"].copy(),
        flags=records["flags"].copy(),
        endings=records["ending"].copy(),
        starts=starts,
        ends=starts + records["length"],
        text_starts=separators[:-1] + (len(SEPARATOR) - 1),
        text_firsts=firsts[:-1],
        text_ids=np.arange(len(texts)).repeat(firsts[1:] - firsts[:-1]),
    )


def _unwrapped(text: str) -> str:
    """With spaces for the line breaks that mean nothing."""
    stretches = _KEPT_BREAK.split(text) if "\n" in text else [text]
    stretches[::2] = [stretch.replace("\n", " ") for stretch in stretches[::2]]
    return "".join(stretches)


class _Memo(dict[str, bytes]):
    """A function's results. A hit takes half as long as with `lru_cache`, which keeps its entries in order."""

    def __init__(self, function: Callable[[str], bytes]) -> None:
        self._function = function

    def __missing__(self, key: str) -> bytes:
        if len(self) >= _CACHE_SIZE:
            self.clear()
        found = self[key] = self._function(key)
        return found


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
        self._bonds = _JOINERS | _APOSTROPHES if self._elisions else _JOINERS
        self._keys, self._pieces = _Memo(self._stem_and_form), _Memo(self._piece)
        self.chunks = ChunkTable(self._analysis, _RECORD)

    def _analysis(self, chunks: str) -> Analysis:
        pieces = _PIECES.findall(chunks)
        packed = list(map(self._pieces.__getitem__, pieces))
        for at in compress(count(), map(self._bonds.__contains__, pieces)):
            before, mark, after = pieces[at - 1], pieces[at], pieces[at + 1]  # the last piece is a space
            if mark in _APOSTROPHES:
                if before.lower() in self._elisions and after != " ":  # "histoire de l'art" is one phrase
                    packed[at] = _pack(b"", _BLANK, 0, 1)
            elif _joins(before, mark, after):
                packed[at] = _pack(b"", _HYPHEN, 0, len(mark))
            elif self._writes_compounds and mark == "-" and before != " " and pieces[at + 1 + (after == ",")] == " ":
                packed[at - 1] = _mark(before)  # "Arbeits- und Sozialrecht"

        records = np.frombuffer(bytearray().join(packed), _RECORD)
        flags, lengths = records["flags"], records["length"].astype(np.intp)
        flags[1:] |= (flags[:-1] == _HYPHEN) * np.uint16(JOINED)
        ends = np.add.accumulate(lengths)
        spaces, kept = (flags == _SPACE).nonzero()[0], (flags < _BLANK).nonzero()[0]
        chunk_starts = np.concatenate([[0], ends.take(spaces)])
        owners = spaces.searchsorted(kept)
        records = records.take(kept)
        records["start"] = (ends - lengths).take(kept) - chunk_starts.take(owners)
        return Analysis(records, np.bincount(owners, minlength=len(spaces)), chunk_starts[1:] - chunk_starts[:-1])

    def _piece(self, piece: str) -> bytes:
        if not ((piece[0].isalnum() or piece[1:2].isalpha()) and (piece.isascii() or not _DAMAGE.search(piece))):
            is_blank = piece.isspace() and piece.count("\n") < 2
            return _pack(b"", _SPACE if piece == " " else _BLANK, 0, len(piece)) if is_blank else _mark(piece)
        folded = fold(piece)
        form = self._singular(folded)
        flags = self._word_flags.get(folded, 0)
        if not piece.islower():
            if piece[0].isupper():
                flags |= CAPITAL
            elif not any(map(str.isalpha, piece)):
                flags |= NUMBER
            if piece[1:] != piece[1:].lower():
                flags = flags & STOP | flags & CAPITAL | ACRONYM
                if piece[-1] == "s" and piece[:-1].isupper():
                    form = folded[:-1]
        if form != folded:
            flags |= PLURAL
        if len(piece) == 1 and not flags & NUMBER:
            flags |= LETTER
        return _pack(self._keys[form], flags, ending_of(folded), len(piece))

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
    return before[0].isalnum() and after[0].isalnum()


def ending_of(word: str) -> int:
    return zlib.crc32(word[-3:].encode()) % ENDINGS


def word_key(word: str) -> np.uint64:
    """What `Tokens.forms` has for a case-folded word in the singular."""
    return np.uint64(int.from_bytes(_hash(word), "little"))


def _hash(text: str) -> bytes:
    blake = _BLAKE.copy()
    blake.update(text.encode("utf-8", "replace"))
    return blake.digest()


_tokenizer = lru_cache(maxsize=40)(_Tokenizer)
