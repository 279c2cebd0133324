"""Running a model on documents whose own keywords and concepts are hidden from it."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, Corrector, Settings
from kw2rdf.concepts.catalogue import catalogues_of, vocabulary_for
from kw2rdf.concepts.catalogue.records import keywords_as_headings
from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.evaluation.matching import CUTS, judge_concepts, judge_keywords, match_key
from kw2rdf.evaluation.scores import Result, Scores
from kw2rdf.keywords.cascade import Cascade, checksum
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.published.wu import Wu
from kw2rdf.language.versions import by_language
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.headings import HeadingResolver

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    keywords: Scores
    concepts: Scores

    @property
    def targets(self) -> dict[str, Scores]:
        """The scores that rest on some documents."""
        return {name: scores for name, scores in vars(self).items() if scores.documents}


def evaluate(
    documents: Sequence[Document],
    model: Model,
    vocabulary: Vocabulary | None = None,
    *,
    threshold: float | None = None,
    corrector: Corrector | None = None,
    unresolved: Path | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score keywords on the documents that have some and, given a vocabulary or a model that carries one, concepts.

    Raises `ModelError` if no document has anything to compare with.
    """
    if vocabulary is None and catalogues_of(model):
        vocabulary = vocabulary_for([model])
    if vocabulary and catalogues_of(model) and not any(document.headings for document in documents):
        documents = keywords_as_headings(documents, vocabulary) or documents
    documents = _with_gold(documents, vocabulary, unresolved)
    if not corrector and (seen := _count_seen(documents, model)):
        logger.warning("the model was trained on %s of these documents, which flatters its scores", f"{seen:,}")
    return _evaluate(documents, model, vocabulary, threshold, corrector, progress)


def cross_validate(
    documents: Sequence[Document],
    train: Callable[[Sequence[Document]], Model],
    folds: int,
    vocabulary: Vocabulary | None = None,
    *,
    threshold: float | None = None,
    unresolved: Path | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score each document with a model that `train` made from the other folds. The folds are the same in every run."""
    documents = _with_gold(documents, vocabulary, unresolved)
    labelled = [document for document in documents if document.keywords or (vocabulary and document.concepts)]
    fold_of = assign_folds(labelled, folds)
    evaluations = []
    for fold in range(folds):
        progress("Cross-validating", fold, folds)
        model = train([document for document, own in zip(labelled, fold_of, strict=True) if own != fold])
        tested = [document for document, own in zip(labelled, fold_of, strict=True) if own == fold]
        evaluations.append(_evaluate(tested, model, vocabulary, threshold, None, progress))
    return Evaluation(
        Scores(result for evaluation in evaluations for result in evaluation.keywords.results),
        Scores(result for evaluation in evaluations for result in evaluation.concepts.results),
    )


def unseen(documents: Sequence[Document], model: Model) -> list[Document]:
    """The documents that the model was not trained on, as far as it knows."""
    methods = [*model.methods.values()] or [model.method_for(language) for language in by_language(documents)]
    seen = {paper for method in methods if isinstance(method, Cascade) for paper in method.papers.tolist()}
    return [document for document in documents if checksum(document) not in seen]


def gold_vocabulary(
    documents: Iterable[Document], models: Sequence[Model], names: Sequence[str], base: str | None, *, semantic: bool
) -> Vocabulary | None:
    """The named vocabulary or the models' own. Else it is CSO, if that has some of the documents' concepts."""
    if names or catalogues_of(*models):
        return vocabulary_for(models, names, base=base, semantic=semantic)
    gold = {iri for document in documents for iri in document.concepts}
    cso = Vocabulary.load("cso", semantic=semantic) if gold else Vocabulary()
    return cso if any(iri in cso for iri in gold) else None


def assign_folds(documents: Sequence[Document], folds: int) -> list[int]:
    """Each document's fold. Copies of a paper, known by their title, share one, or they would give the answer away."""
    names = [match_key(document.title or document.abstract) or str(index) for index, document in enumerate(documents)]
    papers, paper_of = np.unique(names, return_inverse=True)
    if not 2 <= folds <= len(papers):
        raise UsageError(
            f"{len(papers)} labelled documents cannot make {folds} folds; give more of them or fewer folds"
        )
    found: list[int] = (np.random.default_rng(0).permutation(len(papers))[paper_of] % folds).tolist()
    return found


def _count_seen(documents: Sequence[Document], model: Model) -> int:
    """How many of the documents' keywords, or else concepts, the model has learnt."""
    with_keywords = [document for document in documents if document.keywords]
    indexed = (sum(map(catalogue.has_learnt, documents)) for catalogue in catalogues_of(model))
    return max([len(with_keywords) - len(unseen(with_keywords, model)), *indexed])


def _with_gold(
    documents: Sequence[Document], vocabulary: Vocabulary | None, unresolved: Path | None
) -> Sequence[Document]:
    """With their headings as concepts, and deprecated concepts as their successors."""
    has_headings = any(document.headings for document in documents)
    if vocabulary:
        resolver = HeadingResolver(vocabulary)
        current = cache(lambda iri: concept.iri if (concept := vocabulary.get(iri)) else iri)
        documents = [
            replace(own, concepts=tuple(map(current, own.concepts))) for own in map(resolver.as_example, documents)
        ]
        resolver.report(unresolved)
    has_keywords = any(match_key(keyword) for document in documents for keyword in document.keywords)
    gold = {iri for document in documents for iri in document.concepts}
    unknown = sorted(iri for iri in gold if not (vocabulary and iri in vocabulary))
    if not has_keywords and not gold:
        if has_headings:
            raise ModelError("none of the documents' headings is in the vocabulary; name theirs with `vocabulary`")
        raise ModelError("no document has keywords or concepts to compare with; give documents that have their own")
    if not has_keywords and len(unknown) == len(gold):
        raise ModelError(
            f"the documents' concepts, such as {unknown[0]}, are not in the vocabulary; name theirs with `vocabulary`"
        )
    if vocabulary and unknown:
        message = "%d of the documents' %d concepts, such as %s, are not in the vocabulary and count as missed"
        logger.warning(message, len(unknown), len(gold), unknown[0])
    return documents


def _evaluate(
    documents: Sequence[Document],
    model: Model,
    vocabulary: Vocabulary | None,
    threshold: float | None,
    corrector: Corrector | None,
    progress: Progress,
) -> Evaluation:
    settings = Settings(threshold=threshold, author_keywords=False)
    keywords, concepts = [], []
    if with_keywords := [document for document in documents if document.keywords]:
        keywords = _judge_keywords(with_keywords, Annotator(model, Vocabulary.load(), settings, corrector), progress)
    if vocabulary and (with_concepts := [document for document in documents if document.concepts]):
        concepts = _judge_concepts(with_concepts, Annotator(model, vocabulary, settings, corrector), progress)
    return Evaluation(Scores(result for result in keywords if result.gold), Scores(concepts))


def _judge_keywords(documents: Sequence[Document], annotator: Annotator, progress: Progress) -> list[Result]:
    model = annotator.model
    ranked = _annotate_without_gold(annotator, documents, "Selecting keywords", progress, top=max(CUTS))
    results = [
        judge_keywords(document, best.keywords, annotator.choose_keywords(best.keywords), best.language)
        for document, best in zip(documents, ranked, strict=True)
    ]
    if isinstance(model.method, Wu) and not annotator.corrector:
        rates = model.method.learner.correct_rates(documents, model.analyser_tag(model.language), progress)
        return [replace(result, ratios={**result.ratios, **own}) for result, own in zip(results, rates, strict=True)]
    return results


def _judge_concepts(documents: Sequence[Document], annotator: Annotator, progress: Progress) -> list[Result]:
    ranked = _annotate_without_gold(annotator, documents, "Ranking concepts", progress, top=max(CUTS))
    chosen = _annotate_without_gold(annotator, documents, "Choosing concepts", progress)
    catalogues = catalogues_of(annotator.model)
    uses = (lambda iri: sum(catalogue.uses(iri) for catalogue in catalogues)) if catalogues else None
    return [
        judge_concepts(document, best.concepts, over_threshold.concepts, best.language, uses)
        for document, best, over_threshold in zip(documents, ranked, chosen, strict=True)
    ]


def _annotate_without_gold(
    annotator: Annotator, documents: Sequence[Document], stage: str, progress: Progress, top: int | None = None
) -> Iterable[Annotation]:
    if top:
        annotator = annotator.using(settings=replace(annotator.settings, top=top, threshold=None))
    for done, annotation in enumerate(annotator.annotate_all(map(_without_gold, documents)), 1):
        progress(stage, done, len(documents))
        yield annotation


def _without_gold(document: Document) -> Document:
    translations = tuple(replace(translation, keywords=()) for translation in document.translations)
    return replace(document, keywords=(), concepts=(), headings=(), translations=translations)
