"""How unlikely it is that somebody meant a word that nothing in the workspace vouches for. Costs are in nats."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from voice.language.lexicon import read_data

# The Zipf scale: a word at 3 is met once in a million words, and each step is ten times as often.
_LITTLE, _EVERYDAY, _FAMILIAR, _RAREST, _UNLISTED = 6.5, 4.3, 3.0, 2.3, 0.5
_FOR_EACH_STEP, _COMPOUND, _NO_WORD, _LONE_LETTER, _UNUSUAL_NAME = 0.45, 2.0, 4.8, 1.0, 1.6
_RARE = 2.0
_OTHER_EXTENSION, _WORD_AS_EXTENSION, _NO_EXTENSION = 1.3, 2.8, 6.0
_SHORTEST_PART, _MOST_ALIKE = 3, 20
_COUNTED = re.compile(r"\d+(st|nd|rd|th|[ap]m|[kmg]b?|[dpsxz]|ms|px|fa)")


class Commonness:
    def __init__(self) -> None:
        import wordfreq  # Slow to import, and only listening needs it.

        # Its own look-up would keep every rare word too, in six times the memory.
        bands = wordfreq.read_cBpack(wordfreq.available_languages("large")["en"])
        scaled = ((wordfreq.cB_to_zipf(-rank), band) for rank, band in enumerate(bands))
        self._zipf = {word: zipf for zipf, band in scaled if zipf >= _RAREST for word in band if word.isalpha()}
        listed = {key: words.split() for key, words in read_data("word_frequency.yaml").items()}
        ordered = [*listed["names"], *listed["terms"]]
        self.developers: frozenset[str] = frozenset(ordered)
        self._zipf |= {word: max(self._zipf.get(word, 0), _EVERYDAY) for word in ordered}
        self._familiar = [word for word, zipf in self._zipf.items() if zipf >= _FAMILIAR]
        self.usual_files: list[str] = listed["usualFiles"]
        self.usual_extensions: list[str] = listed["usualExtensions"]
        self._extensions = dict.fromkeys(self.usual_extensions, 0.0)
        self._extensions |= dict.fromkeys(listed["otherExtensions"], _OTHER_EXTENSION)

    def is_familiar(self, word: str) -> bool:
        return self._zipf.get(word, 0) >= _FAMILIAR

    def is_word(self, word: str) -> bool:
        return word in self._zipf

    def is_made_up(self, word: str) -> bool:
        return not self.is_extension(word) and self.of_word(word) >= _NO_WORD

    def frequency(self, word: str) -> float:
        """Its share of all the words that are written."""
        return 10 ** (self._zipf.get(word, _UNLISTED) - 9)

    def is_extension(self, word: str) -> bool:
        return word in self._extensions or word.isdecimal()  # As in "app.log.1".

    def of_word(self, word: str) -> float:
        if word[:1].isdecimal() and word[-1:].isalpha() and not _COUNTED.fullmatch(word):
            return _NO_WORD  # Whisper writes "API" as "80i".
        if not (word.isascii() and word.isalpha()):
            return 0
        if len(word) == 1:
            return _LONE_LETTER * (word not in "ai")
        if word in self._zipf:
            zipf = self._zipf[word]
            # Below the familiar words, most of what is listed is names and misspellings.
            return _FOR_EACH_STEP * max(_EVERYDAY - zipf, 0) + (_RARE if zipf < _FAMILIAR else 0)
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        joined = any(self.is_familiar(word[:at]) and self.is_familiar(word[at:]) for at in cuts)
        return _COMPOUND if joined else _NO_WORD

    def of_name(self, word: str) -> float:
        if word in self.developers or word.isdecimal():
            return self.of_word(word)
        is_little = len(word) > 1 and self._zipf.get(word, 0) >= _LITTLE  # Nobody calls a file "is" or "the".
        return _NO_WORD if is_little else self.of_word(word) + _UNUSUAL_NAME

    def of_extension(self, extension: str) -> float:
        if extension.isdecimal():
            return _OTHER_EXTENSION
        is_word = len(extension) > _SHORTEST_PART and self.is_familiar(extension)
        return self._extensions.get(extension, _WORD_AS_EXTENSION if is_word else _NO_EXTENSION)

    def spelled_like(self, word: str) -> list[str]:
        return [found for found, _, _ in process.extract(word, self._familiar, scorer=fuzz.ratio, limit=_MOST_ALIKE)]

    def extensions_like(self, extension: str, in_use: Collection[str]) -> list[str]:
        """The nearest first."""
        costs = self._extensions | dict.fromkeys(sorted(in_use), 0.0)
        apart = {other: Levenshtein.distance(extension, other) for other in costs}
        near = (other for other in costs if 0 < apart[other] <= max(len(extension), len(other)) / 2)
        return sorted(near, key=lambda other: apart[other] + costs[other])


@cache
def commonness() -> Commonness:
    return Commonness()
