"""Whether a first transcript is worth the wait for a second hearing."""

from __future__ import annotations

import math
from typing import Protocol

from voice.asr.biasing import Expectations
from voice.asr.features import Sense
from voice.asr.prior import chance, dangles, fitted, has_a_space, has_odd_name, rarity, signs_of_sense
from voice.asr.repairs import conventional
from voice.nlu import costs
from voice.nlu.parsers.router.weights import Signs

_CLEAR = 0.93
"""The chance that it is what was said."""
_CLEAR_YES = 0.6
"""Of Whisper's surprise, in nats."""
_MOST_WORDS, _MOST_FOR_RARITY = 45, 6.0


class Ear(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def surprise(self) -> float: ...

    @property
    def can_be_replayed(self) -> bool: ...

    def others(self, vocabulary: str) -> dict[str, float]: ...

    def surprises(self, text: str, vocabulary: str) -> list[float]: ...


def is_doubtful(ear: Ear, sense: Sense, expected: Expectations) -> bool:
    """It doesn't run Whisper again."""
    if is_final(ear, sense):
        return False
    return is_suspect(ear, sense, expected) or chance(signs_of_first(ear, sense, expected), fitted()["first"]) < _CLEAR


def is_unclear_yes(ear: Ear, sense: Sense) -> bool:
    """The adapted model expects a yes, and may write it for "guess". It is surer of two words than of one."""
    return sense.agrees and len(ear.text.split()) == 1 and ear.surprise > _CLEAR_YES


def is_final(ear: Ear, sense: Sense) -> bool:
    is_settled = sense.agrees or sense.kind == "refusal" or (sense.kind == "request" and not sense.stray_words)
    return is_settled or not ear.can_be_replayed or len(ear.text.split()) > _MOST_WORDS


def is_suspect(ear: Ear, sense: Sense, expected: Expectations) -> bool:
    """However clearly it was heard."""
    return (
        not sense.is_whole
        or sense.cost >= costs.QUESTION
        or has_a_space(sense)
        or has_odd_name(sense, expected.extensions)
        or dangles(sense)
        or expected.may_be_learned(ear.text, sense)
        or conventional(ear.text, sense, expected.learned_words) != ear.text
    )


def signs_of_first(ear: Ear, sense: Sense, expected: Expectations) -> Signs:
    """Of whether it is what was said."""
    unknown, unclear = sense.unchecked - expected.name_words, math.log1p(ear.surprise)
    return signs_of_sense(sense) | {
        "command": 1,
        "sentence": unclear,
        "words": math.log(len(ear.text.split())),
        "new_words": math.log1p(len(unknown)),
        "sentence_with_new_words": unclear * bool(unknown),
        "rarity": min(rarity(sense, expected.name_words, expected.mishearings), _MOST_FOR_RARITY),
    }
