"""The model file: a trained method, its language, and what higher layers have learnt beside it."""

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
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.support.archive import State, load_archive, save_archive

DEFAULT_MODEL = Path(__file__).parents[1] / "data" / "english.kw2rdf"

_KIND = "model"
_FORMAT = 1  # also changes with the tokeniser, whose hashes a model holds, and with a method's features


@dataclass(frozen=True, eq=False)
class Model:
    method: Method
    language: str = DEFAULT_LANGUAGE
    parts: Mapping[str, State] = field(default_factory=dict)  # such as the concept ranker

    @staticmethod
    @cache
    def default() -> "Model":
        """The built-in English model."""
        return Model.load(DEFAULT_MODEL)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Model":
        """Raises `ModelError` if the file is missing, damaged or of another format."""
        try:
            parts = load_archive(Path(path), _KIND, _FORMAT)
            about = parts.pop("about").settings
            method = method_class(about["method"]).from_state(parts.pop("method"))
            model = Model(method, about["language"], parts)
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
        about = State({"method": self.method.name, "language": self.language, "fingerprint": self.fingerprint})
        try:
            save_archive(Path(path), _KIND, _FORMAT, {**self.parts, "about": about, "method": self.method.state()})
        except OSError as error:
            raise ModelError(f"cannot write the model {path}: {error.strerror}; choose another place") from error

    def with_part(self, name: str, state: State) -> "Model":
        return replace(self, parts={**self.parts, name: state})

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the model has learnt."""
        digest = hashlib.sha256(f"{self.method.name} {self.language}".encode())
        for name, state in sorted({**self.parts, "method": self.method.state()}.items()):
            digest.update(orjson.dumps([name, dict(state.settings), sorted(state.arrays)], option=orjson.OPT_SORT_KEYS))
            for _, array in sorted(state.arrays.items()):
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]
