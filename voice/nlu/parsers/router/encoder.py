"""MiniLM sentence embeddings, on ONNX Runtime."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice.nlu.parsers.router.vector_file import VectorFile

Vector = NDArray[np.float32]
Matrix = NDArray[np.float32]
_MOST_TOKENS, _COMMON_WORDS = 128, 12_000
_MOST_CACHED = 32_768
"""About 50 MB."""


class Encoder:
    """Texts are encoded one at a time. The model is quantised, so in a batch each would depend on the others."""

    def __init__(self, model: Path, tokenizer: Path, kept_in: Path | None = None) -> None:
        import onnxruntime
        from threadpoolctl import threadpool_limits
        from tokenizers import Tokenizer

        # The router's matrices are small, and waking BLAS's threads for one takes far longer than multiplying it.
        threadpool_limits(1, user_api="blas")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._inputs = {one.name for one in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self.vector = lru_cache(maxsize=_MOST_CACHED)(self.encode)
        """For words. Requests go to `encode`, so that they are neither kept nor crowd those out."""
        self.size = len(self.vector(""))
        digest = hashlib.sha256(f"{onnxruntime.__version__} {_MOST_TOKENS}".encode())
        for file in (model, tokenizer):
            digest.update(file.read_bytes())
        self.kept = VectorFile(kept_in, digest.digest())

    def tool_vectors(self, texts: Iterable[str]) -> Matrix:
        """These are kept on the disk, so they are never for a user's words."""
        return np.array([self.kept.vector(text, self.encode) for text in texts], np.float32).reshape(-1, self.size)

    def vectors(self, texts: Iterable[str]) -> Matrix:
        return np.array([self.vector(text) for text in texts], np.float32).reshape(-1, self.size)

    def is_unusual(self, word: str) -> bool:
        """The vocabulary is in order of frequency, and a word that is late in it, or not in it, is likely a name."""
        return (self._tokenizer.token_to_id(word) or _COMMON_WORDS) >= _COMMON_WORDS

    def encode(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return unit(tokens.mean(axis=0))


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
