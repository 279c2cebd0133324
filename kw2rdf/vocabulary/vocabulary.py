"""The vocabularies of one run."""

import hashlib
from collections.abc import Sequence
from difflib import SequenceMatcher
from heapq import nsmallest
from pathlib import Path
from typing import Self

from kw2rdf.annotation import Concept
from kw2rdf.errors import UsageError
from kw2rdf.language import DEFAULT_LANGUAGE, ENGLISH, analyser_for
from kw2rdf.language.normalize import fold, primary_language, words
from kw2rdf.vocabulary.loading import load_thesaurus
from kw2rdf.vocabulary.thesaurus import Thesaurus

_LEAST_LIKENESS = 0.5
_MOST_COMPARED = 300


class Vocabulary:
    """Any number of thesauri, with labels in one language. Safe to share between threads."""

    def __init__(self, thesauri: Sequence[Thesaurus] = (), language: str = DEFAULT_LANGUAGE) -> None:
        self.thesauri = tuple(thesauri)
        self.language = language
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
        """Load files, the built-in "cso", or fetched vocabularies by name. "none" stands for no vocabulary.

        `base` resolves relative IRIs. With `semantic`, concepts are also chosen by the meaning of their labels.
        Raises `VocabularyError` if a file is unreadable or has no usable concepts.
        """
        language = primary_language(language)
        if semantic and language != ENGLISH:
            raise UsageError(f"`semantic` understands only English, and the model is for '{language}'; leave it out")
        loaded = [load_thesaurus(item, base, language) for item in files_or_names if item != "none"]
        thesauri = list({thesaurus.fingerprint: thesaurus for thesaurus in loaded}.values())
        if semantic:
            for thesaurus in thesauri:
                thesaurus.embed()
        return cls(thesauri, language)

    def __len__(self) -> int:
        return sum(map(len, self.thesauri))

    def __contains__(self, iri: str) -> bool:
        return bool(self._places(iri))

    def get(self, iri: str) -> Concept | None:
        """The concept with this IRI. A synonym or a deprecated concept gives the one to use in its place."""
        return next((thesaurus.concept(number) for thesaurus, number in self._places(iri)), None)

    def ancestors(self, iri: str) -> tuple[Concept, ...]:
        """All broader concepts, the nearest first."""
        return next((thesaurus.lineage(number)[1] for thesaurus, number in self._places(iri)), ())

    def narrower(self, iri: str) -> tuple[Concept, ...]:
        return tuple(part.concept(child) for part, number in self._places(iri) for child in part.narrower[number])

    def find(self, label_or_iri: str) -> list[Concept]:
        """The concepts with this IRI, or with this label in any case, number and spelling. The surest first."""
        return [thesaurus.concept(number) for thesaurus in self.thesauri for number in thesaurus.find(label_or_iri)]

    def complete(self, prefix: str, limit: int = 10) -> list[Concept]:
        """Concepts with a label, or else a later word of one, that begins with `prefix`. Short labels first."""
        start = fold(prefix)
        found = [
            (not label.startswith(start), len(label), label, order, number)
            for order, thesaurus in enumerate(self.thesauri)
            for label, number in thesaurus.labels_with(start)
        ]
        places = list(dict.fromkeys(row[-2:] for row in sorted(found)))
        return [self.thesauri[order].concept(number) for order, number in places[:limit]]

    def search(self, text: str, limit: int = 10) -> list[tuple[Concept, float]]:
        """Concepts with a label like `text`, best first. Only those that `find` gives have the score 1."""
        wanted = fold(text)[:200]
        beginnings = {word[:4] for word in words(wanted) if word not in analyser_for(self.language).stop_words}
        scores = dict.fromkeys(self.find(text), 1.0)
        matcher = SequenceMatcher(b=wanted, autojunk=False)

        def likeness(label: str, *, roughly: bool) -> float:
            matcher.set_seq1(label)
            return matcher.quick_ratio() if roughly else min(round(matcher.ratio(), 3), 0.99)

        for thesaurus in self.thesauri:
            pool = {row for beginning in beginnings for row in thesaurus.labels_with(beginning)}
            for label, number in nsmallest(_MOST_COMPARED, pool, lambda row: (-likeness(row[0], roughly=True), row)):
                if (score := likeness(label, roughly=False)) >= _LEAST_LIKENESS:
                    concept = thesaurus.concept(number)
                    scores[concept] = max(score, scores.get(concept, 0))
        return sorted(scores.items(), key=lambda item: -item[1])[:limit]

    def _places(self, iri: str) -> list[tuple[Thesaurus, int]]:
        return [(thesaurus, number) for thesaurus in self.thesauri if (number := thesaurus.number(iri)) is not None]
