"""What a vocabulary file says, whatever its format."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from kw2rdf.rdf import terms


class FormatError(ValueError):
    """A file breaks the rules of its format. The message says where, and the caller adds the file's name."""


class LabelKind(IntEnum):
    """How surely a label means its concept, the surest first."""

    PREFERRED = 0
    ALTERNATIVE = 1
    HIDDEN = 2  # matched but never shown: misspellings, and the labels of concepts that this one replaced
    LOOSE = 3  # OBO's broad and related synonyms


class Label(NamedTuple):
    kind: LabelKind
    text: str
    language: str = ""


@dataclass(slots=True)
class ListedConcept:
    labels: list[Label] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    # Tuples, since these are mostly empty or short, and a million of each as lists take 300 MB.
    successors: tuple[str, ...] = ()  # the concepts to use in its place
    notations: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()  # beside its IRI, such as "(DE-588)4002851-3"
    schemes: tuple[str, ...] = ()  # the IRIs of the schemes and collections that it is in
    deprecated: bool = False
    grouping: bool = False  # a facet or category: part of the hierarchy, but no subject


@dataclass(slots=True)
class Listing:
    entries: dict[str, ListedConcept] = field(default_factory=lambda: defaultdict(ListedConcept))  # by IRI
    scheme: str = ""  # where the file names one
    title: str = ""
    scheme_labels: dict[str, str] = field(default_factory=dict)  # of its schemes and collections, by IRI


def escaped(iri: str) -> str:
    """The IRI with the characters that strict parsers refuse percent-encoded."""
    return terms.iri(iri)[1:-1]


def code_key(code: str) -> str:
    """A notation or an identifier, without differences of case and spacing."""
    return "".join(code.replace("\0", "").lower().split())


def main_namespace(iris: Iterable[str]) -> str:
    """The longest namespace that holds most of the IRIs. Unlike a file's name or hash, it outlasts edits and moves."""
    ordered = sorted(iris)
    median = ordered[len(ordered) // 2]  # a prefix that most IRIs share is also the median's
    # OBO ontologies share one folder, and differ in the prefix before an underscore.
    ends = [match.end() for match in re.finditer(r"/obo/[A-Za-z]+_|[/#:](?=.)", median)]
    for prefix in (median[:end] for end in reversed(ends)):
        if 2 * (bisect_left(ordered, prefix + "\U0010ffff") - bisect_left(ordered, prefix)) > len(ordered):
            return prefix
    return median
