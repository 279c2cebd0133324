"""Lexical chains, after Barzilay and Elhadad (1997): related words gather in components, whose senses compete."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kw2rdf.keywords.published.chains.wordnet import REPETITION, WordNet, wordnet

WINDOW = 80  # words
MOST_INTERPRETATIONS = 10  # past this many a component is pruned,
KEPT_INTERPRETATIONS = 5  # to the best this many

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Chain:
    score: int  # the sum of its relations' weights
    words: dict[str, int]  # base forms, with their numbers of occurrences


class Component:
    """Words that influence each other's senses.

    Each sense of each word has a bit. An interpretation is the integer of the senses that it rules out,
    so a word's sense stays open until a relation calls for one.
    """

    __slots__ = ("_first_bits", "_interpretations", "_next_bit", "_readings", "links", "words")

    def __init__(self) -> None:
        self.words: dict[str, int] = {}
        self.links: dict[Pair, int] = {}  # how often two words, or a word and itself, stood within the window
        self._interpretations = {0: 0}  # with their scores
        self._first_bits: dict[str, int] = {}
        self._next_bit = 0
        self._readings: dict[Pair, list[tuple[int, int, int]]] = {}

    def link(self, word: str, other: str, times: int) -> None:
        """Relate a new occurrence of `word` to `times` occurrences of `other`."""
        pair = (word, other) if word < other else (other, word)
        self.links[pair] = self.links.get(pair, 0) + times
        if word != other:  # a repetition holds in every interpretation
            self._branch(self._readings.get(pair) or self._read(pair), times)

    def _read(self, pair: Pair) -> list[tuple[int, int, int]]:
        """Each way to relate two words: its weight, the senses that it needs and those that it rules out."""
        (first, all_first), (second, all_second) = map(self._senses, pair)
        readings = self._readings[pair] = []
        for weight, sense, other_sense in wordnet().relations(*pair):
            needs = (first << sense) | (second << other_sense)
            readings.append((weight, needs, (all_first | all_second) ^ needs))
        return readings

    def _senses(self, word: str) -> tuple[int, int]:
        """The bit of the word's first sense, and the bits of all."""
        count = wordnet().sense_count(word)
        if word not in self._first_bits:
            self._first_bits[word] = 1 << self._next_bit
            self._next_bit += count
        first = self._first_bits[word]
        return first, (first << count) - first

    def _branch(self, readings: list[tuple[int, int, int]], times: int) -> None:
        """Beside each interpretation, put those in which the two words are related."""
        branches = self._interpretations.copy()
        for weight, needs, rules_out in readings:
            for ruled_out, score in self._interpretations.items():
                if not ruled_out & needs:
                    branch, total = ruled_out | rules_out, score + weight * times
                    if total > branches.get(branch, 0):
                        branches[branch] = total
        if len(branches) > MOST_INTERPRETATIONS:
            best = sorted(branches, key=branches.__getitem__, reverse=True)[:KEPT_INTERPRETATIONS]
            branches = {branch: branches[branch] for branch in best}
        self._interpretations = branches

    def relations(self) -> Iterator[tuple[Pair, int]]:
        """The pairs that are related in the best interpretation, each with the sum of its weights."""
        ruled_out = max(self._interpretations, key=self._interpretations.__getitem__)
        for pair, times in self.links.items():
            if pair[0] == pair[1]:
                yield pair, REPETITION * times
                continue
            for weight, needs, rules_out in self._readings[pair]:
                if not ruled_out & needs:
                    ruled_out |= rules_out
                    yield pair, weight * times
                    break

    def chains(self) -> list[Chain]:
        """The groups of words that the best interpretation connects."""
        relations = dict(self.relations())
        groups = {word: frozenset([word]) for word in self.words}
        for word, other in relations:
            joined = groups[word] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
        scores: Counter[frozenset[str]] = Counter()
        for (word, _), weight in relations.items():
            scores[groups[word]] += weight
        return [
            Chain(score, {word: count for word, count in self.words.items() if word in group})
            for group, score in scores.items()
        ]


def components(words: Iterable[tuple[int, str]]) -> list[Component]:
    """Gather a text's WordNet lemmas, each given with its position among all the text's words."""
    net = wordnet()
    found = []
    window: deque[tuple[int, str]] = deque()
    near: dict[str, int] = {}  # the window's words, with their numbers of occurrences
    homes: dict[str, Component] = {}  # where each word last went
    for position, word in words:
        while window and position - window[0][0] > WINDOW:
            gone = window.popleft()[1]
            near[gone] -= 1
            if not near[gone]:
                del near[gone]
        relatives = sorted(net.relatives(word).intersection(near))
        repeats = near.get(word, 0)
        if repeats:
            home = homes[word]
            home.link(word, word, repeats)
        elif relatives:
            home = homes[word] = homes[_closest(net, word, relatives, near)]
        else:
            home = homes[word] = Component()
            found.append(home)
        for relative in relatives:
            if homes[relative] is home:
                home.link(word, relative, near[relative])
        home.words[word] = home.words.get(word, 0) + 1
        near[word] = repeats + 1
        window.append((position, word))
    return [component for component in found if component.links]


def _closest(net: WordNet, word: str, relatives: list[str], near: dict[str, int]) -> str:
    """Where a word could join several components, the relative that offers the most weight decides."""
    return max(relatives, key=lambda relative: net.relations(*sorted((word, relative)))[0].weight * near[relative])


def word_scores(found: Iterable[Component]) -> Counter[str]:
    """Each word's relation weights, summed over all components."""
    scores: Counter[str] = Counter()
    for component in found:
        for (word, other), weight in component.relations():
            scores[word] += weight
            if other != word:
                scores[other] += weight
    return scores
