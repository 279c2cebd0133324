"""The LaTeX in a bibliography's fields, as plain text.

Exports mix LaTeX with raw `%`, `$` and `&`, which a whole LaTeX parser takes for comments and formulas. So only
the commands go to pylatexenc, one at a time.
"""

import re
from functools import cache, lru_cache

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

_LETTER = r"(?:\\[a-zA-Z]+|[^\W\d_])"
_TOKEN = re.compile(
    rf"""(?P<accent>\\(?:[`'^"~=.]|[bcdHkruv](?![a-zA-Z]))\s*(?:\{{+\s*{_LETTER}\s*\}}+|\\[ij]\b ?|[^\W\d_]))"""
    r"|\\(?P<word>[a-zA-Z]+)(?P<argument>\s*\{(?!\}))?(?P<space> *)"
    r"|\\(?P<symbol>.)"
    r"|[{}]|---?|``|''|(?<=[^\s/(])~",
    re.DOTALL,
)
# As Pandoc tells a formula from two prices.
_FORMULA = re.compile(r"(?<![\\$])\$\$?(?![\s$])([^$]*+)(?<![\s\\])\$\$?(?!\d)|\\\((.{0,500}?)\\\)")
_SCRIPT_MARK = re.compile(r"(?<!\\)[_^]")
_MARKS = {"{": "", "}": "", "--": "–", "---": "—", "``": "“", "''": "”", "~": " "}
_SYMBOLS = dict.fromkeys("\\,;:", " ") | dict.fromkeys("-/!@", "")
_SWITCHES = frozenset(
    {"em", "it", "bf", "rm", "sc", "sf", "sl", "tt", "cal", "relax", "protect", "xspace", "left", "right"}
)


def from_latex(text: str) -> str:
    if "$" in text or "\\(" in text:
        text = _FORMULA.sub(lambda formula: "{" + _SCRIPT_MARK.sub("{}", formula[1] or formula[2] or "") + "}", text)
    if not any(map(text.__contains__, ("\\", "--", "``", "''", "~"))):
        return text.replace("{", "").replace("}", "")
    return _TOKEN.sub(_plain, text)


def _plain(token: re.Match[str]) -> str:
    if token["accent"]:
        return _accented(token["accent"].replace("{", " ").replace("}", "").strip())
    if token["symbol"]:
        return _SYMBOLS.get(token["symbol"], token["symbol"])
    if word := token["word"]:
        text = _meaning(word)
        if text is None:  # markup around its argument, or a name that the author defined
            text = "" if token["argument"] or word in _SWITCHES else word
        is_latin_letter = len(text) == 1 and "\x80" < text < "\u0250" and text.isalpha()  # as in "Stra\ss e"
        return text if is_latin_letter or not text else text + token["space"]
    return _MARKS[token[0]]


@lru_cache(maxsize=4096)
def _accented(command: str) -> str:
    return str(_converter().latex_to_text(command))


@lru_cache(maxsize=4096)
def _meaning(word: str) -> str | None:
    """The text of a command that takes no argument."""
    text = getattr(get_default_latex_context_db().get_macro_spec(word), "simplify_repl", None)
    return text if isinstance(text, str) and "%s" not in text and "%(" not in text else None


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text()
