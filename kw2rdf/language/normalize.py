"""What a word is, and how text is tidied, in any language."""

import re
import unicodedata
from functools import lru_cache

# Combining accents, and the vowel signs of Hebrew, Arabic and the Indic scripts, which `\w` leaves out.
_MARKS = r"\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
WORD = rf"""
    (?<![\w.])\.(?:NET|Net)\b
  | (?<!\w)[^\W\d_](?:\+\+|\#)(?![^\W\d])           # C++, C#
  | (?<!\w)(?:e\.g|i\.e)\b
  | [^\W_](?:
        [^\W_]{{1,60}}+ | [{_MARKS}]
      | \u00ad\s{{0,9}}(?=\w)                       # a soft hyphen
      | (?<=[^\W\d_]{{2}})[-‐]\r?\n(?=[a-zß-ÿ]{{2}})(?![a-z]+-)  # a word broken at the end of a line
      | (?<=\d)\.(?=\d) | \.(?=js\b)                # 802.11, Node.js
      | ['’](?=(?:s|t|S)\b) | (?<=\bO)['’](?=[A-Z])  # Moore's, don't, O'Neil
    ){{0,200}}+
"""
_WORDS = re.compile(WORD, re.VERBOSE)
_BROKEN_WORD = re.compile(r"\u00ad\s*|(?<=[^\W\d_]{2})[-‐]\r?\n(?=[a-zß-ÿ]{2})(?![a-z]+-)")
_WRAPPED_HYPHEN = re.compile(r"(?<=[-‐])\r?\n")


@lru_cache(maxsize=200)
def primary_language(tag: str) -> str:
    """The language without its region or script: "en" for "en-GB"."""
    language = tag.replace("_", "-").partition("-")[0].lower()
    return "no" if language in ("nb", "nn") else language


def tidy(text: str) -> str:
    """A stretch of text as it should be shown: on one line, with broken words and ligatures mended."""
    if not text.isprintable():
        text = _WRAPPED_HYPHEN.sub("", _BROKEN_WORD.sub("", text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("‐", "-").replace("’", "'")
    return " ".join(text.split())


def fold(text: str) -> str:
    """Without differences of case, ligatures and line breaks."""
    return (text if text.isascii() and text.isalnum() else tidy(text)).casefold()


def words(phrase: str) -> list[str]:
    """The case-folded words. Hyphens and punctuation divide them; "C++", "C#" and ".NET" stay whole."""
    return [fold(word) for word in _WORDS.findall(phrase)]
