"""How unlikely a wording is, by the three-word runs of the tagger's corpus. Costs are in nats.

Whisper expects English at large, so it writes "hound the files" for "count the files". Any word may also be a name,
and is then as likely as a name is in that place. `training/ngrams.py` makes the table.
"""

from __future__ import annotations

import gzip
import json
import math
import re
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from itertools import takewhile

from voice.asr.word_frequency import commonness
from voice.language.spelling import words_of

START, END, NAME, PATH, NUMBER = "<start>", "<end>", "<name>", "<path>", "<number>"
TABLE = "data/en/ngrams.json.gz"
WEIGHT, CLEAR_GAIN = 0.2, 4.0
"""What its costs count for beside Whisper's, and how much likelier a wording must be for that to be a reason."""
_TOKEN = re.compile(r"\.?\w+(?:(?:['./]| dot | slash )\w+)*")
SPOKEN_MARK = re.compile(" dot | slash ")
_CONTEXT, _USUAL_WORD = 2, 3.0
_KNOWN_WORD, _USUAL_NAME, _OTHER_NAME = 2.0, 6.5, 9.0
"""What one word of a name costs. The last is the least for a word that nothing speaks for."""


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


def class_of(token: str) -> str:
    """The token itself, unless it can only be a number or a path."""
    if re.fullmatch(r"[\d.]+", token):
        return NUMBER
    return PATH if re.search("[./ ]", token) else token


class Ngrams:
    def __init__(self) -> None:
        table = json.loads(gzip.decompress(files("voice.language").joinpath(TABLE).read_bytes()))
        self._costs: dict[str, float] = table["costs"]
        self._backoffs: dict[str, float] = table["backoffs"]
        self.phrases: dict[str, int] = table["phrases"]
        """The commonest runs of one to three words, with their counts."""

    def __contains__(self, word: str) -> bool:
        return word in self._costs

    def cost(self, earlier: str, last: str, symbol: str) -> float:
        if (cost := self._costs.get(f"{earlier} {last} {symbol}")) is not None:
            return cost
        if (cost := self._costs.get(f"{last} {symbol}")) is None:
            cost = self._backoffs.get(last, 0) + self._costs[symbol]
        return self._backoffs.get(f"{earlier} {last}", 0) + cost


@cache
def ngrams() -> Ngrams:
    return Ngrams()


class LanguageModel:
    def __init__(self, known: Collection[str]) -> None:
        """`known` are the words of what exists."""
        self._known, self._ngrams = known, ngrams()
        self._readings = cache(self._readings_of)

    def cost(self, text: str) -> float:
        """Beyond that of as many usual words, so that leaving one out gains little."""
        return self._cost(tokens_of(text))

    def gain(self, text: str, other: str) -> float:
        """How much likelier the other is. Only the words around their difference are looked at."""
        old, new = tokens_of(text), tokens_of(other)
        start = max(_shared(old, new) - _CONTEXT, 0)
        tail = max(_shared(old[start:][::-1], new[start:][::-1]) - _CONTEXT, 0)
        return self._cost(old[start : len(old) - tail]) - self._cost(new[start : len(new) - tail])

    def _cost(self, tokens: list[str]) -> float:
        states = {(START, START): 0.0}
        for token in [*tokens, END]:
            before, states = states, {}
            for symbol, own in self._readings(token):
                for (earlier, last), so_far in before.items():
                    cost = so_far + own + self._ngrams.cost(earlier, last, symbol)
                    states[last, symbol] = min(cost, states.get((last, symbol), cost))
        return min(states.values()) - _USUAL_WORD * len(tokens)

    def _readings_of(self, token: str) -> list[tuple[str, float]]:
        symbol = class_of(token)
        if symbol in (END, NUMBER):
            return [(symbol, 0)]
        as_name = sum(self._in_a_name(word, symbol == PATH) for word in words_of(SPOKEN_MARK.sub(" ", token)))
        if symbol == PATH:
            return [(PATH, as_name)]
        return [(NAME, as_name), (token, 0)] if token in self._ngrams else [(NAME, as_name)]

    def _in_a_name(self, word: str, in_path: bool) -> float:
        words = commonness()
        if word in self._known or word.isdecimal() or (in_path and words.is_extension(word)):
            return _KNOWN_WORD
        word = word.rstrip("0123456789")
        if len(word) == 1 or word in words.developers:
            return _USUAL_NAME
        return max(_OTHER_NAME, -math.log(words.frequency(word)))


def _shared(one: list[str], other: list[str]) -> int:
    """How many tokens both start with."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
