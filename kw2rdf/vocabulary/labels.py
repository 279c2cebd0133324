"""The labels of all concepts, in all languages."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import ConceptLabels
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.language.normalize import fold, primary_language
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, run_starts
from kw2rdf.vocabulary.listing import Label, LabelKind
from kw2rdf.vocabulary.strings import Strings

_ACCENTS = re.compile("(?<=[a-z])[\\u0300-\\u036f]+")


def search_form(text: str) -> str:
    """Without differences of case and accents."""
    if text.isascii():
        return " ".join(text.lower().split())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))))


class LabelRows(NamedTuple):
    """Some rows of a `LabelTable`, concept by concept, the surest first. Each is (n_rows,)."""

    rows: Indices
    concepts: Indices
    is_foreign: NDArray[np.bool_]  # in another language than the one that was asked for


class LabelTable:
    """A row for each label. Concept `n` has the rows from `starts[n]` to `starts[n + 1]`, by kind and then by text."""

    def __init__(self, state: State) -> None:
        self.texts = Strings.from_arrays(state.arrays, "labels")
        self.starts: NDArray[np.int32] = state.arrays["label_starts"]
        self.kinds: NDArray[np.int8] = state.arrays["label_kinds"]
        self._tags: list[str] = state.settings["tags"]
        self._tag_numbers: NDArray[np.int32] = state.arrays["label_tags"]
        # How many concepts have a label in each language, the commonest first; "" for untagged labels.
        counts: dict[str, int] = state.settings["languages"]
        self.languages = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def __getitem__(self, concept: int) -> list[Label]:
        rows = range(*self.starts[concept : concept + 2].tolist())
        return [Label(LabelKind(self.kinds[row]), self.texts[row], self._tags[self._tag_numbers[row]]) for row in rows]

    @cached_property
    def concepts(self) -> Indices:
        """(n_labels,): whose each label is."""
        return np.arange(len(self.starts) - 1).repeat(np.diff(self.starts))

    def shown(self, concept: int) -> list[ConceptLabels]:
        """The labels that may be shown, by language. The first language has a preferred label, whatever the file."""
        by_language: defaultdict[str, list[Label]] = defaultdict(list)
        for label in sorted(self[concept], key=lambda label: (label.kind, not label.language, label.language)):
            by_language[primary_language(label.language)].append(label)
        if DEFAULT_LANGUAGE in by_language:
            by_language[DEFAULT_LANGUAGE] += by_language.pop("", [])
            by_language[DEFAULT_LANGUAGE].sort(key=lambda label: label.kind)
        order = sorted(by_language, key=lambda own: (by_language[own][0].kind, own != DEFAULT_LANGUAGE, own))
        shown: list[ConceptLabels] = []
        for first, *others in (by_language[language] for language in order):
            preferred = first.text if first.kind == LabelKind.PREFERRED or not shown else ""
            visible = (own.text for own in (first, *others) if own.kind <= LabelKind.ALTERNATIVE)
            alternatives = tuple(text for text in dict.fromkeys(visible) if text != preferred)
            if preferred or alternatives:
                shown.append(ConceptLabels(first.language, preferred, alternatives))
        return shown

    def rows_for(self, language: str) -> LabelRows:
        """Each concept's labels in the language or without a tag. One that has none takes those of one other."""
        order = [DEFAULT_LANGUAGE, *self.languages]
        primaries = map(primary_language, self._tags)
        distances = np.array([0 if own in (language, "") else 1 + order.index(own) for own in primaries])
        distances = distances.take(self._tag_numbers)
        nearest = np.minimum.reduceat(distances, self.starts[:-1])
        rows = np.flatnonzero(distances == nearest.take(self.concepts))
        tags = self._tag_numbers.take(rows)
        is_other_tag = (np.array(self._tags) != language).take(tags)
        rows = rows.take(np.lexsort([tags, is_other_tag, self.kinds.take(rows), self.concepts.take(rows)]))
        return LabelRows(rows, self.concepts.take(rows), distances.take(rows) > 0)

    def preferred(self, language: str) -> list[str]:
        """One label for each concept, in the language where it has one."""
        chosen = self.rows_for(language)
        return self.texts.take(chosen.rows.take(run_starts(chosen.concepts)))
