"""A document's words in their base forms, with their chains and the three features."""

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kw2rdf.document import Document
from kw2rdf.keywords.published.chains.components import Chain, Component, components, word_scores
from kw2rdf.keywords.published.chains.wordnet import wordnet
from kw2rdf.keywords.published.phrases import content_words, word_positions
from kw2rdf.language import ENGLISH, analyser_for
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import fold, words
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices


class Word(NamedTuple):
    base: str
    in_wordnet: bool
    is_adjective: bool


@lru_cache(1 << 17)
def look_up(spelling: str) -> Word:
    word = fold(spelling).removesuffix("'s")
    if form := wordnet().base_form(word):
        return Word(form.lemma, True, form.part_of_speech == "adj")
    return Word(analyser_for(ENGLISH).singular(word), False, False)


class DocumentWords:
    """The words of one document, without stop words."""

    def __init__(self, occurrences: list[Word], tokens: Indices, positions: Indices, length: int) -> None:
        self.occurrences = occurrences
        self.tokens = tokens  # of each occurrence, in the batch
        self._positions = positions  # of each occurrence, among all `length` words
        self._length = length
        numbers: dict[str, int] = {}
        self.numbers = np.array([numbers.setdefault(word.base, len(numbers)) for word in occurrences], np.intp)
        self.bases = list(numbers)

    @cached_property
    def components(self) -> list[Component]:
        placed = zip(self._positions.tolist(), self.occurrences, strict=True)
        return components((position, word.base) for position, word in placed if word.in_wordnet)

    def features(self, chain_score: bool) -> Floats:
        """For each of `bases`: its frequency, its first position and, if wanted, its chain score."""
        _, firsts, counts = np.unique(self.numbers, return_index=True, return_counts=True)
        columns = [counts / self._length, self._positions[firsts] / self._length]
        if chain_score:
            scores = word_scores(self.components)
            columns.append(np.array([scores.get(base, 0) for base in self.bases], np.float64))
        return np.column_stack(columns)

    def in_keywords(self, document: Document) -> list[bool]:
        wanted = {look_up(word).base for keyword in document.keywords for word in words(keyword)}
        return [base in wanted for base in self.bases]


def read_words(batch: Batch) -> list[DocumentWords]:
    tokens = batch.tokens
    content = np.flatnonzero(content_words(tokens))
    spans = zip(tokens.starts[content].tolist(), tokens.ends[content].tolist(), strict=True)
    occurrences = [look_up(tokens.text[start:end]) for start, end in spans]
    positions, lengths = word_positions(batch)
    bounds = pairwise(content.searchsorted(batch.document_starts).tolist())
    return [
        DocumentWords(occurrences[start:end], content[start:end], positions[content[start:end]], length)
        for (start, end), length in zip(bounds, lengths.tolist(), strict=True)
    ]


def lexical_chains(document: Document) -> list[Chain]:
    """An English document's chains, strongest first."""
    found = read_words(Batch([document]))[0].components
    return sorted((chain for component in found for chain in component.chains()), key=lambda chain: -chain.score)
