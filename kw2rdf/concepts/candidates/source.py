"""The interface of a source of candidates. A source is made for one batch and one thesaurus."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import SimilarRecord
from kw2rdf.concepts.pairs import Flags, Pairs, totals
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices

Columns = dict[str, NDArray[Any]]  # features by name, each (n_candidates,)
Spans = tuple[Indices, Indices]  # first and last tokens


class Proposals(NamedTuple):
    """(document, concept) pairs with the strength of one kind of support, each (n_proposals,). Pairs may repeat."""

    documents: Indices
    concepts: Indices
    strengths: Floats


class Pool(Pairs):
    """Every (document, concept) pair that was proposed, with its summed support of each kind, (n_pairs,)."""

    def __init__(self, proposals: Mapping[str, Proposals]) -> None:
        documents, concepts, _ = zip(*proposals.values(), strict=True)
        super().__init__(np.concatenate(documents), np.concatenate(concepts))
        bounds, size = pairwise(accumulate(map(len, documents), initial=0)), len(self)
        self.rows_of = {kind: self.rows[start:end] for kind, (start, end) in zip(proposals, bounds, strict=True)}
        self.support = {kind: totals(self.rows_of[kind], own.strengths, size) for kind, own in proposals.items()}


class Shortlisted(NamedTuple):
    """The pairs of the pool that are worth scoring. Every array is (n_candidates,)."""

    documents: Indices
    concepts: Indices
    support: dict[str, Floats]
    rows: Indices  # in the pool
    mentioned_rows: Indices  # in `Labels.mentioned`; -1 for a concept that is only implied
    pool: Pool


class CandidateSource:
    """Proposes concepts, describes the shortlisted ones to the ranker, and shows where the text speaks for one."""

    optional_features: frozenset[str] = frozenset()  # if these are all it has, only a ranker that uses them asks it

    def proposals(self) -> dict[str, Proposals]:
        """By kind of support."""
        return {}

    def required(self, pool: Pool) -> Flags | None:
        """(n_pairs,): which pairs are shortlisted however little room there is."""
        return None

    def priority(self, pool: Pool) -> Floats | None:
        """(n_pairs,): a rough score. The sum over all sources decides which unmentioned concepts are shortlisted."""
        return None

    def features(self, shortlist: Shortlisted) -> Columns:
        """No feature may name a concept, so that one ranker serves every vocabulary."""
        return {}

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        """Groups of places in the document, the most convincing first."""
        return iter(())

    def similar(self, document: int, concept: int) -> tuple[SimilarRecord, ...]:
        """The records like the document that have the concept, the nearest first."""
        return ()
