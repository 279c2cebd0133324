"""Making a model from documents that have keywords or concepts."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.evaluation.runs import Evaluation, evaluate, unseen
from kw2rdf.keywords.cascade import checksum
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.registry import method_class
from kw2rdf.language import DEFAULT_LANGUAGE, LANGUAGES
from kw2rdf.language.batch import Batch, batched
from kw2rdf.language.detection import in_language
from kw2rdf.language.normalize import primary_language
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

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
    language: str = DEFAULT_LANGUAGE,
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
    language = check_language(language, start_from)
    with_keywords = [document for document in documents if document.keywords]
    learns_concepts = bool(vocabulary) and any(document.concepts for document in documents)
    if with_keywords:
        settings = TrainingSettings(language, seed, start_from.method if start_from else None, options or {})
        trained = method_class(method).train(with_keywords, settings, progress)
        model = replace(start_from, method=trained) if start_from else Model(trained, language)
    elif learns_concepts and (start_from or language == Model.default().language):
        model = start_from or Model.default()
    else:
        raise ModelError(_why_nothing_to_learn(documents, learns_concepts))
    if vocabulary and learns_concepts:
        from kw2rdf.concepts.training import train_concepts

        model = train_concepts(documents, vocabulary, model, progress)
    return model


def train_and_score(
    documents: Iterable[Document],
    *,
    method: str = "cascade",
    language: str = DEFAULT_LANGUAGE,
    options: Mapping[str, str] | None = None,
    start_from: Model | None = None,
    from_scratch: bool = False,
    vocabulary: Vocabulary | None = None,
    progress: Progress = silent,
) -> Training:
    """`train` as the command does it: adapting the built-in model where it fits, and scoring on held-back documents."""
    language = check_language(language, start_from)
    documents = _in_language(list(documents), language)
    labelled = [d for d in documents if d.keywords or (vocabulary and d.concepts)] or documents
    if not (start_from or from_scratch) and (method, language) == ("cascade", DEFAULT_LANGUAGE):
        start_from = _built_in_start(labelled)
    fit = partial(train, method=method, language=language, options=options, start_from=start_from, progress=progress)
    learnt, held = hold_back(labelled, start_from)
    model = fit(learnt, vocabulary=vocabulary)
    scores = evaluate(held, model, vocabulary, progress=progress) if held else None
    start_scores = evaluate(held, start_from, vocabulary) if held and start_from else None
    if len(held) > _NEGLIGIBLE_SHARE * len(labelled):
        model, learnt = fit(labelled, vocabulary=vocabulary), labelled
    return Training(model, start_from, learnt, len(documents) - len(labelled), scores, start_scores)


def check_language(tag: str, start_from: Model | None = None) -> str:
    """The language of a model for this tag or English name. Raises `UsageError` if there can be none."""
    by_name = {analyser.name: code for code, analyser in LANGUAGES.items()}
    language = by_name.get(tag.lower()) or primary_language(tag)
    if language not in LANGUAGES:
        raise UsageError(f"there is no stemmer for the language '{tag}'; choose one of {', '.join(LANGUAGES)}")
    if start_from and start_from.language != language:
        raise UsageError(
            f"the starting model is for the language {start_from.language}, not {language}; train from scratch"
        )
    return language


def _in_language(documents: Sequence[Document], language: str) -> list[Document]:
    """Without the documents in other languages, whose keywords the model would offer in the wrong one."""
    verdicts = (verdict for some in batched(documents) for verdict in in_language(Batch(some, language)))
    kept = list(compress(documents, verdicts))
    if documents and not kept:
        raise ModelError(f"no document is in the language '{language}'; name theirs with `language`")
    if len(kept) < len(documents):
        logger.warning(
            "passed over %d documents that are not in the language '%s'", len(documents) - len(kept), language
        )
    return kept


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


def _why_nothing_to_learn(documents: Sequence[Document], learns_concepts: bool) -> str:
    if not documents:
        return "there are no documents to learn from; give papers or records that have keywords"
    if learns_concepts:
        return "no document has keywords, and the built-in model is English; start from a model in their language"
    if any(document.concepts for document in documents):
        return "the documents have concepts but no keywords; name their vocabulary with `vocabulary`"
    return f"none of the {len(documents):,} documents has keywords or concepts to learn from; give some that do"
