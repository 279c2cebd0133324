"""WordNet 3.0's one-word nouns, verbs and adjectives, and the relations between their senses."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.archive import State, load_archive

PATH = Path(__file__).parents[3] / "data" / "wordnet.zip"
KIND, FORMAT = "WordNet graph", 1

REPETITION = SYNONYM = 10
ANTONYM = 7
HYPERNYM = 4

# The endings that WordNet's own morphology takes off, each with what it puts back.
_ENDINGS = {
    "noun": {"s": [""], "ses": ["s"], "xes": ["x"], "zes": ["z"], "hes": ["h"], "men": ["man"], "ies": ["y"]},
    "verb": {"s": [""], "ies": ["y"], "es": [""], "ed": ["e", ""], "ing": ["e", ""]},
    "adj": {"er": ["", "e"], "est": ["", "e"]},
}
PARTS_OF_SPEECH = tuple(_ENDINGS)


class BaseForm(NamedTuple):
    lemma: str
    part_of_speech: str


class Relation(NamedTuple):
    """How two words are related if each has a certain sense. A word's senses count from 0, commonest first."""

    weight: int
    sense: int
    other_sense: int


class _Lists:
    """For each number, the values that are listed under it."""

    def __init__(self, numbers: Numbers, values: Numbers, size: int) -> None:
        self._values: list[int] = values[np.argsort(numbers, kind="stable")].tolist()
        self._starts: list[int] = [0, *np.bincount(numbers, minlength=size).cumsum().tolist()]

    def __getitem__(self, number: int) -> list[int]:
        return self._values[self._starts[number] : self._starts[number + 1]]


class WordNet:
    def __init__(self, state: State) -> None:
        arrays = state.arrays
        self._lemmas = arrays["lemmas"].tobytes().decode().split("\n")
        self._numbers = {lemma: number for number, lemma in enumerate(self._lemmas)}
        self._uses = dict(zip(PARTS_OF_SPEECH, arrays["uses"].T.tolist(), strict=True))
        self._irregular = state.settings["irregular"]
        synsets = arrays["senses"]
        owners = np.arange(len(self._lemmas)).repeat(arrays["sense_counts"])
        size = int(synsets.max()) + 1
        self._synsets = _Lists(owners, synsets, len(self._lemmas))
        self._members = _Lists(synsets, owners, size)
        self._links = [
            (weight, _Lists(arrays[name].ravel(), arrays[name][:, ::-1].ravel(), size))  # in both directions
            for weight, name in ((HYPERNYM, "hypernyms"), (ANTONYM, "antonyms"))
        ]
        self.base_form = lru_cache(1 << 17)(self._base_form)
        self.relatives = cache(self._relatives)
        self.relations = lru_cache(1 << 16)(self._relations)
        self._near = cache(self._near_synsets)

    def sense_count(self, lemma: str) -> int:
        return len(self._synsets[self._numbers[lemma]])

    def _base_form(self, word: str) -> BaseForm | None:
        """Of the lemmas that a lower-case word may be a form of, the one most used in WordNet's tagged texts."""
        readings = (
            (self._uses[part][self._numbers[lemma]], BaseForm(lemma, part))
            for part in PARTS_OF_SPEECH
            for lemma in self._possible_lemmas(word, part)
            if lemma in self._numbers
        )
        uses, form = max(readings, key=lambda reading: reading[0], default=(0, None))
        return form if uses else None

    def _possible_lemmas(self, word: str, part: str) -> Iterator[str]:
        yield word
        if word in self._irregular[part]:
            yield from self._irregular[part][word]
        elif len(word) > 3:
            for ending, replacements in _ENDINGS[part].items():
                if word.endswith(ending):
                    yield from (word.removesuffix(ending) + replacement for replacement in replacements)

    def _relatives(self, lemma: str) -> frozenset[str]:
        """The other lemmas to which some sense of this one is related."""
        near = (other for synset in self._synsets[self._numbers[lemma]] for other in self._near(synset))
        return frozenset(self._lemmas[member] for synset in near for member in self._members[synset]) - {lemma}

    def _relations(self, lemma: str, other: str) -> list[Relation]:
        """Every related pair of senses: the strongest first, then those of the commonest senses."""
        others = {synset: sense for sense, synset in enumerate(self._synsets[self._numbers[other]])}
        relations = [
            Relation(self._near(synset)[shared], sense, others[shared])
            for sense, synset in enumerate(self._synsets[self._numbers[lemma]])
            for shared in self._near(synset).keys() & others.keys()
        ]
        return sorted(relations, key=lambda relation: (-relation.weight, relation.sense + relation.other_sense))

    def _near_synsets(self, synset: int) -> dict[int, int]:
        """The synset itself and those one link away, with their weights."""
        return {other: weight for weight, links in self._links for other in links[synset]} | {synset: SYNONYM}


@cache
def wordnet() -> WordNet:
    return WordNet(load_archive(PATH, KIND, FORMAT)["wordnet"])
