"""Finding a vocabulary's labels among tokens, for a whole batch at once."""

import hashlib
import zlib
from collections.abc import Callable
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import analyser_for
from kw2rdf.language.tokens import PUNCTUATION, tokenize
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys, constant, extend
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.matching.word_parts import WordParts

Matches = tuple[Indices, Indices, Indices, NDArray[np.bool_]]  # first and last tokens, patterns, and which are exact

# What is known of a pattern, in the bits above those of a token's flags.
PREFERRED = 1 << 16
FOREIGN = 1 << 17  # the concept has no label in this language
NEEDS_CAPITALS = 1 << 18
NEEDS_CONTEXT = 1 << 19
LOOSE = 1 << 20  # the label is only a broader or related term

_FORMAT = 4  # raise it whenever the same labels would give another index
_SHORTEST_INFLECTED = 4  # letters; a shorter word with an ending is often another word, as "Bau" and "Bauer" are
_PROBE = "Organizations' generously internationalized analyses of evening C++ pasting Bücher été réseaux l'eau naciones"


@cache
def index_version(language: str) -> str:
    """An index holds hashes of stems, so that other stemmers or stop words must not reuse it."""
    analyser, tokens = analyser_for(language), tokenize([_PROBE], language)
    causes = (
        _FORMAT,
        analyser.language,
        tokens.stems.tolist(),
        tokens.forms.tolist(),
        sorted(analyser.stop_words),
        analyser.plural_endings,
    )
    return f"index-{hashlib.sha256(repr(causes).encode()).hexdigest()[:16]}"


def word_key(word: str) -> int:
    return zlib.crc32(search_form(word).encode(errors="replace"))


@lru_cache(maxsize=100_000)
def _singular_and_plural(word: str, endings: tuple[tuple[str, str], ...]) -> frozenset[int]:
    """The `word_key` of each word that this one may be the singular or the plural of, and its own."""
    word = search_form(word)
    changes = (change for pair in endings for change in (pair, pair[::-1]))
    return frozenset(
        map(word_key, [word, *(word.removesuffix(old) + new for old, new in changes if word.endswith(old))])
    )


class LabelIndex:
    """A trie of patterns, which are the variants of the labels. Its nodes are the keys of their first n stems."""

    def __init__(self, state: State, language: str) -> None:
        arrays = state.arrays
        self._language, self._longest_ending = language, analyser_for(language).longest_ending
        self._plural_endings = analyser_for(language).plural_endings
        self.has_unmatched_labels: bool = state.settings["has_unmatched_labels"]  # too long, or of too many concepts
        self.word_parts = WordParts(arrays, analyser_for(language))
        self._nodes = KeyIndex(arrays["nodes"])
        self._node_patterns: Indices = arrays["node_patterns"].astype(np.intp)
        self._continues: NDArray[np.bool_] = arrays["continues"]
        self._forms: Keys = arrays["forms"]

        # Each (n_patterns,):
        self.concepts: Indices = arrays["concepts"].astype(np.intp)
        self.kinds: NDArray[np.int8] = arrays["kinds"]
        self.traits: Indices = (
            np.array([PREFERRED, 0, 0, LOOSE]).take(self.kinds)  # by `LabelKind`
            | arrays["is_foreign"] * FOREIGN
            | arrays["needs_capitals"] * NEEDS_CAPITALS
            | arrays["needs_context"] * NEEDS_CONTEXT
        )
        self.has_foreign = bool(arrays["is_foreign"].any())
        self.lengths: NDArray[np.int16] = arrays["lengths"]  # in characters
        self._word_keys: NDArray[np.uint32] = arrays["word_keys"]  # only where the language has `plural_endings`

        # Words are the stems in the labels, without stop words.
        self.stems: Keys = arrays["stems"]
        self.words = KeyIndex(self.stems)
        self.word_weights: NDArray[np.float32] = arrays["word_weights"]  # 1 for a word of only one concept, or less
        self.concept_words = Links.from_arrays(arrays, "concept_words")  # of its preferred label
        self.clues = Links.from_arrays(arrays, "clues")  # for a concept with an ambiguous label, words that point to it
        self.clue_weights: NDArray[np.float32] = arrays["clue_weights"]

        # Phrases are the labels of several words.
        self.phrase_concepts: Indices = arrays["phrase_concepts"].astype(np.intp)
        self.phrase_words = Links.from_arrays(arrays, "phrase_words")  # the rarest first
        self.anchored = Links.from_arrays(arrays, "anchored")  # for a word, the phrases whose rarest word it is
        self.has_phrase = np.zeros(len(self.concept_words), np.bool_)
        self.has_phrase[self.phrase_concepts] = True

    @cached_property
    def word_shares(self) -> NDArray[np.float64]:
        """For each link of `concept_words`, the word's share of its label's weight."""
        owners, weights = self.concept_words.sources, self.word_weights.take(self.concept_words.targets)
        shares: NDArray[np.float64] = weights / (np.bincount(owners, weights) + 1e-6).take(owners)
        return shares

    @cached_property
    def rarities(self) -> NDArray[np.float64]:
        """(n_concepts,): the weight of the rarest word in each preferred label. 1 for one such as "IT", with none."""
        links = self.concept_words
        rarities, has_words = np.ones(len(links)), links.counts > 0
        rarities[has_words] = np.maximum.reduceat(self.word_weights.take(links.targets), links.starts[:-1][has_words])
        return rarities

    @cached_property
    def second_words(self) -> Indices:
        """For each link of `anchored`, the next rarest word of its phrase."""
        return self.phrase_words.targets.take(self.phrase_words.starts.take(self.anchored.targets) + 1)

    def find(self, label: str) -> list[int]:
        """The concepts with this label in any case, inflection and spelling. The surest first."""
        tokens = tokenize([label], self._language)
        words = np.flatnonzero(~tokens.has(PUNCTUATION))
        if not len(words):
            return []
        firsts, lasts, patterns, is_exact = found = self.match(tokens.stems, tokens.forms)
        is_whole = (firsts == words[0]) & (lasts == words[-1]) & (self.traits[patterns] & FOREIGN == 0)
        is_close = is_exact
        if not (is_whole & is_exact).any():
            is_close = self.is_inflected(found, tokens.starts, tokens.ends, lambda at: [tokens.quote(n, n) for n in at])
        patterns = patterns[is_whole & is_close]
        patterns = patterns[np.lexsort([self.kinds[patterns], self.traits[patterns] & NEEDS_CONTEXT])]
        return list(dict.fromkeys(self.concepts[patterns].tolist()))

    def is_inflected(
        self, matches: Matches, starts: Indices, ends: Indices, words: Callable[[Indices], list[str]]
    ) -> NDArray[np.bool_]:
        """Which matches differ from their patterns by no more than endings. The other arguments describe tokens."""
        firsts, lasts, patterns, is_exact = matches
        written, listed = ends.take(lasts) - starts.take(firsts), self.lengths.take(patterns)
        is_close: NDArray[np.bool_] = abs(written - listed) <= self._longest_ending * (lasts - firsts + 1)
        is_close &= (np.minimum(written, listed) >= _SHORTEST_INFLECTED) & (self._longest_ending > 0)
        if self._plural_endings:  # these stemmers also join "publicar" and "publicidad"
            rows = (~is_exact & (firsts == lasts)).nonzero()[0]
            pairs = zip(words(firsts.take(rows)), self._word_keys.take(patterns.take(rows)).tolist(), strict=True)
            is_close[rows] = [key in _singular_and_plural(word, self._plural_endings) for word, key in pairs]
        return is_exact | is_close

    def match(self, stems: Keys, forms: Keys) -> Matches:
        """Each stretch with a pattern's stems, ordered by its first and last token.

        The last of `stems` must be in no pattern, as a separator is.
        """
        firsts = lasts = np.arange(len(stems))
        stem_keys, form_keys = stems, forms
        found: list[tuple[Indices, Indices, Indices, Keys]] = []
        while True:
            nodes = self._nodes.find(stem_keys)
            known = (nodes >= constant(0)).nonzero()[0]
            firsts, lasts, nodes, form_keys = firsts[known], lasts[known], nodes[known], form_keys[known]
            found.append((firsts, lasts, nodes, form_keys))
            going = self._continues[nodes].nonzero()[0]
            if not len(going):
                break
            firsts, lasts = firsts[going], lasts[going] + constant(1)
            stem_keys = extend(stem_keys[known[going]], stems[lasts])
            form_keys = extend(form_keys[going], forms[lasts])
        firsts, lasts, nodes, form_keys = map(np.concatenate, zip(*found, strict=True))
        order = firsts.argsort(kind="stable")
        at, patterns = expand(self._node_patterns, nodes[order])
        at = order[at]
        return firsts[at], lasts[at], patterns, self._forms[patterns] == form_keys[at]
