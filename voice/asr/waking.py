"""Tell from the sound whether speech opens with the wake phrase.

Whisper has never seen most names: without its adapter, it writes "Hey Saychain" as "A sage in". So the phrase is forced
through the decoder, and judged by its surprise, in nats. The first test is prompted with the phrase. It is cheap and
turns ordinary talk away, but lets "Hey, say Jane" by. The second is unprompted, and weighs the phrase against its
rival: the words that Whisper would write in its place. A phrase that Whisper knows must be as likely as that.
"""

from __future__ import annotations

import re
from functools import cache

from voice.asr.candidates import sound_of
from voice.asr.doubt import Ear
from voice.asr.endpointing import likest_opening
from voice.asr.word_frequency import commonness
from voice.language.lexicon import read_data
from voice.language.replies import render
from voice.nlu.grounding.index import Pronounce

_MOST_WHEN_PROMPTED, _MOST_UNPROMPTED = 3.0, 4.0
_FOR_A_COINED_PHRASE = 3.0
"""A word that Whisper has never seen surprises it, however clearly it is said."""
_FOR_A_GARBLED_RIVAL = 3.5
"""A rival that is no word, or is far from the phrase, is a guess: such words, if really said, fail the first test."""
_FOR_A_FILLER = 6.0
"""How surprising the phrase's start may be, if an "okay" or an "um" really came first."""
_RIVALS_SHARE = 0.5
_LEAST_LIKENESS, _NEAR_LIKENESS, _RHYMING_LIKENESS = 45, 83, 94
_FEWEST_SOUNDS, _FEWEST_SYLLABLES = 6, 2
_VOWELS = re.compile("[aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ]+")
_SPLIT_CH = re.compile("(?:t|dʒ|tʃ)t?ʃ")
"""Whisper may share one "ch" between two words, as in "seat chain" and "Sage Shane"."""


@cache
def _priming() -> str:
    return str(read_data("endpointing.yaml")["priming"])


def priming(phrase: str) -> str:
    """A prompt after which Whisper expects the phrase. After the phrase alone, it would expect what comes next."""
    return render(_priming(), phrase=_as_opening(phrase))


def may_open_with(ear: Ear, phrase: str) -> bool:
    first, *others = [surprise for surprise in ear.surprises(_as_opening(phrase), priming(phrase)) if surprise] or [0]
    return max(first - _FOR_A_FILLER, 0) + sum(others) <= _MOST_WHEN_PROMPTED


def words_after(ear: Ear, phrase: str, pronounce: Pronounce, is_taught: bool) -> str | None:
    """None unless it opens with the phrase. `ear.text` was heard with no prompt."""
    likeness, start, end = likest_opening(ear.text, phrase, pronounce)
    if likeness < _LEAST_LIKENESS:
        return None
    filler, rival, rest = ear.text[:start], ear.text[start:end].rstrip(".,!?"), ear.text[end:].strip()
    forced = filler + (phrase.rstrip(".,!?") if filler.endswith(", ") else _as_opening(phrase))
    if sum(ear.surprises(forced, priming(phrase))[start:]) > _MOST_WHEN_PROMPTED:
        return None
    if _consonants(rival, pronounce) == _consonants(phrase, pronounce):
        return rest
    surprises, its = ear.surprises(forced, "")[start:], sum(ear.surprises(filler + rival, "")[start:])
    if is_taught or not _is_coined(phrase):
        is_misspelt = likeness >= _NEAR_LIKENESS and _is_coined(rival)
        return rest if sum(surprises) <= its + _FOR_A_GARBLED_RIVAL * is_misspelt else None
    # At its start, the surprise is mostly that nothing led up to it. Near misses give themselves away at the end.
    cost = sum(surprise * (place / len(surprises)) ** 2 for place, surprise in enumerate(surprises, 1))
    cost -= _RIVALS_SHARE * its
    is_garbled = likeness < _NEAR_LIKENESS or _is_coined(rival)
    # Real words that differ by one consonant, as "say Jane" does, were heard well, and get no benefit of the doubt.
    if is_garbled or likeness < _RHYMING_LIKENESS:
        cost -= _FOR_A_COINED_PHRASE
    if is_garbled:
        cost -= _FOR_A_GARBLED_RIVAL
    return rest if cost <= _MOST_UNPROMPTED else None


def is_too_short(phrase: str, pronounce: Pronounce) -> bool:
    """A sound or two would be found in any talk."""
    sounds = [sound_of(word, pronounce) for word in phrase.split()]
    syllables = sum(len(_VOWELS.findall(sound)) for sound in sounds)
    return sum(map(len, sounds)) < _FEWEST_SOUNDS or syllables < _FEWEST_SYLLABLES


def _as_opening(phrase: str) -> str:
    return (phrase[:1].upper() + phrase[1:]).rstrip(".,!?")


def _consonants(words: str, pronounce: Pronounce) -> list[str]:
    """Those that follow each vowel. Vowels vary with the accent, and the very first sound is often lost."""
    sound = _SPLIT_CH.sub("tʃ", sound_of(words, pronounce).replace("ŋ", "n"))
    return _VOWELS.split(sound)[1:]


def _is_coined(words: str) -> bool:
    return not all(map(commonness().is_familiar, re.findall(r"[^\W\d_]{2,}", words.lower())))
