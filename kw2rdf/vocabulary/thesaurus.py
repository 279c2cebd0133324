"""One compiled vocabulary file."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import Concept
from kw2rdf.language.normalize import fold
from kw2rdf.language.tokens import PUNCTUATION, tokenize
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.index import LabelIndex


class Thesaurus:
    """Concepts, numbered in the order of their IRIs, with their links and the index of their labels."""

    def __init__(self, name: str, language: str, fingerprint: str, parts: Mapping[str, State]) -> None:
        settings, arrays = parts["concepts"].settings, parts["concepts"].arrays
        self.name = name  # "cso", or the file's name without its extensions
        self.language = language
        self.fingerprint = fingerprint
        self.scheme: str = settings["scheme"]
        self.title: str = settings["title"] or name
        self.iris: list[str] = settings["iris"]
        self.statistics: Mapping[str, Any] = settings["census"]
        self.labels: list[str] = settings["labels"]  # concept by concept, the preferred one first
        self.label_starts: Indices = arrays["label_starts"].astype(np.intp)
        self.is_subject: NDArray[np.bool_] = arrays["is_subject"]
        self.broader = Links.from_arrays(arrays, "broader")
        self.related = Links.from_arrays(arrays, "related")
        self.index = LabelIndex(parts["index"])
        self.vectors: NDArray[np.float32] | None = None  # of the preferred labels, after `embed`
        self._tags: list[str] = settings["tags"]
        self._aliases: Mapping[str, int] = settings["aliases"]
        self._concepts: dict[int, Concept] = {}
        self._lineages: dict[int, tuple[Concept, tuple[Concept, ...]]] = {}

    def __len__(self) -> int:
        return len(self.iris)

    def embed(self) -> None:
        from kw2rdf.vocabulary.semantic import label_vectors

        preferred = [self.labels[start] for start in self.label_starts[:-1].tolist()]
        self.vectors = label_vectors(preferred, self.name)
        self.fingerprint += "+semantic"

    @cached_property
    def narrower(self) -> Links:
        return self.broader.reversed(len(self))

    def number(self, iri: str) -> int | None:
        """The concept that has this IRI, or that stands for the synonym or deprecated concept that has it."""
        number = bisect_left(self.iris, iri)
        return number if self.iris[number : number + 1] == [iri] else self._aliases.get(iri)

    def concept(self, number: int) -> Concept:
        if number not in self._concepts:
            label, *others = self.labels[self.label_starts[number] : self.label_starts[number + 1]]
            broader = tuple(self.iris[parent] for parent in self.broader[number])
            concept = Concept(self.iris[number], label, self._tags[number], self.scheme, tuple(others), broader)
            self._concepts[number] = concept
        return self._concepts[number]

    def lineage(self, number: int) -> tuple[Concept, tuple[Concept, ...]]:
        """The concept, and all its ancestors, the nearest first."""
        found = self._lineages.get(number)
        if found is None:
            ancestors = tuple(map(self.concept, self.broader.reachable([number])))
            found = self._lineages[number] = self.concept(number), ancestors
        return found

    def find(self, label_or_iri: str) -> list[int]:
        """The concepts with this IRI, or with this label in any case, number and spelling. The surest first."""
        if (number := self.number(label_or_iri)) is not None:
            return [number]
        tokens = tokenize([label_or_iri], self.language)
        words = np.flatnonzero(~tokens.has(PUNCTUATION))
        if not len(words):
            return []
        firsts, lasts, patterns, is_exact = self.index.match(tokens.stems, tokens.forms)
        patterns = patterns[is_exact & (firsts == words[0]) & (lasts == words[-1])]
        patterns = patterns[np.lexsort([self.index.kinds[patterns], self.index.needs_context[patterns]])]
        return list(dict.fromkeys(self.index.concepts[patterns].tolist()))

    def labels_with(self, beginning: str) -> list[tuple[str, int]]:
        """The case-folded labels in which a word begins like this, each with its concept."""
        text, starts = self._folded_labels
        pattern = re.escape(beginning := fold(beginning)) + rf"(?<!\w.{{{len(beginning)}}})"
        offsets = [match.start() for match in re.finditer(pattern, text)] if beginning else []
        found = np.unique(starts.searchsorted(offsets, side="right") - 1)
        concepts = self.label_starts.searchsorted(found, side="right") - 1
        return [
            (text[starts[at] : starts[at + 1] - 1], number) for at, number in zip(found, concepts.tolist(), strict=True)
        ]

    @cached_property
    def _folded_labels(self) -> tuple[str, Indices]:
        folded = [fold(label) + "\n" for label in self.labels]
        return "".join(folded), np.cumsum([0, *map(len, folded)])
