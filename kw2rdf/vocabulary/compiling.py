"""Turning what a file lists into the numbered tables of a `Thesaurus`. They hold no hashes, and so can be kept."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import numpy as np
import orjson

from kw2rdf.errors import VocabularyError
from kw2rdf.language.normalize import primary_language
from kw2rdf.rdf.terms import NO_BASE
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.listing import Label, LabelKind, ListedConcept, Listing, code_key, escaped, main_namespace
from kw2rdf.vocabulary.strings import Arrays, StringMap, Strings

MOST_LEVELS = 200  # every subject is written and stored with all its ancestors

_Entries = dict[str, ListedConcept]


class _Numbering:
    """Current concepts are numbered in the order of their IRIs. Other entries stand for their successors."""

    def __init__(self, entries: _Entries) -> None:
        self.entries = entries
        current = (iri for iri, entry in entries.items() if entry.labels and not (entry.deprecated or entry.successors))
        self.iris = sorted(current, key=escaped)
        self.numbers = {iri: number for number, iri in enumerate(self.iris)}
        others = sorted(entries.keys() - self.numbers.keys())
        self.successors = {iri: found for iri in others if (found := self._successors(iri))}

    def _successors(self, iri: str) -> list[int]:
        queue, seen = [iri], {iri}
        for link in queue:
            fresh = set(self.entries[link].successors) - seen if link in self.entries else set()
            seen |= fresh
            queue += fresh
        return sorted(self.numbers[link] for link in queue if link in self.numbers)

    def pairs(self, field: str, *, deprecated: bool) -> tuple[list[str], list[int]]:
        """The values of a field of the entries, each with its concept. `deprecated` includes those of such entries."""
        values_of = attrgetter(field)
        lists = [values_of(self.entries[iri]) for iri in self.iris]
        owners: list[int] = np.arange(len(lists)).repeat(list(map(len, lists))).tolist()
        values = list(chain.from_iterable(lists))
        for iri, successors in self.successors.items():
            if deprecated or not self.entries[iri].deprecated:
                for value in values_of(self.entries[iri]):
                    values += [value] * len(successors)
                    owners += successors
        return values, owners

    def links(self, field: str) -> Links:
        iris, owners = self.pairs(field, deprecated=False)
        numbers = [self.numbers.get(iri, -1) for iri in iris]
        for at in [at for at, number in enumerate(numbers) if number < 0]:
            successors = self.successors.get(iris[at], ())
            numbers += successors
            owners += [owners[at]] * len(successors)
        sources, targets = np.array(owners, np.intp), np.array(numbers, np.intp)
        kept = (targets >= 0) & (sources != targets)
        return Links.from_pairs(sources[kept], targets[kept], len(self.iris))

    def codes(self, field: str) -> StringMap:
        codes, owners = self.pairs(field, deprecated=True)
        return StringMap.of(list(map(code_key, codes)), owners)


def compile_listing(listing: Listing, name: str) -> State:
    """The order of the file leaves no trace. Raises `VocabularyError` if the concepts cannot be used."""
    entries = listing.entries
    for entry in entries.values():
        entry.labels = _tidy_labels(entry)
    numbering = _Numbering(entries)
    iris = numbering.iris
    broader = numbering.links("broader")
    _check(iris, broader, name)

    tags, labels = _labels(numbering)
    aliases = [(escaped(iri), number) for iri, successors in numbering.successors.items() for number in successors]
    arrays = {
        **Strings.of(list(map(escaped, iris))).arrays("iris"),
        "is_subject": np.array([not entries[iri].grouping for iri in iris]),
        **labels,
        **broader.arrays("broader"),
        **numbering.links("related").arrays("related"),
        **StringMap.of([iri for iri, _ in aliases], [number for _, number in aliases]).arrays("aliases"),
        **numbering.codes("notations").arrays("notations"),
        **numbering.codes("identifiers").arrays("identifiers"),
    }
    schemes, members = _schemes(numbering)
    arrays |= members.arrays("members")
    namespace = main_namespace(iris)
    settings = {
        "scheme": escaped(listing.scheme if listing.scheme and not listing.scheme.startswith(NO_BASE) else namespace),
        "namespace": escaped(namespace),
        "title": " ".join(listing.title.split()),
        "tags": tags,
        "languages": _languages(tags, labels),
        "schemes": [[escaped(iri), listing.scheme_labels.get(iri, "")] for iri in schemes],
        "statistics": _statistics(entries, iris),
    }
    digest = hashlib.sha256(orjson.dumps(settings, option=orjson.OPT_SORT_KEYS))
    for _, array in sorted(arrays.items()):
        digest.update(array.data)
    return State(settings | {"fingerprint": digest.hexdigest()[:32]}, arrays)


def cycle_groups(links: Links) -> Indices:
    """(n_concepts,): a number that is the same for concepts that the links join in a cycle, and else differs."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    size = len(links)
    graph: csr_array[np.float64] = csr_array((np.ones(len(links.targets)), links.targets, links.starts), (size, size))
    return connected_components(graph, connection="strong")[1].astype(np.intp)


def _tidy_labels(entry: ListedConcept) -> list[Label]:
    """On one line each. A notation that is also given as a synonym would match "Table A1", and is left out."""
    tidy = []
    for label in entry.labels:
        text = " ".join(label.text.replace("\0", " ").split())
        if text and not (label.kind and text in entry.notations and not text.isalpha()):
            tidy.append(label if text == label.text else label._replace(text=text))
    return tidy


def _check(iris: list[str], broader: Links, name: str) -> None:
    if not iris:
        raise VocabularyError(
            f"{name} has no concepts; it needs labelled SKOS concepts, OWL classes, OBO terms or rows of terms"
        )
    if relative := next((iri for iri in iris if iri.startswith(NO_BASE)), None):
        raise VocabularyError(
            f"{name} has relative IRIs, such as <{relative.removeprefix(NO_BASE)}>, and no base; "
            "give one, as in `vocabulary_base` https://example.org/thesaurus/"
        )
    if len(iris) > MOST_LEVELS and _is_too_deep(broader):
        raise VocabularyError(
            f"{name} is past the limit of {MOST_LEVELS} levels in a hierarchy; "
            "check that its broader links lead to parents, and not to the next concept"
        )


def _is_too_deep(broader: Links) -> bool:
    groups = cycle_groups(broader)
    children, parents = groups.take(broader.sources), groups.take(broader.targets)
    upward = Links.from_pairs(children[children != parents], parents[children != parents], len(broader))
    level = np.arange(len(broader))
    for _ in range(MOST_LEVELS):
        level = np.flatnonzero(np.bincount(upward.follow(level)[1]))
    return len(level) > 0


def _labels(numbering: _Numbering) -> tuple[list[str], Arrays]:
    """The language tags, and the arrays of a `LabelTable`. A concept inherits the labels of those it stands for."""
    found = [numbering.entries[iri].labels for iri in numbering.iris]
    for iri, successors in numbering.successors.items():
        for successor in successors:
            found[successor] += _inherited(numbering.entries[iri])
    found = [sorted(set(own)) if len(own) > 1 else own for own in found]
    labels = list(chain.from_iterable(found))
    tags = {tag: number for number, tag in enumerate(sorted({label.language for label in labels}))}
    return list(tags), {
        **Strings.of([label.text for label in labels]).arrays("labels"),
        "label_starts": np.cumsum([0, *map(len, found)], dtype=np.int32),
        "label_kinds": np.fromiter((label.kind for label in labels), np.int8),
        "label_tags": np.array([tags[label.language] for label in labels], np.int32),
    }


def _inherited(entry: ListedConcept) -> Iterator[Label]:
    least = LabelKind.HIDDEN if entry.deprecated else LabelKind.ALTERNATIVE
    return (label._replace(kind=max(label.kind, least)) for label in entry.labels)


def _languages(tags: list[str], labels: Arrays) -> dict[str, int]:
    """How many concepts have a label in each language."""
    languages, numbers = np.unique([primary_language(tag) for tag in tags], return_inverse=True)
    concepts = np.arange(len(labels["label_starts"]) - 1).repeat(np.diff(labels["label_starts"]))
    counts = Links.from_pairs(numbers.take(labels["label_tags"]), concepts, len(languages)).counts
    return dict(zip(languages.tolist(), counts.tolist(), strict=True))


def _schemes(numbering: _Numbering) -> tuple[list[str], Links]:
    """The schemes and collections that concepts are in, and the members of each."""
    iris, members = numbering.pairs("schemes", deprecated=False)
    numbers = {iri: number for number, iri in enumerate(sorted(set(iris)))}
    schemes = np.array([numbers[iri] for iri in iris], np.intp)
    return list(numbers), Links.from_pairs(schemes, np.array(members, np.intp), len(numbers))


def _statistics(entries: _Entries, iris: Iterable[str]) -> dict[str, object]:
    """What the file shows and the compiled tables do not, mostly for `vocab info`."""
    parents = {parent for iri in iris for parent in entries[iri].broader if parent not in entries}
    notations = [notation for iri in iris for notation in entries[iri].notations]
    numbers = {int(notation) for notation in notations if notation.isdecimal() and len(notation) < 12}
    return {
        # A classification's notations have letters or points, or are three digits at most.
        "has_running_numbers": max(numbers, default=0) > 999 and 10 * len(numbers) > 9 * len(notations),
        "deprecated": sum(entry.deprecated for entry in entries.values()),
        "unlabelled": sorted(
            escaped(iri) for iri, entry in entries.items() if not (entry.labels or entry.deprecated or entry.successors)
        ),
        "own_parents": [escaped(iri) for iri in iris if iri in entries[iri].broader],
        "missing_parents": sorted(escaped(iri) for iri in parents if iri[:2] != "_:" and "www.w3.org" not in iri),
    }
