"""Candidates that the vocabulary's links lead to from the mentioned concepts."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import at_rows, maxima, totals
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.links import Links


class Hierarchy(CandidateSource):
    """A concept has the support of its mentioned children and grandchildren, and of related concepts."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._broader, self._related = labels, labels.thesaurus.broader, labels.thesaurus.related

    def proposals(self) -> dict[str, Proposals]:
        parents = _followed(self._labels.proposed, self._broader)
        return {
            "children": parents,
            "grandchildren": _followed(parents, self._broader),
            "related": _followed(self._labels.proposed, self._related),
        }

    def priority(self, pool: Pool) -> Floats:
        return pool.support["children"] + 0.3 * (pool.support["grandchildren"] + pool.support["related"])

    def features(self, shortlist: Shortlisted) -> Columns:
        pool, support, size = shortlist.pool, shortlist.support, len(shortlist.concepts)
        at, parents = self._broader.follow(shortlist.concepts)
        rows = pool.find(shortlist.documents[at], parents)
        siblings = at_rows(pool.support["children"], rows) - support["mentioned"][at]
        return {
            "children": np.log1p(support["children"]),
            "mentioned_children": np.log1p(mentioned_children(pool)[shortlist.rows]),
            "grandchildren": np.log1p(support["grandchildren"]),
            "related": np.log1p(support["related"]),
            "parents": np.log1p(totals(at, at_rows(pool.support["mentioned"], rows), size)),
            "siblings": np.log1p(maxima(at, siblings, size)),
            "narrower_concepts": np.log1p(self._labels.thesaurus.narrower.degrees(shortlist.concepts)),
            "related_concepts": np.log1p(self._related.degrees(shortlist.concepts)),
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        mentions = self._labels.mentions_in(document)
        for steps in ([self._broader], [self._broader, self._broader], [self._related]):
            rows, reached = np.arange(len(mentions.concepts)), mentions.concepts
            for links in steps:
                at, reached = links.follow(reached)
                rows = rows[at]
            rows = rows[reached == concept]
            yield mentions.firsts[rows], mentions.lasts[rows]


def mentioned_children(pool: Pool) -> Floats:
    """(n_pairs,): how many of the concept's children the document mentions."""
    return totals(pool.rows_of["children"], None, len(pool))


def _followed(proposals: Proposals, links: Links) -> Proposals:
    at, concepts = links.follow(proposals.concepts)
    return Proposals(proposals.documents[at], concepts, proposals.strengths[at])
