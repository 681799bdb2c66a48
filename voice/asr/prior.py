"""What speaks for or against a transcript, whatever it sounded like. `training.rescoring` weighs the signs."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from functools import cache

from voice.asr.candidates import data
from voice.asr.features import Sense
from voice.asr.word_frequency import commonness
from voice.language.lexicon import read_data
from voice.language.spelling import words_of
from voice.nlu.parsers.router.weights import Signs, Weights, logistic, weigh

_MOST_FOR_A_READING, _LEAST_CONFIDENCE = 8.0, 0.1
_LACKS_A_PART = 2.0
_CORRECTED, _CORRECTED_WORD = 3.0, 1.0
"""For what the user has had to correct before: less, if it is an everyday word."""


@cache
def fitted() -> Weights:
    weights: Weights = read_data("rescoring_weights.yaml")
    return weights


def chance(signs: Signs, weights: Mapping[str, float]) -> float:
    return logistic(weigh(signs, weights))


def signs_of_sense(sense: Sense) -> Signs:
    if sense.kind in ("nothing", "refusal"):
        return {"not_understood": 1}
    if sense.kind == "question":
        return {"unfinished": 1} if is_unfinished(sense) else {"question": 1, "stray_in_question": sense.stray_words}
    return {
        "reading": min(sense.cost, _MOST_FOR_A_READING),
        "tagger": -math.log(max(sense.confidence, _LEAST_CONFIDENCE)),
        "stray": sense.stray_words,
        "space": has_a_space(sense),
    }


def is_unfinished(sense: Sense) -> bool:
    """People do leave a value out, and wait to be asked for it."""
    return sense.kind == "question" and sense.may_go_on and not (sense.stray_words or sense.routed)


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
