"""When a transcript makes a doubtful plan, listen again before asking.

Other transcripts come from a wider beam, and from writing in expected words that sound alike. The sound judges each one
through Whisper, and the conversation judges whether it makes sense. Costs are in nats, as Whisper's surprise is.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Protocol

from voice.language.expectations import Expectations
from voice.language.senses import Sense
from voice.language.soundalikes import data, sound_of
from voice.language.spelling import words_of
from voice.language.tokens import Utterance

_SENSE_WEIGHT, _STRAY_WORD, _SPACE_IN_NAME = 1.2, 3.5, 3.0
_QUESTION, _NOT_UNDERSTOOD = 6.5, 9.0
"""What a transcript costs that leads to a question, or to nothing. So also how much worse a better one may sound."""
_STRETCH = 4.0
"""A change that rests on a transcript this much less likely than the first is read back."""
_CLEAR_WORD, _GARBLED_WORD = 0.5, 3.0
_SURE_SHARE = 0.6
_MOST_MENDS, _MOST_TRIED, _MOST_WEIGHED, _MOST_WORDS = 3, 40, 3, 45
_MOST_LOST_SOUNDS, _LEAST_KEPT = 2, 0.65


class Ear(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def surprise(self) -> float: ...

    @property
    def can_be_replayed(self) -> bool: ...

    def others(self, vocabulary: str) -> dict[str, float]: ...

    def surprises(self, text: str, vocabulary: str) -> list[float]: ...


@dataclass(frozen=True)
class Hearing:
    text: str
    sense: Sense
    rival: str = ""
    """Another sentence that was about as likely, and would change something else. Or `text`, if that is in doubt."""
    stretched: bool = False


class Rehearing:
    def __init__(self, ear: Ear, sense: Callable[[str], Sense], expected: Expectations) -> None:
        self._ear, self._sense, self._expected = ear, cache(sense), expected
        self._first = self._sense(ear.text)
        self._vocabulary = expected.prompt
        self._surprises = cache(lambda text: ear.surprises(text, ""))
        self._found = {ear.text: ear.surprise}

    def settled(self) -> Hearing:
        if not self._is_doubtful():
            return Hearing(self._ear.text, self._first)
        self._vocabulary = self._expected.narrowed(self._ear.text, self._first)
        others = self._ear.others(self._vocabulary)
        floor = min(others.values(), default=0)
        self._found = {text: surprise - floor for text, surprise in others.items() if self._may_replace(text)}
        if self._first.meaning not in {self._sense(text).meaning for text in self._found} or not self._found:
            self._found[self._ear.text] = 0
        self._mend(min(self._found, key=self._cost))
        return self._verdict()

    def _is_doubtful(self) -> bool:
        first = self._first
        if not may_be_doubtful(self._ear, first):
            return False
        return (
            not first.is_whole
            or _has_a_space(first)
            or sum(self._coined_surprises(self._ear.text).values()) > _CLEAR_WORD
        )

    def _coined_surprises(self, text: str, vocabulary: str = "") -> dict[str, float]:
        surprises = self._ear.surprises(text, vocabulary) if vocabulary else self._surprises(text)
        words, coined = re.finditer(r"[^\W_]+", text.lower()), self._sense(text).coined
        return {word[0]: sum(surprises[word.start() : word.end()]) for word in words if word[0] in coined}

    def _may_replace(self, text: str) -> bool:
        """Never an approval, and never at the price of a "not", an "except" or the end of the sentence."""
        old, new = (Utterance(one, self._expected.lexicon).words for one in (self._ear.text, text))
        guarded = old[1:] if old[:1] == [data()["guardsNothingFirst"]] else old
        if not (Counter(guarded) - Counter(new)).keys().isdisjoint(data()["guardWords"]):
            return False
        for _, start, end, its_start, its_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            had, has = (
                len(sound_of(" ".join(words), self._expected.pronounce))
                for words in (old[start:end], new[its_start:its_end])
            )
            if has < min(had - _MOST_LOST_SOUNDS, had * _LEAST_KEPT):
                return False
        sense = self._sense(text)
        # "Move memo.txt" lacks a place, but that doesn't make it "remove memo.txt".
        return not (sense.agrees or (sense.destroys and self._first.kind != "nothing" and not self._first.destroys))

    def _cost(self, text: str) -> float:
        return self._found[text] + _oddness(self._sense(text))

    def _mend(self, text: str) -> None:
        heard = set(words_of(text))
        for _ in range(_MOST_MENDS):
            sense = self._sense(text)
            if sense.is_whole:
                return
            better = self._better_than(text, sense, heard)
            for other in better:
                # With no prompt, which costs half as much and favours no name.
                worse = sum(self._surprises(other)) - sum(self._surprises(text))
                self._found.setdefault(other, max(self._found[text] + worse, 0))
            plausible = [other for other in better if self._found[other] < _NOT_UNDERSTOOD]
            if not plausible:
                return
            text = min(plausible, key=lambda other: self._found[other] + _progress(self._sense(other)))

    def _better_than(self, text: str, sense: Sense, heard: set[str]) -> Sequence[str]:
        """A word that is written in never becomes dictation or a new name: those take only what was `heard`."""
        edits = sorted(
            edit for terms in self._expected.terms(sense) for edit in terms.edits(text, self._surprises(text))
        )
        reaches = {other: reach for reach, other in reversed(edits[:_MOST_TRIED])}
        better = [
            other
            for other in reaches
            if _progress(self._sense(other)) < _progress(sense) - 0.5
            and self._sense(other).coined <= heard
            and self._may_replace(other)
        ]
        return sorted(better, key=lambda other: _progress(self._sense(other)) + reaches[other])[:_MOST_WEIGHED]

    def _may_win(self, text: str) -> bool:
        """A far-fetched command is read back, but "undo that" would act at once."""
        sense = self._sense(text)
        return self._found[text] <= _STRETCH or sense.kind != "request" or sense.request in ("cancel", "decline")

    def _verdict(self) -> Hearing:
        ranked = sorted(filter(self._may_win, self._found), key=self._cost)
        odds: defaultdict[str, float] = defaultdict(float)
        for text in ranked:
            odds[self._sense(text).meaning] += math.exp(self._cost(ranked[0]) - self._cost(text))
        best, *others = sorted(ranked, key=lambda text: -odds[self._sense(text).meaning])
        sense = self._sense(best)
        # A question or a refusal is about what was really heard.
        if sense.meaning == self._first.meaning or (sense.kind == "nothing" and self._first.kind == "nothing"):
            best, sense = self._ear.text, self._first
        rival = next((text for text in others if self._sense(text).meaning != sense.meaning), "")
        close = odds[sense.meaning] < _SURE_SHARE * sum(odds.values())
        asks = close and sense.changes and bool(rival) and self._sense(rival).is_whole
        if sense.coined and not asks:
            doubts = self._coined_surprises(best, self._expected.prompt)
            rival, asks = best, max(doubts.values(), default=0) > _GARBLED_WORD
        return Hearing(best, sense, rival if asks else "", self._found.get(best, 0) > _STRETCH)


def may_be_doubtful(ear: Ear, sense: Sense) -> bool:
    """As far as can be told without running Whisper again."""
    if (
        sense.kind in ("request", "refusal")
        or sense.agrees
        or not ear.can_be_replayed
        or len(ear.text.split()) > _MOST_WORDS
    ):
        return False
    return not sense.is_whole or _has_a_space(sense) or (bool(sense.coined) and ear.surprise > _CLEAR_WORD)


def _has_a_space(sense: Sense) -> bool:
    """A new name with a space in it may be one word, heard as two."""
    return any(" " in name for name in sense.new_names)


def _oddness(sense: Sense) -> float:
    if sense.kind in ("nothing", "refusal"):
        return _NOT_UNDERSTOOD
    if sense.kind == "question":
        return _QUESTION + sense.stray_words / 2
    return min(_SENSE_WEIGHT * sense.cost + _SPACE_IN_NAME * _has_a_space(sense), 5) + _STRAY_WORD * sense.stray_words


def _progress(sense: Sense) -> float:
    """Unlike oddness, it tells a sentence with one fault from a sentence with two."""
    return sense.cost + 2 * sense.stray_words + (sense.kind == "nothing") * 3 + (sense.kind == "question")
