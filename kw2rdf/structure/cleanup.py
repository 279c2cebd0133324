"""Mending what typesetting does to text: ligatures, stray accents, and words broken at line ends."""

import re
import unicodedata
from functools import cached_property

_REPLACEMENTS = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys("\t\xa0\u2002\u2003\u2007\u2009\u200a\u202f", " "),
    **dict.fromkeys("\r\v\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    "\f": "\f",
}
# A match that is not in the table above is dropped: it is invisible, private to a font, or illegal in XML.
_ODD_CHARACTER = re.compile(
    "[\x00-\t\v-\x1f\x7f-\xa0\xad\u2002\u2003\u2007\u2009-\u200b\u2010\u2011\u2028\u2029\u202f\u2060"
    "\ud800-\uf8ff\ufb00-\ufb06\ufeff\ufffe\uffff]"
)
_COMBINING = dict(zip("´`¨ˆ˜ˇ˘˚˝˙¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0307\u0327", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_COMBINING)}])([A-Za-zı]?)")
_WORD_ENDS = bytes.maketrans(b'.,;:!?()[]{}"/', b" " * 14)
_SPACES = re.compile("  +")
_WORD_OR_COMPOUND = re.compile(r"[\w-]*")
_WORD = re.compile(r"\w*")
_LONGEST_WORD = 40
# Prefixes that are words too, and after which English writes no hyphen.
_CLOSED_PREFIXES = frozenset(
    {"con", "dis", "for", "how", "inter", "out", "over", "per", "pro", "there", "under", "with"}
)
_OPEN_PREFIXES = frozenset({"cross", "self", "well"})
_OPEN_SUFFIXES = frozenset({"aware", "based", "driven", "level", "oriented", "specific"})


def mend_characters(text: str) -> str:
    """Open ligatures, make line ends and spaces plain, and drop invisible characters. Page breaks stay."""
    text = text.replace("\r\n", "\n").replace("\xad\n", "-\n")
    return _ODD_CHARACTER.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)


def attach_accents(text: str) -> str:
    """TeX sets an accent as a character of its own: "J¨org" becomes "Jörg". One that lost its letter is dropped."""

    def attach(match: re.Match[str]) -> str:
        accent, letter = _COMBINING[match[1]], match[2].replace("ı", "i")
        follows_letter = text[match.start() - 1 : match.start()].isalpha()
        if match[1] == "`" and not (follows_letter and letter):  # a quotation mark
            return match[0]
        if not letter:
            before = text[match.start() - 1] if follows_letter else " "
            return accent if len(unicodedata.normalize("NFC", before + accent)) == 1 else ""
        composed = unicodedata.normalize("NFC", letter + accent)
        return composed if len(composed) == 1 else match[0]

    return _LOOSE_ACCENT.sub(attach, text.replace("c¸", "ç").replace("C¸", "Ç"))  # a cedilla may follow its letter


def _leading(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return match[0] if match else ""


class LineJoiner:
    """Joins lines into running text. The paper's own spelling decides whether a hyphen at a line's end stays."""

    def __init__(self, paper: str) -> None:
        self._paper = paper

    def join(self, text: str) -> str:
        """The text with single spaces. Blank lines between paragraphs stay."""
        head, *rests = text.split("-\n")
        pieces = [head]
        for rest in rests:
            pieces += self._hyphen(pieces[-1], rest), rest
        text = "\n\n".join(paragraph.replace("\n", " ") for paragraph in "".join(pieces).split("\n\n"))
        text = text.replace("\t", " ").strip()
        return unicodedata.normalize("NFC", _SPACES.sub(" ", text))

    def has_lower_case(self, word: str) -> bool:
        """Whether the paper has the word in lower case, between spaces, which names never are."""
        return f" {word.lower()} " in self._paper

    def _hyphen(self, before: str, after: str) -> str:
        """What stands for the hyphen and line break between two stretches of text."""
        left = _leading(_WORD_OR_COMPOUND, before[:-_LONGEST_WORD:-1])[::-1]
        right = _leading(_WORD, after)
        if not left or not right:
            return "-\n"
        if right in ("and", "or") and not self._has(left + right):  # "pre- and post-test"
            return "- "
        return "" if self._is_one_word(left, right) else "-"

    def _is_one_word(self, left: str, right: str) -> bool:
        if not (left[-1].isalpha() and right[0].isalpha()):
            return False
        last = left.rpartition("-")[2]
        if self._has(f"{left}-{right}"):
            return False
        if self._has(last + right):
            return True
        if last[-1].isupper() != right[0].isupper() or len(last) == 1:
            return False
        if last.lower() in _OPEN_PREFIXES or right.lower() in _OPEN_SUFFIXES:
            return False
        if last != left:  # typesetters break a compound only at its hyphens
            return not self._has(right)
        both_are_words = len(last) > 2 and len(right) > 3 and self._has(last) and self._has(right)
        return not both_are_words or last.lower() in _CLOSED_PREFIXES

    def _has(self, word: str) -> bool:
        spelling = word.encode().lower()
        return spelling in self._words or spelling + b"s" in self._words or spelling.removesuffix(b"s") in self._words

    @cached_property
    def _words(self) -> set[bytes]:
        # Bytes are lowered and split several times faster than text. A NUL joins the halves of a word that is
        # broken at a line's end, so that neither half counts as a word of the paper.
        return set(self._paper.replace("-\n", "\0").encode().lower().translate(_WORD_ENDS).split())
