"""A store's set-up: the models, vocabularies and settings that fill it, of which it keeps its own copies.

The first annotator that writes to a store becomes its set-up. A store that was filled without one, as by release 1,
records enough to tell a built-in model or vocabulary. Any other has to be given once.
"""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from kw2rdf.annotator import Annotator, Corrector, Settings
from kw2rdf.concepts.catalogue import catalogues_of, vocabulary_for
from kw2rdf.errors import Kw2rdfError, StoreError, UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.local import local_scheme
from kw2rdf.stores import Store, texts
from kw2rdf.support.files import replacing
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.loading import SAVED_SUFFIX

logger = logging.getLogger(__name__)

FORMAT = 1
_FILE = "setup.json"
_COPIES = "setup"
_BUILT_IN_OF_RELEASE_1 = "90e486bc8b5c3305"  # the fingerprint of its English model

_APPLIED = "?scheme kw:appliedToTitleOf|kw:appliedToAbstractOf|kw:appliedToFullTextOf ?paper"
_SCHEMES = f"SELECT ?scheme (SAMPLE(?paper) AS ?example) {{ {_APPLIED} }} GROUP BY ?scheme"
_LOCAL_SCHEMES = "SELECT ?scheme { ?scheme a skos:ConceptScheme ; rdfs:label 'Local keywords'@en }"
_ANNOTATORS = """SELECT ?model ?settings {
    { SELECT ?annotator { ?node prov:wasAttributedTo ?annotator } LIMIT 2000 }
    ?annotator kw:model ?model ; kw:settings ?settings }"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What a user asks for. Whatever is left empty comes from the store's set-up, or else is the default."""

    models: Sequence[Path] = ()
    vocabularies: Sequence[str] = ()
    vocabulary_base: str | None = None
    semantic: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # fields of `Settings`


class _Setup(NamedTuple):
    models: list[Path] | None  # empty for the built-in ones; None for one that the store has no copy of
    vocabularies: list[str] | None  # files and names; None likewise
    schemes: list[str]
    semantic: bool
    settings: Settings


def annotator_for(
    store: Store | None, choices: Choices, corrector: Corrector | None = None, *, quietly: bool = False
) -> Annotator:
    """The store's annotator, changed by `choices`. Where those differ from its set-up, a warning says so.

    Raises `UsageError` if the store was filled with a model or vocabulary that it has no copy of and is not given.
    """
    setup = _setup_of(store) if store else None
    if store is None or setup is None:
        return _annotator(_Setup([], [], [], False, Settings()), choices, corrector)
    if missing := _missing(setup, choices):
        raise UsageError(f"{store.location} was filled with {missing}, or start from the defaults with `ignore_setup`")
    annotator = _annotator(setup, choices, corrector)
    if not quietly and (changes := _differences(setup, annotator)) and store.has_content():
        message = "%s is set up with %s; what you gave holds for this run only, until `kw2rdf reindex` is given it"
        logger.warning(message, store.location, " and ".join(changes))
    return annotator


def stored_annotator(store: Store) -> Annotator:
    """The annotator of the store's set-up. The built-in ones stand in, with a warning, for what it has no copy of."""
    setup = _setup_of(store) or _Setup([], [], [], False, Settings())
    if missing := _missing(setup, Choices()):
        logger.warning("the built-in defaults are used, but %s was filled with %s", store.location, missing)
        setup = setup._replace(settings=replace(setup.settings, exclude=(), exclude_branches=()))
    return _annotator(setup, Choices(), None)


def setup_schemes(store: Store) -> list[str]:
    """The IRIs of the set-up's vocabularies."""
    return setup.schemes if (setup := _setup_of(store)) else []


def setup_version(store: Store) -> bytes:
    """Changes when another process saves another set-up."""
    with suppress(OSError):
        return (store.folder / _FILE).read_bytes() if store.folder else b""
    return b""


def adopt_setup(store: Store, annotator: Annotator) -> None:
    """Before `annotator` writes to a store: keep it as the set-up, if the store is empty or has none and it fits.

    A set-up with models of its own also takes in one for a further language, or each run would undo the other's.
    """
    if not (store.folder and store.writable):
        return
    if not store.has_content():
        save_setup(store, annotator)
    elif setup_version(store):
        if (setup := _setup_of(store)) and (models := _joining(setup, annotator)):
            logger.warning("the set-up of %s gains a model, for a language that it had none for", store.location)
            _save(store, models, _annotator(setup, Choices(), None).vocabulary, setup.settings)
    elif recorded := _recorded(store):
        own = _own_models(annotator) if recorded.models is None else []
        if set(recorded.schemes) == set(annotator.vocabulary.schemes) and (own or recorded.models is not None):
            _save(store, own, annotator.vocabulary, recorded.settings)


def save_setup(store: Store, annotator: Annotator) -> None:
    """Make this the store's set-up, in the place of any other. What it has learnt from reviewers is no part of it."""
    if not store.writable:
        raise StoreError(f"{store.location} is open for reading only; open it with mode='write'")
    _save(store, _own_models(annotator), annotator.vocabulary, annotator.settings)


def _annotator(setup: _Setup, choices: Choices, corrector: Corrector | None) -> Annotator:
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
    if not set(setup.schemes) <= set(vocabulary.schemes):  # the set-up's exclusions name concepts that it may lack
        settings = replace(
            settings, **{name: choices.settings.get(name, ()) for name in ("exclude", "exclude_branches")}
        )
    return Annotator(models, vocabulary, settings, corrector)


def _still_serves(model: Model, given: Sequence[Model]) -> bool:
    """Whether it has a language that none of the given models has, or a catalogue where they have none."""
    return not _languages([model]) <= _languages(given) or bool(catalogues_of(model) and not catalogues_of(*given))


def _languages(models: Sequence[Model]) -> set[str]:
    return {language for model in models for language in model.languages}


def _joining(setup: _Setup, annotator: Annotator) -> list[Model]:
    """The annotator's models, if they are the set-up's own and further ones for other languages. Those are kept."""
    names, models = {path.name for path in setup.models or ()}, _own_models(annotator)
    old = [model for model in models if _copy_name(model) in names]
    new = [model for model in models if _copy_name(model) not in names]
    adds_languages = all(model.languages for model in new) and _languages(new).isdisjoint(_languages(old))
    return [*old, *new] if new and 0 < len(old) == len(names) and adds_languages else []


def _missing(setup: _Setup, choices: Choices) -> str:
    """What the store has no copy of and `choices` do not give, with the remedy."""
    lacking = {}
    if setup.models is None and not choices.models:
        lacking["`model`"] = "a trained model"
    if setup.vocabularies is None and not choices.vocabularies:
        lacking["`vocabulary`"] = f"the vocabulary {' and '.join(setup.schemes)}"
    return f"{' and '.join(lacking.values())}, and has no copy; give {' and '.join(lacking)} once" if lacking else ""


def _differences(setup: _Setup, annotator: Annotator) -> list[str]:
    """What the set-up has in the place of what `annotator` has."""
    changes = []
    models = set(map(_copy_name, _own_models(annotator)))
    if setup.models is not None and models != {path.name for path in setup.models} and not _joining(setup, annotator):
        changes.append("other models" if setup.models else "the built-in models")
    if set(setup.schemes) != set(annotator.vocabulary.schemes):
        changes.append(f"the vocabulary {' and '.join(setup.schemes)}" if setup.schemes else "no vocabulary")
    elif setup.vocabularies and {Path(name).name for name in setup.vocabularies} != {*_copies(annotator.vocabulary)}:
        changes.append("another edition of the vocabulary")
    if _is_semantic(annotator.vocabulary) and not setup.semantic:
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


def _setup_of(store: Store) -> _Setup | None:
    if not (store.folder and (saved := setup_version(store))):
        return _recorded(store)
    if store.backend.is_remote and (store.folder / texts.FILE_NAME).exists() and not store.has_content():
        return None  # the server was emptied, and what it is used for now is not known
    path, copies = store.folder / _FILE, store.folder / _COPIES
    try:
        about = orjson.loads(saved)
        if about["format"] > FORMAT:
            raise StoreError(f"{path} has format {about['format']}, and this release reads {FORMAT}; upgrade kw2rdf")
        names = [str(copies / name) if name.endswith(SAVED_SUFFIX) else name for name in about["vocabularies"]]
        models = [copies / name for name in about["models"]]
        return _Setup(models, names, about["schemes"], about["semantic"], _settings(about["settings"]))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise StoreError(f"{path} is damaged; delete it, and give the store's options once more") from error


def _recorded(store: Store) -> _Setup | None:
    """What the triples and the kept texts tell of the annotator that filled the store."""
    if not (applied := store.select(_SCHEMES, scope="kw2rdf")):
        return None
    runs = Counter((row["model"].value, row["settings"].value) for row in store.select(_ANNOTATORS, scope="kw2rdf"))
    kept = (store.kept(row["example"].value) for row in applied)
    runs.update((annotation.provenance.model, annotation.provenance.settings) for annotation in kept if annotation)
    local = {row["scheme"].value for row in store.select(_LOCAL_SCHEMES, scope="kw2rdf")}
    # Without scores or texts only the local scheme tells a setting, the base.
    settings = Settings(detail="subjects", base=min(local, default=DEFAULT_BASE).removesuffix("keywords"))
    with suppress(IndexError, ValueError, Kw2rdfError):
        settings = _settings(orjson.loads(runs.most_common(1)[0][0][1]))
    local |= {local_scheme(settings.base), local_scheme(DEFAULT_BASE)}
    schemes = sorted({row["scheme"].value for row in applied} - local)
    is_built_in = {model for model, _ in runs} <= {_BUILT_IN_OF_RELEASE_1, Model.default().fingerprint}
    names = ["none"] if not schemes else ["cso"] if tuple(schemes) == Vocabulary.load("cso").schemes else None
    return _Setup([] if is_built_in else None, names, schemes, False, settings)


def _settings(saved: Mapping[str, Any]) -> Settings:
    """Whether papers are described is up to each command."""
    names = {each.name for each in fields(Settings)} - {"describe_papers"}
    values: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in saved.items() if name in names
    }
    return Settings(**values)


def _save(store: Store, models: Sequence[Model], vocabulary: Vocabulary, settings: Settings) -> None:
    """The copies are named by their content and written first, so an interruption leaves the old set-up whole."""
    if not store.folder:
        return
    vocabularies, folder = _copies(vocabulary), store.folder / _COPIES
    copies: dict[str, Model | Vocabulary] = {_copy_name(model): model for model in models}
    about = {
        "format": FORMAT,
        "models": list(copies),
        "vocabularies": list(vocabularies),
        "schemes": vocabulary.schemes,
    }
    about |= {"semantic": _is_semantic(vocabulary), "settings": replace(settings, describe_papers=True)}
    copies |= {name: part for name, part in vocabularies.items() if name.endswith(SAVED_SUFFIX)}
    for name, content in copies.items():
        if not (folder / name).exists():
            content.save(folder / name)
    with store.paused():
        with replacing(store.folder / _FILE) as file:
            file.write(orjson.dumps(about, option=orjson.OPT_INDENT_2))
        for path in folder.glob("*"):
            if path.name not in copies:
                path.unlink()


def _own_models(annotator: Annotator) -> list[Model]:
    return [model for model in annotator.models if model.methods or model.parts]


def _copy_name(model: Model) -> str:
    return f"{model.fingerprint}.kw2rdf"


def _copies(vocabulary: Vocabulary) -> dict[str, Vocabulary]:
    """Each thesaurus by the name of its copy. The built-in one needs none, and follows the release."""
    copies = {}
    for thesaurus in vocabulary.thesauri:
        fingerprint = thesaurus.fingerprint.partition("+")[0]
        is_built_in = thesaurus.name == "cso" and fingerprint == Vocabulary.load("cso").thesauri[0].fingerprint
        copies["cso" if is_built_in else fingerprint + SAVED_SUFFIX] = Vocabulary([thesaurus])
    return copies or {"none": vocabulary}


def _is_semantic(vocabulary: Vocabulary) -> bool:
    return any(thesaurus.vectors is not None for thesaurus in vocabulary.thesauri)
