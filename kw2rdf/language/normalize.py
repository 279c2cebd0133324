"""The forms under which spellings of one word or phrase meet."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

SNOWBALL_LANGUAGES = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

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

_IRREGULAR_PLURALS = {
    "analyses": "analysis", "appendices": "appendix", "automata": "automaton", "axes": "axis", "calculi": "calculus",
    "children": "child", "corpora": "corpus", "crises": "crisis", "criteria": "criterion", "curricula": "curriculum",
    "diagnoses": "diagnosis", "feet": "foot", "fungi": "fungus", "halves": "half", "hypotheses": "hypothesis",
    "indices": "index", "leaves": "leaf", "lives": "life", "loci": "locus", "matrices": "matrix", "maxima": "maximum",
    "men": "man", "mice": "mouse", "minima": "minimum", "nuclei": "nucleus", "phenomena": "phenomenon",
    "polyhedra": "polyhedron", "prostheses": "prosthesis", "quizzes": "quiz", "schemata": "schema",
    "shelves": "shelf", "spectra": "spectrum", "stimuli": "stimulus", "syntheses": "synthesis", "teeth": "tooth",
    "theses": "thesis", "thesauri": "thesaurus", "vertices": "vertex", "women": "woman",
}  # fmt: skip
_SINGULAR_IN_S = frozenset(
    """aids alias always atlas bayes bias canvas chaos cosmos ddos diabetes does ethos herpes https kubernetes lens
    means measles news pancreas perhaps rabies series species stokes texas towards whereas""".split()
)
_PLURAL_DESPITE_ENDING = frozenset(
    """apis characteristics cpus critics emojis fabrics gpus guis heuristics menus metrics mosaics rubrics taxis topics
    uris wikis""".split()
)
_KEEPS_E = re.compile(r"(?:\b[dlpt]ie|calorie|cookie|movie|selfie|\btrie|zombie|[^eo]ache|niche|avalanche)s$")
_DROPS_ES = re.compile(
    r"(?:ss|x|[cs]h|\b(?:alias|atlas|bias|bus|gas|lens|echo|hero|potato|tomato)|(?:camp|cens|foc|stat|vir)us)es$"
)
_PREPOSITIONS = frozenset({"of", "for", "in", "on", "with"})


@lru_cache(maxsize=200)
def primary_language(tag: str) -> str:
    """The language without its region or script: "en" for "en-GB"."""
    language = tag.replace("_", "-").partition("-")[0].lower()
    return "no" if language in ("nb", "nn") else language


def tidy(text: str) -> str:
    """A stretch of text as it should be shown: on one line, with broken words and ligatures mended."""
    if not (text.isascii() and text.isprintable()):
        text = _WRAPPED_HYPHEN.sub("", _BROKEN_WORD.sub("", text))
        text = unicodedata.normalize("NFKC", text).replace("‐", "-").replace("’", "'")
    return " ".join(text.split())


def fold(text: str) -> str:
    """Without differences of case, ligatures and line breaks."""
    return text.lower() if text.isascii() and text.isalnum() else tidy(text).casefold()


def words(phrase: str) -> list[str]:
    """The case-folded words. Hyphens and punctuation divide them; "C++", "C#" and ".NET" stay whole."""
    return [fold(word) for word in _WORDS.findall(phrase)]


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Stems a case-folded word. A language that Snowball lacks keeps its words as they are."""
    name = SNOWBALL_LANGUAGES.get(primary_language(language))
    if name is None:
        return str
    stem_word = Stemmer.Stemmer(name, 0).stemWord
    lock = threading.Lock()  # a Snowball stemmer has state
    irregular = _IRREGULAR_PLURALS if name == "english" else {}

    def stem(word: str) -> str:
        with lock:
            return str(stem_word(irregular.get(word.removesuffix("'s"), word)))

    return stem


def singular(word: str) -> str:
    """The singular of a case-folded English noun."""
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if word[-1:] != "s" or len(word) < 4 or word in _SINGULAR_IN_S:
        return word
    if word.endswith(("ss", "us", "is", "ics", "'s", ".js")):
        return word[:-1] if word in _PLURAL_DESPITE_ENDING else word
    if word[-2] != "e" or _KEEPS_E.search(word):
        return word[:-1]
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if _DROPS_ES.search(word) else word[:-1]


@lru_cache(maxsize=50_000)
def stem_key(phrase: str, language: str = "en") -> str:
    """The phrase's stems, which all its inflections share: "ontolog match" for "Ontology-Matching"."""
    stem = stemmer(language)
    folded = words(phrase)
    return " ".join(map(stem, map(singular, folded) if primary_language(language) == "en" else folded))


@lru_cache(maxsize=50_000)
def singular_form(phrase: str, language: str = "en") -> str:
    """The case-folded phrase with single spaces for hyphens and, in English, with its head noun in the singular."""
    folded = words(phrase)
    if not folded:
        return fold(phrase)
    if primary_language(language) == "en":
        head = next((at for at, word in enumerate(folded[1:-1]) if word in _PREPOSITIONS), len(folded) - 1)
        folded[head] = singular(folded[head])
    return " ".join(folded)
