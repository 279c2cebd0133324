"""Making an annotator from a set-up and a user's choices, and deciding when one becomes the set-up."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kw2rdf.annotator import Annotator, Corrector, Settings
from kw2rdf.concepts.catalogue import catalogues_of, vocabulary_for
from kw2rdf.errors import StoreError, UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.store_setup.recorded import Setup
from kw2rdf.store_setup.saved import (
    copy_name,
    is_semantic,
    own_models,
    setup_of,
    setup_version,
    vocabulary_copies,
    write_setup,
)
from kw2rdf.vocabulary import Vocabulary

if TYPE_CHECKING:  # a run without a store comes through here too, and should start quickly
    from kw2rdf.stores import Store

logger = logging.getLogger(__name__)

_EXCLUSIONS = ("exclude", "exclude_branches")


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What a user asks for. Whatever is left empty comes from the store's set-up, or else is the default."""

    models: Sequence[Path] = ()
    vocabularies: Sequence[str] = ()
    vocabulary_base: str | None = None
    semantic: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # fields of `Settings`


def annotator_for(
    store: "Store | None", choices: Choices, corrector: Corrector | None = None, *, quietly: bool = False
) -> Annotator:
    """The store's annotator, changed by `choices`. Where those differ from its set-up, a warning says so.

    Raises `UsageError` if the store was filled with a model or vocabulary that it has no copy of and is not given.
    """
    setup = setup_of(store) if store else None
    if store is None or setup is None:
        return _annotator(Setup([], [], [], False, Settings()), choices, corrector)
    if missing := _missing(setup, choices):
        raise UsageError(f"{store.location} was filled with {missing}, or start from the defaults with `ignore_setup`")
    annotator = _annotator(setup, choices, corrector)
    if not quietly and (changes := _differences(setup, annotator)) and store.has_content():
        message = "%s is set up with %s; what you gave holds for this run only, until `kw2rdf reindex` is given it"
        logger.warning(message, store.location, " and ".join(changes))
    return annotator


def stored_annotator(store: "Store") -> Annotator:
    """The annotator of the store's set-up. The built-in ones stand in, with a warning, for what it has no copy of."""
    setup = setup_of(store) or Setup([], [], [], False, Settings())
    if missing := _missing(setup, Choices()):
        logger.warning("the built-in defaults are used, but %s was filled with %s", store.location, missing)
    return _annotator(setup, Choices(), None)


def setup_schemes(store: "Store") -> list[str]:
    """The IRIs of the set-up's vocabularies."""
    return setup.schemes if (setup := setup_of(store)) else []


def adopt_setup(store: "Store", annotator: Annotator) -> None:
    """Before `annotator` writes to a store: keep it as the set-up, if the store is empty or has none and it fits.

    A set-up with models of its own also takes in one for a further language, or each run would undo the other's.
    """
    if not (store.folder and store.writable):
        return
    if not store.has_content():
        save_setup(store, annotator)
    elif (setup := setup_of(store)) is None:
        return
    elif setup.models is None or setup.vocabularies is None or not setup_version(store):
        models = own_models(annotator) if setup.models is None else list(map(Model.load, setup.models))
        if set(setup.schemes) == set(annotator.vocabulary.schemes) and (models or setup.models is not None):
            write_setup(store, models, annotator.vocabulary, setup.settings)
    elif models := _joining(setup, annotator):
        logger.warning("the set-up of %s gains a model, for a language that it had none for", store.location)
        write_setup(store, models, _annotator(setup, Choices(), None).vocabulary, setup.settings)


def save_setup(store: "Store", annotator: Annotator) -> None:
    """Make this the store's set-up, in the place of any other. What it has learnt from reviewers is no part of it."""
    if not store.writable:
        raise StoreError(f"{store.location} is open for reading only; open it with mode='write'")
    write_setup(store, own_models(annotator), annotator.vocabulary, annotator.settings)


def _annotator(setup: Setup, choices: Choices, corrector: Corrector | None) -> Annotator:
    given = list(map(Model.load, choices.models))
    staying = [model for model in map(Model.load, setup.models or ()) if not given or _still_serves(model, given)]
    models = [*given, *staying] or [Model.default()]
    kept: dict[str, Any] = {}
    if not {"top", "threshold"}.isdisjoint(choices.settings):  # together they say how many subjects a paper gets
        kept |= {"top": None, "threshold": None}
    settings = replace(setup.settings, **kept | dict(choices.settings))
    # A model that was trained on a catalogue brings its vocabulary, unless the store has an edition of that.
    brought = {catalogue.thesaurus.scheme for catalogue in catalogues_of(*given)}
    names = choices.vocabularies or (setup.vocabularies if brought <= set(setup.schemes) else None) or ()
    base = choices.vocabulary_base or (None if settings.base == DEFAULT_BASE else settings.base)
    vocabulary = vocabulary_for(models, names, base=base, semantic=choices.semantic or setup.semantic)
    inherited = {name for name in _EXCLUSIONS if getattr(settings, name) and name not in choices.settings}
    if inherited and names != setup.vocabularies:
        old = Vocabulary.load(*setup.vocabularies or ())
        followed: dict[str, Any] = {name: _followed(getattr(settings, name), old, vocabulary) for name in inherited}
        settings = replace(settings, **followed)
    return Annotator(models, vocabulary, settings, corrector)


def _followed(names: Sequence[str], old: Vocabulary, new: Vocabulary) -> tuple[str, ...]:
    """Labels and IRIs of the `old` vocabulary, as they must be put for the `new` one. What has gone is left out."""
    followed: list[str] = []
    for name in names:
        meant = [successor.iri for concept in old.find(name) for successor in new.successors(concept.iri)]
        found = [concept.iri for concept in new.find(name)]
        still_fits = set(found) >= set(meant) and (found or any(part.members(name) for part in new.thesauri))
        followed += [name] if still_fits else meant
    return tuple(dict.fromkeys(followed))


def _still_serves(model: Model, given: Sequence[Model]) -> bool:
    """Whether it has a language that none of the given models has, or a catalogue where they have none."""
    return not _languages([model]) <= _languages(given) or bool(catalogues_of(model) and not catalogues_of(*given))


def _languages(models: Sequence[Model]) -> set[str]:
    return {language for model in models for language in model.languages}


def _joining(setup: Setup, annotator: Annotator) -> list[Model]:
    """The annotator's models, if they are the set-up's own and further ones for other languages. Those are kept."""
    names, models = {path.name for path in setup.models or ()}, own_models(annotator)
    old = [model for model in models if copy_name(model) in names]
    new = [model for model in models if copy_name(model) not in names]
    adds_languages = all(model.languages for model in new) and _languages(new).isdisjoint(_languages(old))
    return [*old, *new] if new and 0 < len(old) == len(names) and adds_languages else []


def _missing(setup: Setup, choices: Choices) -> str:
    """What the store has no copy of and `choices` do not give, with the remedy."""
    lacking = {}
    if setup.models is None and not choices.models:
        lacking["`model`"] = "a trained model"
    if setup.vocabularies is None and not choices.vocabularies:
        lacking["`vocabulary`"] = f"the vocabulary {' and '.join(setup.schemes)}"
    return f"{' and '.join(lacking.values())}, and has no copy; give {' and '.join(lacking)} once" if lacking else ""


def _differences(setup: Setup, annotator: Annotator) -> list[str]:
    """What the set-up has in the place of what `annotator` has."""
    changes, copies = [], vocabulary_copies(annotator.vocabulary)
    models = set(map(copy_name, own_models(annotator)))
    if setup.models is not None and models != {path.name for path in setup.models} and not _joining(setup, annotator):
        changes.append("other models" if setup.models else "the built-in models")
    if set(setup.schemes) != set(annotator.vocabulary.schemes):
        changes.append(f"the vocabulary {' and '.join(setup.schemes)}" if setup.schemes else "no vocabulary")
    elif setup.vocabularies and {Path(name).name for name in setup.vocabularies} != copies.keys():
        changes.append("another edition of the vocabulary")
    if is_semantic(annotator.vocabulary) and not setup.semantic:
        changes.append("no `semantic`")
    for name, value in asdict(setup.settings).items():
        if value != getattr(annotator.settings, name):
            changes.append(_in_words(name, value))
    return changes


def _in_words(setting: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{'' if value else 'no '}{setting.replace('_', ' ')}"
    if value is None or value == ():
        return f"no `{setting}`"
    return f"`{setting}` {', '.join(value) if isinstance(value, tuple) else value}"
