"""The transcripts that are in the running, and what each costs: for its sound, its wording and its sense."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from voice.asr.biasing import Expectations
from voice.asr.features import Sense
from voice.asr.prior import rarity, signs_of_sense
from voice.nlu.parsers.router.weights import Signs, Weights, weigh

_MOST_FOR_WORDING = 15.0
"""Anything may be dictated, however odd the language model finds it."""


class Shortlist:
    def __init__(self, first: str, sense: Callable[[str], Sense], expected: Expectations, weights: Weights) -> None:
        self.sense, self.weights = cache(sense), weights
        self.surprises = {first: 0.0}
        """How much more each surprises Whisper than its own best does."""
        self.sounds: dict[str, Signs] = {first: {}}
        """How each was come by."""
        self.rarity = cache(lambda text: rarity(self.sense(text), expected.name_words, expected.mishearings))
        is_usual = not (self.sense(first).routed or self.sense(first).by_alphabet)
        self.wording = cache(lambda text: expected.language.cost(text) if is_usual else 0)

    def __iter__(self) -> Iterator[str]:
        return iter(self.surprises)

    def __contains__(self, text: str) -> bool:
        return text in self.surprises

    def add(self, text: str, surprise: float, sound: Signs) -> None:
        self.surprises[text], self.sounds[text] = surprise, sound

    def signs(self, text: str) -> Signs:
        """Rare words and odd wording only say which command is the likelier. They never make none the likeliest."""
        sense, signs = self.sense(text), self.sounds[text] | signs_of_sense(self.sense(text))
        commands = [one for one in self if self.sense(one).kind == "command"]
        if commands and sense.kind in ("command", "question"):
            signs["wording"] = min(max(self.wording(text) - min(map(self.wording, commands)), 0), _MOST_FOR_WORDING)
        if sense.kind == "command":
            signs["rarity"] = self.rarity(text) - min(map(self.rarity, commands))
        return signs

    def cost(self, text: str) -> float:
        return self.price(self.signs(text))

    def price(self, signs: Signs) -> float:
        """In nats."""
        return -weigh(signs, self.weights["transcript"])

    @property
    def best(self) -> str:
        """In a tie, the earliest: only the first hearing has capitals and commas."""
        return min(self, key=self.cost)
