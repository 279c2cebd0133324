"""The model file: a trained method for each of some languages, and what higher layers have learnt beside them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import orjson

from kw2rdf.errors import ModelError
from kw2rdf.keywords.method import Method
from kw2rdf.keywords.registry import method_class
from kw2rdf.language import DEFAULT_LANGUAGE, LANGUAGES, first_edition
from kw2rdf.language.normalize import primary_language
from kw2rdf.support.archive import State, load_archive, save_archive
from kw2rdf.version import VERSION

GENERAL = "general"  # the built-in model for the languages that have none of their own

_KIND = "model"
_FORMAT = 2  # format 1 had one method. A change to an analyser needs no new format, but a new tag for the old one.


@dataclass(frozen=True, eq=False)
class Model:
    """Selects keywords in its own languages. The built-in models serve the rest."""

    methods: Mapping[str, Method] = field(default_factory=dict)  # by the tag of the analyser that they learnt with
    parts: Mapping[str, State] = field(default_factory=dict)  # such as the concept ranker

    @staticmethod
    @cache
    def default() -> "Model":
        """The built-in models. Each is loaded when its language first occurs."""
        return Model()

    @cached_property
    def languages(self) -> dict[str, str]:
        """Those that it has a method of its own for, each with the tag of its analyser."""
        return {primary_language(tag): tag for tag in self.methods}

    @property
    def language(self) -> str:
        """The language that it learnt most from."""
        return next(iter(self.languages), DEFAULT_LANGUAGE)

    @property
    def method(self) -> Method:
        return self.method_for(self.language)

    def method_for(self, language: str) -> Method:
        """Its own method, else the language's built-in one, else the general one."""
        language = primary_language(language)
        return self.methods[self.languages[language]] if language in self.languages else _built_in(language)

    def analyser_tag(self, language: str) -> str:
        """The language to give a `Batch` for `method_for(language)`."""
        return self.languages.get(language, language)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Model":
        """Raises `ModelError` if the file is missing, damaged or of another format."""
        try:
            parts = load_archive(Path(path), _KIND, _FORMAT, oldest=1)
            about = parts.pop("about").settings
            if "method" in about:  # format 1
                methods = {first_edition(about["language"]): (about["method"], parts.pop("method"))}
            else:
                methods = {tag: (name, parts.pop(f"method-{tag}")) for tag, name in about["methods"]}
            model = Model({tag: method_class(name).from_state(state) for tag, (name, state) in methods.items()}, parts)
            vars(model)["fingerprint"] = about["fingerprint"]  # spares hashing every array at each start
        except OSError as error:
            raise ModelError(f"cannot open the model {path}: {error.strerror}; give a file made by `train`") from error
        except ValueError as error:
            raise ModelError(f"cannot use the model {path}: {error}; train it again with this release") from error
        except (LookupError, TypeError) as error:
            raise ModelError(f"cannot use the model {path}: it is incomplete; train it again") from error
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file whole, or leave the old one as it is. The same model gives the same bytes."""
        about = State({"methods": self._names(), "fingerprint": self.fingerprint})
        try:  # not compressed, since unpacking would take longer than all else at each start
            save_archive(Path(path), _KIND, _FORMAT, {**self._states(), "about": about}, compress=False)
        except OSError as error:
            raise ModelError(f"cannot write the model {path}: {error.strerror}; choose another place") from error

    def with_part(self, name: str, state: State) -> "Model":
        return replace(self, parts={**self.parts, name: state})

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the model has learnt. The release stands for the built-in models."""
        digest = hashlib.sha256(orjson.dumps(self._names() or VERSION))
        for name, state in sorted(self._states().items()):
            digest.update(orjson.dumps([name, dict(state.settings), sorted(state.arrays)], option=orjson.OPT_SORT_KEYS))
            for _, array in sorted(state.arrays.items()):
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    def _names(self) -> list[tuple[str, str]]:
        return [(tag, method.name) for tag, method in self.methods.items()]

    def _states(self) -> dict[str, State]:
        return {**self.parts, **{f"method-{tag}": method.state() for tag, method in self.methods.items()}}


def built_in_path(name: str) -> Path:
    """The file of the built-in model for a language's English name, or for `GENERAL`."""
    return Path(__file__).parents[1] / "data" / f"{name}.kw2rdf"


@cache
def has_built_in(language: str) -> bool:
    return language in LANGUAGES and built_in_path(LANGUAGES[language].name).exists()


def _built_in(language: str) -> Method:
    return _loaded(LANGUAGES[language].name if has_built_in(language) else GENERAL)


@cache
def _loaded(name: str) -> Method:
    return Model.load(built_in_path(name)).method
