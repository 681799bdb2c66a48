"""Whether a first transcript is worth the wait for a second hearing."""

from __future__ import annotations

from collections.abc import Collection
from typing import Protocol

from voice.asr.biasing import Expectations
from voice.asr.features import Sense
from voice.asr.prior import dangles, has_a_space, has_odd_name
from voice.asr.repairs import conventional
from voice.asr.word_frequency import commonness
from voice.nlu import costs

CLEAR_WORD, _CLEAR_SENTENCE, _UNCLEAR_SENTENCE = 0.5, 3.0, 5.0
"""Of Whisper's surprise, in nats."""
CLEAR_READING, _MOST_WORDS = 0.9, 45


class Ear(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def surprise(self) -> float: ...

    @property
    def can_be_replayed(self) -> bool: ...

    def others(self, vocabulary: str) -> dict[str, float]: ...

    def surprises(self, text: str, vocabulary: str) -> list[float]: ...


def may_be_doubtful(ear: Ear, sense: Sense, expected: Expectations) -> bool:
    """As far as can be told without running Whisper again."""
    is_final = sense.agrees or sense.kind == "refusal" or (sense.kind == "request" and not sense.stray_words)
    if is_final or not ear.can_be_replayed or len(ear.text.split()) > _MOST_WORDS:
        return False
    unsure = bool(sense.unchecked) or sense.confidence < CLEAR_READING
    # A rival to a usual word would have to sound much better to win.
    usual = sense.unchecked <= commonness().developers | expected.name_words and sense.confidence >= CLEAR_READING
    return is_suspect(ear, sense, expected, ()) or (
        unsure and ear.surprise > (_CLEAR_SENTENCE if usual else CLEAR_WORD)
    )


def is_suspect(ear: Ear, sense: Sense, expected: Expectations, extensions_in_use: Collection[str]) -> bool:
    """However clearly each of its new words was heard."""
    return (
        not sense.is_whole
        or sense.cost >= costs.QUESTION
        or ear.surprise > _UNCLEAR_SENTENCE
        or has_a_space(sense)
        or has_odd_name(sense, extensions_in_use)
        or dangles(sense)
        or expected.may_be_learned(ear.text, sense)
        or conventional(ear.text, sense, expected.learned_words) != ear.text
    )
