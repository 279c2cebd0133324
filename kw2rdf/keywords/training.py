"""Training a keyword method for each language of some documents."""

import logging
from collections.abc import Iterable, Mapping

from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.model import Model, has_built_in
from kw2rdf.keywords.registry import method_class
from kw2rdf.language.versions import by_language
from kw2rdf.support.progress import Progress, silent

logger = logging.getLogger(__name__)

# Beside the commonest language, fewer documents than this are left to the built-in models: to adapt one, and to
# do better than the general model from nothing.
_LEAST_TO_ADAPT, _LEAST_FROM_NOTHING = 10, 100


def train_keywords(
    documents: Iterable[Document],
    *,
    method: str = "cascade",
    language: str | None = None,
    options: Mapping[str, str] | None = None,
    start_from: Model | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """A model for the languages in which documents have both text and keywords, or for `language` alone.

    With `start_from` it is that model, adapted; for a language that it lacks, the built-in one is adapted.
    Raises `ModelError` if there is nothing to learn.
    """
    groups = {
        found: kept
        for found, own in by_language(documents, language or "").items()
        if (kept := [d for d in own if d.keywords])
    }
    groups = dict(sorted(groups.items(), key=lambda item: -len(item[1])))
    main = language or next(iter(groups), None)
    if main is None or main not in groups:
        which = f"the language '{language}'" if language else "a language that kw2rdf can read"
        raise ModelError(f"no document with keywords is in {which}; the keywords must be in the language of the text")
    start = start_from or Model()
    methods = dict(start.methods)
    for own_language, own in groups.items():
        adapts = start_from and (own_language in start.languages or has_built_in(own_language))
        if own_language != main and (language or len(own) < (_LEAST_TO_ADAPT if adapts else _LEAST_FROM_NOTHING)):
            reason = f"not in the language '{language}'" if language else "too few to learn from"
            logger.warning(
                "passed over %d documents in the language '%s', which are %s", len(own), own_language, reason
            )
            continue
        tag = start.analyser_tag(own_language)
        settings = TrainingSettings(tag, seed, start.method_for(own_language) if adapts else None, options or {})
        try:
            methods[tag] = method_class(method).train(own, settings, progress)
        except (ModelError, UsageError) as error:
            if own_language == main:
                raise
            logger.warning("passed over %d documents in the language '%s': %s", len(own), own_language, error)
    return Model(methods, start.parts)
