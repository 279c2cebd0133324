"""The vocabularies of one run."""

import hashlib
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from heapq import nsmallest
from os import PathLike
from pathlib import Path
from typing import Self

from kw2rdf.annotation import Concept
from kw2rdf.language import DEFAULT_LANGUAGE, analyser_for
from kw2rdf.language.normalize import primary_language, words
from kw2rdf.support.archive import State
from kw2rdf.vocabulary.labels import search_form
from kw2rdf.vocabulary.loading import load_thesauri, save_thesauri
from kw2rdf.vocabulary.thesaurus import Thesaurus

_LEAST_LIKENESS = 0.5
_MOST_LABELS = 5000  # that share one beginning
_MOST_COMPARED = 300


class Vocabulary:
    """Any number of thesauri, with their labels in all languages. Safe to share between threads.

    Concepts come with their labels in `language` where they have them. It has no say in what a text is given.
    """

    def __init__(self, thesauri: Sequence[Thesaurus] = (), language: str = DEFAULT_LANGUAGE) -> None:
        self.thesauri = tuple(thesauri)
        self.language = primary_language(language) or DEFAULT_LANGUAGE
        self.schemes = tuple(dict.fromkeys(thesaurus.scheme for thesaurus in thesauri))
        self.fingerprint = hashlib.sha256(" ".join(part.fingerprint for part in thesauri).encode()).hexdigest()[:16]

    @classmethod
    def load(
        cls,
        *files_or_names: str | Path,
        base: str | None = None,
        language: str = DEFAULT_LANGUAGE,
        semantic: bool = False,
    ) -> Self:
        """Load files, also those of `save`, the built-in "cso", or fetched vocabularies by name. "none" is none.

        `base` resolves relative IRIs. With `semantic`, concepts are also chosen by the meaning of their labels.
        Raises `VocabularyError` if a file is unreadable or has no usable concepts.
        """
        language = primary_language(language) or DEFAULT_LANGUAGE
        loaded = [own for item in files_or_names if item != "none" for own in load_thesauri(item, base, language)]
        thesauri = list({thesaurus.fingerprint: thesaurus for thesaurus in loaded}.values())
        if semantic:
            for thesaurus in thesauri:
                thesaurus.use_meanings()
        return cls(thesauri, language)

    def save(self, path: str | PathLike[str]) -> None:
        """Write all the thesauri to one file, which this and later releases load. Its name must end in `.kw2vocab`."""
        save_thesauri(Path(path), self.state())

    def state(self) -> State:
        """The same as a part of another file. Whether it is `semantic` is not kept."""
        return State.join({str(order): thesaurus.state() for order, thesaurus in enumerate(self.thesauri)})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls([Thesaurus.from_state(state.part(str(order))) for order in range(len(state.settings))])

    def in_language(self, language: str) -> "Vocabulary":
        """The same thesauri, showing their labels in another language. It is quick to make."""
        return Vocabulary(self.thesauri, language or self.language)

    @property
    def languages(self) -> list[str]:
        """Those that any label is tagged with."""
        return sorted({language for thesaurus in self.thesauri for language in thesaurus.labels.languages} - {""})

    def __len__(self) -> int:
        return sum(map(len, self.thesauri))

    def __contains__(self, iri: str) -> bool:
        return bool(self._places(iri))

    def get(self, iri: str) -> Concept | None:
        """The concept with this IRI. A synonym or a deprecated concept gives the one to use in its place."""
        return next(iter(self.successors(iri)), None)

    def successors(self, iri: str) -> list[Concept]:
        """The same, but all of them where a deprecated concept was split. A deleted concept has none."""
        return self._concepts(lambda thesaurus: thesaurus.successors(iri))

    def ancestors(self, iri: str) -> tuple[Concept, ...]:
        """All broader concepts, the nearest first."""
        return next((thesaurus.lineage(number, self.language)[1] for thesaurus, number in self._places(iri)), ())

    def narrower(self, iri: str) -> tuple[Concept, ...]:
        places = self._places(iri)
        return tuple(own.concept(child, self.language) for own, number in places for child in own.narrower[number])

    def find(self, label_or_iri: str, language: str = "") -> list[Concept]:
        """The concepts with this IRI or label, the surest first.

        A label in `language`, by default the vocabulary's, is found in any case, inflection and spelling. Failing
        that, a label in any language is found, but for case and accents.
        """
        return self._concepts(lambda thesaurus: thesaurus.find(label_or_iri, language or self.language))

    def by_notation(self, notation: str) -> list[Concept]:
        """The concepts with this `skos:notation`. Case and spaces make no difference."""
        return self._concepts(lambda thesaurus: thesaurus.by_notation(notation))

    def by_identifier(self, identifier: str) -> list[Concept]:
        """The concepts with this IRI, or with a number such as "(DE-588)4002851-3" or "D000001"."""
        return self._concepts(lambda thesaurus: thesaurus.by_identifier(identifier))

    def complete(self, prefix: str, limit: int = 10) -> list[Concept]:
        """Concepts with a label in any language, or else a later word of one, that begins so. Short labels first."""
        start = search_form(prefix)
        found = [
            (not label.startswith(start), len(label), label, order, number)
            for order, thesaurus in enumerate(self.thesauri)
            for label, number in thesaurus.labels_with(start, max(limit, _MOST_LABELS))
        ]
        places = list(dict.fromkeys(row[-2:] for row in sorted(found)))
        return [self.thesauri[order].concept(number, self.language) for order, number in places[:limit]]

    def search(self, text: str, limit: int = 10) -> list[tuple[Concept, float]]:
        """Concepts with a label in any language like `text`, best first. Only those of `find` have the score 1."""
        wanted = search_form(text)[:200]
        beginnings = {word[:4] for word in words(wanted) if word not in analyser_for(self.language).stop_words}
        scores = dict.fromkeys(self.find(text), 1.0)
        matcher = SequenceMatcher(b=wanted, autojunk=False)

        def likeness(label: str, *, roughly: bool) -> float:
            matcher.set_seq1(label)
            return matcher.quick_ratio() if roughly else min(round(matcher.ratio(), 3), 0.99)

        for thesaurus in self.thesauri:
            pool = {row for beginning in beginnings for row in thesaurus.labels_with(beginning, _MOST_LABELS)}
            for label, number in nsmallest(_MOST_COMPARED, pool, lambda row: (-likeness(row[0], roughly=True), row)):
                if (score := likeness(label, roughly=False)) >= _LEAST_LIKENESS:
                    concept = thesaurus.concept(number, self.language)
                    scores[concept] = max(score, scores.get(concept, 0))
        return sorted(scores.items(), key=lambda item: -item[1])[:limit]

    def _concepts(self, look_up: Callable[[Thesaurus], list[int]]) -> list[Concept]:
        return [own.concept(number, self.language) for own in self.thesauri for number in look_up(own)]

    def _places(self, iri: str) -> list[tuple[Thesaurus, int]]:
        return [(thesaurus, number) for thesaurus in self.thesauri if (number := thesaurus.number(iri)) is not None]
