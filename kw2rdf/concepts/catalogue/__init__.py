"""Learning concepts from a library's own indexed records.

The constants in this package were chosen on held-out records of the train parts of the concept corpora.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from kw2rdf.keywords.model import Model
from kw2rdf.vocabulary import Vocabulary

if TYPE_CHECKING:
    from kw2rdf.concepts.catalogue.trained import Catalogue

logger = logging.getLogger(__name__)

PART_PREFIX = "catalogue-"  # of a model's parts; there is one for each thesaurus

_loaded: WeakKeyDictionary[Model, list["Catalogue"]] = WeakKeyDictionary()


def catalogues_of(*models: Model) -> list["Catalogue"]:
    """What the models have learnt from indexed records."""
    for model in models:
        if model not in _loaded and (names := sorted(name for name in model.parts if name.startswith(PART_PREFIX))):
            from kw2rdf.concepts.catalogue.trained import Catalogue

            _loaded[model] = [Catalogue.from_state(model.parts[name]) for name in names]
    return [catalogue for model in models for catalogue in _loaded.get(model, [])]


def vocabulary_for(
    models: Sequence[Model], names: Sequence[str | Path] = (), *, base: str | None = None, semantic: bool = False
) -> Vocabulary:
    """The vocabularies of these files or names. Without any, those that the models carry, and else CSO."""
    catalogues, language = catalogues_of(*models), models[0].language
    if catalogues and not names:
        for catalogue in catalogues:
            if semantic or catalogue.is_semantic:
                catalogue.thesaurus.use_meanings()
        thesauri = {catalogue.thesaurus.fingerprint: catalogue.thesaurus for catalogue in catalogues}
        return Vocabulary(list(thesauri.values()), language)
    vocabulary = Vocabulary.load(*names or ["cso"], base=base, language=language, semantic=semantic)
    for catalogue in catalogues:
        if vocabulary and not any(map(catalogue.for_thesaurus, vocabulary.thesauri)):
            message = "what the model learnt about %s does not fit this vocabulary; leave out `vocabulary` to use it"
            logger.warning(message, catalogue.thesaurus.name)
    return vocabulary
