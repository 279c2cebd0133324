"""Finding a vocabulary's labels among tokens, for a whole batch at once."""

import hashlib
import zlib
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import analyser_for
from kw2rdf.language.tokens import PUNCTUATION, tokenize
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys, extend
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.matching.word_parts import WordParts

Matches = tuple[Indices, Indices, Indices, NDArray[np.bool_]]  # first and last tokens, patterns, and which are exact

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
        self.needs_capitals: NDArray[np.bool_] = arrays["needs_capitals"]
        self.needs_context: NDArray[np.bool_] = arrays["needs_context"]
        self.is_foreign: NDArray[np.bool_] = arrays["is_foreign"]  # the concept has no label in this language
        self.has_foreign = bool(self.is_foreign.any())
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

    def find(self, label: str) -> list[int]:
        """The concepts with this label in any case, inflection and spelling. The surest first."""
        tokens = tokenize([label], self._language)
        words = np.flatnonzero(~tokens.has(PUNCTUATION))
        if not len(words):
            return []
        firsts, lasts, patterns, is_exact = found = self.match(tokens.stems, tokens.forms)
        is_whole = (firsts == words[0]) & (lasts == words[-1]) & ~self.is_foreign[patterns]
        is_close = is_exact
        if not (is_whole & is_exact).any():
            is_close = self.is_inflected(found, tokens.starts, tokens.ends, lambda at: [tokens.quote(n, n) for n in at])
        patterns = patterns[is_whole & is_close]
        patterns = patterns[np.lexsort([self.kinds[patterns], self.needs_context[patterns]])]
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
        """Each stretch with a pattern's stems. The last token must be in no pattern, as a separator is."""
        firsts, stem_keys, form_keys = np.arange(len(stems)), stems, forms
        found: list[tuple[Indices, Indices, Indices, Keys]] = []
        while True:
            nodes = self._nodes.find(stem_keys)
            known = (nodes >= 0).nonzero()[0]
            firsts, nodes, form_keys = firsts.take(known), nodes.take(known), form_keys.take(known)
            found.append((firsts, firsts + len(found), nodes, form_keys))
            going = self._continues.take(nodes).nonzero()[0]
            if not len(going):
                break
            firsts = firsts.take(going)
            stem_keys = extend(stem_keys.take(known.take(going)), stems.take(firsts + len(found)))
            form_keys = extend(form_keys.take(going), forms.take(firsts + len(found)))
        firsts, lasts, nodes, form_keys = map(np.concatenate, zip(*found, strict=True))
        at, patterns = expand(self._node_patterns, nodes)
        return firsts.take(at), lasts.take(at), patterns, self._forms.take(patterns) == form_keys.take(at)
