"""From a batch and its keywords to concepts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from kw2rdf.annotation import Concept, Keyword, Subject
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.candidates.keywords import Keywords
from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.meaning import is_semantic
from kw2rdf.concepts.catalogue import catalogues_of
from kw2rdf.concepts.class_marks import classified
from kw2rdf.concepts.pairs import Flags, at_rows, marked
from kw2rdf.concepts.ranking.ranker import PART, ConceptModel, shipped
from kw2rdf.concepts.ranking.selection import Scored, Selector
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import WEAK, have
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.support.keys import Indices, paired, positions_in, ranks
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.thesaurus import Thesaurus

if TYPE_CHECKING:
    from kw2rdf.concepts.catalogue.trained import Catalogue

MOST_CONCEPTS = 20
_LEAST_NAMED = 0.05  # the score under which a concept is not given even though a keyword of the model names it


class ConceptMapper:
    """Selects concepts from each thesaurus on its own, so that one does not change what another gives.

    `exclude` and `exclude_branches` take IRIs or labels. `built_in` replaces the shipped rankers, for measurements.
    A catalogue that one of `other_models` has learnt serves too, since it is not tied to a language.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        model: Model,
        *,
        exclude: Sequence[str] = (),
        exclude_branches: Sequence[str] = (),
        built_in: Sequence[ConceptModel] = (),
        other_models: Sequence[Model] = (),
    ) -> None:
        self._vocabulary, self._model, self._built_in = vocabulary, model, built_in
        self._excluded = _excluded(vocabulary, exclude, exclude_branches)
        self._trained: list[ConceptModel] = []
        if vocabulary and PART in model.parts:
            older = ConceptModel.from_state(model.parts[PART])
            self._trained.append(replace(older, language=model.language, discounts_verbs=False))
        self._selectors_by_language: dict[str, list[Selector | Catalogue]] = {}
        catalogues = catalogues_of(model, *other_models)
        self._catalogues = [
            next(filter(None, (one.for_thesaurus(own) for one in catalogues)), None) for own in vocabulary.thesauri
        ]
        for own, catalogue in zip(vocabulary.thesauri, self._catalogues, strict=True):
            if own.is_semantic and not catalogue:
                _ = own.vectors  # now, and not in each worker
        if self._trained:
            self._selectors(model.language)  # a model that does not fit the vocabulary is refused now

    @property
    def threshold(self) -> float:
        """The calibrated threshold for an abstract."""
        return min((selector.threshold for selector in self._selectors(self._model.language)), default=0.0)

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
        if not self._vocabulary.thesauri or not keywords:
            return [(list(own), []) for own in keywords]
        text = BatchText(batch, keywords, self._model.method_for(batch.language).threshold)
        flat = [keyword for own in keywords for keyword in own]
        subjects: list[list[Subject]] = [[] for _ in keywords]
        for selector, is_excluded in zip(self._selectors(batch.language), self._excluded, strict=True):
            candidates = selector.candidates(text)
            scores, (named, narrowed) = selector.score(candidates), candidates.links()
            narrowed[is_excluded[narrowed]] = -1
            _link(flat, named, narrowed, selector.thesaurus, batch.language)
            if top is None and threshold is None:
                is_named = _named_by_keywords(scores, text, named)
                is_wanted = is_named | selector.passes(scores, candidates)
            else:
                is_named = np.zeros(len(scores.concepts), np.bool_)
                is_wanted = scores.probabilities >= (threshold or 0)
            is_wanted[is_excluded[scores.concepts]] = False
            _add_subjects(subjects, _best(scores, is_wanted, is_named, top or MOST_CONCEPTS), candidates, evidence)
            for position, concept in classified(batch.documents, selector.thesaurus):
                if not is_excluded[concept]:
                    found, ancestors = selector.thesaurus.lineage(concept, batch.language)
                    subjects[position] = _merged([Subject(found, 1.0, (), ancestors), *subjects[position]], top)
        if len(self._excluded) > 1:
            subjects = [_merged(own, top) for own in subjects]
        linked = iter(flat)
        return [(list(islice(linked, len(own))), found) for own, found in zip(keywords, subjects, strict=True)]

    def find(self, iri: str, language: str = "") -> Subject | None:
        """The concept with this IRI or its successor, with the score 0, unless it is unknown or excluded."""
        for thesaurus, is_excluded in zip(self._vocabulary.thesauri, self._excluded, strict=True):
            if (number := thesaurus.number(iri)) is not None and not is_excluded[number]:
                concept, ancestors = thesaurus.lineage(number, language or self._vocabulary.language)
                return Subject(concept, 0.0, (), ancestors)
        return None

    def link(self, phrase: str, language: str = "") -> tuple[Subject | None, tuple[Concept, ...]]:
        """The concept that a phrase names; or else None, and what `Keyword.narrows` would be."""
        language = language or self._vocabulary.language
        keywords = [Keyword(phrase, 1.0, "author")]
        text = BatchText(Batch([Document()], language), [keywords])
        for thesaurus, is_excluded in zip(self._vocabulary.thesauri, self._excluded, strict=True):
            named, narrowed = Keywords(Labels(text, thesaurus)).links()
            narrowed[is_excluded[narrowed]] = -1
            _link(keywords, named, narrowed, thesaurus, language)
        found = self.find(keywords[0].concept, language)
        return found and replace(found, score=1.0), keywords[0].narrows

    def _selectors(self, language: str) -> "list[Selector | Catalogue]":
        if language not in self._selectors_by_language:
            self._selectors_by_language[language] = [
                catalogue
                or Selector(
                    own, language, [*self._trained, *(self._built_in or shipped(semantic=is_semantic(own, language)))]
                )
                for own, catalogue in zip(self._vocabulary.thesauri, self._catalogues, strict=True)
            ]
        return self._selectors_by_language[language]


def _named_by_keywords(scores: Scored, text: BatchText, named: Indices) -> Flags:
    """Which concepts a given keyword names. Unless it is the author's, the ranker may rule the concept out."""
    rows = positions_in(paired(scores.documents, scores.concepts), paired(text.keyword_documents, named))
    is_naming = have(text.keyword_traits, but_no=WEAK) & (
        text.by_author | (at_rows(scores.probabilities, rows) >= _LEAST_NAMED)
    )
    return marked(rows[is_naming], len(scores.concepts) + 1)[:-1]


def _best(scores: Scored, is_wanted: Flags, is_named: Flags, limit: int) -> Scored:
    """At most `limit` of each document's wanted concepts, the named ones last to go. Ties keep the order of IRIs."""
    rows = is_wanted.nonzero()[0]
    if len(rows) > limit:
        rows = rows[ranks(scores.documents[rows], (scores.probabilities + is_named)[rows]) < limit]
    return scores.only(rows[(-scores.probabilities[rows]).argsort(kind="stable")])


def _link(keywords: list[Keyword], named: Indices, narrowed: Indices, thesaurus: Thesaurus, language: str) -> None:
    """Fill in `concept` and `narrows`, where an earlier thesaurus has not."""
    for at, (concept, parent) in enumerate(zip(named.tolist(), narrowed.tolist(), strict=True)):
        old = keywords[at]
        if concept >= 0 and not old.concept:
            iri = thesaurus.concept(concept, language).iri
            keywords[at] = Keyword(old.text, old.score, old.source, old.evidence, old.variants, iri, (), old.language)
        elif parent >= 0 and not (old.concept or old.narrows):
            broader, ancestors = thesaurus.lineage(parent, language)
            keywords[at] = Keyword(
                old.text, old.score, old.source, old.evidence, old.variants, "", (broader, *ancestors), old.language
            )


def _add_subjects(subjects: list[list[Subject]], chosen: Scored, candidates: BatchCandidates, evidence: bool) -> None:
    lineage, language = candidates.thesaurus.lineage, candidates.text.language
    for document, number, score in zip(*(column.tolist() for column in chosen), strict=True):
        concept, ancestors = lineage(number, language)
        reasons = candidates.evidence(document, number) if evidence else ()
        similar = candidates.extra.similar(document, number) if evidence and candidates.extra else ()
        subjects[document].append(Subject(concept, score, reasons, ancestors, similar))


def _merged(subjects: Iterable[Subject], top: int | None) -> list[Subject]:
    """The best subjects, each concept once with its highest score."""
    best: dict[str, Subject] = {}
    for subject in sorted(subjects, key=lambda subject: (-subject.score, subject.iri)):
        best.setdefault(subject.iri, subject)
    return list(best.values())[: top or MOST_CONCEPTS]


def _excluded(vocabulary: Vocabulary, concepts: Sequence[str], branches: Sequence[str]) -> list[Flags]:
    """For each thesaurus, (n_concepts,). A branch is a concept with all under it, or a scheme or collection."""
    excluded = [np.zeros(len(thesaurus), np.bool_) for thesaurus in vocabulary.thesauri]
    for name in (*concepts, *branches):
        is_known = False
        for thesaurus, is_excluded in zip(vocabulary.thesauri, excluded, strict=True):
            found = thesaurus.find(name, vocabulary.language)
            if name in branches:
                found = found + thesaurus.narrower.reachable(found) or thesaurus.members(name)
            is_excluded[found] = True
            is_known |= bool(found)
        if not is_known:
            similar = vocabulary.search(name, 1)
            advice = f"did you mean {similar[0][0].label!r}?" if similar else "check its spelling"
            raise UsageError(f"cannot exclude {name!r}: the vocabulary has no such IRI or label; {advice}")
    return excluded
