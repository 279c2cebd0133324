"""English: its plurals, its British and American spellings, and the endings of its verbs and adjectives."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache

from kw2rdf.language.analyser import Analyser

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

_COMPOUND = re.compile(
    r"\b(?:agro|anti|bio|cyber|geo|hyper|inter|meta|micro|multi|nano|non|post|pre|semi|sub|tele)(?=[a-z]{4})"
    r"|\b(?:data|ground|life|smart|waste|web|work)(?=[a-z]{3})|\be(?=mail|book|commerce|learning|health)"
)
_OPEN_COMPOUND = re.compile(
    r"\b(cyber|data|ground|life|smart|waste|web|work|health|child|time) (?=(?:base|care|cycle|flow|line|page|phone"
    r"|place|security|set|site|space|style|water)s?\b)"
)
_ACCENTS = re.compile("(?<=[a-z])[\\u0300-\\u036f]")

# What comes before, the British letters, the American ones, and what comes after.
_SPELLINGS = (
    (r"\b(?:arm|behavi|col|discol|fav|flav|harb|hon|hum|lab|neighb|od|tum|vap|vig)", "our", "or", ""),
    (r"\w{3}", "is", "iz", r"(?:e[drs]?|ers|ing|ations?|able)\b"),
    (r"l", "ys", "yz", r"(?:e[dr]?|ers|ing)\b"),
    (r"(?:cent|fib|\blit|met|theat)", "re", "er", r"s?\b"),
    (r"(?:anal|catal|dial)", "ogue", "og", r"s?\b"),
    (r"catal", "ogu", "og", r"(?:ing|ers?)\b"),
    (r"(?:counse|labe|mode|signa|trave|tunne)", "ll", "l", r"(?:ed|ers?|ing)\b"),
    (r"(?:defe|lice|offe)n", "c", "s", r"es?\b"),
    (r"\b(?:an|f|gyn|h|isch|leuk|orthop|p|pal)", "ae", "e", r"(?:sth|mi|mo|mat|dia|dic|ces|col|o[a-z])"),
    (r"(?:\b|\bf|diarrh)", "oe", "e", r"(?:str[ou]|soph|dema|t(?:al|us)|a\b)"),
    (r"\bprogra", "mme", "m", r"s?\b"),
    (r"sul", "ph", "f", ""),
    (r"\balumin", "ium", "um", ""),
    (r"\bag", "eing", "ing", ""),
    (r"\bart", "e", "i", "fact"),
    (r"\bgr", "ey", "ay", ""),
)


class English(Analyser):
    longest_ending = 0
    verb_endings = ("ing", "ed", "ate", "ates", "ize", "izes")
    sure_adjective_endings = ("ful", "less", "ous", "ative", "ical", "able", "ible")
    adjective_endings = (*sure_adjective_endings, "al", "ic", "ive", "ly", "ant", "ent", "ed")
    noun_endings = ("ment",)
    skipped_in_acronyms = ("of", "and", "for", "the", "in", "on")
    interchangeable = (("z", "s"), ("our", "or"), ("ies\n", "y\n"), *Analyser.interchangeable)

    def stem(self, word: str) -> str:
        return super().stem(_IRREGULAR_PLURALS.get(word.removesuffix("'s"), word))

    @cached_property
    def scoring_stem(self) -> Callable[[str], str]:
        """NLTK's variant of Porter's stemmer, which published figures use. It differs from Snowball's."""
        from nltk.stem import PorterStemmer

        return lru_cache(1 << 18)(PorterStemmer().stem)

    def singular(self, word: str) -> str:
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

    def head(self, words: list[str]) -> int:
        return next((at for at, word in enumerate(words[1:-1]) if word in _PREPOSITIONS), len(words) - 1)

    def spellings(self, text: str) -> set[str]:
        if all(map(_has_one_spelling, text.split())):  # as most of a vocabulary's million labels have
            return {text}
        found = super().spellings(text)
        found |= {_COMPOUND.sub(r"\g<0> ", text), _OPEN_COMPOUND.sub(r"\1", text), text.replace(" & ", " and ")}
        if not text.isascii():  # English often drops the accents of borrowed words
            found.add(_ACCENTS.sub("", unicodedata.normalize("NFD", text)))
        words = [spelling.split() for spelling in found]
        return found | {
            " ".join([_respelt(word, british) for word in own]) for own in words for british in (False, True) if own
        }


@lru_cache(maxsize=500_000)
def _has_one_spelling(word: str) -> bool:
    """Whether no rule of `English.spellings` touches the word, whatever follows it."""
    may_be_compound = _COMPOUND.search(word) or _OPEN_COMPOUND.search(f"{word} base") or "-" in word
    is_respelt = _respelt(word, False) != word or _respelt(word, True) != word
    return word.isascii() and word != "&" and not may_be_compound and not is_respelt


@lru_cache(maxsize=200_000)
def _respelt(word: str, to_british: bool) -> str:
    for before, british, american, after in _SPELLINGS:
        old, new = (american, british) if to_british else (british, american)
        if old in word:
            word = re.sub(f"({before}){old}(?={after})", rf"\1{new}", word)
    return word
