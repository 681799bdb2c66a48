"""Run the trained encoder, which cuts a sentence into clauses, and gives each its act and each word its role."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from voice.language.spelling import looks_like_file
from voice.language.tokens import Utterance
from voice.nlu.parsers.model.decoding import Chances, Decoder, Tagging
from voice.nlu.parsers.model.encoding import MOST_WORDS, WordEncoder
from voice.nlu.parsers.model.gazetteer import Gazetteer

WEIGHTS = Path(__file__).with_name("weights")
_SHORT_WORD, _NO_CHANCE = 5, 1e-9


class Tagger:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(folder / "tagger.onnx", options, ["CPUExecutionProvider"])
        self._words = WordEncoder(folder / "tokenizer.json")
        described = json.loads((folder / "labels.json").read_bytes())
        self._labels: dict[str, list[str]] = described["heads"]
        self._temperatures = described["temperatures"]
        self._decoder = Decoder(self._labels, described["roles"])
        self.corpus: str = described["corpus"]
        self._wording = frozenset[str](described["wording"])

    def knows(self, word: str) -> bool:
        """Whether it has seen the word in a command, outside its values. A slip of the keys is allowed for."""
        bare = word.strip("()")
        if bare in self._wording or (word and not any(map(str.isalnum, word))):
            return bool(word) and not looks_like_file(bare)
        return (
            len(bare) > _SHORT_WORD
            and bare.isalpha()
            and bool(extractOne(bare, self._wording, scorer=OSA.distance, score_cutoff=1))
        )

    def taggings(self, said: Utterance, gazetteer: Gazetteer) -> list[Tagging]:
        """The likeliest first."""
        if not 0 < len(said) <= MOST_WORDS:
            return []
        ids, names, firsts = self._words.encode(said, gazetteer)
        given = {"ids": np.array([ids], np.int64), "names": np.array([names], np.float32)}
        scores = self._session.run(None, given)[0][0, firsts]
        edges = np.cumsum([len(names) for names in self._labels.values()])[:-1]
        heads = zip(self._labels, np.split(scores, edges, axis=1), self._temperatures, strict=True)
        return self._decoder.taggings({name: _softmax(own / temperature) for name, own, temperature in heads})


@cache
def shipped_tagger() -> Tagger:
    return Tagger(WEIGHTS)


def _softmax(scores: Chances) -> Chances:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Chances = np.maximum(powers / powers.sum(axis=1, keepdims=True), _NO_CHANCE)
    return chances
