"""A vocabulary's size, languages and problems."""

from collections import defaultdict
from typing import Any

import numpy as np

from kw2rdf.language.normalize import fold
from kw2rdf.vocabulary.compiling import cycle_groups
from kw2rdf.vocabulary.listing import LabelKind
from kw2rdf.vocabulary.thesaurus import Thesaurus


def report(thesaurus: Thesaurus, language: str) -> dict[str, Any]:
    """Labels are counted and compared in `language`."""
    chosen = thesaurus.labels.rows_for(language)
    is_own = ~chosen.is_foreign & (thesaurus.labels.kinds[chosen.rows] <= LabelKind.ALTERNATIVE)
    labels = set(zip(thesaurus.labels.texts.take(chosen.rows[is_own]), chosen.concepts[is_own].tolist(), strict=True))
    untranslated = thesaurus.iris.take(np.unique(chosen.concepts[chosen.is_foreign]))
    statistics = thesaurus.statistics
    problems = {
        "cycles of broader concepts": _cycles(thesaurus, language),
        "labels shared by several concepts": _shared_labels(thesaurus, labels),
        "concepts without a label": statistics["unlabelled"],
        f"concepts without a label in '{language}'": untranslated,
        "broader concepts that are not in the file": statistics["missing_parents"],
    }
    return {
        "title": thesaurus.title,
        "scheme": thesaurus.scheme,
        "concepts": len(thesaurus),
        "labels": len(labels),
        "top_concepts": int(np.sum(thesaurus.broader.counts == 0)),
        "broader_links": len(thesaurus.broader.targets),
        "related_links": len(thesaurus.related.targets),
        "deprecated": statistics["deprecated"],
        "languages": thesaurus.labels.languages,
        "problems": {kind: cases for kind, cases in problems.items() if cases},
    }


def _cycles(thesaurus: Thesaurus, language: str) -> list[str]:
    """Each group of concepts that are all broader than each other."""
    components = cycle_groups(thesaurus.broader)
    members = defaultdict(list)
    for number in np.flatnonzero(np.bincount(components)[components] > 1).tolist():
        members[components[number]].append(thesaurus.concept(number, language).label)
    return [*thesaurus.statistics["own_parents"], *(" / ".join(labels) for labels in members.values())]


def _shared_labels(thesaurus: Thesaurus, labels: set[tuple[str, int]]) -> list[str]:
    owners = defaultdict(set)
    for label, number in labels:
        owners[fold(label)].add(number)
    return [
        f"{label}: {' '.join(thesaurus.iris[number] for number in sorted(numbers))}"
        for label, numbers in sorted(owners.items())
        if len(numbers) > 1
    ]
