"""One compiled vocabulary file."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import Concept
from kw2rdf.language import DEFAULT_LANGUAGE, ENGLISH
from kw2rdf.language.normalize import primary_language
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.cache import cached
from kw2rdf.vocabulary.labels import LabelTable, search_form
from kw2rdf.vocabulary.listing import LabelKind, code_key
from kw2rdf.vocabulary.matching.index import LabelIndex, index_version
from kw2rdf.vocabulary.strings import StringMap, Strings

FORMAT = 1  # of the tables. Models and stores keep them, so a change needs a migration.

_MOST_REMEMBERED = 100_000  # concepts with their ancestors, and pairs of concepts
_CLOSE_GENERATIONS = 3
_SHORTEST_BARE_NUMBER = 6  # a shorter one could be that of another authority


class Thesaurus:
    """Concepts, numbered in the order of their IRIs, with their links, and an index of labels for each language."""

    def __init__(self, name: str, tables: State, indexes: Mapping[str, State] | None = None) -> None:
        """`indexes` are label indexes that were built beforehand, by `index_version`."""
        settings, arrays = tables.settings, tables.arrays
        self.name = name  # "cso", or the file's name without its extensions
        self.fingerprint: str = settings["fingerprint"]
        self.scheme: str = settings["scheme"]
        self.title: str = settings["title"] or name
        self.statistics: Mapping[str, Any] = settings["statistics"]
        self.iris = Strings.from_arrays(arrays, "iris")
        self.labels = LabelTable(tables)
        self.is_subject: NDArray[np.bool_] = arrays["is_subject"]
        self.broader = Links.from_arrays(arrays, "broader")
        self.related = Links.from_arrays(arrays, "related")
        self.is_semantic = False
        self._tables, self._built = tables, indexes or {}
        self._aliases = StringMap.from_arrays(arrays, "aliases")
        self._indexes: dict[str, LabelIndex] = {}
        self._are_close: dict[tuple[int, int], bool] = {}
        self._concepts: dict[tuple[int, str], Concept] = {}
        self._lineages: dict[tuple[int, str], tuple[Concept, tuple[Concept, ...]]] = {}

    def __len__(self) -> int:
        return len(self.iris)

    def state(self) -> State:
        """All that later releases need to open it again. Indexes are left out, and are built where they are used."""
        return State({**self._tables.settings, "name": self.name, "format": FORMAT}, self._tables.arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Raises `ValueError` for another format."""
        if (found := state.settings["format"]) != FORMAT:
            raise ValueError(f"its vocabulary has format {found}, and this release reads format {FORMAT}")
        return cls(state.settings["name"], state)

    def use_meanings(self) -> None:
        if not self.is_semantic:
            self.is_semantic = True
            self.fingerprint += "+semantic"

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        """(n_concepts, n_dimensions): the meanings of the English labels."""
        from kw2rdf.vocabulary.semantic import ENGLISH_ENCODER

        return ENGLISH_ENCODER.label_vectors(self.labels.preferred(ENGLISH), self.name)

    def index(self, language: str) -> LabelIndex:
        """The labels as a text in this language would write them. It is built or loaded on first use."""
        if (index := self._indexes.get(language)) is None:
            version = index_version(language)
            state = self._built.get(version) or cached(self._cache_name(version), lambda: self.build_index(language))
            index = self._indexes[language] = LabelIndex(state, language)
        return index

    def build_index(self, language: str) -> State:
        from kw2rdf.vocabulary.matching.indexing import index_labels

        return index_labels(self.labels, self.is_subject, self.broader, self.related, language)

    @cached_property
    def narrower(self) -> Links:
        return self.broader.reversed(len(self))

    @cached_property
    def broader_or_related(self) -> Links:
        return self.broader.merged(self.related)

    def are_close(self, one: int, other: int) -> bool:
        """Whether two concepts are related, or one is among the nearer ancestors of the other."""
        if (found := self._are_close.get((one, other))) is None:
            if len(self._are_close) >= _MOST_REMEMBERED:
                self._are_close = {}
            # A vocabulary may state `related` in one direction only.
            found = self._are_close[one, other] = one != other and any(
                end in self.related[start] or end in self.broader.reachable([start], _CLOSE_GENERATIONS)
                for start, end in ((one, other), (other, one))
            )
        return found

    def successors(self, iri: str) -> list[int]:
        """The concept that has this IRI, or those that stand for the synonym or deprecated concept that has it."""
        return list(self.iris.positions(iri)) or self._aliases[iri]

    def number(self, iri: str) -> int | None:
        """The first of `successors`."""
        return next(iter(self.successors(iri)), None)

    def numbers(self, iris: Sequence[str]) -> Indices:
        """The same for many IRIs, with -1 for the unknown."""
        numbers = self.iris.first_positions(iris)
        missing = (numbers < 0).nonzero()[0]
        aliases = self._aliases.keys.first_positions([iris[at] for at in missing.tolist()])
        numbers[missing[aliases >= 0]] = self._aliases.numbers[aliases[aliases >= 0]]
        return numbers

    def concept(self, number: int, language: str = DEFAULT_LANGUAGE) -> Concept:
        """With its labels in this language, if it has a preferred one there."""
        if (concept := self._concepts.get((number, language))) is None:
            (tag, label, alt_labels), *translations = self.labels.shown(number)
            broader = tuple(self.iris[parent] for parent in self.broader[number])
            concept = Concept(self.iris[number], label, tag, self.scheme, alt_labels, broader, tuple(translations))
            if len(self._concepts) >= _MOST_REMEMBERED:
                self._concepts, self._lineages = {}, {}
            concept = self._concepts[number, language] = concept.in_language(language)
        return concept

    def lineage(self, number: int, language: str = DEFAULT_LANGUAGE) -> tuple[Concept, tuple[Concept, ...]]:
        """The concept, and all its ancestors, the nearest first."""
        if (found := self._lineages.get((number, language))) is None:
            ancestors = tuple(self.concept(ancestor, language) for ancestor in self.broader.reachable([number]))
            found = self._lineages[number, language] = self.concept(number, language), ancestors
        return found

    def find(self, label_or_iri: str, language: str = DEFAULT_LANGUAGE) -> list[int]:
        """The concepts with this IRI or label, the surest first.

        A label in `language` is found in any inflection and spelling. If there is none, one in any language is
        found as it stands, but for case and accents.
        """
        if found := self.successors(label_or_iri):
            return found
        is_labelled = primary_language(language) in self.labels.languages or "" in self.labels.languages
        if is_labelled and (found := self.index(language).find(label_or_iri)):
            return found
        if len(self.labels.languages) == 1 and is_labelled and not self.index(language).has_unmatched_labels:
            return []
        rows = np.array(self._search_forms[search_form(label_or_iri)], np.intp)
        concepts = self.labels.concepts[rows[self.labels.kinds[rows].argsort(kind="stable")]]
        return list(dict.fromkeys(concepts[self.is_subject[concepts]].tolist()))

    def by_notation(self, notation: str) -> list[int]:
        return self._notations[code_key(notation)]

    def by_identifier(self, identifier: str) -> list[int]:
        """By an IRI, with either http or https; by a stated identifier; or by the end of an IRI."""
        identifier, namespace = identifier.strip(), self._tables.settings["namespace"]
        other_protocol = re.sub("^http(s?):", lambda found: "http:" if found[1] else "https:", identifier)
        bare = re.sub(r"^\(.*?\)| ", "", identifier)  # "(DE-588)4002851-3" and "sh 85118553" end IRIs like this
        return (
            self.successors(identifier)
            or self.successors(other_protocol)
            or self._identifiers[code_key(identifier)]
            or (self.successors(namespace + bare) if bare == identifier or len(bare) >= _SHORTEST_BARE_NUMBER else [])
        )

    def members(self, label_or_iri: str) -> list[int]:
        """The concepts of a scheme or collection, and those under them that state none of their own."""
        members = Links.from_arrays(self._tables.arrays, "members")
        named = [
            number
            for number, (iri, label) in enumerate(self._tables.settings["schemes"])
            if label_or_iri == iri or (label and search_form(label_or_iri) == search_form(label))
        ]
        stated = members.follow(np.array(named, np.intp))[1]
        below = np.setdiff1d(np.array(self.narrower.reachable(stated.tolist()), np.intp), members.targets)
        return [*stated.tolist(), *below.tolist()]

    def labels_with(self, beginning: str, limit: int) -> list[tuple[str, int]]:
        """Labels in any language in which a word begins like this, as search forms, each with its concept.

        Those that begin so themselves come first, and then the shorter ones.
        """
        forms, wanted = self._search_forms, search_form(beginning).replace("\0", "").encode(errors="replace")
        if not wanted:
            return []
        pattern = re.escape(wanted) + rb"(?<![\w\x80-\xff].{%d})" % len(wanted)
        offsets = np.fromiter((match.start() for match in re.finditer(pattern, forms.keys.data)), np.intp)
        found = forms.keys.starts.searchsorted(offsets, side="right") - 1
        starts, ends = forms.keys.starts[found], forms.keys.starts[found + 1]
        found = found[np.lexsort([ends - starts, starts != offsets])]
        found = found[self.labels.kinds[forms.numbers[found]] <= LabelKind.ALTERNATIVE][:limit]
        return list(zip(forms.keys.take(found), self.labels.concepts[forms.numbers[found]].tolist(), strict=True))

    @cached_property
    def _notations(self) -> StringMap:
        return StringMap.from_arrays(self._tables.arrays, "notations")

    @cached_property
    def _identifiers(self) -> StringMap:
        return StringMap.from_arrays(self._tables.arrays, "identifiers")

    @cached_property
    def _search_forms(self) -> StringMap:
        """From the search form of each label to its row."""

        def build() -> State:
            forms = list(map(search_form, self.labels.texts))
            return State(arrays=StringMap.of(forms, range(len(forms))).arrays("forms"))

        return StringMap.from_arrays(cached(self._cache_name("search-1"), build).arrays, "forms")

    def _cache_name(self, part: str) -> str:
        return f"{self._tables.settings['fingerprint']}.{part}"
