"""Make up the prompt with which a line is heard. It has most of the names that exist, and some that only mislead."""

from __future__ import annotations

import posixpath
import re
from importlib.resources import files
from random import Random

import yaml

from training.adapter.script import Line, Writer, script
from voice.asr.waking import priming
from voice.asr.word_frequency import commonness
from voice.language.replies import reply

_UNPROMPTED, _LOWER_CASE, _PRIMED, _PRIMED_IN_VAIN = 0.15, 0.3, 0.35, 0.03
_LISTED, _WITH_AN_EXTENSION, _WITH_A_TWIN, _WITH_CHOICES, _ALL_WORDS = 0.9, 0.3, 0.2, 0.08, 0.4
_MOST_OTHER_NAMES, _MOST_CHOICES = 9, 12


class Prompter:
    def __init__(self, chance: Random) -> None:
        self._chance, self._writer = chance, Writer(chance)
        packs = sorted(files("gateway.upstream").joinpath("packs", "workspace").iterdir(), key=str)
        self._words = [word for pack in packs for word in yaml.safe_load(pack.read_bytes()).get("vocabulary", ())]

    def lesson(self, line: Line) -> tuple[str, str]:
        """A prompt, and what to write after it. After one in lower case, that has no capitals and no commas."""
        chance = self._chance
        if chance.random() < (_PRIMED if line.call else _PRIMED_IN_VAIN):
            # Whisper must go by the sound, whichever phrase the prompt leads it to expect.
            phrase = line.call if line.call and chance.random() < 1 / 2 else self._writer.call()
            return f"{self._prompt(line)} {priming(phrase)}" if chance.random() < 1 / 3 else priming(
                phrase
            ), line.written
        if chance.random() < (1 / 2 if line.call else _UNPROMPTED):
            return "", line.written
        if chance.random() < _LOWER_CASE:
            return self._prompt(line).lower(), re.sub("[?!]", ".", line.written.lower().replace(",", ""))
        return self._prompt(line), line.written

    def _prompt(self, line: Line) -> str:
        chance, writer = self._chance, self._writer
        parts = [part for name in line.names for part in name.split("/") if part and chance.random() < _LISTED]
        names = list(map(self._on_disk, parts))
        names += [self._twin(posixpath.basename(name)) for name in line.new_names if chance.random() < _WITH_A_TWIN]
        names += [chance.choice([writer.word, writer.file_name])() for _ in range(chance.randint(0, _MOST_OTHER_NAMES))]
        choices = []
        if not line.names and chance.random() < _WITH_CHOICES:
            choices = [word for word in re.findall("[a-z]{5,}", line.written) if chance.random() < _LISTED]
            choices += [writer.word() for _ in range(chance.randint(1, _MOST_CHOICES))]
        words = self._words if chance.random() < _ALL_WORDS else chance.sample(self._words[1:], 1)
        return reply("vocabulary", words=words, names=self._shuffled(names), choices=self._shuffled(choices))

    def _shuffled(self, words: list[str]) -> list[str]:
        distinct = sorted(set(words))
        return self._chance.sample(distinct, len(distinct))

    def _on_disk(self, name: str) -> str:
        """People leave extensions out."""
        is_short = "." not in name and self._chance.random() < _WITH_AN_EXTENSION
        return f"{name}.{self._chance.choice(script()['extensions'])}" if is_short else name

    def _twin(self, name: str) -> str:
        """A name that exists, and is much like the new one."""
        stem, dot, extension = name.partition(".")
        if dot and self._chance.random() < 1 / 2:
            return f"{stem}.{self._chance.choice([one for one in script()['extensions'] if one != extension])}"
        alike = [word for word in commonness().spelled_like(stem) if word != stem]
        return self._chance.choice(alike) + dot + extension
