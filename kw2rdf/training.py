"""Making a model from documents that have keywords or concepts."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path

from kw2rdf.concepts.catalogue import PART_PREFIX
from kw2rdf.concepts.catalogue.records import keywords_as_headings
from kw2rdf.concepts.ranking.ranker import PART
from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.evaluation.matching import judge_concepts
from kw2rdf.evaluation.runs import Evaluation, evaluate, unseen
from kw2rdf.evaluation.scores import Result, Scores
from kw2rdf.keywords.cascade import checksum
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.training import train_keywords
from kw2rdf.language import LANGUAGES
from kw2rdf.language.normalize import primary_language
from kw2rdf.support.progress import Progress, silent
from kw2rdf.support.spool import Spool
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.headings import HeadingResolver

logger = logging.getLogger(__name__)

_FEWEST_SCORED = 30  # indexed records
_FEWEST_BESIDE_CATALOGUE = 200  # documents with keywords; fewer are mostly strays, such as a publisher's "Paperback"
_HOLD_BACK_ONE_IN = 10
_FEWEST_HELD_BACK, _MOST_HELD_BACK = 3, 500
_NEGLIGIBLE_SHARE = 0.02  # of held-back documents, too few to be worth a second training


@dataclass(frozen=True, slots=True)
class Training:
    """A new model, what it learnt from, and how well it does."""

    model: Model
    start: Model | None  # the model whose keywords were adapted
    with_keywords: Sequence[Document]  # the documents whose keywords were learnt
    unlabelled: int  # documents with nothing to learn from
    scores: Evaluation  # on held-back documents, where there were enough
    start_scores: Scores | None  # of the starting model's keywords, on the same documents


def train(
    documents: Iterable[Document],
    *,
    method: str = "cascade",
    language: str | None = None,
    options: Mapping[str, str] | None = None,
    start_from: Model | None = None,
    vocabulary: Vocabulary | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """Learn keywords from the documents that have some and, given a vocabulary, concepts likewise.

    With `start_from` the result is that model, adapted. Raises `ModelError` if there is nothing to learn.
    """
    language = language and check_language(language)
    fit = partial(train_keywords, method=method, language=language, options=options, seed=seed, progress=progress)
    with Spool[Document]() as indexed:
        with_keywords, _ = _sort_out(documents, vocabulary, indexed, None)
        model = start_from or Model.default()
        with _beside_concepts(indexed):
            model = fit(with_keywords, start_from=start_from) if with_keywords else model
        return _with_catalogues(model, indexed, vocabulary, progress)[0]


def train_and_score(
    documents: Iterable[Document],
    *,
    method: str = "cascade",
    language: str | None = None,
    options: Mapping[str, str] | None = None,
    start_from: Model | None = None,
    from_scratch: bool = False,
    vocabulary: Vocabulary | None = None,
    unresolved: Path | None = None,
    progress: Progress = silent,
) -> Training:
    """`train` as the command does it: adapting the built-in model where it fits, and scoring on held-back documents.

    Without a vocabulary, concepts of CSO are learnt. Headings that the vocabulary lacks are listed in `unresolved`.
    """
    language = language and check_language(language)
    fit = partial(train_keywords, method=method, language=language, options=options, progress=progress)
    is_named = vocabulary is not None
    if vocabulary is None:
        vocabulary, documents = Vocabulary.load("cso"), _without_headings(documents)
    with Spool[Document]() as indexed:
        with_keywords, unlabelled = _sort_out(documents, vocabulary, indexed, unresolved, is_named=is_named)
        if not (start_from or from_scratch) and method == "cascade":
            if is_named and indexed and 0 < len(with_keywords) < _FEWEST_BESIDE_CATALOGUE:
                logger.warning("no keywords are learnt, since only %d documents have any", len(with_keywords))
                with_keywords = []
            start_from = _built_in_start(with_keywords)
        model, learnt, scores, start_scores = start_from or Model.default(), list[Document](), Scores([]), None
        if with_keywords:
            with _beside_concepts(indexed):
                rest, held = hold_back(with_keywords, start_from)
                model, learnt = fit(rest, start_from=start_from), rest
                scores = evaluate(held, model, Vocabulary(), progress=progress).keywords if held else scores
                start_scores = evaluate(held, start_from, Vocabulary()).keywords if held and start_from else None
                if len(held) > _NEGLIGIBLE_SHARE * len(with_keywords):
                    model, learnt = fit(with_keywords, start_from=start_from), with_keywords
        model, concept_scores = _with_catalogues(model, indexed, vocabulary, progress)
    return Training(model, start_from, learnt, unlabelled, Evaluation(scores, concept_scores), start_scores)


def _without_headings(documents: Iterable[Document]) -> Iterator[Document]:
    """Where no vocabulary is named, since another one's headings would name concepts of CSO by chance."""
    count = 0
    for document in documents:
        count += bool(document.headings)
        yield replace(document, headings=(), class_marks=()) if document.headings or document.class_marks else document
    if count:
        logger.warning("%s documents have subject headings; to learn those, name their `vocabulary`", f"{count:,}")


def _sort_out(
    documents: Iterable[Document],
    vocabulary: Vocabulary | None,
    indexed: Spool[Document],
    unresolved: Path | None,
    *,
    is_named: bool = True,
) -> tuple[list[Document], int]:
    """The documents with keywords, and how many have no subjects. Those with concepts are added to `indexed`."""
    resolver = HeadingResolver(vocabulary := vocabulary or Vocabulary())
    is_known = cache(vocabulary.__contains__)
    with_keywords, unknown, unlabelled = [], set[str](), 0
    for document in map(resolver.as_example, documents) if vocabulary else documents:
        unknown.update(filterfalse(is_known, document.concepts))
        has_keywords = document.keywords or any(translation.keywords for translation in document.translations)
        if has_keywords:
            with_keywords.append(document)
        if any(map(is_known, document.concepts)):
            indexed.append(document)
        elif not has_keywords:
            unlabelled += 1
    if is_named and not indexed and (moved := keywords_as_headings(with_keywords, vocabulary)):
        logger.warning("the documents' keywords are labels of the vocabulary, so they are learnt as its concepts")
        rest, unresolvable = _sort_out(moved, vocabulary, indexed, unresolved, is_named=False)
        return rest, unlabelled + unresolvable
    resolver.report(unresolved)
    if not (with_keywords or indexed):
        raise ModelError(_why_nothing_to_learn(unlabelled, min(unknown, default="")))
    if unknown and vocabulary:
        logger.warning("the vocabulary lacks %d of the documents' concepts, such as %s", len(unknown), min(unknown))
    return with_keywords, unlabelled


@contextmanager
def _beside_concepts(indexed: Sized) -> Iterator[None]:
    """A catalogue often has keywords in a few records, which must not keep its concepts from being learnt."""
    try:
        yield
    except ModelError as error:
        if not indexed:
            raise
        logger.warning("no keywords are learnt: %s", error)


def _with_catalogues(
    model: Model, indexed: Spool[Document], vocabulary: Vocabulary | None, progress: Progress
) -> tuple[Model, Scores]:
    """The model with what the documents teach about each thesaurus, in the place of any concepts that it knew."""
    if not (indexed and vocabulary):
        return model, Scores([])
    from kw2rdf.concepts.catalogue.training import train_catalogue

    parts = {name: part for name, part in model.parts.items() if name != PART and not name.startswith(PART_PREFIX)}
    results, errors = list[Result](), []
    for order, thesaurus in enumerate(vocabulary.thesauri):
        try:
            catalogue, held = train_catalogue(indexed, thesaurus, model, progress)
        except ModelError as error:
            errors.append(error)
            continue
        parts[f"{PART_PREFIX}{order}"] = catalogue.state()
        for record, subjects in held if len(held) >= _FEWEST_SCORED else []:
            gold = Document(concepts=tuple(thesaurus.iris[concept] for concept in record.concepts))
            chosen = [subject for subject in subjects if subject.score >= catalogue.threshold]
            results.append(judge_concepts(gold, subjects, chosen, record.language))
    if len(errors) == len(vocabulary.thesauri):
        raise errors[0]
    for problem in errors:
        logger.warning("%s", problem)
    return replace(model, parts=parts), Scores(results)


def check_language(tag: str) -> str:
    """The language of a model for this tag or English name. Raises `UsageError` if there can be none."""
    by_name = {analyser.name: code for code, analyser in LANGUAGES.items()}
    language = by_name.get(tag.lower()) or primary_language(tag)
    if language not in LANGUAGES:
        raise UsageError(f"there is no stemmer for the language '{tag}'; choose one of {', '.join(LANGUAGES)}")
    return language


def _built_in_start(with_keywords: list[Document]) -> Model | None:
    """The built-in model, unless these are mostly the very papers that it was trained on."""
    return Model.default() if 2 * len(unseen(with_keywords, Model.default())) >= len(with_keywords) else None


def hold_back(documents: Sequence[Document], start_from: Model | None = None) -> tuple[list[Document], list[Document]]:
    """Documents to learn from, and some others, new to `start_from`, to score on. Copies of a paper stay together."""
    eligible = sorted({checksum(d) for d in (unseen(documents, start_from) if start_from else documents)})
    count = min(len(eligible) // _HOLD_BACK_ONE_IN, _MOST_HELD_BACK)
    held = set(eligible[:count] if count >= _FEWEST_HELD_BACK else ())
    sides: tuple[list[Document], list[Document]] = ([], [])
    for document in documents:
        sides[checksum(document) in held].append(document)
    return sides


def _why_nothing_to_learn(documents: int, unknown_concept: str) -> str:
    if not documents:
        return "there are no documents to learn from; give papers or records that have keywords or concepts"
    if unknown_concept:
        return (
            f"no document has keywords, and their concepts, such as {unknown_concept}, are not in the vocabulary; "
            "name theirs with `vocabulary`"
        )
    return (
        f"none of the {documents:,} documents has keywords or concepts to learn from; "
        "give some that do, or name the vocabulary of their headings with `vocabulary`"
    )
