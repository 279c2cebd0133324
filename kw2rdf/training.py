"""Making a model from documents that have keywords or concepts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.evaluation.runs import Evaluation, evaluate, unseen
from kw2rdf.keywords.cascade import checksum
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.training import train_keywords
from kw2rdf.language import LANGUAGES
from kw2rdf.language.normalize import primary_language
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary import Vocabulary

_HOLD_BACK_ONE_IN = 10
_FEWEST_HELD_BACK, _MOST_HELD_BACK = 3, 500
_NEGLIGIBLE_SHARE = 0.02  # of held-back documents, too few to be worth a second training


@dataclass(frozen=True, slots=True)
class Training:
    """A new model, what it learnt from, and how well it does."""

    model: Model
    start: Model | None  # the model that was adapted
    learnt: Sequence[Document]
    unlabelled: int  # documents with nothing to learn from
    scores: Evaluation | None  # on held-back documents, if there were enough
    start_scores: Evaluation | None  # on the same documents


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
    documents = list(documents)
    language = language and check_language(language)
    with_keywords = [document for document in documents if document.keywords]
    learns_concepts = bool(vocabulary) and any(document.concepts for document in documents)
    if with_keywords:
        model = train_keywords(
            with_keywords,
            method=method,
            language=language,
            options=options,
            start_from=start_from,
            seed=seed,
            progress=progress,
        )
    elif learns_concepts:
        model = start_from or Model.default()
    else:
        raise ModelError(_why_nothing_to_learn(documents))
    if vocabulary and learns_concepts:
        from kw2rdf.concepts.training import train_concepts

        model = train_concepts(documents, vocabulary, model, progress)
    return model


def train_and_score(
    documents: Iterable[Document],
    *,
    method: str = "cascade",
    language: str | None = None,
    options: Mapping[str, str] | None = None,
    start_from: Model | None = None,
    from_scratch: bool = False,
    vocabulary: Vocabulary | None = None,
    progress: Progress = silent,
) -> Training:
    """`train` as the command does it: adapting the built-in model where it fits, and scoring on held-back documents."""
    language = language and check_language(language)
    documents = list(documents)
    labelled = [d for d in documents if d.keywords or (vocabulary and d.concepts)] or documents
    if not (start_from or from_scratch) and method == "cascade":
        start_from = _built_in_start(labelled)
    fit = partial(train, method=method, language=language, options=options, start_from=start_from, progress=progress)
    learnt, held = hold_back(labelled, start_from)
    model = fit(learnt, vocabulary=vocabulary)
    scores = evaluate(held, model, vocabulary, progress=progress) if held else None
    start_scores = evaluate(held, start_from, vocabulary) if held and start_from else None
    if len(held) > _NEGLIGIBLE_SHARE * len(labelled):
        model, learnt = fit(labelled, vocabulary=vocabulary), labelled
    return Training(model, start_from, learnt, len(documents) - len(labelled), scores, start_scores)


def check_language(tag: str) -> str:
    """The language of a model for this tag or English name. Raises `UsageError` if there can be none."""
    by_name = {analyser.name: code for code, analyser in LANGUAGES.items()}
    language = by_name.get(tag.lower()) or primary_language(tag)
    if language not in LANGUAGES:
        raise UsageError(f"there is no stemmer for the language '{tag}'; choose one of {', '.join(LANGUAGES)}")
    return language


def _built_in_start(documents: list[Document]) -> Model | None:
    """The built-in model, unless these are mostly the very papers that it was trained on."""
    with_keywords = [document for document in documents if document.keywords]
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


def _why_nothing_to_learn(documents: Sequence[Document]) -> str:
    if not documents:
        return "there are no documents to learn from; give papers or records that have keywords"
    if any(document.concepts for document in documents):
        return "the documents have concepts but no keywords; name their vocabulary with `vocabulary`"
    return f"none of the {len(documents):,} documents has keywords or concepts to learn from; give some that do"
