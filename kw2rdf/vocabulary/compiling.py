"""Turning what a file lists into the numbered tables of a `Thesaurus`."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from kw2rdf.errors import VocabularyError
from kw2rdf.language.normalize import primary_language
from kw2rdf.rdf.terms import NO_BASE
from kw2rdf.support.archive import State
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.indexing import index_labels
from kw2rdf.vocabulary.listing import Label, LabelKind, ListedConcept, Listing, escaped, main_namespace


def compile_listing(listing: Listing, name: str, language: str) -> dict[str, State]:
    """Concepts are numbered in the order of their IRIs, so the order of the file leaves no trace."""
    entries = listing.entries
    iris = sorted((iri for iri, entry in entries.items() if _is_current(entry)), key=escaped)
    languages = Counter(
        tag for iri in iris for tag in {primary_language(label.language) for label in entries[iri].labels}
    )
    _check(iris, languages, name, language)

    numbers = {iri: [number] for number, iri in enumerate(iris)}
    aliases = {iri: found for iri in entries if iri not in numbers and (found := _successors(iri, entries, numbers))}
    numbers |= aliases
    labels = _labels(entries, numbers, len(iris), language)
    kept = [(iri, entry) for iri, entry in entries.items() if not entry.deprecated]
    broader = _links(((iri, entry.broader) for iri, entry in kept), numbers, len(iris))
    related = _links(((iri, entry.related) for iri, entry in kept), numbers, len(iris))

    # A concept without a label in this language keeps one in another, for its place in the hierarchy.
    shown = [_shown(own or [min(entries[iri].labels)]) for iri, own in zip(iris, labels, strict=True)]
    is_subject = [bool(own) and not entries[iri].grouping for iri, own in zip(iris, labels, strict=True)]
    matched = [own if wanted else [] for own, wanted in zip(labels, is_subject, strict=True)]
    scheme = listing.scheme if listing.scheme and not listing.scheme.startswith(NO_BASE) else main_namespace(iris)
    settings = {
        "scheme": escaped(scheme),
        "title": " ".join(listing.title.split()),
        "iris": [escaped(iri) for iri in iris],
        "labels": [label.text for own in shown for label in own],
        "tags": [own[0].language for own in shown],
        "aliases": {escaped(iri): current[0] for iri, current in aliases.items()},
        "census": _statistics(entries, iris, labels, languages),
    }
    arrays = {
        "label_starts": np.cumsum([0, *map(len, shown)], dtype=np.int32),
        "is_subject": np.array(is_subject),
        **broader.arrays("broader"),
        **related.arrays("related"),
    }
    return {"concepts": State(settings, arrays), "index": index_labels(matched, broader, related, language)}


def _is_current(entry: ListedConcept) -> bool:
    entry.labels = [
        label._replace(text=text) for label in entry.labels if (text := " ".join(label.text.replace("\0", " ").split()))
    ]
    return bool(entry.labels) and not entry.deprecated and not entry.successors


def _check(iris: list[str], languages: Counter[str], name: str, language: str) -> None:
    if not iris:
        raise VocabularyError(
            f"{name} has no concepts; it needs labelled SKOS concepts, OWL classes, OBO terms or rows of terms"
        )
    if relative := next((iri for iri in iris if iri.startswith(NO_BASE)), None):
        raise VocabularyError(
            f"{name} has relative IRIs, such as <{relative.removeprefix(NO_BASE)}>, and no base; "
            "give one, as in `vocabulary_base` https://example.org/thesaurus/"
        )
    if language not in languages and "" not in languages:
        raise VocabularyError(
            f"{name} has no labels in the documents' language ({language}), only in {', '.join(sorted(languages))}; "
            "use a model of one of those, or another vocabulary"
        )


def _successors(iri: str, entries: dict[str, ListedConcept], numbers: dict[str, list[int]]) -> list[int]:
    """The current concepts that stand for a synonym or a deprecated concept, through any chain of successors."""
    chain = [iri]
    for link in chain:
        if link in entries:
            chain += [successor for successor in entries[link].successors if successor not in chain]
    return sorted(numbers[link][0] for link in chain if link in numbers)


def _labels(
    entries: dict[str, ListedConcept], numbers: dict[str, list[int]], size: int, language: str
) -> list[list[Label]]:
    """Each concept's labels in the language, with those that it inherits. The first is the one preferred label."""
    found: list[list[Label]] = [[] for _ in range(size)]
    for iri, concepts in numbers.items():
        entry = entries[iri]
        least = (
            LabelKind.HIDDEN if entry.deprecated else LabelKind.ALTERNATIVE if entry.successors else LabelKind.PREFERRED
        )
        own = [
            label if label.kind >= least else label._replace(kind=least)
            for label in entry.labels
            if primary_language(label.language) in (language, "")
        ]
        for concept in concepts:
            found[concept] += own
    for own in found:
        own.sort(key=lambda label: (label.kind, label.language != language, label.language, label.text))
    return found


def _shown(labels: list[Label]) -> list[Label]:
    visible = {label.text: label for label in labels[1:] if label.kind <= LabelKind.ALTERNATIVE}
    visible.pop(labels[0].text, None)
    return [labels[0], *visible.values()]


def _links(targets: Iterable[tuple[str, list[str]]], numbers: dict[str, list[int]], size: int) -> Links:
    pairs = [
        (source, target)
        for iri, others in targets
        for source in numbers.get(iri, ())
        for other in others
        for target in numbers.get(other, ())
        if source != target
    ]
    sources, ends = np.array(pairs, np.intp).reshape(-1, 2).T
    return Links.from_pairs(sources, ends, size)


def _statistics(
    entries: dict[str, ListedConcept], iris: list[str], labels: list[list[Label]], languages: Counter[str]
) -> dict[str, object]:
    """What `vocab info` reports that the compiled tables no longer show."""
    parents = {parent for iri in iris for parent in entries[iri].broader if not parent.startswith("_:")}
    return {
        "languages": dict(languages),
        "deprecated": sum(entry.deprecated for entry in entries.values()),
        "unlabelled": sorted(
            escaped(iri) for iri, entry in entries.items() if not (entry.labels or entry.deprecated or entry.successors)
        ),
        "untranslated": [escaped(iri) for iri, own in zip(iris, labels, strict=True) if not own],
        "own_parents": [escaped(iri) for iri in iris if iri in entries[iri].broader],
        "missing_parents": sorted(escaped(iri) for iri in parents - entries.keys() if "www.w3.org" not in iri),
    }
