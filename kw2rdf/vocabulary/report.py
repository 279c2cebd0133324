"""A vocabulary's size, languages and problems."""

from collections import defaultdict
from typing import Any

import numpy as np

from kw2rdf.language.normalize import fold
from kw2rdf.vocabulary.thesaurus import Thesaurus


def report(thesaurus: Thesaurus) -> dict[str, Any]:
    statistics = thesaurus.statistics
    problems = {
        "cycles of broader concepts": _cycles(thesaurus),
        "labels shared by several concepts": _shared_labels(thesaurus),
        "concepts without a label": statistics["unlabelled"],
        f"concepts without a label in '{thesaurus.language}'": statistics["untranslated"],
        "broader concepts that are not in the file": statistics["missing_parents"],
    }
    return {
        "title": thesaurus.title,
        "scheme": thesaurus.scheme,
        "concepts": len(thesaurus),
        "labels": len(thesaurus.labels),
        "top_concepts": int(np.sum(thesaurus.broader.counts == 0)),
        "broader_links": len(thesaurus.broader.targets),
        "related_links": len(thesaurus.related.targets),
        "deprecated": statistics["deprecated"],
        "languages": dict(sorted(statistics["languages"].items(), key=lambda item: (-item[1], item[0]))),
        "problems": {kind: cases for kind, cases in problems.items() if cases},
    }


def _cycles(thesaurus: Thesaurus) -> list[str]:
    """Each group of concepts that are all broader than each other."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    links, size = thesaurus.broader, len(thesaurus)
    graph: csr_array[np.float64] = csr_array((np.ones(len(links.targets)), links.targets, links.starts), (size, size))
    _, components = connected_components(graph, connection="strong")
    members = defaultdict(list)
    for number in np.flatnonzero(np.bincount(components)[components] > 1).tolist():
        members[components[number]].append(thesaurus.concept(number).label)
    return [*thesaurus.statistics["own_parents"], *(" / ".join(labels) for labels in members.values())]


def _shared_labels(thesaurus: Thesaurus) -> list[str]:
    owners = defaultdict(set)
    numbers = np.arange(len(thesaurus)).repeat(np.diff(thesaurus.label_starts))
    for label, number in zip(thesaurus.labels, numbers.tolist(), strict=True):
        owners[fold(label)].add(number)
    return [
        f"{label}: {' '.join(thesaurus.iris[number] for number in sorted(numbers))}"
        for label, numbers in sorted(owners.items())
        if len(numbers) > 1
    ]
