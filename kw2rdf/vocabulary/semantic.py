"""Labels and texts as vectors of all-MiniLM-L6-v2 (Reimers and Gurevych, 2019). Needs the `semantic` extra."""

import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kw2rdf.errors import ServiceError
from kw2rdf.support.archive import State
from kw2rdf.support.extras import needs_extra
from kw2rdf.vocabulary.cache import cached

logger = logging.getLogger(__name__)

Vectors = NDArray[np.float32]

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # the model in ONNX form
_FOLDER_VARIABLE = "KW2RDF_SEMANTIC_MODEL"
_DIMENSIONS = 384
_MOST_TOKENS = 256
_BATCH = 64


def label_vectors(labels: Sequence[str], name: str) -> Vectors:
    """(n_labels, 384), computed once for each vocabulary and then cached."""
    encoder = _encoder()  # a missing extra or model is reported now, and not in the middle of a run
    digest = hashlib.sha256("\n".join(labels).encode()).hexdigest()

    def build() -> State:
        if len(labels) > 1000:
            logger.warning("embedding the %d concepts of %s; this takes a while, but only once", len(labels), name)
        return State(arrays={"vectors": encoder.embed(labels).astype(np.float16)})

    return cached(f"{digest[:32]}.vectors", build).arrays["vectors"].astype(np.float32)


@lru_cache(maxsize=4096)
def text_vector(text: str) -> Vectors:
    """One text at a time, since single-precision results change with the batch."""
    vector: Vectors = _encoder().embed([text])[0]
    return vector


class _Encoder:
    def __init__(self) -> None:
        with needs_extra("semantic", "`semantic`"):
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

        self._tokenizer = Tokenizer.from_file(_model_file("tokenizer.json")).compile()
        self._truncation = Truncation(max_length=_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # worker processes use the other cores
        self._session = onnxruntime.InferenceSession(_model_file("onnx/model.onnx"), options)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """The mean of each text's token vectors, at unit length. Texts of one length go together, without padding."""
        tokens = [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids for text in texts]
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
        for rows in by_length.values():
            for chosen in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
                batch = np.array([tokens[row] for row in chosen], np.int64)
                inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": 0 * batch}
                vectors[chosen] = self._session.run(None, inputs)[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


_encoder = cache(_Encoder)


def _model_file(name: str) -> str:
    if folder := os.environ.get(_FOLDER_VARIABLE):
        if not (path := Path(folder) / name).is_file():
            raise ServiceError(f"{path} does not exist; {_FOLDER_VARIABLE} must name a copy of {_REPOSITORY}")
        return str(path)
    with needs_extra("semantic", "`semantic`"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(copy := try_to_load_from_cache(_REPOSITORY, name), str):
        return copy
    try:
        return str(hf_hub_download(_REPOSITORY, name))
    except OSError as error:
        raise ServiceError(
            f"{_REPOSITORY} could not be downloaded from Hugging Face; try again, or set {_FOLDER_VARIABLE} to a copy"
        ) from error
