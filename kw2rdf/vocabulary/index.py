"""Finding a vocabulary's labels among tokens, for a whole batch at once."""

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, KeyIndex, Keys, extend
from kw2rdf.support.links import Links, expand


class LabelIndex:
    """A trie of patterns, which are the variants of the labels. Its nodes are the keys of their first n stems."""

    def __init__(self, state: State) -> None:
        arrays = state.arrays
        self._nodes = KeyIndex(arrays["nodes"])
        self._node_patterns: Indices = arrays["node_patterns"].astype(np.intp)
        self._continues: NDArray[np.bool_] = arrays["continues"]
        self._forms: Keys = arrays["forms"]

        # Of each pattern:
        self.concepts: Indices = arrays["concepts"].astype(np.intp)
        self.kinds: NDArray[np.int8] = arrays["kinds"]
        self.needs_capitals: NDArray[np.bool_] = arrays["needs_capitals"]
        self.needs_context: NDArray[np.bool_] = arrays["needs_context"]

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

    def match(self, stems: Keys, forms: Keys) -> tuple[Indices, Indices, Indices, NDArray[np.bool_]]:
        """Each stretch with a pattern's stems: its first and last token, the pattern, and whether it has its words.

        The last token must be in no pattern, as a separator is.
        """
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
