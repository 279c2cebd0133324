"""The interface behind which all knowledge of a language stands."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import Stemmer

from kw2rdf.language.normalize import fold, words
from kw2rdf.language.stopwords import first_stop_words, stop_words

_HYPHEN_IN_WORD = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_CACHED_PHRASES = 50_000


@dataclass(eq=False)
class Analyser:
    """One language's stems, function words, compounds, spelling and case. Its methods take case-folded words.

    As it stands it serves any language. A subclass adds what is known of one language's grammar.
    """

    language: str  # a tag without region or script
    name: str = ""  # in English, as Snowball has it; without one, words are not stemmed
    elisions: tuple[str, ...] = ()  # function words that lose their vowel, as in "l'eau"
    compound_links: tuple[str, ...] = ()  # what may stand between the parts of a compound that is written as one word
    capitalises_nouns: bool = False
    head_first: bool = False  # a noun stands before what modifies it, as in "réseau neuronal"
    plural_endings: tuple[tuple[str, str], ...] = ()  # (singular, plural), where nouns have no other inflection
    is_first_edition: bool = False  # it reads as the analysers of format 1 did, for the models that were saved then

    longest_ending: ClassVar[int] = 3  # how many letters an inflection that `singular` does not undo may add to a word
    declines: ClassVar[bool] = False  # whether `uninflected` does anything
    verb_endings: ClassVar[tuple[str, ...]] = ()
    adjective_endings: ClassVar[tuple[str, ...]] = ()  # some nouns have these too
    sure_adjective_endings: ClassVar[tuple[str, ...]] = ()
    noun_endings: ClassVar[tuple[str, ...]] = ()  # they outweigh `adjective_endings`
    skipped_in_acronyms: ClassVar[tuple[str, ...]] = ()
    # Letters that make no difference to a keyword's meaning, and what stands for them. "\n" is the keyword's end.
    interchangeable: ClassVar[tuple[tuple[str, str], ...]] = (("s\n", "\n"),)

    def __post_init__(self) -> None:
        self.stem_key = lru_cache(_CACHED_PHRASES)(self._stem_key)
        self.singular_form = lru_cache(_CACHED_PHRASES)(self._singular_form)
        self._stem_word = Stemmer.Stemmer(self.name, 0).stemWord if self.name else str
        self._lock = threading.Lock()  # a Snowball stemmer has state

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return first_stop_words(self.language) if self.is_first_edition else stop_words(self.language)

    def stem(self, word: str) -> str:
        with self._lock:
            return str(self._stem_word(word))

    @cached_property
    def scoring_stem(self) -> Callable[[str], str]:
        """The stemmer by which the literature on keyphrases compares them."""
        return self.stem

    def singular(self, word: str) -> str:
        """The word itself where the language's plurals are not known."""
        return word

    def head(self, words: list[str]) -> int:
        """Which word of a phrase takes the plural."""
        return 0

    def cased(self, phrase: str) -> str:
        """A case-folded phrase with the capitals that the language's grammar asks for."""
        return phrase

    def uninflected(self, phrase: str, frequency: Callable[[str], float]) -> str:
        """A phrase as written, without the endings that its place in a sentence gave it.

        `frequency` says how common a word is in the language, or 0.
        """
        return phrase

    def spellings(self, text: str) -> set[str]:
        """The ways of spelling a phrase in lower case, itself included."""
        return {text, _HYPHEN_IN_WORD.sub("", text)}

    def _stem_key(self, phrase: str) -> str:
        """The phrase's stems, which all its inflections share: "ontolog match" for "Ontology-Matching"."""
        return " ".join([self.stem(self.singular(word)) for word in words(phrase)])

    def _singular_form(self, phrase: str) -> str:
        """The case-folded phrase with single spaces for hyphens, and its head in the singular."""
        folded = words(phrase)
        if not folded:
            return fold(phrase)
        head = self.head(folded)
        folded[head] = self.singular(folded[head])
        return " ".join(folded)
