"""Labels and texts as vectors of a sentence encoder (Reimers and Gurevych, 2019). Needs the `semantic` extra."""

import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.errors import ServiceError
from kw2rdf.support.archive import State
from kw2rdf.support.extras import needs_extra
from kw2rdf.vocabulary.cache import cached

logger = logging.getLogger(__name__)

Vectors = NDArray[np.float32]

DIMENSIONS = 384
_BATCH = 64


@dataclass(frozen=True)
class Encoder:
    """A model on Hugging Face, or its copy in the folder that the environment variable names."""

    repository: str
    variable: str
    weights: str  # the file
    most_tokens: int

    def label_vectors(self, labels: Sequence[str], name: str) -> Vectors:
        """(n_labels, 384), computed once for each vocabulary and then cached."""
        self.load()
        digest = hashlib.sha256("\n".join([self.repository, *labels]).encode()).hexdigest()

        def build() -> State:
            if len(labels) > 1000:
                logger.warning("encoding %d labels of %s; this takes a while, but only once", len(labels), name)
            return State(arrays={"vectors": self._encode(labels).astype(np.float16)})

        return cached(f"{digest[:32]}.vectors", build).arrays["vectors"].astype(np.float32)

    def text_vector(self, text: str) -> Vectors:
        """One text at a time, since the results change with the batch."""
        return _text_vector(self, text)

    def load(self) -> None:
        """So that a missing extra or model is reported now, and not in the middle of a run."""
        _ = self._network, self._tokenise

    def _encode(self, texts: Sequence[str]) -> Vectors:
        """The mean of each text's token vectors, at unit length. Texts of one length go together, without padding."""
        tokens = list(map(self._tokenise, texts))
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for rows in by_length.values():
            for chosen in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
                vectors[chosen] = self._network(np.array([tokens[row] for row in chosen], np.int64)).mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    @cached_property
    def _tokenise(self) -> Callable[[str], list[int]]:
        with needs_extra("semantic", "`semantic`"):
            from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(self._file("tokenizer.json")).compile()
        truncation = Truncation(max_length=self.most_tokens)
        return lambda text: list(tokenizer.encode(text, padding=None, truncation=truncation).ids)

    @cached_property
    def _network(self) -> Callable[[NDArray[np.int64]], Any]:
        """From tokens (n_texts, n_tokens) to their vectors."""
        with needs_extra("semantic", "`semantic`"):
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # worker processes use the other cores
            if not self.weights.endswith(".onnx"):
                from kw2rdf.learners.bert import Bert

                return Bert(self._file(self.weights), self._file("config.json"), options)
        session = onnxruntime.InferenceSession(self._file(self.weights), options)
        return lambda ids: session.run(
            None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        )[0]

    def _file(self, name: str) -> str:
        if folder := os.environ.get(self.variable):
            if not (path := Path(folder) / name).is_file():
                raise ServiceError(f"{path} does not exist; {self.variable} must name a copy of {self.repository}")
            return str(path)
        with needs_extra("semantic", "`semantic`"):
            from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(copy := try_to_load_from_cache(self.repository, name), str):
            return copy
        try:
            return str(hf_hub_download(self.repository, name))
        except OSError as error:
            raise ServiceError(
                f"{self.repository} could not be downloaded from Hugging Face; "
                f"try again, or set {self.variable} to a copy"
            ) from error


@lru_cache(maxsize=4096)
def _text_vector(encoder: Encoder, text: str) -> Vectors:
    vector: Vectors = encoder._encode([text])[0]
    return vector


# The built-in rankers were fitted to the first. A catalogue, which may be in any language, uses the second.
ENGLISH_ENCODER = Encoder("Xenova/all-MiniLM-L6-v2", "KW2RDF_SEMANTIC_MODEL", "onnx/model.onnx", 256)
MULTILINGUAL_ENCODER = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "KW2RDF_MULTILINGUAL_MODEL", "model.safetensors", 64
)
