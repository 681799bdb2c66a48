"""How unlikely it is that somebody said a sentence, whatever it sounded like. Costs are in nats."""

from __future__ import annotations

import math
from collections.abc import Collection

from voice.asr.candidates import data
from voice.asr.features import Sense
from voice.asr.word_frequency import commonness
from voice.language.spelling import words_of

_SENSE_WEIGHT, _MOST_FOR_SENSE, _STRAY_WORD, _SPACE_IN_NAME = 0.6, 5.0, 3.5, 1.5
_QUESTION, NOT_UNDERSTOOD = 6.5, 9.0
"""What a transcript costs that leads to a question, or to nothing. So also how much worse a better one may sound."""
_UNFINISHED = 3.0
"""People do leave a value out, and wait to be asked for it."""
_TAGGER_WEIGHT, _LACKS_A_PART = 3.0, 2.0
_CORRECTED, _CORRECTED_WORD = 3.0, 1.0
"""For what the user has had to correct before: less, if it is an everyday word."""
_EASED_FROM, _MOST_FOR_WHOLE = 5.0, 7.5


def oddness(sense: Sense, rarity: float) -> float:
    if sense.kind in ("nothing", "refusal"):
        return NOT_UNDERSTOOD
    if sense.kind == "question":
        unfinished = sense.may_go_on and not (sense.stray_words or sense.routed)
        return _UNFINISHED if unfinished else _QUESTION + sense.stray_words / 2
    odd = (
        min(_SENSE_WEIGHT * sense.cost + _SPACE_IN_NAME * has_a_space(sense) + _doubt(sense), _MOST_FOR_SENSE) + rarity
    )
    if sense.stray_words or odd <= _EASED_FROM:
        return odd + _STRAY_WORD * sense.stray_words
    # Many rare words mustn't make a whole command worse than none. A flat limit would make such commands tie.
    room = _MOST_FOR_WHOLE - _EASED_FROM
    return _EASED_FROM + room * math.tanh((odd - _EASED_FROM) / (2 * room))


def _doubt(sense: Sense) -> float:
    """The tagger finds some reading for almost any words, so its confidence counts for much."""
    return -_TAGGER_WEIGHT * math.log(max(sense.confidence, 0.1))


def rarity(sense: Sense, known: Collection[str], mishearings: Collection[str]) -> float:
    """Of the words that nothing can be checked against, other than those `known` from the workspace's names."""
    words = commonness()
    costs = {word: words.of_word(word) for word in sense.unchecked}
    for name in sense.new_names:
        stem, dot, extension = name.lower().rpartition("/")[2].rpartition(".")
        costs |= {word: words.of_name(word) for word in words_of(stem if dot else extension)}
        if dot:
            costs[extension] = words.of_extension(extension)
    corrected = (one for one in mishearings if sense.unchecked.issuperset(one.split()))
    suspect = sum(_CORRECTED_WORD if words.is_familiar(one) else _CORRECTED for one in corrected)
    suspect += _LACKS_A_PART * (dangles(sense) + sum(map(_lacks_a_stem, sense.new_names)))
    return suspect + sum(cost for word, cost in costs.items() if word not in known)


def faults(sense: Sense) -> float:
    """Unlike oddness, it tells a sentence with one fault from a sentence with two."""
    return (
        sense.cost + _doubt(sense) + 2 * sense.stray_words + (sense.kind == "nothing") * 3 + (sense.kind == "question")
    )


def has_a_space(sense: Sense) -> bool:
    """A new name with a space in it may be one word, heard as two."""
    return any(" " in name for name in sense.new_names)


def dangles(sense: Sense) -> bool:
    """A text that ends in "to" or "the" has a misheard end, or has taken in a word of the command."""
    return any(" " in text and text.lower().split()[-1] in data()["neverLast"] for text in sense.texts if text.strip())


def _lacks_a_stem(name: str) -> bool:
    return name.startswith(".") and name[1:] in data()["neverAlone"]


def has_odd_name(sense: Sense, extensions_in_use: Collection[str]) -> bool:
    """Few people give a file a space or an unheard-of extension, or a folder three words."""

    def is_odd(name: str) -> bool:
        stem, dot, extension = name.rpartition(".")
        known = not stem or extension in extensions_in_use or commonness().is_extension(extension)
        return not known or _lacks_a_stem(name) or name.count(" ") > (0 if dot else 1)

    return any(is_odd(name.rpartition("/")[2].lower()) for name in sense.new_names)
