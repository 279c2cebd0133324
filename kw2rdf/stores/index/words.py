"""Labels, titles and names as tokens for FTS5, and typed text as expressions that match them.

Both sides lose case, accents and hyphens. A token holds only what a word can, so no user's text becomes syntax.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from kw2rdf.language import DEFAULT_LANGUAGE, ENGLISH, analyser_for
from kw2rdf.language.normalize import fold, primary_language, words

TOKENIZER = "ascii tokenchars '+#._'"
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOT_IN_TOKEN = re.compile("[\u0300-\u036f]|[^a-z0-9+#._\x80-\U0010ffff]")  # accents, and what would divide it
_UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff])")  # each character of Chinese and Japanese counts as a word
_CACHED_WORDS = 30_000


@lru_cache(200)
def language_of(tag: str) -> str:
    return re.sub("[^a-z]", "", primary_language(tag)) or DEFAULT_LANGUAGE


def label_forms(label: str) -> set[str]:
    """The label, and how a reader would type "Libraries, Digital" or "Kernels (machine learning)"."""
    bare = label.rpartition(" (")[0] if label.endswith(")") and " (" in label[1:] else label
    head, _, rest = bare.partition(", ")
    return {label, bare, f"{rest} {head}" if rest and "," not in rest else bare}


def label_keys(label: str, language: str) -> list[str]:
    """First what a whole label shares with its other spellings, then what it shares with its other inflections."""
    analyser, written = analyser_for(language), _words(label)
    plain = list(map(_plain, written))
    # A label of punctuation alone has no words.
    key = "".join(map(analyser.singular, plain)) or fold(label).encode(errors="replace").hex()
    if language == ENGLISH or not plain:  # English plurals are all known, and its stems would join unlike subjects
        return [f"{language}_{key}"]
    stems = {_plain("".join(map(analyser.stem, each))) for each in (written, plain, ["".join(plain)])}
    return [f"{language}_{key}", *(f"{language}__{stem}" for stem in stems)]


def matching_labels(text: str, languages: Collection[str]) -> tuple[str, str]:
    """The expressions for the two kinds of `label_keys`, as `text` would have them in any of these languages."""
    keys = [
        label_keys(spelling, language)
        for language in {*languages, ENGLISH}
        for spelling in {text, *analyser_for(language).spellings(fold(text))}
    ]
    return any_of(key for key, *_ in keys), any_of(stem for _, *stems in keys for stem in stems)


def text_tokens(text: str, language: str) -> str:
    """Each word, and each pair of neighbours as one word, so that "data base" and "database" find each other."""
    root, tokens, before = _root_in(language), [], ""
    for piece in text.split():
        for plain, forms in _forms_in_piece(piece, language):
            tokens.append(f"{forms} {root(before + plain)}" if before else forms)
            before = plain
    return " ".join(tokens)


def name_tokens(name: str) -> str:
    """Also without hyphens, for "Jin-Soo" and "Jinsoo"."""
    return " ".join(map(_plain_piece, (f"{name} {name.replace('-', '')}" if "-" in name else name).split()))


def initials(label: str) -> str:
    return "".join(_plain(word)[:1] for word in _words(label))


def any_of(tokens: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{token}"' for token in sorted(set(tokens)) or [""]) + ")"


def all_words(text: str, languages: Collection[str], *, unfinished: bool = False) -> str:
    """The expression for texts with all these words, or if `unfinished` with words that begin so. Empty without any."""
    written = _words(text)
    conditions = []
    for place, word in enumerate(written):
        near = {word, "".join(written[max(place - 1, 0) : place + 1]), "".join(written[place : place + 2])}
        whole = any_of(form for each in near for language in {*languages, ENGLISH} for form in _forms(each, language))
        conditions.append(f'({whole} OR "{_plain(word)}"*)' if unfinished else whole)
    return " AND ".join(conditions)


def all_names(name: str) -> str:
    """The expression for an author with all these names, in any order. A single letter is an initial."""
    parts = list(map(_plain, _words(name)))
    apart = " AND ".join(f'"{part}"*' if len(part) == 1 and part.isascii() else f'"{part}"' for part in parts)
    joined = " AND ".join(f'"{_plain(part)}"' for part in _words(name.replace("-", "")))
    return apart and f"({apart}) OR ({joined})"


def _words(text: str) -> list[str]:
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    return words(_UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", text)))


@lru_cache(_CACHED_WORDS)
def _plain_piece(piece: str) -> str:
    return " ".join(map(_plain, _words(piece)))


@lru_cache(_CACHED_WORDS)
def _forms_in_piece(piece: str, language: str) -> list[tuple[str, str]]:
    """For each word of a text without spaces, its plain form and all its tokens."""
    return [(_plain(word), " ".join(_forms(word, language))) for word in _words(piece)]


def _plain(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    return _NOT_IN_TOKEN.sub("", unicodedata.normalize("NFD", word)).translate(_LETTERS)


@lru_cache(200)
def _root_in(language: str) -> Callable[[str], str]:
    analyser = analyser_for(language)
    return analyser.singular if language == ENGLISH else analyser.stem


def _forms(word: str, language: str) -> set[str]:
    """Stemmers expect accents, which a user may or may not type."""
    root, word = _root_in(language), word.removesuffix("'s")
    return {_plain(word), root(_plain(word)), _plain(root(word))}
