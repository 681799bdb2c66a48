"""Choose the few changes to a transcript that are worth reading, since a reading costs far more than a change."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from voice.asr.biasing import Expectations
from voice.asr.candidates import Terms
from voice.asr.features import Sense
from voice.asr.language_model import CLEAR_GAIN, WEIGHT
from voice.asr.repairs import confused

_MOST_EXPECTED, _MOST_COMMON = 24, 6
_NON_WORD = 2.0
_CONFUSED = -1.0
"""How far-fetched a well-known confusion is, where any other word that is written in has about 0 or more."""


def likeliest_edits(
    text: str, sense: Sense, surprises: Sequence[float], expected: Expectations, allowed: Callable[[str], bool]
) -> dict[str, float]:
    """Each with how far-fetched its sound is, the likeliest first. `surprises` is by character."""
    suspicions = _suspicions(text, surprises, expected)

    def reaches(lists: Iterable[Terms]) -> dict[str, float]:
        edits = sorted((edit for terms in lists for edit in terms.edits(text, suspicions)), reverse=True)
        return {other: reach for reach, other in edits}

    own = reaches(expected.terms(text, sense)) | dict.fromkeys(confused(text), _CONFUSED)
    common = {} if sense.routed or sense.by_alphabet else reaches([expected.common_phrases])
    reach = common | own
    gains = {other: 0 if sense.routed else expected.language.gain(text, other) for other in reach}

    def remoteness(other: str) -> float:
        return reach[other] - WEIGHT * gains[other]

    # Nothing but the language model speaks for a common phrase, and those mustn't crowd out what exists.
    likelier = (other for other in sorted(common, key=remoteness) if gains[other] >= CLEAR_GAIN)
    chosen = [
        *islice(filter(allowed, sorted(own, key=own.__getitem__)), _MOST_EXPECTED),
        *islice(filter(allowed, likelier), _MOST_COMMON),
    ]
    return {other: reach[other] for other in sorted(chosen, key=remoteness)}


def _suspicions(text: str, surprises: Sequence[float], expected: Expectations) -> list[float]:
    """By character. With no prompt, Whisper is surprised by every name, however right it is."""
    suspicions, non_words = list(surprises), expected.non_words(text)
    for word in re.finditer(r"[^\W_]+", text):
        if (key := word[0].lower()) in non_words or key in expected.name_words:
            suspicions[word.start() : word.end()] = [_NON_WORD * (key in non_words) / len(key)] * len(word[0])
    return suspicions
