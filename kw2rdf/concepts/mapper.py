"""From a batch and its keywords to concepts."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from kw2rdf.annotation import Concept, Keyword, Subject
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows
from kw2rdf.concepts.ranking.ranker import PART, ConceptModel, shipped
from kw2rdf.concepts.ranking.selection import Scored, Selector
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.thesaurus import Thesaurus

MOST_CONCEPTS = 20
_LEAST_NAMED = 0.05  # the score under which a concept is not given even though a keyword of the model names it


class ConceptMapper:
    """Selects concepts from each thesaurus on its own, so that one does not change what another gives.

    `exclude` and `exclude_branches` take IRIs or labels. `built_in` replaces the shipped rankers, for measurements.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        model: Model,
        *,
        exclude: Sequence[str] = (),
        exclude_branches: Sequence[str] = (),
        built_in: Sequence[ConceptModel] = (),
    ) -> None:
        for name in (*exclude, *exclude_branches):
            if not vocabulary.find(name):
                raise UsageError(
                    f"cannot exclude {name!r}: the vocabulary has no such IRI or label{_advice(name, vocabulary)}"
                )
        self._language = vocabulary.language
        self._keyword_threshold = model.method.threshold
        self._excluded = [_excluded(thesaurus, exclude, exclude_branches) for thesaurus in vocabulary.thesauri]
        trained = [ConceptModel.from_state(model.parts[PART])] if vocabulary and PART in model.parts else []
        self._selectors = [
            Selector(thesaurus, [*trained, *(built_in or shipped(semantic=thesaurus.vectors is not None))])
            for thesaurus in vocabulary.thesauri
        ]

    @property
    def threshold(self) -> float:
        """The calibrated threshold for an abstract."""
        return min((selector.threshold for selector in self._selectors), default=0.0)

    def map(
        self,
        batch: Batch,
        keywords: Sequence[Sequence[Keyword]],
        *,
        top: int | None,
        threshold: float | None,
        evidence: bool,
    ) -> list[tuple[list[Keyword], list[Subject]]]:
        """Each document's keywords, with the concepts that they name or narrow, and its subjects, best first.

        With neither `top` nor `threshold`, the calibrated threshold chooses, and a keyword brings the concept it names.
        """
        if not self._selectors or not keywords:
            return [(list(own), []) for own in keywords]
        text = BatchText(batch, keywords, self._keyword_threshold)
        flat = [keyword for own in keywords for keyword in own]
        subjects: list[list[Subject]] = [[] for _ in keywords]
        for selector, is_excluded in zip(self._selectors, self._excluded, strict=True):
            candidates = selector.candidates(text)
            named, narrowed = candidates.keywords.links()
            _link(flat, named, np.where(is_excluded.take(narrowed), -1, narrowed), selector.thesaurus)
            scores = selector.score(candidates)
            scores = scores.only((~is_excluded.take(scores.concepts)).nonzero()[0])
            if top is None and threshold is None:
                is_named = _named_by_keywords(scores, text, named)
                is_wanted = is_named | selector.passes(scores, candidates)
            else:
                is_named = np.zeros(len(scores.concepts), np.bool_)
                is_wanted = scores.probabilities >= (threshold or 0)
            _add_subjects(subjects, _best(scores, is_wanted, is_named, top or MOST_CONCEPTS), candidates, evidence)
        if len(self._selectors) > 1:
            subjects = [_merged(own, top or MOST_CONCEPTS) for own in subjects]
        linked = iter(flat)
        return [(list(islice(linked, len(own))), found) for own, found in zip(keywords, subjects, strict=True)]

    def find(self, iri: str) -> Subject | None:
        """The concept with this IRI or its successor, with the score 0, unless it is unknown or excluded."""
        for selector, is_excluded in zip(self._selectors, self._excluded, strict=True):
            if (number := selector.thesaurus.number(iri)) is not None and not is_excluded[number]:
                concept, ancestors = selector.thesaurus.lineage(number)
                return Subject(concept, 0.0, (), ancestors)
        return None

    def link(self, phrase: str) -> tuple[Subject | None, tuple[Concept, ...]]:
        """The concept that a phrase names; or else None, and what `Keyword.narrows` would be."""
        batch, keywords = Batch([Document()], self._language), [[Keyword(phrase, 1.0, "author")]]
        [([keyword], subjects)] = self.map(batch, keywords, top=None, threshold=None, evidence=False)
        named = (Subject(found.concept, 1.0, (), found.ancestors) for found in subjects if found.iri == keyword.concept)
        return next(named, None), keyword.narrows


def _named_by_keywords(scores: Scored, text: BatchText, named: Indices) -> Flags:
    """Which concepts a given keyword names. Unless it is the author's, the ranker may rule the concept out."""
    naming = (named >= 0) & (text.keyword_scores >= text.threshold)
    pairs = Pairs(text.keyword_documents[naming], named[naming])
    rows = pairs.find(scores.documents, scores.concepts)
    by_author = at_rows(pairs.sums(text.by_author[naming]), rows) > 0
    return by_author | ((rows >= 0) & (scores.probabilities >= _LEAST_NAMED))


def _best(scores: Scored, is_wanted: Flags, is_named: Flags, limit: int) -> Scored:
    """At most `limit` of each document's wanted concepts, the named ones last to go. Ties keep the order of IRIs."""
    rows = is_wanted.nonzero()[0]
    rows = rows[ranks(scores.documents.take(rows), (scores.probabilities + is_named).take(rows)) < limit]
    return scores.only(rows.take((-scores.probabilities.take(rows)).argsort(kind="stable")))


def _link(keywords: list[Keyword], named: Indices, narrowed: Indices, thesaurus: Thesaurus) -> None:
    """Fill in `concept` and `narrows`, where an earlier thesaurus has not."""
    for at, (concept, parent) in enumerate(zip(named.tolist(), narrowed.tolist(), strict=True)):
        old = keywords[at]
        if concept >= 0 and not old.concept:
            keywords[at] = Keyword(old.text, old.score, old.source, old.evidence, old.variants, thesaurus.iris[concept])
        elif parent >= 0 and not (old.concept or old.narrows):
            broader, ancestors = thesaurus.lineage(parent)
            keywords[at] = Keyword(
                old.text, old.score, old.source, old.evidence, old.variants, "", (broader, *ancestors)
            )


def _add_subjects(subjects: list[list[Subject]], chosen: Scored, candidates: BatchCandidates, evidence: bool) -> None:
    lineage = candidates.thesaurus.lineage
    for document, number, score in zip(*(column.tolist() for column in chosen), strict=True):
        concept, ancestors = lineage(number)
        reasons = candidates.evidence(document, number) if evidence else ()
        subjects[document].append(Subject(concept, score, reasons, ancestors))


def _merged(subjects: Iterable[Subject], limit: int) -> list[Subject]:
    """The best subjects of several thesauri, which may share concepts."""
    best: dict[str, Subject] = {}
    for subject in sorted(subjects, key=lambda subject: (-subject.score, subject.iri)):
        best.setdefault(subject.iri, subject)
    return list(best.values())[:limit]


def _excluded(thesaurus: Thesaurus, concepts: Sequence[str], branches: Sequence[str]) -> Flags:
    roots = [number for name in branches for number in thesaurus.find(name)]
    is_excluded = np.zeros(len(thesaurus), np.bool_)
    is_excluded[[number for name in concepts for number in thesaurus.find(name)]] = True
    if roots:
        is_excluded[roots + thesaurus.narrower.reachable(roots)] = True
    return is_excluded


def _advice(name: str, vocabulary: Vocabulary) -> str:
    similar = vocabulary.search(name, 1)
    return f"; did you mean {similar[0][0].label!r}?" if similar else "; check its spelling"
