"""The set-up's file, and the copies beside it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.errors import StoreError
from kw2rdf.keywords.model import Model
from kw2rdf.store_setup.recorded import Setup, recorded_setup, settings_from
from kw2rdf.support.files import replacing
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.loading import SAVED_SUFFIX

if TYPE_CHECKING:  # a run without a store comes through here too, and should start quickly
    from kw2rdf.stores import Store

FORMAT = 1
_FILE = "setup.json"
_COPIES = "setup"


def setup_version(store: "Store") -> bytes:
    """Changes when another process saves another set-up."""
    with suppress(OSError):
        return (store.folder / _FILE).read_bytes() if store.folder else b""
    return b""


def setup_of(store: "Store") -> Setup | None:
    from kw2rdf.stores import texts

    if not (store.folder and (saved := setup_version(store))):
        return recorded_setup(store)
    if store.backend.is_remote and (store.folder / texts.FILE_NAME).exists() and not store.has_content():
        return None  # the server was emptied, and what it is used for now is not known
    path, copies = store.folder / _FILE, store.folder / _COPIES
    try:
        about = orjson.loads(saved)
        if about["format"] > FORMAT:
            raise StoreError(f"{path} has format {about['format']}, and this release reads {FORMAT}; upgrade kw2rdf")
        names = [str(copies / name) if name.endswith(SAVED_SUFFIX) else name for name in about["vocabularies"]]
        models = [copies / name for name in about["models"]]
        setup = Setup(models, names, about["schemes"], about["semantic"], settings_from(about["settings"]))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise StoreError(f"{path} is damaged; delete it, and give the store's options once more") from error
    # A copy that was lost is asked for, like one that the store never had.
    has_vocabularies = all(Path(name).exists() for name in names if name.endswith(SAVED_SUFFIX))
    return setup._replace(
        models=models if all(map(Path.exists, models)) else None, vocabularies=names if has_vocabularies else None
    )


def write_setup(store: "Store", models: Sequence[Model], vocabulary: Vocabulary, settings: Settings) -> None:
    """The copies are named by their content and written first, so an interruption leaves the old set-up whole."""
    if not store.folder:
        return
    vocabularies, folder = vocabulary_copies(vocabulary), store.folder / _COPIES
    copies: dict[str, Model | Vocabulary] = {copy_name(model): model for model in models}
    about = {
        "format": FORMAT,
        "models": list(copies),
        "vocabularies": list(vocabularies),
        "schemes": vocabulary.schemes,
    }
    about |= {"semantic": is_semantic(vocabulary), "settings": replace(settings, describe_papers=True)}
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


def own_models(annotator: Annotator) -> list[Model]:
    return [model for model in annotator.models if model.methods or model.parts]


def copy_name(model: Model) -> str:
    return f"{model.fingerprint}.kw2rdf"


def vocabulary_copies(vocabulary: Vocabulary) -> dict[str, Vocabulary]:
    """Each thesaurus by the name of its copy. The built-in one needs none, and follows the release."""
    copies = {}
    for thesaurus in vocabulary.thesauri:
        fingerprint = thesaurus.fingerprint.partition("+")[0]
        is_built_in = thesaurus.name == "cso" and fingerprint == Vocabulary.load("cso").thesauri[0].fingerprint
        copies["cso" if is_built_in else fingerprint + SAVED_SUFFIX] = Vocabulary([thesaurus])
    return copies or {"none": vocabulary}


def is_semantic(vocabulary: Vocabulary) -> bool:
    return any(thesaurus.is_semantic for thesaurus in vocabulary.thesauri)
