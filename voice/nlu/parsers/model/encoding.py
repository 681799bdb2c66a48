"""From words to the encoder's input. Training and tagging share this, so they can't drift apart."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from voice.language.spelling import looks_like_file
from voice.language.tokens import Token, Utterance
from voice.nlu.parsers.model.gazetteer import FEATURES, Gazetteer, features

MOST_WORDS = 120
_MOST_PIECES, _MOST_QUOTED_WORDS = 4, 3
_EXTENSION = re.compile(r"\.\w{1,8}")
_WRAPPING = "()`'\"“”‘’"
# Which file it is says nothing of the sentence's shape, so each kind of name is one sign.
_GLOB, _ENDING, _FILE, _QUOTE, _PAUSE = "*", "¶", "§", '"', "um"


class Encoded(NamedTuple):
    ids: list[int]
    names: list[list[int]]
    """The gazetteer's features, for each id."""
    firsts: list[int]
    """Where each word's first id is."""


class WordEncoder:
    def __init__(self, tokenizer: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._ids = lru_cache(maxsize=50_000)(self._ids_of)

    def encode(self, said: Utterance, gazetteer: Gazetteer) -> Encoded:
        ids, firsts, named, rows = [self._opening], list[int](), dict[int, list[int]](), features(said, gazetteer)
        for at, token in enumerate(said.tokens):
            if firsts and said.hesitates_before(at):
                ids += self._ids(_PAUSE)
            firsts.append(len(ids))
            ids += [one for word in _shapes(token) for one in self._ids(word)]
            named |= dict.fromkeys(range(firsts[-1], len(ids)), rows[at])
            ends_word = at + 1 == len(said) or said.tokens[at + 1].start != token.start
            if token.mark and ends_word:
                ids += self._ids(token.mark[0])
        ids.append(self._closing)
        return Encoded(ids, [named.get(at, [0] * FEATURES) for at in range(len(ids))], firsts)

    def _ids_of(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids[:_MOST_PIECES]
        return ids or self._ids(_FILE)


def _shapes(token: Token) -> list[str]:
    if token.quoted:
        return [_QUOTE, *map(shape_of, token.text.casefold().split()[:_MOST_QUOTED_WORDS]), _QUOTE]
    return [shape_of(token.word)]


def shape_of(word: str) -> str:
    bare = word.strip(_WRAPPING)
    if "*" in bare and not re.fullmatch(r"\d+\*\d+", bare):
        return _GLOB
    return _ENDING if _EXTENSION.fullmatch(bare) else _FILE if looks_like_file(bare) else word
